/* What the public calls take from an engine. */
#ifndef OCR_API_ENGINE_H
#define OCR_API_ENGINE_H

#include "pipeline/reader.h"

/* All that one call needs to read pages. It points into itself, so it must not be copied. */
typedef struct {
    ocr_reader *reader;
    ocr_pool *pool;
    ocr_read_options given;
    read_options options;
} api_reading;

/* Checks the engine and the options, which may be NULL. There is nothing to release. */
ocr_status api_reading_begin(api_reading *reading, ocr_engine *engine,
                             const ocr_read_options *options, ocr_error *err);

#endif
