/* Which network reads the doubted words again, and how often. */
#ifndef OCR_RECOGNIZE_REVISE_H
#define OCR_RECOGNIZE_REVISE_H

#include "recognize/cache.h"
#include "recognize/recognize.h"

/* The readings are among the cache's. */
ocr_status recognize_revise(const recognizer *r, const ocr_image *image,
                            const language_cache *cache, recognize_reading *readings, size_t count,
                            ocr_error *err);

#endif
