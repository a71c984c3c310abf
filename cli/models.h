/* --model, --list-models and --fetch-model. */
#ifndef OCR_CLI_MODELS_H
#define OCR_CLI_MODELS_H

#include "cli/options.h"

/* Opens the models that the options name, or exits. */
ocr_engine *cli_open_engine(const cli_options *options);

void cli_list_models(void);

/* Exits after a failure. `progress` draws on stderr. */
void cli_fetch_model(const char *name, bool progress);

#endif
