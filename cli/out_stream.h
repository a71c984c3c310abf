/* All results as one document, on stdout or in the file of --output. */
#ifndef OCR_CLI_OUT_STREAM_H
#define OCR_CLI_OUT_STREAM_H

#include "cli/atomic_file.h"
#include "cli/inputs.h"

typedef struct {
    const char *path; /* NULL for stdout */
    FILE *stream;
    ocr_format format;
    ocr_output_options options;
    ocr_output *output;          /* NULL until there is something to write */
    cli_atomic_file replacement; /* if it is open, `stream` is its */
    bool created, any_read;
} cli_out_stream;

/* Whether a page can be the start of a document. A PDF keeps a page that failed as it was, for the
 * sake of those that follow. */
bool cli_starts_output(const ocr_page_info *page, ocr_format format);

/* Each of these exits if the output is refused or fails: nothing more could be delivered. */
void cli_out_stream_open(cli_out_stream *out, const char *path, ocr_format format,
                         const ocr_output_options *options, cli_inputs *inputs);
void cli_out_stream_write(cli_out_stream *out, const ocr_page *page);
/* For output in none of the writers' formats. Open it as text. */
FILE *cli_out_stream_raw(cli_out_stream *out);
/* After a run that `failed` without one result, the file is left as it was before. */
void cli_out_stream_close(cli_out_stream *out, bool failed);

#endif
