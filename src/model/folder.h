/* The files of a model folder, on disk or embedded in the binary. */
#ifndef OCR_MODEL_FOLDER_H
#define OCR_MODEL_FOLDER_H

#include "model/model.h"

#define MODEL_DESCRIPTION "model.json"

enum { MODEL_MAX_NETWORK_BYTES = 512 << 20, MODEL_MAX_TEXT_BYTES = 4 << 20 };

typedef struct {
    const char *path;         /* NULL for the built-in folder */
    model_mapping **mappings; /* the list that owns what is read */
} model_folder;

bool model_folder_has(const model_folder *folder, const char *name);

/* The bytes are 64-byte aligned and not terminated. Messages begin with `name`. */
ocr_status model_folder_read(const model_folder *folder, const char *name, size_t limit,
                             model_file *out, ocr_error *err);

/* The sorted names, relative to the folder, that match a shell pattern. The caller frees *names,
 * which holds the strings too. */
ocr_status model_folder_match(const model_folder *folder, const char *pattern, char ***names,
                              size_t *count, ocr_error *err);

void model_mappings_free(model_mapping *mappings);

/* A file of the built-in folder; its bytes are NULL when there is none of that name. */
model_file model_builtin_file(const char *name);

#endif
