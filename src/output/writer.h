/* What the writer shares with the file of each format. */
#ifndef OCR_OUTPUT_WRITER_H
#define OCR_OUTPUT_WRITER_H

#include "output/output.h"

struct ocr_writer {
    FILE *stream;
    ocr_writer_options options;
    int pages_written; /* before the one at hand */
    int page_number;   /* the page at hand, numbered on through all inputs */
    int pages_before;  /* the last page number of the previous input */
    bool new_input;    /* nothing of this input has been written yet */
    void *state;       /* the format's own; its `end` frees it */
};

/* Formats need not check the stream: the writer does so after each call. */
typedef struct {
    ocr_format_info info;
    ocr_status (*page)(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                       ocr_error *err);
    ocr_status (*end)(ocr_writer *writer, ocr_error *err); /* may be NULL */
    bool writes_errors;
} output_format;

extern const output_format output_text, output_layout, output_json, output_tsv, output_hocr,
    output_alto, output_pdf, output_png, output_markdown, output_csv, output_xlsx;

/* The page as the text format has it, with a newline after each row. */
void output_put_text(FILE *stream, const ocr_page *page);
/* The page as the layout format has it. */
ocr_status output_put_grid(FILE *stream, const ocr_page *page, ocr_error *err);
/* The header or form feed that comes before a page of the text and layout formats. */
void output_put_separator(const ocr_writer *writer, const ocr_source *source);

#endif
