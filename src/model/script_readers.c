#include "model/script_readers.h"

#include "model/cache.h"

#include <stdlib.h>

static void close_reader(script_reader *reader)
{
    model_recognizer_close(&reader->networks);
    model_close(reader->model);
    free(reader);
}

static ocr_status open_reader(script_reader *reader, model_runtime *runtime, ocr_error *err)
{
    char folder[PATH_MAX];
    ocr_status status = model_cache_folder(reader->entry, folder, err);
    if (status == OCR_OK)
        status = model_open(&reader->model, folder, err);
    return status
               ? status
               : model_recognizer_open(&reader->networks, &reader->model->recognizer, runtime, err);
}

static ocr_status add_reader(script_readers *readers, const catalog_model *entry,
                             model_runtime *runtime, script_reader **out, ocr_error *err)
{
    script_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return ocr_no_memory(err);
    *reader = (script_reader){.entry = entry, .next = readers->opened};
    ocr_error cause;
    if (open_reader(reader, runtime, &cause)) {
        close_reader(reader);
        return ocr_fail(err, cause.code, "the model %s: %.200s", entry->name, cause.message);
    }
    *out = readers->opened = reader;
    return OCR_OK;
}

ocr_status script_readers_find(script_readers *readers, const char *script, model_runtime *runtime,
                               script_reader **out, ocr_error *err)
{
    *out = NULL;
    const catalog_model *entry = model_for_script(script);
    if (!entry || !model_cache_holds(entry))
        return OCR_OK;
    pthread_mutex_lock(&readers->lock);
    for (*out = readers->opened; *out && (*out)->entry != entry;)
        *out = (*out)->next;
    ocr_status status = *out ? OCR_OK : add_reader(readers, entry, runtime, out, err);
    pthread_mutex_unlock(&readers->lock);
    return status;
}

void script_readers_close(script_readers *readers)
{
    for (script_reader *reader; (reader = readers->opened);) {
        readers->opened = reader->next;
        close_reader(reader);
    }
}
