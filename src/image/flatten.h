#ifndef OCR_IMAGE_FLATTEN_H
#define OCR_IMAGE_FLATTEN_H

#include "page/image.h"

#include <stdbool.h>

/* Lays an image with a plane of alpha over the background that shows its text: white for dark
 * strokes, black for light ones, and grey where it has both. */
void ocr_flatten(ocr_image *image, const uint8_t *alpha);

#endif
