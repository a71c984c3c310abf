/* Another view of a part of an image. */
#ifndef OCR_IMAGE_WARP_H
#define OCR_IMAGE_WARP_H

#include "base/homography.h"
#include "base/pool.h"
#include "page/image.h"

/* Fills an image of out->width by out->height, whose places `to_image` takes to those in `image`.
 * It samples linearly, from a copy that is shrunk by area where that would skip pixels. Outside the
 * image lies the ground of the part that is seen. The caller frees out->pixels. False without
 * memory. */
bool ocr_warp(ocr_image *out, const ocr_image *image, const ocr_homography *to_image,
              ocr_pool *pool);

#endif
