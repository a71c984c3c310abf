/* Settles, before anything is read, which inputs --out-dir gives a file to. */
#ifndef OCR_CLI_OUT_PLAN_H
#define OCR_CLI_OUT_PLAN_H

#include "cli/inputs.h"

/* Skips the inputs that are done or named twice, and refuses those whose result would take the name
 * of another's or replace an input. `root` is the open output directory. */
void cli_plan_outputs(cli_inputs *inputs, int root);

/* The name of the picture of a later page, for --format png. The caller frees it. */
char *cli_page_file_name(const char *relative_name, int page);

#endif
