/* The downloaded recognisers that read the scripts which a model only names. Threads share them,
 * and each is opened when a page first has its script. */
#ifndef OCR_MODEL_SCRIPT_READERS_H
#define OCR_MODEL_SCRIPT_READERS_H

#include "model/catalog.h"
#include "model/network.h"

typedef struct script_reader {
    const catalog_model *entry;
    ocr_model *model;
    model_recognizer_networks networks;
    struct script_reader *next;
} script_reader;

typedef struct {
    pthread_mutex_t lock;
    script_reader *opened;
} script_readers;

/* *out is NULL where no model for the script (ISO 15924) has been downloaded. */
ocr_status script_readers_find(script_readers *readers, const char *script, model_runtime *runtime,
                               script_reader **out, ocr_error *err);
void script_readers_close(script_readers *readers);

#endif
