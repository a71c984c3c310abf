/* Non-maximum suppression for strips, whatever their slope and bend. */
#ifndef OCR_DETECT_OVERLAP_H
#define OCR_DETECT_OVERLAP_H

#include "base/strip.h"

typedef enum {
    DETECT_OF_UNION,   /* only twins overlap much */
    DETECT_OF_SMALLER, /* so does a part with its whole */
} detect_measure;

/* The area that two strips share, from 0 to 1. */
float detect_overlap(const ocr_strip *a, const ocr_strip *b, detect_measure measure);

/* Pairs of strips, by their indices, that show two texts however much they overlap. */
typedef struct {
    bool (*holds)(const void *context, size_t a, size_t b);
    const void *context;
} detect_exemption;

/* Sets kept[i] unless strip i overlaps a kept one of higher rank by more than `threshold`. `exempt`
 * may be NULL. False without memory. */
bool detect_suppress(const ocr_strips *strips, const float *ranks, const detect_exemption *exempt,
                     detect_measure measure, float threshold, bool *kept);

#endif
