/* The invisible text. Each word is stretched over its own box, and followed by a real space. */
#include "base/utf8.h"
#include "base/util.h"
#include "output/parts.h"
#include "output/pdf/page.h"

#include <string.h>

/* Lengths are in points, with y still pointing down. */
typedef struct {
    ocr_point centre;
    float width, height;
} word_place;

typedef struct {
    pdf_file *pdf;
    pdf_font *font;
    const ocr_page *page;
    ocr_point scale;
    const char *font_name;
    ocr_point along; /* the direction that the line at hand is set in */
    bool line_begun;
    ocr_point origin; /* of the last word, as it was written */
    float size;       /* likewise */
} typesetter;

static ocr_point in_points(const typesetter *t, ocr_point a, ocr_point b)
{
    return (ocr_point){t->scale.x * (a.x + b.x) / 2, t->scale.y * (a.y + b.y) / 2};
}

static ocr_point line_direction(const typesetter *t, const ocr_line *line)
{
    static const ocr_point axes[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const ocr_point *p = line->quad.p;
    ocr_point run = ocr_minus(in_points(t, p[1], p[2]), in_points(t, p[0], p[3]));
    ocr_point axis = axes[output_quarter_turns(run)];
    /* Text extractors break a word where its baseline drifts, so words on a slight slope are set
     * level, each at its own height. */
    float length = hypotf(run.x, run.y);
    if (ocr_dot(run, axis) >= length * cosf(2.5f * OCR_PI / 180))
        return axis;
    return (ocr_point){run.x / length, run.y / length};
}

static word_place place_word(const typesetter *t, const ocr_word *word)
{
    ocr_quad quad = ocr_place_quad(t->page, &word->quad);
    const ocr_point *p = quad.p;
    ocr_point start = in_points(t, p[0], p[3]), end = in_points(t, p[1], p[2]);
    ocr_point top = in_points(t, p[0], p[1]), bottom = in_points(t, p[3], p[2]);
    return (word_place){{(start.x + end.x) / 2, (start.y + end.y) / 2},
                        fmaxf(ocr_dot(ocr_minus(end, start), t->along), t->scale.x),
                        fmaxf(ocr_distance(top, bottom), t->scale.y)};
}

/* Extractors overlook a space between words that nearly touch, so both give way by half. */
static void keep_clear(const typesetter *t, word_place *own, const ocr_word *word,
                       const ocr_word *other, float least_gap)
{
    word_place a = place_word(t, word), b = place_word(t, other);
    float distance = ocr_dot(ocr_minus(b.centre, a.centre), t->along);
    float lacking = least_gap - (fabsf(distance) - (a.width + b.width) / 2);
    float cut = OCR_CLAMP(lacking / 2, 0, 0.4f * a.width);
    own->width -= cut;
    own->centre = ocr_step(own->centre, t->along, -copysignf(cut / 2, distance));
}

static void put_character(const typesetter *t, const char **text)
{
    pdf_print(t->pdf, "%04X", pdf_font_code(t->font, ocr_utf8_next(text)));
}

/* PDF holds characters in the order that they are seen, from the left. */
static void put_characters(const typesetter *t, const char *text)
{
    if (!ocr_utf8_has_right_to_left(text)) {
        while (*text)
            put_character(t, &text);
        return;
    }
    for (size_t i = strlen(text); i-- > 0;) {
        const char *at = text + i;
        if ((*at & 0xC0) != 0x80)
            put_character(t, &at);
    }
}

void pdf_write_string(pdf_file *pdf, const char *text)
{
    pdf_print(pdf, "<FEFF");
    while (*text)
        pdf_print(pdf, "%04X", pdf_utf16(ocr_utf8_next(&text)));
    pdf_print(pdf, ">");
}

/* Short numbers that repeat, and steps from word to word, keep the layer small. */
static void move_to(typesetter *t, ocr_point origin, float height)
{
    const float small_print = 4; /* points, below which tenths are too coarse */
    int digits = height < small_print ? 3 : 1;
    float unit = height < small_print ? 0.001f : 0.1f,
          size = fmaxf(roundf(height / unit), 1) * unit;
    ocr_point along = t->along, down = ocr_across(along), step = ocr_minus(origin, t->origin);
    if (size != t->size)
        pdf_print(t->pdf, "%s %.*f Tf ", t->font_name, digits, size);
    t->size = size;
    if (t->line_begun) {
        float x = roundf(ocr_dot(step, along) / unit), y = roundf(ocr_dot(step, down) / unit);
        pdf_print(t->pdf, "%.*f %.*f Td ", digits, x * unit + 0, digits, 0 - y * unit);
        t->origin = ocr_step(ocr_step(t->origin, along, x * unit), down, y * unit);
        return;
    }
    pdf_print(t->pdf, "%.5f %.5f %.5f %.5f %.*f %.*f Tm ", along.x, 0 - along.y, along.y, along.x,
              digits, origin.x, digits, t->scale.y * (float)t->page->image.height - origin.y);
    t->origin = origin;
    t->line_begun = true;
}

static void put_word(typesetter *t, const char *text, word_place place)
{
    ocr_point along = t->along;
    ocr_point origin = ocr_step(place.centre, along, -place.width / 2);
    move_to(t, ocr_step(origin, ocr_across(along), (PDF_ASCENT / 1000.0f - 0.5f) * place.height),
            place.height);
    float natural = t->size * PDF_GLYPH_WIDTH / 1000 * (float)ocr_utf8_length(text);
    float percent = 100 * place.width / natural;
    /* Spelling a slanted word out keeps extractors from breaking it up. They disagree on the order
     * of right-to-left letters here, so such a word gets no span. */
    bool span = along.x != 0 && along.y != 0 && !ocr_utf8_has_right_to_left(text);
    if (span) {
        pdf_print(t->pdf, "/Span<</ActualText");
        pdf_write_string(t->pdf, text);
        pdf_print(t->pdf, ">>BDC ");
    }
    pdf_print(t->pdf, "%.*f Tz <", percent < 60 ? 2 : strlen(text) > 12 ? 1 : 0, percent);
    put_characters(t, text);
    pdf_print(t->pdf, "%s%04X> Tj\n", span ? "> Tj EMC <" : "", pdf_font_code(t->font, ' '));
}

static void put_line(typesetter *t, const ocr_line *line)
{
    size_t count = line->word_count;
    bool leftward = line->right_to_left;
    t->line_begun = false;
    t->along = line_direction(t, line);
    /* Lone letters need more room, or they are taken for one widely spaced word. */
    bool lone_letters = ocr_utf8_length(line->text) == 2 * count - 1;
    float least_gap = (lone_letters ? 0.45f : 0.18f) * place_word(t, line->words).height;
    for (size_t n = 0; n < count; n++) {
        size_t i = leftward ? count - 1 - n : n;
        const ocr_word *word = &line->words[i];
        word_place place = place_word(t, word);
        if (i > 0)
            keep_clear(t, &place, word, word - 1, least_gap);
        if (i + 1 < count)
            keep_clear(t, &place, word, word + 1, least_gap);
        put_word(t, word->text, place);
    }
}

void pdf_write_text(pdf_file *pdf, pdf_font *font, const char *font_name, const ocr_page *page,
                    ocr_point scale)
{
    typesetter t = {.pdf = pdf, .font = font, .font_name = font_name, .page = page, .scale = scale};
    pdf_print(pdf, "BT 3 Tr\n");
    for (size_t i = 0; i < page->line_count; i++)
        put_line(&t, &page->lines[i]);
    pdf_print(pdf, "ET\n");
}
