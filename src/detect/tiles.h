/* The parts of an image that the detector looks at, one at a time. Blank parts are left out. */
#ifndef OCR_DETECT_TILES_H
#define OCR_DETECT_TILES_H

#include "page/page.h"

#include <stdbool.h>

/* Text at the image's edge is seen with this many pixels of background beyond it. */
enum { DETECT_BORDER = 16 };

/* All coordinates are multiples of 8, and may lie outside the image. */
typedef struct {
    ocr_box seen; /* the network's input */
    ocr_box kept; /* the part whose maps are used; those of different tiles do not overlap */
} detect_tile;

/* `width` and `height` are the one input size that the network takes, or 0 for any multiple of 32.
 * The caller frees *tiles. False without memory. */
bool detect_tiles_plan(const ocr_image *image, int width, int height, detect_tile **tiles,
                       size_t *count);

#endif
