/* The decoders. Each draws on a canvas, which the caller finishes or, after a failure, clears. */
#ifndef OCR_INPUT_DECODERS_H
#define OCR_INPUT_DECODERS_H

#include "input/canvas.h"
#include "input/file.h"

/* Where each page of a file starts; 0 for one that is known to be lost. */
typedef struct {
    uint64_t *offsets; /* from malloc; the caller frees them, also after a failure */
    int count;
} ocr_page_offsets;

/* A row of the table in formats.c. */
typedef struct {
    bool (*matches)(ocr_bytes head);
    /* A format of one page draws from all the file's bytes. */
    ocr_status (*draw)(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
    /* One of many pages reads only what it needs. */
    ocr_status (*list_pages)(const ocr_file *file, ocr_page_offsets *pages, ocr_error *err);
    ocr_status (*draw_page)(const ocr_file *file, uint64_t offset, ocr_canvas *canvas,
                            ocr_error *err);
} ocr_input_format;

ocr_kind ocr_recognise(ocr_bytes head);
const ocr_input_format *ocr_input_format_of(ocr_kind kind);

ocr_status ocr_decode_png(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
ocr_status ocr_decode_jpeg(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
ocr_status ocr_decode_webp(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
ocr_status ocr_decode_heif(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
ocr_status ocr_decode_bmp(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
ocr_status ocr_decode_gif(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
ocr_status ocr_decode_pnm(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
ocr_status ocr_decode_jpeg2000(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
ocr_status ocr_decode_jpegxl(ocr_bytes file, ocr_canvas *canvas, ocr_error *err);
ocr_status ocr_list_tiff_pages(const ocr_file *file, ocr_page_offsets *pages, ocr_error *err);
ocr_status ocr_decode_tiff_page(const ocr_file *file, uint64_t offset, ocr_canvas *canvas,
                                ocr_error *err);

/* Whether a JPEG is whole, at a fraction of the cost of drawing it. */
ocr_status ocr_check_jpeg(ocr_bytes file, ocr_error *err);

#define ocr_too_many_pages(err)                                                                    \
    ocr_fail(err, OCR_ERR_LIMIT, "the file has more than %d pages, which is the limit; split it",  \
             OCR_MAX_PAGES)

#endif
