/* One decoded image through detection, recognition and layout. */
#ifndef OCR_PIPELINE_READER_H
#define OCR_PIPELINE_READER_H

#include "base/page.h"
#include "base/pool.h"

#include <stdbool.h>

typedef struct {
    const char *model;    /* a model folder; NULL for the built-in models */
    const char *isa;      /* caps the instruction set; NULL for the best */
    const char *allow;    /* UTF-8: read only these characters, and spaces; NULL for all */
    float min_confidence; /* negative for the model's default */
    bool single_line;     /* the image is one line of text */
    ocr_box region;       /* all zero for the whole image */
} ocr_reader_options;

typedef struct ocr_reader ocr_reader; /* threads may share it */

/* `pool` may be NULL, and must outlive the reader. */
ocr_status ocr_reader_open(ocr_reader **out, const ocr_reader_options *options, ocr_pool *pool,
                           ocr_error *err);
void ocr_reader_close(ocr_reader *reader); /* accepts NULL */

/* For --version. */
const char *ocr_reader_model_name(const ocr_reader *reader);
const char *ocr_reader_isa(const ocr_reader *reader);

/* Reads page->image, which it leaves as it is, and fills the page's lines, rotation, skew and
 * stage times. A failure is also left in page->error. */
ocr_status ocr_reader_read(ocr_reader *reader, ocr_page *page);

#endif
