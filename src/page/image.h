/* A bitmap. */
#ifndef OCR_PAGE_IMAGE_H
#define OCR_PAGE_IMAGE_H

#include "base/error.h"
#include "base/geometry.h"

#include <stddef.h>
#include <stdint.h>

/* Opaque pixels as a viewer shows them, rows without padding. */
typedef struct {
    uint8_t *pixels; /* from malloc */
    int width, height;
    int channels;       /* 1 (grey) or 3 (RGB) */
    float dpi_x, dpi_y; /* 0 when unknown; they differ for a fax */
} ocr_image;

#endif
