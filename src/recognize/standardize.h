/* Brings a crop of values from 0 to 255 to mean 0 and deviation 1. */
#ifndef OCR_RECOGNIZE_STANDARDIZE_H
#define OCR_RECOGNIZE_STANDARDIZE_H

#include <stdbool.h>

/* Each column goes by those around it, so that a shadow over one end of a long line does not hide
 * it. `width` is a multiple of 8. False without memory. */
bool recognize_standardize(float *crop, int width, int rows, int stride);

#endif
