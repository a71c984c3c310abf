#include "recognize/ink.h"

#include "base/util.h"

#include <stdlib.h>

/* In heights below the line's middle: the top of the capitals, what any underline stays below, and
 * a little below the baseline. */
static const float TOP = -0.42f, ABOVE_UNDERLINE = 0.24f, UNDER_FEET = 0.31f;
static const float MAX_FOOT = 0.55f; /* in heights; low ink that is longer than an L's is a rule */

static size_t row_at(const model_recognizer *recognizer, float drop)
{
    return (size_t)((float)recognizer->height * OCR_CLAMP(0.5f + drop / recognizer->margin, 0, 1));
}

/* Widens each column's range of values by every second row. */
static void take_in_rows(const crop_geometry *frame, const float *crop, size_t top, size_t bottom,
                         float *restrict low, float *restrict high)
{
    for (size_t y = top; y < bottom; y += 2) {
        for (size_t x = 0; x < (size_t)frame->width; x++) {
            float value = crop[y * (size_t)frame->stride + x];
            low[x] = value < low[x] ? value : low[x];
            high[x] = value > high[x] ? value : high[x];
        }
    }
}

OCR_WIDE bool recognize_find_ink(const model_recognizer *recognizer, recognize_reading *reading,
                                 const float *crop)
{
    size_t width = (size_t)reading->crop.width, stride = (size_t)reading->crop.stride;
    float *low = malloc(2 * width * sizeof *low);
    reading->ink = malloc(width);
    if (!low || !reading->ink) {
        free(low);
        return false;
    }
    float *high = low + width;
    size_t top = row_at(recognizer, TOP), bottom = row_at(recognizer, ABOVE_UNDERLINE);
    /* A stem may fill a column, so each is also held against the usual level. */
    float usual = 0;
    for (size_t x = 0; x < width; x++)
        usual += crop[top * stride + x] / (float)width;
    for (size_t x = 0; x < width; x++)
        low[x] = high[x] = usual;
    take_in_rows(&reading->crop, crop, top, bottom, low, high);
    float sum = 0, squares = 0;
    for (size_t x = 0; x < width; x++)
        sum += high[x] - low[x], squares += (high[x] - low[x]) * (high[x] - low[x]);
    float least = sum > 0 ? 0.4f * squares / sum : INFINITY;
    for (size_t x = 0; x < width; x++)
        reading->ink[x] = high[x] - low[x] > least ? RECOGNIZE_INK : RECOGNIZE_BARE;
    take_in_rows(&reading->crop, crop, bottom + 1, row_at(recognizer, UNDER_FEET), low, high);
    for (size_t x = 0; x < width; x++)
        if (reading->ink[x] == RECOGNIZE_BARE && high[x] - low[x] > least)
            reading->ink[x] = RECOGNIZE_LOW_INK;
    free(low);
    return true;
}

void recognize_find_gap(const recognize_reading *reading, float from, float to, float gap[2])
{
    gap[0] = gap[1] = (from + to) / 2;
    int end = OCR_MIN((int)to, reading->crop.width);
    for (int x = OCR_MAX((int)from, 0), start = x; x < end; x++) {
        if (reading->ink[x] == RECOGNIZE_INK) {
            start = x + 1;
        } else if ((float)(x + 1 - start) > gap[1] - gap[0]) {
            gap[0] = (float)start;
            gap[1] = (float)(x + 1);
        }
    }
}

float recognize_take_in_foot(const recognize_reading *reading, float edge, int side)
{
    int most = (int)(MAX_FOOT * crop_columns_in_height(&reading->crop)), x = (int)edge - (side < 0);
    for (int run = 0; run <= most && x >= 0 && x < reading->crop.width; run++, x += side)
        if (reading->ink[x] != RECOGNIZE_LOW_INK)
            return reading->ink[x] == RECOGNIZE_BARE ? edge + (float)(side * run) : edge;
    return edge;
}
