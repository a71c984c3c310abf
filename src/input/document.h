/* An input file of any format that we read, recognised by its content, as a series of pages. */
#ifndef OCR_INPUT_DOCUMENT_H
#define OCR_INPUT_DOCUMENT_H

#include "page/image.h"

#include <stdbool.h>

#define OCR_DEFAULT_MAX_PIXELS 400000000
#define OCR_MAX_SIDE 1000000
#define OCR_MAX_PAGES 20000
#define OCR_MAX_JPEG_SCANS 100
#define OCR_MAX_FILE_GIB 4
#define OCR_MAX_PIPE_GIB 1

typedef struct {
    uint64_t max_pixels;     /* 0 for the default */
    bool ignore_orientation; /* leave the pixels as they are stored */
    bool keep_tints;         /* faint colour stays, rather than turning grey */
} ocr_decode_options;

typedef struct {
    ocr_image image;
    int orientation; /* the EXIF orientation that was applied, 1 to 8 */
    bool lost_tints; /* keep_tints would give other pixels */
} ocr_decoded;

typedef struct input_document input_document;
typedef struct pdf_document pdf_document;

/* A NULL path is standard input. */
ocr_status input_open(input_document **out, const char *path, ocr_error *err);
/* The bytes must outlive the document. */
ocr_status input_open_memory(input_document **out, const void *data, size_t size, ocr_error *err);
void input_close(input_document *document); /* accepts NULL */

int input_pages(const input_document *document); /* at least 1 */

/* OCR_ERR_ARGUMENT unless the document has the page, which counts from 1. */
ocr_status input_check_page(const input_document *document, int page, ocr_error *err);

/* Threads may decode any pages at once. A PDF's is rendered whole. The caller frees the pixels. */
ocr_status input_decode(input_document *document, int page, const ocr_decode_options *options,
                        ocr_decoded *out, ocr_error *err);

/* NULL for other formats. */
pdf_document *input_pdf(const input_document *document);

/* The bytes of a JPEG file that has been decoded; NULL for other formats. */
const uint8_t *input_jpeg(const input_document *document, size_t *size);

#endif
