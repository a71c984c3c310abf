/* A Gaussian blur of whole images. */
#ifndef OCR_IMAGE_SMOOTH_H
#define OCR_IMAGE_SMOOTH_H

#include "page/image.h"

#include <stdbool.h>

/* The deviation is in pixels, and the work grows with its square. The caller frees out->pixels.
 * False without memory. */
bool ocr_smooth(ocr_image *out, const ocr_image *image, float deviation);

#endif
