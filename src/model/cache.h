/* Where downloaded models lie, and the folders that their names stand for. */
#ifndef OCR_MODEL_CACHE_H
#define OCR_MODEL_CACHE_H

#include "base/error.h"
#include "model/catalog.h"

#include <limits.h>
#include <stdbool.h>

/* Room for the names that the catalogue adds to a path. */
enum { CATALOG_SUFFIX_MAX = 256 };

const catalog_model *model_cache_named(const char *name); /* NULL for an unknown name */
ocr_status model_cache_folder(const catalog_model *model, char folder[PATH_MAX], ocr_error *err);
bool model_cache_holds(const catalog_model *model);

/* The folder that a model's name or path means: itself if it is one, or else a fetched model's. */
ocr_status model_locate(const char *value, char folder[PATH_MAX], ocr_error *err);

/* The model that reads a script (ISO 15924) in place of the built-in ones: the first that is
 * present, or else the one to fetch. NULL if the catalogue has none. */
const catalog_model *model_for_script(const char *script);

#endif
