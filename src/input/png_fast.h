/* The pixels of the usual PNG, through libdeflate and row filters that skip blank paper. It is
 * worth a second decoder because inflating is a large part of reading a clean page: docs/inputs.md
 * has the measurement. */
#ifndef OCR_INPUT_PNG_FAST_H
#define OCR_INPUT_PNG_FAST_H

#include "input/bytes.h"
#include "input/canvas.h"

/* Steps to the next chunk of a type, from *at, which starts at 0. */
bool ocr_png_next_chunk(ocr_bytes file, size_t *at, const char type[4], ocr_bytes *body);

/* Undoes filter 0 to 4 on a row of `size` bytes, with `step` bytes a pixel. `row` and `above`
 * follow `step` zero bytes. */
void ocr_png_unfilter(int filter, uint8_t *row, const uint8_t *above, const uint8_t *filtered,
                      size_t size, size_t step);

/* Draws a PNG of 8-bit samples without palette or interlacing on a canvas that has been begun. When
 * anything is unusual it draws nothing, sets *declined, and leaves the verdict to libpng. */
ocr_status ocr_png_draw_fast(ocr_bytes file, int channels, ocr_canvas *canvas, bool *declined,
                             ocr_error *err);

#endif
