/* Pages are drawn as text: a character is half as wide as it is high, and two spaces part the lines
 * that the detector would find. An underscore is a wide space that it would not part. */
#include "base/util.h"
#include "check.h"
#include "layout/layout.h"
#include "output/output.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    float leading; /* in heights; 0 for 1.25 */
    int rotation;
    float skew;
    float bend;   /* the slope that is added for each row down the page */
    float jitter; /* in heights */
    bool mirrored;
    uint64_t seed;
} setting;

static const float height = 20, pitch = 10;

static void *needed(void *pointer)
{
    if (!pointer)
        abort();
    return pointer;
}

static ocr_quad place(setting *s, int row, size_t from, size_t to)
{
    float top = (float)row * height * (s->leading > 0 ? s->leading : 1.25f);
    float angle = s->skew - (float)s->rotation * OCR_PI / 180;
    float left = pitch * (float)from, right = pitch * (float)to;
    ocr_point along = {cosf(angle), sinf(angle)};
    ocr_quad quad;
    top += height * check_random(&s->seed, -s->jitter, s->jitter);
    for (int i = 0; i < 4; i++) {
        bool at_right = i == 1 || i == 2;
        float x = s->mirrored ? 900 - (at_right ? left : right) : at_right ? right : left;
        float y = top + (i >= 2 ? height : 0) + s->bend * (float)row * x;
        quad.p[i] = ocr_step(ocr_step((ocr_point){5000, 5000}, along, x), ocr_across(along), y);
    }
    return quad;
}

static ocr_line make_line(setting *s, int row, const char *text, size_t from, size_t to)
{
    ocr_line line = {.text = needed(calloc(to - from + 2, 1)),
                     .quad = place(s, row, from, to),
                     .right_to_left = s->mirrored,
                     .words = needed(calloc(to - from + 1, sizeof *line.words))};
    char *end = line.text;
    for (size_t at = from; at < to; at += strspn(text + at, " _")) {
        size_t size = strcspn(text + at, " _\n");
        ocr_word word = {.text = needed(strndup(text + at, size)),
                         .confidence = 1,
                         .quad = place(s, row, at, at + size)};
        end = stpcpy(stpcpy(end, at > from ? " " : ""), word.text);
        line.words[line.word_count++] = word;
        at += size;
    }
    return line;
}

/* The lines come in a random order. */
static ocr_page make_page(const char *drawing, setting s)
{
    ocr_page page = {.image = {.width = 10000, .height = 10000},
                     .rotation = s.rotation,
                     .skew = s.skew,
                     .lines = needed(calloc(strlen(drawing) + 1, sizeof *page.lines))};
    for (int row = 0; *drawing; row++) {
        size_t end = strcspn(drawing, "\n");
        for (size_t at = strspn(drawing, " "); at < end; at += strspn(drawing + at, " ")) {
            const char *gap = memmem(drawing + at, end - at, "  ", 2);
            size_t to = gap ? (size_t)(gap - drawing) : end, count = ++page.line_count;
            size_t other = (size_t)check_random(&s.seed, 0, (float)count) % count;
            page.lines[count - 1] = page.lines[other];
            page.lines[other] = make_line(&s, row, drawing, at, to);
            at = to;
        }
        drawing += end + (drawing[end] != '\0');
    }
    return page;
}

/* Frees the page. */
static char *text_of(ocr_page *page, ocr_format format)
{
    char *text = NULL;
    size_t size;
    FILE *stream = needed(open_memstream(&text, &size));
    ocr_writer *writer;
    CHECK(!layout_page(page, &(layout_options){0}, NULL) &&
              !ocr_writer_open(&writer, stream, &(ocr_writer_options){.format = format}, NULL) &&
              !ocr_writer_page(writer, &(ocr_source){.file = "-"}, page, NULL) &&
              !ocr_writer_close(writer, NULL),
          "the page was not written");
    fclose(stream);
    ocr_page_clear(page);
    return needed(text);
}

/* The first character of each line, with a slash between rows and a bar between blocks. */
static void outline(ocr_page *page, char *out)
{
    CHECK(layout_page(page, &(layout_options){0}, NULL) == OCR_OK, "layout failed");
    for (size_t i = 0; i < page->line_count; i++) {
        const ocr_line *line = &page->lines[i];
        if (i > 0 && line->row != line[-1].row)
            *out++ = line->block != line[-1].block ? '|' : '/';
        *out++ = line->text[0];
    }
    *out = '\0';
    ocr_page_clear(page);
}

static void expect_with(const char *name, const char *drawing, setting s, const char *wanted)
{
    char found[512];
    ocr_page page = make_page(drawing, s);
    outline(&page, found);
    CHECK(strcmp(found, wanted) == 0, "%s (turn %d, skew %.2f%s):\n  %s, not\n  %s", name,
          s.rotation, s.skew, s.mirrored ? ", mirrored" : "", found, wanted);
}

/* The order must not depend on how the page lies, or on which way its script runs. */
static void expect(const char *name, const char *drawing, const char *wanted)
{
    static const setting settings[] = {
        {.seed = 1},
        {.seed = 2, .skew = 0.05f, .jitter = 0.04f},
        {.seed = 3, .skew = -0.75f, .rotation = 90},
        {.seed = 4, .rotation = 180, .leading = 1.5f},
        {.seed = 5, .skew = 0.3f, .rotation = 270, .jitter = 0.04f},
        {.seed = 6, .mirrored = true},
    };
    for (size_t i = 0; i < OCR_COUNT(settings); i++)
        expect_with(name, drawing, settings[i], wanted);
}

#define TWO_COLUMNS                                                                                \
    "a ferry left the harbour at       e bakers open at six and\n"                                 \
    "b dawn with the mail and          f close when the last of\n"                                 \
    "c two crates of lemons for        g the rye bread has gone\n"                                 \
    "d the islands.                    h from the shelves.\n"

#define MORE_COLUMNS                                                                               \
    "i wind rose in the evening        m roads over the pass were\n"                               \
    "j and took the roof off an        n shut until the plough\n"                                  \
    "k old shed that stood by          o came up from the valley\n"                                \
    "l the lower field.                p on Friday.\n"

#define PRICES                                                                                     \
    "q Oat milk                                        1.56\n"                                     \
    "r Apples                                          2.87\n"                                     \
    "s Brown bread, sliced                            31.24\n"

static void test_columns(void)
{
    expect("short columns", TWO_COLUMNS, "a/b/c/d|e/f/g/h");
    expect("spanning headings",
           "           X marks the spot of the first story\n\n" TWO_COLUMNS "\n"
           "           Y is the heading of the next story\n\n" MORE_COLUMNS "\n"
           "Z is a footnote that runs under both of the columns here\n",
           "X|a/b/c/d|e/f/g/h|Y|i/j/k/l|m/n/o/p|Z");
    expect("a short heading between sections", TWO_COLUMNS "\nY news\n\n" MORE_COLUMNS,
           "a/b/c/d|e/f/g/h|Y|i/j/k/l|m/n/o/p");
    expect("paragraphs that end together", TWO_COLUMNS "\n" MORE_COLUMNS,
           "a/b/c/d|i/j/k/l|e/f/g/h|m/n/o/p");
    expect("a heading in each column", "X Sea                             Y Land\n\n" TWO_COLUMNS,
           "X|a/b/c/d|Y|e/f/g/h");
    expect("a running head and foot",
           "X Gazette                                              7\n\n" TWO_COLUMNS "\n"
           "Y May                                             Z Town\n",
           "X7|a/b/c/d|e/f/g/h|YZ");
    expect("three columns and a caption",
           "a ferry left the quay    i wind rose at night    k roads over the top\n"
           "b at dawn with all of    j and took the roof     l were shut until we\n"
           "c the mail and crates    J off an old shed.      L dug them out again.\n"
           "d of lemons for those\n"
           "e who live out on the    X is a caption under a picture of the shed\n"
           "f islands, and it did\n"
           "g not come back until    m bakers open at six    p shelves are bare by\n"
           "h the tide had turned    n and close when the    q noon on most of the\n"
           "H late in the day.       o bread has gone.       r days of the week.\n",
           "a/b/c/d/e/f/g/h/H|i/j/J|k/l/L|X|m/n/o|p/q/r");
    expect("bullets in the second column",
           "a ferry left the harbour at    e bakers open at six and sell\n"
           "b dawn with the mail and a     *  f rye bread by the loaf or\n"
           "c few crates of lemons for     *  g rolls by the half dozen\n"
           "d the islands in the west.     h until the shelves are bare.\n",
           "a/b/c/d|e/*f/*g/h");
    expect("a bridged gutter",
           "a ferry left the harbour at   e bakers open at six and\n"
           "b dawn with the mail and a____f close when the last of\n"
           "c few crates of lemons for    g the rye bread has gone\n"
           "d the islands.                h from the shelves.\n",
           "a/b/c/d|e/f/g/h");
    expect("a gutter bridged in every row",
           "a ferry left the harbour at__e bakers open at six and\n"
           "b dawn with the mail and an__f close when the last of\n"
           "c old crate of lemons meant__g the rye bread has gone\n"
           "d for all the outer islands__h from the top shelves.\n",
           "a/b/c/d|e/f/g/h");
    expect("an inset that both columns flow around",
           "a ferry left the harbour at six    j wind rose in the evening and\n"
           "b with the mail and two crates,    k took the roof off an old shed\n"
           "c and they were full of lemons.    l that stood by the lower field\n"
           "d It did not come                               m until the man who\n"
           "e back until late       X A PICTURE OF          n owns it came home\n"
           "f in the day, for       Y THE OLD QUAY          o from the market a\n"
           "g the tide was so                               p week after it all\n"
           "h low that the keel touched the    q and found the hens gone too,\n"
           "i sand at the mouth of the bay.    r which he did not much mind.\n",
           "a/b/c/d/e/f/g/h/i|j/k/l/m/n/o/p/q/r|X/Y");
}

static void test_rows(void)
{
    expect("a receipt", PRICES, "q1/r2/s3");
    expect("columns over a table", TWO_COLUMNS "\n" PRICES, "a/b/c/d|e/f/g/h|q1/r2/s3");
    expect("a table between columns", TWO_COLUMNS "\n" PRICES "\n" MORE_COLUMNS,
           "a/b/c/d|e/f/g/h|q1/r2/s3|i/j/k/l|m/n/o/p");
    expect("contents",
           "1  a long walk to the northern coast        5\n"
           "2  b winter in the keeper's cottage        63\n"
           "3  c what the ferryman told us then        78\n"
           "4  d the road home through the hills      902\n",
           "1a5/2b6/3c7/4d9");
    expect("a form",
           "a Name of the applicant:      e Ada Quill\n"
           "b Address for all letters:    f 12 Mill Lane, Upper Weir\n"
           "c Date of the first visit:    g 3 May\n"
           "d Reason for this visit:      h Repairs\n",
           "ae/bf/cg/dh");
    expect("wordy cells beside figures",
           "a oak table with drawers    e sent by road on Monday    1.50\n"
           "b pine shelf with a rail    f sent by rail on Friday    2.50\n"
           "c ash stool with a back     g kept in the back room     3.50\n"
           "d elm bench with a lid      h sent by road on Sunday    4.50\n",
           "ae1/bf2/cg3/dh4");
    expect("a table whose cells hold paragraphs",
           "a ferry left the harbour at       d bakers open at six and\n"
           "b dawn with the mail and a        e close at about noon.\n"
           "c few crates of lemons.\n\n"
           "f wind rose in the evening        h roads over the pass were\n"
           "g and took the roof off.          i shut until the plough\n"
           "                                  j came up from the valley.\n\n"
           "k snow lay in the yard for        n hens stayed in the barn\n"
           "l a week and then went in         o and laid no eggs at all.\n"
           "m one warm afternoon.\n",
           "a/b/c|d/e|f/g|h/i/j|k/l/m|n/o");
    expect("a justified line in pieces",
           "a ferry left the harbour at dawn with the mail\n"
           "b and    x two    y crates    z of lemons, all\n"
           "c meant for the islands that lie to the west.\n",
           "a/bxyz/c");
    expect_with("curled paper",
                "a Oat milk, two large cartons                           1.56\n"
                "b Apples from the home orchard                          2.87\n"
                "c Brown bread, thickly sliced                           3.24\n"
                "d Olive oil in a tall green tin                         4.37\n"
                "e Rice, long grain, two pounds                          5.05\n",
                (setting){.bend = 0.012f, .leading = 1.5f}, "a1/b2/c3/d4/e5");
}

static void test_blocks(void)
{
    expect("indented paragraphs",
           "   a ferry left the harbour at dawn with\n"
           "b the mail and two crates of lemons, all\n"
           "c meant for the islands lying to the west\n"
           "   d wind rose in the evening and took a\n"
           "e roof off an old shed that stood by the\n"
           "f lower field.\n"
           "g roads over the pass were shut until the\n"
           "h plough came up from the valley at last.\n",
           "a/b/c|d/e/f|g/h");
    expect("source code",
           "def area(rows):\n"
           "    for row in rows:\n"
           "        if row[0] > 10:\n"
           "            yield {\"n\": row}\n"
           "    return -1\n",
           "d/f/i/y/r");
    expect_with("double spacing", TWO_COLUMNS, (setting){.leading = 2.2f}, "a/b/c/d|e/f/g/h");
}

static void test_label_up_the_margin(void)
{
    char found[64];
    ocr_page page = make_page(TWO_COLUMNS, (setting){0});
    setting upward = {.rotation = 90};
    page.lines[page.line_count++] = make_line(&upward, -2, "X label", 0, 7);
    outline(&page, found);
    CHECK(strcmp(found, "a/b/c/d|e/f/g/h|X") == 0, "%s", found);
}

static void test_watermark_across_the_body(void)
{
    for (int i = 0; i < 2; i++) {
        char found[64];
        ocr_page page = make_page(TWO_COLUMNS, (setting){0});
        setting slanted = {.skew = i ? 0.25f : 0.8f};
        page.lines[page.line_count++] = make_line(&slanted, 0, "WATERMARK DRAFT", 0, 15);
        outline(&page, found);
        CHECK(strcmp(found, "a/b/c/d|e/f/g/h|W") == 0, "%s", found);
    }
}

static void test_grid_keeps_monospaced_text(void)
{
    static const char *const drawings[] = {
        TWO_COLUMNS,
        PRICES,
        ("def area(rows):\n    for row in rows:\n        if row:  # any\n            return {\n"
         "            }\n\n    return -1\n\n\nprint(area([]))\n"),
    };
    for (size_t i = 0; i < 2 * OCR_COUNT(drawings); i++) {
        setting s = {.seed = i, .rotation = i % 2 ? 90 : 0, .skew = i % 2 ? 0.2f : 0};
        ocr_page page = make_page(drawings[i / 2], s);
        char *text = text_of(&page, OCR_FORMAT_LAYOUT);
        CHECK(strcmp(text, drawings[i / 2]) == 0, "\n%s", text);
        free(text);
    }
}

/* More columns and more sections than the cuts may be deep. */
static void test_many_parts(void)
{
    enum { PARTS = 150 };
    const char *const phrase = "a ferry left the quay    ";
    for (int stacked = 0; stacked <= 1; stacked++) {
        char *drawing = needed(calloc(PARTS, 400)), *end = drawing;
        for (int i = 0; stacked && i < PARTS; i++)
            end = stpcpy(end, "X is a heading that lies over both columns\n\n" TWO_COLUMNS "\n");
        for (int i = 0; !stacked && i < 4 * PARTS; i++)
            end = stpcpy(stpcpy(end, phrase), (i + 1) % PARTS ? "" : "\n");
        ocr_page page = make_page(drawing, (setting){0});
        CHECK(layout_page(&page, &(layout_options){0}, NULL) == OCR_OK, "layout failed");
        int blocks = page.lines[page.line_count - 1].block + 1;
        CHECK(blocks == (stacked ? 3 * PARTS : PARTS), "%d blocks", blocks);
        ocr_page_clear(&page);
        free(drawing);
    }
}

static int count_of(const char *text, char wanted)
{
    int count = 0;
    for (; *text; text++)
        count += *text == wanted;
    return count;
}

/* Whatever lies on a page, even without size or on top of other text, comes out once. */
static void test_nothing_is_lost(void)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        uint64_t state = seed;
        char drawing[1500] = "";
        for (size_t i = 0; i + 1 < sizeof drawing; i++)
            drawing[i] = "xxxxxxxxxx  _"[(int)check_random(&state, 0, 13)];
        for (size_t i = 60 + seed % 40; i + 1 < sizeof drawing; i += 60 + seed % 40)
            memcpy(drawing + i - 1, "x\nx", i + 2 < sizeof drawing ? 3 : 2);
        for (char *at = drawing; (at = strstr(at, " _")) || (at = strstr(drawing, "_ "));)
            at[0] = at[1] = ' ';
        drawing[0] = 'x';
        ocr_page page =
            make_page(drawing, (setting){.seed = seed, .jitter = (float)(seed % 5) / 3});
        for (size_t i = 0; seed % 2 && i < page.line_count; i += 3) {
            for (int corner = 0; corner < 4; corner++) {
                float spread = i % 2 ? 0 : 300;
                page.lines[i].quad.p[corner] = (ocr_point){5200 + check_random(&state, 0, spread),
                                                           5200 + check_random(&state, 0, spread)};
            }
        }
        char *text = text_of(&page, seed % 4 < 2 ? OCR_FORMAT_TEXT : OCR_FORMAT_LAYOUT);
        CHECK(count_of(text, 'x') == count_of(drawing, 'x'), "seed %d", (int)seed);
        free(text);
    }
}

int main(void)
{
    test_columns();
    test_rows();
    test_blocks();
    test_label_up_the_margin();
    test_watermark_across_the_body();
    test_grid_keeps_monospaced_text();
    test_many_parts();
    test_nothing_is_lost();
    return check_report("layout");
}
