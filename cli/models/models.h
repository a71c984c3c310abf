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

/* The folder that --model's value means: itself if it is one, or else a fetched model's. */
ocr_status cli_models_locate(const char *value, char folder[PATH_MAX], ocr_error *err);

#endif
