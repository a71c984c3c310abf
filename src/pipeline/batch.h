/* Many inputs through decoding and reading, in parallel, with the results in order. Memory does not
 * grow with the number of pages. */
#ifndef OCR_PIPELINE_BATCH_H
#define OCR_PIPELINE_BATCH_H

#include "input/document.h"
#include "output/output.h"
#include "pipeline/reader.h"

typedef struct {
    const char *name; /* its path, unless it is standard input */
    bool is_stdin;
    const ocr_error *error; /* a failure already known, to be delivered in its turn; or NULL */
} ocr_input;

/* Every input gives at least one result. An input that cannot be opened gives a page 1 with an
 * error. */
typedef struct {
    const ocr_input *input;
    ocr_source source; /* for the writers */
    ocr_page page;
    int ordinal, count; /* it is the input's result number `ordinal`, from 1, out of `count` */
    int pages_in_file;  /* 0 if the input could not be opened */
} ocr_result;

typedef struct {
    /* The next input, or NULL after the last. It must stay valid until the batch ends. One
     * thread at a time calls this, perhaps while another is in `deliver`. */
    const ocr_input *(*next_input)(void *context);
    /* One thread at a time calls this, in order. Returning false ends the batch. */
    bool (*deliver)(void *context, const ocr_result *result);
    void *context;

    const char *pages; /* valid ranges (see ranges.h); NULL for all */
    read_options read;
    bool one_input; /* a hint, with which a lone page starts no thread that it does not need */
} ocr_batch_options;

/* Fails only for want of memory at the start. The failures of inputs are in their results. */
ocr_status ocr_batch_run(ocr_reader *reader, ocr_pool *pool, const ocr_batch_options *options,
                         ocr_error *err);

#endif
