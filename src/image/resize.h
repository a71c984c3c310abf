/* Resampling by area where an image shrinks, and linear where it grows. */
#ifndef OCR_IMAGE_RESIZE_H
#define OCR_IMAGE_RESIZE_H

#include "base/pool.h"
#include "page/image.h"

#include <stdbool.h>

/* The part of `image` in `box`, at these exact scales. The sides are rounded to whole pixels, and
 * the caller frees out->pixels. False without memory. */
bool ocr_resize(ocr_image *out, const ocr_image *image, ocr_box box, ocr_point scale,
                ocr_pool *pool);

#endif
