#include "recognize/spaces.h"

#include "base/ascii.h"
#include "base/util.h"
#include "recognize/ink.h"

#include <string.h>
#include <utf8proc.h>

static const char *const OPERATORS[] = {"++", "+=", "-=", "*=", "==", "!=", "<=", ">="};
/* In line heights. In nine fonts, 54 of 55 false spaces were narrower, and 7 of 224 real ones. */
static const float MAX_OPERATOR_GAP = 0.27f;
/* Between letters, in line heights. In tight print a real space can be as narrow as a doubted false
 * one. A still narrower gap, or one between far places, has specks or a leader in it. */
static const float MIN_GAP = 0.045f, MAX_GAP = 0.1f, MAX_DOUBTED_GAP = 0.13f, MAX_DISTANCE = 1;
static const float DOUBTED = 0.95f;
static const float MAX_SHARE = 0.45f; /* of most of the line's other spaces */

static bool is_operator(uint32_t first, uint32_t second)
{
    for (size_t i = 0; i < OCR_COUNT(OPERATORS); i++)
        if (first == (uint32_t)OPERATORS[i][0] && second == (uint32_t)OPERATORS[i][1])
            return true;
    return false;
}

/* An f reaches over its space, as may a letter with a mark. */
static bool are_plain_letters(uint32_t first, uint32_t second)
{
    utf8proc_category_t next = utf8proc_category((utf8proc_int32_t)second);
    return ocr_is_ascii_letter(first) && first != 'f' &&
           (next == UTF8PROC_CATEGORY_LU || next == UTF8PROC_CATEGORY_LL);
}

/* In line heights, between the ink of the glyphs beside it. */
static float width_of(const recognize_reading *reading, const recognize_glyph *space)
{
    float gap[2];
    recognize_find_gap(reading, space[-1].place, space[1].place, gap);
    return (gap[1] - gap[0]) / crop_columns_in_height(&reading->crop);
}

static bool is_odd_one_out(const model_recognizer *model, const recognize_reading *reading,
                           float width)
{
    int votes = 0;
    for (size_t i = 1; i + 1 < reading->count; i++)
        if (recognize_is_space(model, reading->glyphs[i].class))
            votes += width < MAX_SHARE * width_of(reading, &reading->glyphs[i]) ? 1 : -1;
    return votes >= 0;
}

static bool is_false(const model_recognizer *model, const recognize_reading *reading,
                     const recognize_glyph *space)
{
    uint32_t first = model_character_of(model, space[-1].class);
    uint32_t second = model_character_of(model, space[1].class);
    float width = width_of(reading, space);
    if (is_operator(first, second))
        return width < MAX_OPERATOR_GAP;
    return width > MIN_GAP && width < (space->probability < DOUBTED ? MAX_DOUBTED_GAP : MAX_GAP) &&
           space[1].place - space[-1].place <
               MAX_DISTANCE * crop_columns_in_height(&reading->crop) &&
           are_plain_letters(first, second) && is_odd_one_out(model, reading, width);
}

void recognize_drop_false_spaces(const model_recognizer *model, recognize_reading *reading)
{
    if (!model->language.bytes) /* the bounds suit the built-in models' strips and places */
        return;
    for (size_t i = 1; i + 1 < reading->count; i++) {
        recognize_glyph *g = &reading->glyphs[i];
        if (recognize_is_space(model, g->class) && is_false(model, reading, g))
            memmove(g, g + 1, (--reading->count - i) * sizeof *g);
    }
}
