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

/* A ratio of heights beyond which two strips do not show one line. */
#define DETECT_OTHER_SIZE 2.0f

/* Sets kept[i] unless strip i overlaps a kept one of higher rank by more than `threshold`. A strip
 * that `whole` marks, which may be NULL, is no piece of larger letters, and no rival to a strip of
 * those. False without memory. */
bool detect_suppress(const ocr_strips *strips, const float *ranks, const bool *whole,
                     detect_measure measure, float threshold, bool *kept);

#endif
