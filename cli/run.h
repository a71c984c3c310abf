#ifndef OCR_CLI_RUN_H
#define OCR_CLI_RUN_H

#include "cli/options.h"

/* Opens the models that the options name, or exits. */
ocr_reader *cli_open_reader(const cli_options *options, ocr_pool *pool);

/* Reads the inputs and writes the results. Returns the exit status. */
int cli_run(const cli_options *options);

/* Says on stderr why a page was not read. */
void cli_report_failure(const ocr_result *result);

#endif
