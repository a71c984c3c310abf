/* Which network reads the doubted words again, and how often. */
#ifndef OCR_RECOGNIZE_REVISE_H
#define OCR_RECOGNIZE_REVISE_H

#include "recognize/cache.h"
#include "recognize/recognize.h"

/* Whether first readings leave enough doubt to repay the large network's packing and memory. */
bool recognize_are_hard(const recognize_reading *readings, size_t count);

/* The readings are among the cache's. `hard` is of all those. */
ocr_status recognize_revise(const recognizer *r, const ocr_image *image, bool hard,
                            const language_cache *cache, recognize_reading *readings, size_t count,
                            ocr_error *err);

#endif
