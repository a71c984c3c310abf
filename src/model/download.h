/* The pinned files of a known model, over HTTP. The curl program does the transfer, so that proxies
 * and certificates work as they do for the user's other tools, and we hold no network code. */
#ifndef OCR_MODEL_DOWNLOAD_H
#define OCR_MODEL_DOWNLOAD_H

#include "base/error.h"
#include "model/catalog.h"

typedef struct {
    /* A result other than 0 cancels the download. */
    int (*report)(void *context, const char *file, uint64_t received, uint64_t size);
    void *context;
} model_progress;

/* Fetches what is missing or damaged into the cache. A file gets its name only once it is whole and
 * has the pinned hash. */
ocr_status model_download(const catalog_model *model, model_progress progress, ocr_error *err);

#endif
