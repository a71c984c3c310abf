#include "recognize/dotted.h"

#include "base/ascii.h"
#include "detect/marks.h"

#include <stdlib.h>

static const char LIKE_DOTS[] = ":;!|i";
/* In line heights. */
static const float REACH = 0.6f, MAX_OFF = 0.3f; /* from the glyph's place */
static const float MAX_WIDTH = 0.25f, MAX_LENGTH = 0.4f, MAX_GAP = 0.25f;
/* Above and below the middle. The colons of the lines around are further off than a gap. */
static const float MIN_EXTENT = 0.5f;
enum { MIN_DOTS = 4, SAMPLES = 32 };

/* The dot that is nearest below another, if it is close enough to go on with its rule. */
static const detect_mark *dot_below(const detect_marks *marks, const detect_mark *dot)
{
    const detect_mark *next = NULL;
    for (const detect_mark *m = marks->items; m < marks->items + marks->count; m++)
        if (m->top >= dot->bottom && m->top < dot->bottom + MAX_GAP && m->left < dot->right &&
            m->right > dot->left && (!next || m->top < next->top))
            next = m;
    return next;
}

static bool is_dot(const detect_mark *mark, float place, float height)
{
    return mark->right - mark->left < MAX_WIDTH * height && mark->bottom - mark->top < MAX_LENGTH &&
           fabsf((mark->left + mark->right) / 2 - place) < MAX_OFF * height;
}

static bool has_dotted_rule(const detect_marks *marks, float place, float height)
{
    for (const detect_mark *first = marks->items; first < marks->items + marks->count; first++) {
        const detect_mark *dot = first->top < -MIN_EXTENT ? first : NULL;
        for (int dots = 1; dot && is_dot(dot, place, height); dot = dot_below(marks, dot), dots++)
            if (dots >= MIN_DOTS && dot->bottom > MIN_EXTENT)
                return true;
    }
    return false;
}

static bool is_lone_mark(const model_recognizer *recognizer, const recognize_reading *reading,
                         size_t at)
{
    const recognize_glyph *glyph = &reading->glyphs[at];
    uint32_t c = model_character_of(recognizer, glyph->class);
    return ocr_is_among(c, LIKE_DOTS) &&
           (at == 0 || recognize_is_space(recognizer, glyph[-1].class)) &&
           (at + 1 == reading->count || recognize_is_space(recognizer, glyph[1].class));
}

bool recognize_drop_dotted_rules(const model_recognizer *recognizer, const ocr_image *image,
                                 recognize_reading *reading)
{
    const ocr_strip *strip = reading->crop.strip;
    for (size_t at = 0; at < reading->count; at++) {
        size_t space =
            is_lone_mark(recognizer, reading, at) ? recognize_class_of(recognizer, ' ') : 0;
        if (!space)
            continue;
        float height = ocr_strip_height(strip);
        float place = crop_along(&reading->crop, reading->glyphs[at].place);
        detect_marks marks;
        if (!detect_marks_find_finely(&marks, image, strip, place - REACH * height,
                                      place + REACH * height, SAMPLES))
            return false;
        if (has_dotted_rule(&marks, place, height))
            reading->glyphs[at].class = space;
        free(marks.items);
    }
    return true;
}
