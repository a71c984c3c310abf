/* --list-models, --fetch-model and the names that --model takes. */
#ifndef OCR_CLI_MODELS_MODELS_H
#define OCR_CLI_MODELS_MODELS_H

#include "base/error.h"

#include <limits.h>
#include <stdbool.h>

void cli_models_list(void);

bool cli_models_knows(const char *name);

/* Downloads what is missing or damaged of a known model. `progress` draws on stderr. */
ocr_status cli_models_fetch(const char *name, bool progress, ocr_error *err);

#endif
