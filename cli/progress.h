/* A line on the terminal with the count, the rate and the time left. */
#ifndef OCR_CLI_PROGRESS_H
#define OCR_CLI_PROGRESS_H

#include "cli/util.h"

typedef struct {
    bool enabled, visible;
    size_t total; /* of inputs; 0 if unknown */
    size_t inputs, pages;
    double start, next_draw;
} cli_progress;

/* `results` is where the results are printed, or NULL if that is not a stream. */
cli_progress cli_progress_start(size_t total, bool quiet, FILE *results);
/* Call before anything else is printed, and at the end. */
void cli_progress_hide(cli_progress *progress);
void cli_progress_advance(cli_progress *progress, const ocr_page_info *page);

#endif
