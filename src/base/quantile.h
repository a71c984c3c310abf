#ifndef OCR_BASE_QUANTILE_H
#define OCR_BASE_QUANTILE_H

#include "base/util.h"

#include <stdlib.h>

static inline int ocr_order_floats(const void *a, const void *b)
{
    return OCR_ORDER(*(const float *)a, *(const float *)b);
}

/* Most lists are short, and qsort's calls would take far longer than the moves. */
static inline void ocr_sort_floats(float *values, size_t count)
{
    enum { MAX_SHORT = 64 };
    if (count > MAX_SHORT)
        qsort(values, count, sizeof *values, ocr_order_floats);
    for (size_t i = 1; count <= MAX_SHORT && i < count; i++) {
        float value = values[i];
        size_t at = i;
        for (; at > 0 && values[at - 1] > value; at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
}

/* Sorts `values` and returns the one at that share of their count; 0 when there are none. */
static inline float ocr_quantile(float *values, size_t count, float share)
{
    if (count == 0)
        return 0;
    ocr_sort_floats(values, count);
    return values[OCR_MIN((size_t)(share * (float)count), count - 1)];
}

#endif
