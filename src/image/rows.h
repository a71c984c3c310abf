/* Conversions of a row of pixels. `channels` is 1 (grey), 2 (grey, alpha), 3 (RGB) or 4 (RGBA). */
#ifndef OCR_IMAGE_ROWS_H
#define OCR_IMAGE_ROWS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Rec. 601 weights. Their sum is 256, so grey stays as it is. */
static inline uint8_t ocr_luma(uint8_t red, uint8_t green, uint8_t blue)
{
    return (uint8_t)((uint16_t)(77 * red + 150 * green + 29 * blue + 128) >> 8);
}

/* Returns the row's strongest tint: the largest distance of red or blue from green. */
int ocr_row_to_grey(uint8_t *grey, const uint8_t *row, size_t width, int channels);
void ocr_row_to_rgb(uint8_t *rgb, const uint8_t *row, size_t width, int channels);

/* For 2 or 4 channels. */
bool ocr_row_is_opaque(const uint8_t *row, size_t width, int channels);
void ocr_row_to_alpha(uint8_t *alpha, const uint8_t *row, size_t width, int channels);
/* Undoes the multiplication of colours by their alpha, which is the last channel. */
void ocr_row_unpremultiply(uint8_t *row, size_t width, int channels);

/* In place, from 4 channels to RGB, or from 5 with alpha to RGBA. If inverted, 0 is full ink. */
void ocr_row_from_cmyk(uint8_t *row, size_t width, int channels, bool inverted);

/* In place, from full-range YCbCr in the first three channels to RGB. */
void ocr_row_from_ycbcr(uint8_t *row, size_t width, int channels);

/* One bit a pixel, the highest first, to black and white. */
void ocr_row_from_bits(uint8_t *grey, const uint8_t *bits, size_t width, bool one_is_black);

#endif
