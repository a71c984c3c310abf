/* The stages between the networks, with fakes in their place: this file defines detect_lines() and
 * recognize_lines(), so the linker takes neither from the library. */
#include "check.h"

#include "base/util.h"
#include "detect/detect.h"
#include "pipeline/filter.h"
#include "pipeline/job.h"
#include "pipeline/listing.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LINES = 80, MIN_SEEN = 8 /* pixels: the fake detector is blind to lower lines */ };

/* A line that the fakes know of. */
typedef struct {
    ocr_strip strip;
    const char *text, *upside_down; /* as it is read either way; NULL for nothing */
    float confidence, text_probability;
    bool overlooked;          /* by the detector */
    float seen_from, seen_to; /* the scales at which it finds the line; 0 for no limit */
} drawn_line;

static struct {
    ocr_image image;
    drawn_line lines[MAX_LINES];
    size_t count;
    float scanned, finest; /* the detector's pixels, and its largest scale on the whole image */
    int passes, strips_read, cancel_after;
} world;

static void fill(ocr_box box, uint8_t level)
{
    for (int y = box.top; y < box.bottom; y++)
        memset(world.image.pixels + (size_t)y * (size_t)world.image.width + box.left, level,
               (size_t)(box.right - box.left));
}

static void new_world(int width, int height)
{
    free(world.image.pixels);
    memset(&world, 0, sizeof world);
    world.image = (ocr_image){.pixels = malloc((size_t)width * (size_t)height),
                              .width = width,
                              .height = height,
                              .channels = 1};
    if (!world.image.pixels)
        abort();
    fill((ocr_box){0, 0, width, height}, 255);
}

/* Each character is a block as high as a capital, and half as wide as the line is high. */
static drawn_line *draw(const char *text, int left, int middle, int height)
{
    int count = (int)strlen(text), pitch = height / 2;
    for (int i = 0; i < count; i++) {
        int x = left + i * pitch - i * i % 7 * pitch / 5; /* or it would be a listing */
        if (text[i] != ' ')
            fill((ocr_box){x, middle - height * 43 / 100, x + pitch * 2 / 3,
                           middle + height * 28 / 100},
                 0);
    }
    float length = (float)(count * pitch);
    drawn_line *line = &world.lines[world.count++];
    *line = (drawn_line){ocr_strip_straight((ocr_point){(float)left + length / 2, (float)middle},
                                            (ocr_point){1, 0}, length, (float)height),
                         text,
                         NULL,
                         0.99f,
                         0.99f,
                         .overlooked = false};
    line->strip.score = 0.85f;
    line->strip.forward = 0.95f;
    return line;
}

ocr_status detect_lines(const model_detector *detector, model_network *network,
                        const ocr_image *image, ocr_box box, float scale, ocr_pool *pool,
                        ocr_strips *lines, ocr_error *err)
{
    (void)detector, (void)network, (void)pool;
    world.passes++;
    world.scanned += (float)(box.right - box.left) * (float)(box.bottom - box.top) * scale * scale;
    if (box.right - box.left == image->width && box.bottom - box.top == image->height)
        world.finest = fmaxf(world.finest, scale);
    for (const drawn_line *line = world.lines; line < world.lines + world.count; line++) {
        ocr_point p = ocr_strip_centre(&line->strip);
        bool seen = scale >= line->seen_from && (line->seen_to == 0 || scale <= line->seen_to);
        if (seen && !line->overlooked && ocr_strip_height(&line->strip) * scale >= MIN_SEEN &&
            p.x > (float)box.left && p.x < (float)box.right && p.y > (float)box.top &&
            p.y < (float)box.bottom && !ocr_strips_add(lines, &line->strip))
            return ocr_no_memory(err);
    }
    return OCR_OK;
}

static void read_strip(const ocr_strip *strip, ocr_line *out)
{
    *out = (ocr_line){0};
    for (const drawn_line *line = world.lines; line < world.lines + world.count; line++) {
        float off = ocr_distance(ocr_strip_centre(strip), ocr_strip_centre(&line->strip));
        const char *text = strip->direction.x > 0 ? line->text : line->upside_down;
        if (off > ocr_strip_height(&line->strip) / 2 || !text)
            continue;
        *out = (ocr_line){.confidence = line->confidence,
                          .text_probability = line->text_probability,
                          .quad = ocr_strip_quad(strip, 0, strip->length),
                          .words = malloc(sizeof *out->words),
                          .word_count = 1};
        if (!out->words)
            abort();
        *out->words =
            (ocr_word){.text = strdup(text), .confidence = line->confidence, .quad = out->quad};
        if (!out->words->text || !ocr_line_join_words(out))
            abort();
        return;
    }
}

ocr_status recognize_lines(recognizer *r, const ocr_image *image, const ocr_strip *strips,
                           size_t count, ocr_pool *pool, ocr_line *lines, ocr_error *err)
{
    (void)r, (void)image, (void)pool, (void)err;
    world.strips_read += (int)count;
    for (size_t i = 0; i < count; i++)
        read_strip(&strips[i], &lines[i]);
    return OCR_OK;
}

static int is_cancelled(void *context)
{
    (void)context;
    return world.cancel_after && world.passes >= world.cancel_after;
}

/* Runs the stages as the reader does. The caller clears the page. */
static ocr_page read_world(float min_confidence)
{
    ocr_page page = {0};
    read_options options = {.min_confidence = min_confidence, .cancelled = is_cancelled};
    model_detector detector = {.map = MODEL_BANDS};
    model_recognizer model = {.min_confidence = 0.6f};
    page_job job = {.options = &options,
                    .detector = &detector,
                    .recognizer = &(recognizer){.model = &model},
                    .image = &world.image,
                    .page = &page};
    if (!pipeline_find(&job, &page.error) && !pipeline_read_upright(&job, &page.error) &&
        !pipeline_filter(&job, &page.error)) {
        CHECK(job.strips.count == page.line_count, "%zu strips", job.strips.count);
        for (size_t i = 0; i < page.line_count; i++)
            CHECK(ocr_distance(ocr_strip_quad(&job.strips.items[i], 0, 1).p[0],
                               page.lines[i].quad.p[0]) < 1,
                  "strip %zu is not its line's", i);
    }
    pipeline_free_lines(&job, job.lines);
    ocr_strips_clear(&job.strips);
    return page;
}

static size_t count_of(const ocr_page *page, const char *text)
{
    size_t count = 0;
    for (size_t i = 0; i < page->line_count; i++)
        count += strcmp(page->lines[i].text, text) == 0;
    return count;
}

static const char PROSE[] = "the harbour lights were lit at seven tonight";
static const char MARKER[] = "\xee\xa0\x80"; /* a word in another script */

static void draw_prose(int rows, int height)
{
    for (int i = 0; i < rows; i++)
        draw(PROSE, 2 * height, (2 + 2 * i) * height, height);
}

static void a_dense_page_gets_the_scale_that_its_type_needs(void)
{
    new_world(1700, 2200);
    draw_prose(24, 40);
    ocr_page page = read_world(-1);
    CHECK(count_of(&page, PROSE) == 24 && page.line_count == 24, "%zu lines", page.line_count);
    CHECK(world.passes == 2 && fabsf(40 * world.finest - 11) < 1, "%d passes, up to scale %g",
          world.passes, world.finest);
    CHECK(world.strips_read == 24, "%d strips were read", world.strips_read);
    ocr_page_clear(&page);
}

static void small_print_is_found_where_it_is(int prose_rows)
{
    new_world(3840, 2160);
    draw_prose(prose_rows, 48);
    ocr_page page = read_world(-1);
    float without = world.scanned;
    ocr_page_clear(&page);
    for (int i = 0; i < 30; i++)
        draw("label", 1400 + i % 6 * 400, 100 + i / 6 * 400, 12);
    world.scanned = 0;
    page = read_world(-1);
    CHECK(count_of(&page, "label") == 30, "%zu labels", count_of(&page, "label"));
    CHECK(world.scanned < without + 30 * 4000, "%g pixels after %g", world.scanned, without);
    ocr_page_clear(&page);
}

static void a_blob_of_a_coarse_pass_hides_no_word(void)
{
    new_world(3840, 2160);
    draw("Windows", 1670, 900, 15);
    draw("  ", 1670, 900, 30)->text = NULL;
    ocr_page page = read_world(-1);
    CHECK(count_of(&page, "Windows") == 1, "%zu lines", page.line_count);
    ocr_page_clear(&page);
}

static void texture_uses_up_a_budget(void)
{
    new_world(3000, 2000);
    uint64_t seed = 1;
    for (size_t i = 0; i < (size_t)3000 * 2000; i++)
        world.image.pixels[i] = (uint8_t)check_random(&seed, 0, 255);
    ocr_page page = read_world(-1);
    CHECK(page.line_count == 0 && world.scanned < 2e6f, "%g pixels", world.scanned);
    ocr_page_clear(&page);
}

static void a_read_can_be_cancelled_after_any_pass(void)
{
    for (int passes = 1; passes <= 2; passes++) {
        new_world(1700, 2200);
        draw_prose(24, 40);
        world.cancel_after = passes;
        ocr_page page = read_world(-1);
        CHECK(page.error.code == OCR_ERR_CANCELLED && world.passes == passes && !world.strips_read,
              "status %d after %d passes", page.error.code, world.passes);
        ocr_page_clear(&page);
    }
}

static void the_page_turns(const char *as_it_lies, const char *turned, float forward, int rotation)
{
    new_world(600, 300);
    draw_prose(5, 20);
    for (drawn_line *line = world.lines; line < world.lines + world.count; line++) {
        line->text = as_it_lies;
        line->upside_down = turned;
        line->strip.forward = forward;
    }
    ocr_page page = read_world(-1);
    CHECK(page.rotation == rotation, "by %d for a guess of %g", page.rotation, forward);
    CHECK(forward < 0 || count_of(&page, rotation ? turned : as_it_lies) == 5, "%zu lines",
          page.line_count);
    ocr_page_clear(&page);
}

static void a_table_keeps_its_zeros_and_dashes(void)
{
    new_world(500, 300);
    for (int row = 0; row < 6; row++) {
        int y = 40 + 40 * row;
        draw("invoice", 20, y, 20);
        draw("41.76", 400, y, 20);
        drawn_line *zero = draw("0", 200, y, 20), *dash = draw(" ", 300, y, 20);
        zero->confidence = 0.5f; /* it might be an "O" */
        zero->strip.score = 0.6f;
        fill((ocr_box){302, y, 309, y + 2}, 0);
        dash->text = "-";
        dash->overlooked = true;
    }
    fill((ocr_box){140, 80, 142, 82}, 0); /* a speck */
    ocr_page page = read_world(-1);
    CHECK(count_of(&page, "0") == 6 && count_of(&page, "-") == 6 && page.line_count == 24,
          "%zu zeros and %zu dashes", count_of(&page, "0"), count_of(&page, "-"));
    ocr_page_clear(&page);
    page = read_world(0.9f);
    CHECK(count_of(&page, "0") == 0 && page.line_count == 18, "%zu lines", page.line_count);
    ocr_page_clear(&page);
}

static void a_page_number_needs_no_high_score(void)
{
    new_world(1700, 2200);
    draw_prose(20, 40);
    drawn_line *number = draw("8", 850, 2050, 36), *speck = draw("o", 1500, 2050, 16);
    number->seen_from = speck->seen_from = 1;
    number->strip.score = speck->strip.score = 0.55f;
    ocr_page page = read_world(0);
    CHECK(count_of(&page, "8") == 1 && page.line_count == 21, "%zu lines", page.line_count);
    ocr_page_clear(&page);
}

static void a_tables_last_column_is_searched_to_its_end(void)
{
    new_world(600, 700);
    for (int row = 0; row < 15; row++) {
        for (int column = 0; column < 4; column++)
            draw("41.76", 20 + 110 * column, 40 + 40 * row, 20);
        draw("7", 500, 40 + 40 * row, 20)->overlooked = row > 0;
    }
    ocr_page page = read_world(-1);
    CHECK(count_of(&page, "7") == 15, "%zu cells", count_of(&page, "7"));
    ocr_page_clear(&page);
}

static void clutter_is_dropped(void)
{
    new_world(400, 300);
    drawn_line *leaf = draw("il", 200, 150, 30);
    leaf->strip.score = 0.48f;
    leaf->strip.forward = 0.2f;
    leaf->confidence = leaf->text_probability = 0.8f;
    uint64_t seed = 2;
    for (size_t i = 0; i < (size_t)400 * 300; i++)
        world.image.pixels[i] = (uint8_t)check_random(&seed, 60, 200);
    ocr_page page = read_world(-1);
    CHECK(page.line_count == 0 && page.unread_count == 0, "%zu lines", page.line_count);
    ocr_page_clear(&page);
    page = read_world(0);
    CHECK(page.line_count == 1, "%zu lines with no threshold", page.line_count);
    ocr_page_clear(&page);
}

static void a_close_up_corrects_a_strip(float confidence, const char *expected)
{
    new_world(400, 300);
    drawn_line *off = draw("Flarbour", 100, 150, 16), *right = draw("Harbour", 100, 159, 16);
    off->confidence = 0.7f, off->seen_to = 1.5f;
    right->confidence = confidence, right->seen_from = 2;
    ocr_page page = read_world(0);
    CHECK(page.line_count == 1 && count_of(&page, expected) == 1, "%s was not read", expected);
    ocr_page_clear(&page);
}

static void lines_that_read_as_nothing_are_reported(void)
{
    new_world(600, 300);
    draw_prose(5, 20);
    world.lines[1].text = world.lines[2].text = NULL;
    ocr_page page = read_world(-1);
    CHECK(page.line_count == 3 && page.unread_count == 2, "%zu unread", page.unread_count);
    ocr_page_clear(&page);
}

static void one_sure_marker_vouches_for_the_others(void)
{
    new_world(600, 300);
    draw_prose(2, 20);
    world.lines[0].text = world.lines[1].text = MARKER;
    world.lines[1].confidence = world.lines[1].text_probability = 0.5f;
    ocr_page page = read_world(-1);
    CHECK(count_of(&page, MARKER) == 2, "%zu lines", page.line_count);
    ocr_page_clear(&page);
}

static void a_listings_cell_tells_a_quote_from_a_full_stop(void)
{
    listing shape = {.x_height = 0.5f};
    listing_cell high = {-0.43f, -0.15f, 0.55f, .pieces = 2},
                 low = {0.15f, 0.28f, 0.2f, .pieces = 1};
    CHECK(listing_correct(&shape, '.', high, '"', 0) == '"', "ink above the middle");
    CHECK(listing_stroke((listing_cell){-0.03f, 0.03f, 0.39f, .pieces = 1}) == '-',
          "a short hyphen");
    CHECK(listing_correct(&shape, '.', low, '"', 0) == '.', "ink on the baseline");
}

static void a_listings_cell_brings_back_a_comma(void)
{
    listing shape = {.x_height = 0.5f};
    listing_cell letter = {-0.22f, 0.28f, 0.8f, .pieces = 1},
                 comma = {0.15f, 0.45f, 0.25f, .pieces = 1};
    new_world(100, 40);
    ocr_strip strip = draw("ax", 20, 20, 20)->strip;
    ocr_line line;
    read_strip(&strip, &line);
    CHECK(listing_respell(&shape, &line, &strip, (listing_cell[]){letter, comma, letter}, 3) &&
              strcmp(line.text, "a,x") == 0,
          "%s", line.text);
    ocr_line_clear(&line);
}

/* Two words, whose characters are 10 pixels wide. */
static void add_words(page_job *job, float left, const char *first, const char *second)
{
    float gap = 10 * (float)strlen(first), length = gap + 10 + 10 * (float)strlen(second);
    ocr_strip strip =
        ocr_strip_straight((ocr_point){left + length / 2, 50}, job->direction, length, 20);
    ocr_line line = {.words = calloc(2, sizeof *line.words), .word_count = 2};
    if (!line.words)
        abort();
    line.words[0] = (ocr_word){strdup(first), .quad = ocr_strip_quad(&strip, 0, gap)};
    line.words[1] = (ocr_word){strdup(second), .quad = ocr_strip_quad(&strip, gap + 10, length)};
    if (!ocr_line_join_words(&line) || !pipeline_add_line(job, &strip, &line))
        abort();
}

static void where_two_strips_meet(float left, const char *word, const char *expected)
{
    page_job job = {.direction = {1, 0}};
    add_words(&job, 0, "today", "means");
    add_words(&job, left, word, "more");
    CHECK(filter_drop_repeats(&job), "no memory");
    CHECK(strcmp(job.lines[0].text, "today means") == 0, "%s", job.lines[0].text);
    CHECK(strcmp(job.lines[1].text, expected) == 0, "%s", job.lines[1].text);
    pipeline_free_lines(&job, job.lines);
    ocr_strips_clear(&job.strips);
}

static void add_word(page_job *job, ocr_strip strip, const char *text, float confidence)
{
    ocr_line line = {.words = calloc(1, sizeof *line.words), .word_count = 1};
    if (!line.words)
        abort();
    strip.score = 1;
    line.words[0] = (ocr_word){strdup(text), .confidence = confidence,
                               .quad = ocr_strip_quad(&strip, 0, strip.length)};
    if (!ocr_line_join_words(&line) || !pipeline_add_line(job, &strip, &line))
        abort();
}

static void a_large_strip_lies_over_words(float confidence, size_t words, size_t expected)
{
    page_job job = {.direction = {1, 0}};
    bool kept[8];
    add_word(&job, ocr_strip_straight((ocr_point){50, 150}, (ocr_point){0, 1}, 300, 100), "EEEEEEE",
             confidence);
    for (size_t i = 0; i < words; i++)
        add_word(&job,
                 ocr_strip_straight((ocr_point){50, 20 + 40 * (float)i}, job.direction, 40, 20),
                 "tea", 1);
    CHECK(filter_drop_overlaps(&job, kept) && job.strips.count == expected, "%zu",
          job.strips.count);
    pipeline_free_lines(&job, job.lines);
    ocr_strips_clear(&job.strips);
}

static void a_strip_that_begins_within_a_figure_does_not_cut_it(void)
{
    page_job job = {.direction = {1, 0}};
    bool kept[2];
    add_word(&job, ocr_strip_straight((ocr_point){20, 50}, job.direction, 40, 20), "9342", 1);
    add_words(&job, 20, "42", "basket");
    job.strips.items[1].score = job.lines[1].words[0].confidence =
        job.lines[1].words[1].confidence = 1;
    CHECK(filter_drop_overlaps(&job, kept) && filter_drop_repeats(&job) && job.strips.count == 2 &&
              strcmp(job.lines[0].text, "9342") == 0 && strcmp(job.lines[1].text, "basket") == 0,
          "%s", job.lines[0].text);
    pipeline_free_lines(&job, job.lines);
    ocr_strips_clear(&job.strips);
}

int main(void)
{
    a_strip_that_begins_within_a_figure_does_not_cut_it();
    a_large_strip_lies_over_words(0.8f, 1, 2);
    a_large_strip_lies_over_words(0.8f, 6, 6);
    a_large_strip_lies_over_words(1, 6, 7);
    a_listings_cell_brings_back_a_comma();
    a_listings_cell_tells_a_quote_from_a_full_stop();
    a_dense_page_gets_the_scale_that_its_type_needs();
    small_print_is_found_where_it_is(0);
    small_print_is_found_where_it_is(20);
    a_blob_of_a_coarse_pass_hides_no_word();
    texture_uses_up_a_budget();
    a_read_can_be_cancelled_after_any_pass();
    the_page_turns(PROSE, "aas", 0.95f, 0);
    the_page_turns(PROSE, "aas", -0.95f, 0);
    the_page_turns("aas", PROSE, 0.95f, 180);
    the_page_turns(MARKER, "aas", 0.95f, 0);
    the_page_turns(MARKER, MARKER, -0.95f, 0);
    the_page_turns(MARKER, PROSE, -0.95f, 180);
    a_table_keeps_its_zeros_and_dashes();
    a_page_number_needs_no_high_score();
    a_tables_last_column_is_searched_to_its_end();
    clutter_is_dropped();
    where_two_strips_meet(80, "ans", "more");
    where_two_strips_meet(60, "means", "more");
    where_two_strips_meet(105, "much", "much more");
    a_close_up_corrects_a_strip(0.99f, "Harbour");
    a_close_up_corrects_a_strip(0.6f, "Flarbour");
    one_sure_marker_vouches_for_the_others();
    lines_that_read_as_nothing_are_reported();
    free(world.image.pixels);
    return check_report("pipeline");
}
