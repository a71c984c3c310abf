#include "recognize/operators.h"

#include "base/util.h"

#include <string.h>

static const char *const OPERATORS[] = {"++", "+=", "-=", "*=", "==", "!=", "<=", ">="};
/* In line heights. In nine fonts, 54 of 55 false spaces were narrower, and 7 of 224 real ones. */
static const float MAX_GAP = 0.27f;

static bool is_operator(uint32_t first, uint32_t second)
{
    for (size_t i = 0; i < OCR_COUNT(OPERATORS); i++)
        if (first == (uint32_t)OPERATORS[i][0] && second == (uint32_t)OPERATORS[i][1])
            return true;
    return false;
}

static bool is_close(const recognize_reading *reading, const recognize_glyph *space)
{
    float gap[2];
    recognize_find_gap(reading, space[-1].place, space[1].place, gap);
    return (gap[1] - gap[0]) * fabsf(reading->crop.step) <
           MAX_GAP * ocr_strip_height(reading->crop.strip);
}

void recognize_join_operators(const model_recognizer *model, recognize_reading *reading)
{
    for (size_t i = 1; i + 1 < reading->count; i++) {
        recognize_glyph *g = &reading->glyphs[i];
        if (recognize_is_space(model, g->class) &&
            is_operator(model_character_of(model, g[-1].class),
                        model_character_of(model, g[1].class)) &&
            is_close(reading, g))
            memmove(g, g + 1, (--reading->count - i) * sizeof *g);
    }
}
