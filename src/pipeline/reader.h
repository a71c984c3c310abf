/* From pixels to lines: detection and recognition. */
#ifndef OCR_PIPELINE_READER_H
#define OCR_PIPELINE_READER_H

#include "base/pool.h"
#include "page/page.h"
#include "pipeline/options.h"

typedef struct {
    const char *model; /* a model folder; NULL for the built-in models */
    const char *isa;   /* caps the instruction set; NULL for the best */
} ocr_reader_options;

typedef struct ocr_reader ocr_reader; /* threads may share it */

/* `pool` may be NULL, and must outlive the reader. */
ocr_status ocr_reader_open(ocr_reader **out, const ocr_reader_options *options, ocr_pool *pool,
                           ocr_error *err);
void ocr_reader_close(ocr_reader *reader); /* accepts NULL */

/* For --version. */
const char *ocr_reader_model_name(const ocr_reader *reader);
const char *ocr_reader_isa(const ocr_reader *reader);

/* Fails where no read could succeed: the model reads none of the allowed characters. */
ocr_status ocr_reader_check(const ocr_reader *reader, const read_options *options, ocr_error *err);

/* Reads page->image, which it leaves as it is, and fills the page's lines (in no order), unread
 * text, rotation, skew, front view and stage times. A failure is also left in page->error. */
ocr_status ocr_reader_read(ocr_reader *reader, const read_options *options, ocr_page *page);

#endif
