#include "recognize/ellipses.h"

#include "base/ascii.h"
#include "base/util.h"
#include "detect/dots.h"
#include "image/colour.h"
#include "recognize/retry.h"

#include <stdlib.h>

/* In line heights, by ellipses in 50 fonts. */
static const float MIN_ROOM = 0.9f; /* between the places of the characters around it */
static const float OVER = 0.3f;     /* past such a place, which may lie before its ink */
static const float REACH = 3.2f;    /* past an end of the line: far enough to see a fourth dot */
/* From dot to dot. A wide step is a typewriter's, or has a space in it. */
static const float MIN_STEP = 0.15f, WIDE_STEP = 0.4f, MAX_STEP = 0.7f;
/* Of the line's mean pitch. Typed dots keep that, and spaced ones in print take about 1.2. */
static const float MIN_SPACED_STEP = 1.08f;
static const float MAX_UNEVEN = 0.03f; /* and a pixel */
/* The gap to the text, beyond that between the dots. */
static const float MIN_SPACE = 0.08f, MAX_EVEN_GAP = 0.15f, MAX_GAP = 0.75f;
enum { DOTS = 3 };

typedef struct {
    float middles[DOTS]; /* along the strip */
    float before, after; /* the gaps to the text, less that between the dots; infinite for none */
    bool spaced;         /* as ". . ." */
} ellipsis;

static bool is_filler(const model_recognizer *model, const recognize_glyph *glyph)
{
    uint32_t c = model_character_of(model, glyph->class);
    return c == '.' || c == ' ';
}

/* False unless the marks have one row of dots, and that is an ellipsis. Ink outside `from` and `to`
 * is the text's, however like a dot a serif may be. */
static bool measure(ellipsis *out, const detect_marks *marks, float from, float to, float height,
                    float pitch)
{
    const detect_mark *dots = NULL, *end = marks->items + marks->count;
    size_t count = 0;
    float left = -INFINITY, contrast = 0; /* of the other ink */
    for (const detect_mark *m = marks->items; m < end; m++) {
        contrast = fmaxf(contrast, m->contrast);
        if (detect_dot_is_low(m, height) && !(m->left < from) && !(m->left > to))
            dots = count++ ? dots : m;
        else if (!dots)
            left = fmaxf(left, m->right);
    }
    if (count != DOTS)
        return false;
    for (size_t i = 0; i < DOTS; i++) {
        if (!detect_dot_is_low(&dots[i], height) ||
            !detect_dot_is_point(&dots[i], contrast, height) ||
            !detect_dots_are_alike(&dots[i], &dots[1], height))
            return false;
        out->middles[i] = (dots[i].left + dots[i].right) / 2;
    }
    float right = dots + DOTS < end ? dots[DOTS].left : INFINITY;
    float step = (out->middles[2] - out->middles[0]) / 2,
          gap = step - (dots[1].right - dots[1].left);
    out->before = dots->left - left - gap, out->after = right - dots[2].right - gap;
    float nearest = fminf(out->before, out->after);
    out->spaced = step > WIDE_STEP * height &&
                  (step > MIN_SPACED_STEP * pitch || fabsf(nearest) < MAX_EVEN_GAP * height);
    return step > MIN_STEP * height && step < MAX_STEP * height && right > out->middles[2] &&
           left < out->middles[1] &&
           2 * fabsf(out->middles[1] - out->middles[0] - step) < MAX_UNEVEN * height + 1 &&
           nearest < MAX_GAP * height;
}

/* It takes the place of the glyphs of `span`. */
static bool insert(const model_recognizer *model, recognize_reading *reading,
                   const recognize_span *span, const ellipsis *e)
{
    float height = ocr_strip_height(reading->crop.strip), aside = MIN_SPACE * height;
    float least = e->spaced ? -MAX_EVEN_GAP * height : aside;
    recognize_glyph glyphs[2 * DOTS + 1];
    recognize_reading dots = {reading->crop, .glyphs = glyphs};
    for (size_t i = 0; i < DOTS; i++) {
        if (i > 0 ? e->spaced : span->first > 0 && e->before > least)
            recognize_append(model, &dots, ' ', e->middles[i] - aside);
        recognize_append(model, &dots, '.', e->middles[i]);
    }
    if (span->end < reading->count && e->after > least)
        recognize_append(model, &dots, ' ', e->middles[DOTS - 1] + aside);
    return recognize_splice(reading, span, &dots);
}

static float step_after(const detect_mark *dot)
{
    return (dot[1].left + dot[1].right - dot->left - dot->right) / 2;
}

typedef struct {
    const detect_mark *first, *last;
    bool stop, point; /* a dot before or after it is out of step, and so is text */
} dot_row;

/* The longest even row of dots between `from` and `to`. False if it is too short for a leader. */
static bool find_row(dot_row *out, const detect_marks *marks, float from, float to, float height)
{
    const detect_mark *start = marks->items, *end = start + marks->count;
    while (start < end && (start->left < from || !detect_dot_is_low(start, height)))
        start++;
    while (end > start && (end[-1].left > to || !detect_dot_is_low(end - 1, height)))
        end--;
    *out = (dot_row){start, start, false, false};
    for (const detect_mark *first = start, *m = start; m + 1 < end; m++) {
        if (!detect_dot_is_low(m + 1, height) || !detect_dots_are_alike(m, m + 1, height))
            first = m + 1;
        else if (m > first && fabsf(step_after(m) - step_after(m - 1)) > MAX_UNEVEN * height + 1)
            first = m;
        if (m + 1 - first > out->last - out->first)
            *out = (dot_row){first, m + 1, first > start, m + 2 < end};
    }
    return out->last - out->first + 1 >= DETECT_LEADER_DOTS && out->first - start < 2 &&
           end - out->last < 3;
}

/* A leader becomes a space, lest "1....44" read as 144. Four dots before a word are a full stop and
 * an ellipsis. */
static bool replace_row(const model_recognizer *model, recognize_reading *reading,
                        const recognize_span *span, const dot_row *row)
{
    bool leader = row->last - row->first + 1 > DETECT_LEADER_DOTS ||
                  recognize_starts_number(model, &reading->glyphs[span->end]);
    bool spaced = step_after(row->first) > WIDE_STEP * ocr_strip_height(reading->crop.strip);
    if (!leader && (spaced || row->stop || row->point))
        return true;
    recognize_glyph glyphs[DETECT_LEADER_DOTS + 1];
    recognize_reading text = {reading->crop, .glyphs = glyphs};
    /* Only a point that was read is kept: the rest may be the serif of a letter. */
    if (row->stop && span->first < span->end &&
        !recognize_is_space(model, reading->glyphs[span->first].class))
        recognize_append(model, &text, '.', row->first[-1].left);
    for (const detect_mark *dot = row->first; !leader && dot <= row->last; dot++)
        recognize_append(model, &text, '.', dot->left);
    recognize_append(model, &text, ' ',
                     leader ? (row->first->left + row->last->right) / 2 : row->last->right);
    if (row->point && span->first < span->end &&
        !recognize_is_space(model, reading->glyphs[span->end - 1].class))
        recognize_append(model, &text, '.', row->last[1].left);
    return recognize_splice(reading, span, &text);
}

/* Along the strip, of the glyphs outside `span`. Infinite if they are too few to tell. */
static float mean_pitch(const recognize_reading *reading, const recognize_span *span)
{
    enum { MIN_STEPS = 8 };
    const recognize_glyph *g = reading->glyphs;
    float columns = 0, steps = 0;
    for (size_t i = 1; i < reading->count; i++)
        if (i < span->first || i > span->end)
            columns += g[i].place - g[i - 1].place, steps++;
    return steps < MIN_STEPS ? INFINITY : columns / steps * fabsf(reading->crop.step);
}

/* As in ".../bin" or "A...B", whose wide dots are those of monospaced type. */
static bool leads_into_code(const model_recognizer *model, const recognize_reading *reading,
                            const recognize_span *span)
{
    if (span->end == reading->count ||
        recognize_is_space(model, reading->glyphs[span->end - 1].class))
        return false;
    uint32_t next = model_character_of(model, reading->glyphs[span->end].class);
    return next == '/' || next == '\\' || next == '<' || ocr_is_ascii_alphanumeric(next);
}

/* `span` holds the points and spaces between two other glyphs, or at an end. */
static bool restore(const model_recognizer *model, const ocr_image *image, int ground,
                    recognize_reading *reading, const recognize_span *span)
{
    const crop_geometry *crop = &reading->crop;
    size_t points = 0; /* the most in a row */
    for (size_t i = span->first, run = 0; i < span->end; i++) {
        run = recognize_is_space(model, reading->glyphs[i].class) ? 0 : run + 1;
        points = OCR_MAX(points, run);
    }
    float height = ocr_strip_height(crop->strip);
    float from = span->first ? crop_along(crop, reading->glyphs[span->first - 1].place) : NAN;
    float to =
        span->end < reading->count ? crop_along(crop, reading->glyphs[span->end].place) : NAN;
    if (to - from < MIN_ROOM * height)
        return true;
    float left = isnan(from) ? to - REACH * height : from - OVER * height;
    float right = isnan(to) ? from + REACH * height : to + OVER * height;
    if (detect_dots_estimate(image, crop->strip, ground, left, right) < DOTS)
        return true;
    detect_marks marks;
    if (!detect_dots_find(&marks, image, crop->strip, left, right))
        return false;
    ellipsis e;
    dot_row row;
    bool done = true;
    if (measure(&e, &marks, from, to, height, mean_pitch(reading, span))) {
        /* Three in a row were read right, unless their spaces are missing. */
        if (points < DOTS || (e.spaced && !leads_into_code(model, reading, span)))
            done = insert(model, reading, span, &e);
    } else if (points < DETECT_LEADER_DOTS && !isnan(to - from) &&
               find_row(&row, &marks, from, to, height)) {
        done = replace_row(model, reading, span, &row);
    }
    free(marks.items);
    return done;
}

bool recognize_restore_ellipses(const recognizer *r, const ocr_image *image,
                                recognize_reading *reading)
{
    const model_recognizer *model = r->model;
    if (!recognize_class_to_add(r, '.'))
        return true;
    int ground = ocr_ground_along(image, reading->crop.strip);
    /* From the right, since the glyphs there move. */
    for (size_t end = reading->count, first;; end = first - 1) {
        for (first = end; first > 0 && is_filler(model, &reading->glyphs[first - 1]);)
            first--;
        bool beside_text = first > 0 || end < reading->count;
        if (beside_text &&
            !restore(model, image, ground, reading, &(recognize_span){.first = first, .end = end}))
            return false;
        if (first == 0)
            return true;
    }
}
