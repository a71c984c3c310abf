/* The models that can be downloaded, and where they are published. */
#ifndef OCR_MODEL_CATALOG_H
#define OCR_MODEL_CATALOG_H

#include <stddef.h>

enum { CATALOG_FILES = 2, CATALOG_REPOSITORIES = 2 };

typedef struct {
    const char *name;
    size_t size;
    const char *sha256;
} catalog_file;

typedef struct {
    const char *name, *revision; /* on the hub */
    const char *folder;          /* where its files go, inside the model's folder */
    catalog_file files[CATALOG_FILES];
} catalog_repository;

typedef struct {
    const char *name, *scripts, *licence;
    const catalog_repository *repositories[CATALOG_REPOSITORIES]; /* the second may be NULL */
} catalog_model;

extern const catalog_model catalog_models[];
extern const size_t catalog_model_count;

#endif
