#ifndef OCR_IMAGE_FLATTEN_H
#define OCR_IMAGE_FLATTEN_H

#include "page/image.h"

/* Lays an image with a plane of alpha over the background that shows its text: white for dark
 * strokes, black for light ones, and grey where it has both. Outlined letters get the ground that
 * their outline merges with. */
ocr_status ocr_flatten(ocr_image *image, const uint8_t *alpha, ocr_error *err);

#endif
