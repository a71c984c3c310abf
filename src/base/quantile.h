#ifndef OCR_BASE_QUANTILE_H
#define OCR_BASE_QUANTILE_H

#include "base/util.h"

#include <stdlib.h>

static inline int ocr_order_floats(const void *a, const void *b)
{
    return OCR_ORDER(*(const float *)a, *(const float *)b);
}

/* Sorts `values` and returns the one at that share of their count; 0 when there are none. */
static inline float ocr_quantile(float *values, size_t count, float share)
{
    if (count == 0)
        return 0;
    qsort(values, count, sizeof *values, ocr_order_floats);
    return values[OCR_MIN((size_t)(share * (float)count), count - 1)];
}

#endif
