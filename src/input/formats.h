/* The pages of an image file, in whichever format of the table in formats.c. */
#ifndef OCR_INPUT_FORMATS_H
#define OCR_INPUT_FORMATS_H

#include "input/canvas.h"
#include "input/file.h"

/* The pages of a file in any format but PDF. */
typedef struct ocr_raster ocr_raster;

/* The file must stay where it is, and open, until the raster is closed. */
ocr_status ocr_raster_open(ocr_raster **out, ocr_file *file, ocr_error *err);
void ocr_raster_close(ocr_raster *raster); /* accepts NULL */

int ocr_raster_pages(const ocr_raster *raster); /* at least 1 */

/* Draws one of the pages, counted from 1, on a canvas that the caller finishes or, after a failure,
 * clears. Threads may draw at once, also the same page. */
ocr_status ocr_raster_draw(ocr_raster *raster, int page, ocr_canvas *canvas, ocr_error *err);

#endif
