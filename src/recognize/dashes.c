#include "recognize/dashes.h"

#include "base/util.h"
#include "detect/dots.h"
#include "recognize/retry.h"

#include <stdlib.h>

/* In line heights, of which an em is about one. */
static const float MIN_ROOM = 1.2f;       /* between the places of the characters around a row */
static const float OVER = 0.3f;           /* past such a place, which may lie before its ink */
static const float REACH = 4;             /* past an end of the line */
static const float MAX_THICKNESS = 0.18f; /* of a bold hyphen, and a pixel */
static const float MAX_WIDTH = 0.48f;     /* an en dash is wider */
static const float MIN_LEVEL = -0.15f, MAX_LEVEL = 0.16f; /* an underscore is lower */
static const float MAX_GAP = 0.3f;                        /* between two hyphens with no space */
static const float MIN_SPACE = 0.17f;                     /* the gap to the text, beyond that */
static const float MIN_LEADER = 1.25f;                    /* four hyphens; an em dash is shorter */
enum { MIN_ROW = 3, MAX_ROW = 80 };

typedef struct {
    const detect_mark *first, *last;
} dash_row;

static bool is_dash(uint32_t c)
{
    return c == '-' || c == 0x2013 || c == 0x2014;
}

static bool is_stroke(const detect_mark *m, float height)
{
    float thickness = m->bottom - m->top;
    return thickness < MAX_THICKNESS + 1 / height && m->right - m->left > thickness * height;
}

/* Asked only within the line: beyond its ends, a strip drifts. */
static bool is_midway(const detect_mark *m)
{
    float level = (m->top + m->bottom) / 2;
    return level > MIN_LEVEL && level < MAX_LEVEL;
}

static float gap_before(const detect_mark *m)
{
    return m->left - m[-1].right;
}

static float length_of(dash_row row)
{
    return row.last ? row.last->right - row.first->left : 0;
}

/* The longest row of close strokes that reaches between `from` and `to`. */
static dash_row find_row(const detect_marks *marks, float from, float to, float height)
{
    dash_row best = {0}, row = {0};
    for (const detect_mark *m = marks->items; m < marks->items + marks->count; m++) {
        if (!is_stroke(m, height) || (m->right > from && m->left < to && !is_midway(m))) {
            row = (dash_row){0};
            continue;
        }
        float widest = row.first && m > row.first + 1 ? gap_before(m - 1) + MIN_SPACE * height
                                                      : MAX_GAP * height;
        bool goes_on = row.first && gap_before(m) < widest;
        row = (dash_row){goes_on ? row.first : m, m};
        if (row.first->left < to && m->right > from && length_of(row) > length_of(best))
            best = row;
    }
    return best;
}

static bool are_hyphens(dash_row row, float height)
{
    for (const detect_mark *m = row.first; m <= row.last; m++)
        if (m->right - m->left > MAX_WIDTH * height || !detect_dots_are_alike(m, row.first, height))
            return false;
    return row.last - row.first + 1 >= MIN_ROW && row.last - row.first < MAX_ROW;
}

/* The row's hyphens take the place of the glyphs of `span`, with the spaces that the gaps show. */
static bool write_row(const model_recognizer *model, recognize_reading *reading,
                      const recognize_span *span, const detect_marks *marks, dash_row row)
{
    float wide = MIN_SPACE * ocr_strip_height(reading->crop.strip);
    wide += gap_before(row.last);
    recognize_glyph glyphs[MAX_ROW + 2];
    recognize_reading text = {reading->crop, .glyphs = glyphs};
    if (span->first > 0 && (row.first == marks->items || gap_before(row.first) > wide))
        recognize_append(model, &text, ' ', row.first->left);
    for (const detect_mark *m = row.first; m <= row.last; m++)
        recognize_append(model, &text, '-', (m->left + m->right) / 2);
    if (span->end < reading->count &&
        (row.last + 1 == marks->items + marks->count || gap_before(row.last + 1) > wide))
        recognize_append(model, &text, ' ', row.last->right);
    return recognize_splice(reading, span, &text);
}

/* A last stroke that stands apart is the number's minus sign. */
static bool drop_row(const model_recognizer *model, recognize_reading *reading,
                     const recognize_span *span, dash_row row, bool minus)
{
    recognize_glyph glyphs[2];
    recognize_reading text = {reading->crop, .glyphs = glyphs};
    if (span->first > 0 && span->end < reading->count)
        recognize_append(model, &text, ' ', (row.first->left + row.last->right) / 2);
    if (minus)
        recognize_append(model, &text, '-', row.last[1].left);
    return recognize_splice(reading, span, &text);
}

/* `span` holds the dashes and spaces between two other glyphs, or at an end. */
static bool count(const model_recognizer *model, const ocr_image *image, recognize_reading *reading,
                  const recognize_span *span, size_t dashes)
{
    const crop_geometry *crop = &reading->crop;
    const recognize_glyph *g = reading->glyphs;
    bool starts = span->first == 0, ends = span->end == reading->count;
    float height = ocr_strip_height(crop->strip);
    float from = crop_along(crop, g[span->first - !starts].place) - OVER * height * (float)starts;
    float to = crop_along(crop, g[span->end - ends].place) + OVER * height * (float)ends;
    if (!starts && !ends && to - from < MIN_ROOM * height)
        return true;
    float left = from - (starts ? REACH : OVER) * height,
          right = to + (ends ? REACH : OVER) * height;
    detect_marks marks;
    if (!detect_dots_find(&marks, image, crop->strip, left, right))
        return false;
    dash_row row = find_row(&marks, from, to, height);
    bool done = true;
    if (row.first && dashes < DETECT_LEADER_DOTS) {
        const detect_mark *next = row.last + 1 < marks.items + marks.count ? row.last + 1 : NULL;
        bool number = !ends && recognize_starts_number(model, &g[span->end]);
        bool minus = !ends && next && next->left < to && is_stroke(next, height) && is_midway(next);
        bool open = (starts && row.first->left < left + MAX_GAP * height) ||
                    (ends && row.last->right > right - MAX_GAP * height);
        if (length_of(row) > MIN_LEADER * height && (number || open))
            done = drop_row(model, reading, span, row, minus);
        else if (!minus && are_hyphens(row, height) && (size_t)(row.last - row.first) >= dashes)
            done = write_row(model, reading, span, &marks, row);
    }
    free(marks.items);
    return done;
}

bool recognize_count_hyphens(const recognizer *r, const ocr_image *image,
                             recognize_reading *reading)
{
    if (!recognize_class_to_add(r, '-'))
        return true;
    /* From the right, since the glyphs there move. */
    for (size_t end = reading->count, first;; end = first - 1) {
        size_t dashes = 0;
        for (first = end; first > 0; first--) {
            uint32_t c = model_character_of(r->model, reading->glyphs[first - 1].class);
            if (c != ' ' && !is_dash(c))
                break;
            dashes += c != ' ';
        }
        if (dashes && (first > 0 || end < reading->count) &&
            !count(r->model, image, reading, &(recognize_span){.first = first, .end = end}, dashes))
            return false;
        if (first == 0)
            return true;
    }
}
