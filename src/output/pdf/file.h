/* The syntax of a PDF file: numbered objects, compressed streams and the table that ends it. It
 * writes straight through, so it needs no seeking and holds no page in memory. */
#ifndef OCR_OUTPUT_PDF_FILE_H
#define OCR_OUTPUT_PDF_FILE_H

#include "base/error.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <zlib.h>

typedef struct {
    FILE *stream;
    uint64_t position;
    uint64_t *offsets; /* of the objects, by number less one */
    int objects, capacity;
    bool no_memory; /* stays set; the file is lost */
    z_stream packer;
    int length_object; /* not 0 inside a compressed stream */
} pdf_file;

void pdf_start(pdf_file *pdf, FILE *stream);
/* Writes the table of objects, and frees it. */
ocr_status pdf_finish(pdf_file *pdf, int catalog, int info, ocr_error *err);

/* A number for an object, which must be written at some time. */
int pdf_reserve(pdf_file *pdf);
void pdf_begin_object(pdf_file *pdf, int number);
void pdf_end_object(pdf_file *pdf);

/* Inside an object's open dictionary: closes it, and compresses what is written from here on. */
void pdf_begin_stream(pdf_file *pdf);
/* Also ends the object. */
void pdf_end_stream(pdf_file *pdf);

void pdf_write(pdf_file *pdf, const void *bytes, size_t size);
/* At most 511 bytes. */
void pdf_print(pdf_file *pdf, const char *format, ...) OCR_PRINTF(2, 3);

#endif
