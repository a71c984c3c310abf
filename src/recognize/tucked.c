#include "recognize/tucked.h"

#include "base/ascii.h"
#include "base/util.h"
#include "detect/dots.h"
#include "detect/ground.h"
#include "recognize/retry.h"

#include <stdlib.h>

static const char OVERHANGING[] = "rvwyFPTVWYE"; /* the last is an F with its point */
static const float SURE = 0.99f;                 /* such a word's end is not looked at */
/* In line heights, by 240 pages drawn in kerned text faces. */
static const float REACH = 1;         /* from the letter's place, to either side */
static const float MIN_LETTER = 0.3f; /* its height */
static const float MAX_GAP = 0.04f;   /* from the end of its arm to the point */
static const float MAX_INSET = 0.25f; /* and back from there to the point's end */
static const float MAX_DROP = 0.085f; /* below the baseline: a comma reaches lower */
/* A piece of the letter's own hairline is smaller, or fainter than this share of the letter. */
static const float MIN_SIDE = 0.075f, MIN_CONTRAST = 0.95f;

static bool overhangs(const model_recognizer *model, const recognize_glyph *glyph)
{
    return ocr_is_among(model_character_of(model, glyph->class), OVERHANGING);
}

/* The ink of the last letter that begins before a place. */
static const detect_mark *letter_at(const detect_marks *marks, float place)
{
    const detect_mark *found = NULL;
    for (const detect_mark *m = marks->items; m < marks->items + marks->count; m++)
        if (m->left <= place && m->bottom - m->top > MIN_LETTER && m->top < 0 && m->bottom > 0)
            found = m;
    return found;
}

/* The one piece of ink under the end of a letter, if it is a point. */
static const detect_mark *point_under(const detect_marks *marks, const detect_mark *letter,
                                      float height)
{
    const detect_mark *dot = NULL;
    size_t pieces = 0;
    for (const detect_mark *m = letter + 1; m < marks->items + marks->count; m++)
        if (m->left < letter->right + MAX_GAP * height &&
            m->right > letter->right - MAX_INSET * height && m->top < DETECT_MARK_OUTSKIRTS &&
            m->bottom > -DETECT_MARK_OUTSKIRTS)
            dot = m, pieces++;
    if (pieces != 1 || !detect_dot_is_low(dot, height) ||
        !detect_dot_is_point(dot, letter->contrast, height))
        return NULL;
    float side = fminf((dot->right - dot->left) / height, dot->bottom - dot->top);
    bool solid = side >= MIN_SIDE && dot->contrast >= MIN_CONTRAST * letter->contrast;
    return solid && dot->bottom < OCR_BASELINE - 0.5f + MAX_DROP ? dot : NULL;
}

/* After the letter before `end`, unless that `has_point` already. */
static bool restore(const recognizer *r, const ocr_image *image, recognize_reading *reading,
                    size_t end, bool has_point)
{
    recognize_glyph *last = &reading->glyphs[end - 1];
    bool is_e = model_character_of(r->model, last->class) == 'E';
    size_t class = recognize_class_to_add(r, '.'), f = is_e ? recognize_class_to_add(r, 'F') : 0;
    if (is_e ? !f : has_point)
        return true;
    const crop_geometry *crop = &reading->crop;
    float column = last->place;
    float height = ocr_strip_height(crop->strip), place = crop_along(crop, column);
    detect_marks marks;
    if (!detect_marks_find_finely(&marks, image, crop->strip, place - REACH * height,
                                  place + REACH * height, DETECT_DOT_SAMPLES))
        return false;
    const detect_mark *letter = letter_at(&marks, place + MAX_GAP * height);
    const detect_mark *dot = letter ? point_under(&marks, letter, height) : NULL;
    recognize_glyph point = {class, .probability = 1, .gap = 1};
    /* An E has its own foot there, and its point beyond. */
    bool found = dot && (!is_e || dot->left < letter->right) && detect_is_crisp(image, crop->strip);
    if (found && is_e)
        last->class = f;
    if (found)
        point.place = OCR_CLAMP(crop_column(crop, dot->left), column, (float)crop->width);
    free(marks.items);
    return !found || has_point ||
           recognize_splice(reading, &(recognize_span){.first = end, .end = end},
                            &(recognize_reading){*crop, &point, .count = 1});
}

bool recognize_restore_tucked(const recognizer *r, const ocr_image *image,
                              recognize_reading *reading)
{
    const model_recognizer *model = r->model;
    size_t point = recognize_class_to_add(r, '.');
    /* From the right, since the glyphs there move. */
    for (size_t end = reading->count; point && end > 0; end--) {
        const recognize_glyph *last = &reading->glyphs[end - 1];
        bool has_point = end < reading->count && last[1].class == point;
        /* Within a word, a point that was not read is more often a piece of the next letter. */
        if ((has_point || end == reading->count || recognize_is_space(model, last[1].class)) &&
            glyph_confidence(last) < SURE && overhangs(model, last) &&
            !restore(r, image, reading, end, has_point))
            return false;
    }
    return true;
}
