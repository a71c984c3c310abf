#ifndef OCR_CLI_RUN_H
#define OCR_CLI_RUN_H

#include "cli/options.h"

/* Reads the inputs and writes the results. Returns the exit status. */
int cli_run(const cli_options *options);

#endif
