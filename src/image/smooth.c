#include "image/smooth.h"

#include <stdlib.h>
#include <string.h>

/* The filter 1 2 1 along one axis, on which neighbours are `step` bytes apart and lines have
 * `length` bytes. The ends of a line stay. */
static void filter(uint8_t *restrict out, const uint8_t *restrict in, size_t size, size_t length,
                   size_t step)
{
    memcpy(out, in, size);
    for (size_t line = 0; line < size; line += length)
        for (size_t i = line + step; i + step < line + length; i++)
            out[i] = (uint8_t)((in[i - step] + 2 * in[i] + in[i + step] + 2) / 4);
}

bool ocr_smooth(ocr_image *out, const ocr_image *image, float deviation)
{
    size_t channels = (size_t)image->channels, row = (size_t)image->width * channels;
    size_t size = row * (size_t)image->height;
    uint8_t *across = malloc(size);
    *out = *image;
    out->pixels = across ? malloc(size) : NULL;
    /* Each round adds a variance of a half. */
    for (int i = 0; out->pixels && i <= (int)(2 * deviation * deviation); i++) {
        filter(across, i ? out->pixels : image->pixels, size, row, channels);
        filter(out->pixels, across, size, size, row);
    }
    free(across);
    return out->pixels != NULL;
}
