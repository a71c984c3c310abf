/* Writes pages as a document in one of the output formats. */
#ifndef OCR_OUTPUT_OUTPUT_H
#define OCR_OUTPUT_OUTPUT_H

#include "input/document.h"
#include "page/page.h"

#include <stdbool.h>
#include <stdio.h>

#define OCR_FORMAT_COUNT (OCR_FORMAT_XLSX + 1)

typedef struct {
    const char *name;   /* as --format takes it */
    const char *suffix; /* for --out-dir, with its dot */
    bool binary;        /* not for a terminal */
    bool needs_pixels;  /* the page's image must still hold them */
} ocr_format_info;

const ocr_format_info *ocr_format_describe(ocr_format format);
bool ocr_format_named(const char *name, ocr_format *format);
/* The format that the suffix of an output file stands for; text for an unknown one. */
ocr_format ocr_format_for_path(const char *path);

typedef struct {
    ocr_format format;
    bool headers;   /* text and layout: a "==> FILE <==" line before each input */
    bool text_only; /* pdf: the invisible text without the image */
    /* May be NULL. Takes what the user should know although nothing failed. */
    void (*warn)(void *context, const char *file, const char *message);
    void *warn_context;
} ocr_writer_options;

/* Where a page came from. */
typedef struct {
    const char *file;         /* as given: any bytes */
    bool first;               /* the first page written of this input */
    bool last;                /* the last one */
    int pages;                /* in the file; 0 if it could not be opened */
    input_document *document; /* NULL unless the format needs pixels */
    const uint8_t *jpeg;      /* the input's bytes where it is a JPEG file, else NULL */
    size_t jpeg_size;
    int orientation; /* the EXIF orientation, 1 to 8, that turns `jpeg` into the page's image */
    ocr_box region;  /* the part of the page that was read; all zero for the whole */
} ocr_source;

typedef struct ocr_writer ocr_writer;

/* The stream need not be seekable. The caller flushes and closes it. */
ocr_status ocr_writer_open(ocr_writer **out, FILE *stream, const ocr_writer_options *options,
                           ocr_error *err);
/* A page with an error is a record in JSON, and is left out of the other formats. */
ocr_status ocr_writer_page(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                           ocr_error *err);
/* Ends the document and frees the writer, also after a failure. Accepts NULL. */
ocr_status ocr_writer_close(ocr_writer *writer, ocr_error *err);

#endif
