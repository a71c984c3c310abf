/* The decoders. Each draws on a canvas, which the caller finishes or, after a failure, clears.
 * `err` is never NULL. */
#ifndef OCR_INPUT_DECODERS_H
#define OCR_INPUT_DECODERS_H

#include "input/bytes.h"
#include "input/canvas.h"

ocr_status ocr_decode_png(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
ocr_status ocr_decode_jpeg(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
ocr_status ocr_decode_webp(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
ocr_status ocr_decode_heif(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
ocr_status ocr_decode_bmp(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
ocr_status ocr_decode_gif(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
ocr_status ocr_decode_pnm(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);

/* Whether a JPEG is whole, at a fraction of the cost of drawing it. */
ocr_status ocr_check_jpeg(ocr_bytes file, ocr_error *err);

/* What the formats with many pages know of each before it is decoded. */
typedef struct {
    uint64_t offset;        /* TIFF: of its directory; 0 where the chain of directories breaks */
} ocr_page_entry;

typedef struct {
    ocr_page_entry *entries; /* from malloc; the caller frees them, also after a failure */
    int count;
} ocr_page_index;

ocr_status ocr_index_tiff(ocr_bytes file, ocr_page_index *index, ocr_error *err);
ocr_status ocr_decode_tiff(ocr_bytes file, const ocr_page_entry *page, ocr_canvas *canvas,
                           ocr_error *err);

#define ocr_too_many_pages(err)                                                                    \
    ocr_fail(err, OCR_ERR_LIMIT, "the file has more than %d pages, which is the limit; split it",  \
             OCR_MAX_PAGES)

#endif
