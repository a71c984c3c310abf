/* What a decoder draws on, a row at a time from the top. It stays grey until a row has colour, and
 * opaque until a row is not, so that the usual page takes one byte for each pixel. */
#ifndef OCR_INPUT_CANVAS_H
#define OCR_INPUT_CANVAS_H

#include "image/pixels.h"
#include "image/samples.h"
#include "input/document.h"

typedef struct {
    ocr_decode_options options;
    ocr_decoded result; /* a decoder sets its orientation and resolution, as the file has them */
    uint8_t *alpha;     /* a byte for each pixel, or NULL */
    int rows;           /* drawn so far */
    ocr_levels colour_levels, alpha_levels; /* for a decoder of deep samples */
} ocr_canvas;

ocr_status ocr_check_size(const ocr_decode_options *options, uint64_t width, uint64_t height,
                          ocr_error *err);

/* Checks the size against the limits, and then allocates. */
ocr_status ocr_canvas_begin(ocr_canvas *canvas, uint64_t width, uint64_t height, ocr_error *err);

/* The next row, to be filled in place. Only for an image that is all opaque grey. */
uint8_t *ocr_canvas_grey_row(ocr_canvas *canvas);

/* Draws the next row, from 1 (grey), 2 (grey and alpha), 3 (RGB) or 4 (RGBA) bytes a pixel. */
ocr_status ocr_canvas_put(ocr_canvas *canvas, const uint8_t *row, int channels, ocr_error *err);

/* Draws all rows from a whole bitmap. */
ocr_status ocr_canvas_put_all(ocr_canvas *canvas, const uint8_t *pixels, size_t stride,
                              int channels, ocr_error *err);

/* Turns a row of big-endian samples of 16 bits into bytes, in place. */
void ocr_canvas_narrow(ocr_canvas *canvas, uint8_t *row, int channels);

/* Once all rows are drawn: whether their samples want other levels. If so the canvas is cleared,
 * to be drawn again with those. */
bool ocr_canvas_fit_levels(ocr_canvas *canvas);

/* Makes the result opaque and turns it as a viewer would. */
ocr_status ocr_canvas_finish(ocr_canvas *canvas, ocr_error *err);
void ocr_canvas_clear(ocr_canvas *canvas); /* keeps the options and levels */

#endif
