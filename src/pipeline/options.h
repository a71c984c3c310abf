/* What may differ from one read to the next. */
#ifndef OCR_PIPELINE_OPTIONS_H
#define OCR_PIPELINE_OPTIONS_H

#include "input/document.h"

typedef struct {
    const char *allow;    /* UTF-8: read only these characters, and spaces; NULL for all */
    float min_confidence; /* negative for the model's own filter */
    bool single_line;     /* the image is one line of text */
    bool single_block;    /* the page is read row by row, across any columns */
    bool best;            /* the large recogniser reads every line */
    ocr_box region;       /* all zero for the whole image */
    ocr_pdf_text pdf_text;
    ocr_decode_options decode;
    bool keep_pixels; /* the page holds its pixels afterwards, in true colour */
    bool copies_pdfs; /* a PDF's page needs no pixels after all: the writer copies the original */
    /* May be NULL. Any thread may ask it, between the steps of a read. */
    int (*cancelled)(void *context);
    void *cancel_context;
} read_options;

/* OCR_ERR_CANCELLED once the caller has asked for that. */
static inline ocr_status pipeline_check_cancel(const read_options *options, ocr_error *err)
{
    if (options->cancelled && options->cancelled(options->cancel_context))
        return ocr_fail(err, OCR_ERR_CANCELLED, "the read was cancelled");
    return OCR_OK;
}

#endif
