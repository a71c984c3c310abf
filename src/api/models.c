/* The catalogue of models, by name. */
#include "api/arguments.h"
#include "base/c_locale.h"
#include "base/util.h"
#include "model/cache.h"
#include "model/download.h"

#include <string.h>

const char *ocr_model_name(size_t index)
{
    return index < catalog_model_count ? catalog_models[index].name : NULL;
}

const char *ocr_model_scripts(const char *name)
{
    const catalog_model *model = model_cache_named(name);
    return model ? model->scripts : NULL;
}

const char *ocr_model_licence(const char *name)
{
    const catalog_model *model = model_cache_named(name);
    return model ? model->licence : NULL;
}

uint64_t ocr_model_size(const char *name)
{
    const catalog_model *model = model_cache_named(name);
    uint64_t size = 0;
    for (size_t i = 0; model && i < CATALOG_REPOSITORIES && model->repositories[i]; i++)
        for (size_t j = 0; j < CATALOG_FILES; j++)
            size += model->repositories[i]->files[j].size;
    return size;
}

bool ocr_model_is_present(const char *name)
{
    const catalog_model *model = model_cache_named(name);
    return model && model_cache_holds(model);
}

const char *ocr_model_for_script(const char *script)
{
    const catalog_model *model = script ? model_for_script(script) : NULL;
    return model ? model->name : NULL;
}

const char *ocr_script_name(const char *script)
{
    static const char *const names[][2] = {
        {"Latn", "Latin"},      {"Cyrl", "Cyrillic"}, {"Grek", "Greek"},
        {"Hang", "Korean"},     {"Arab", "Arabic"},   {"Hebr", "Hebrew"},
        {"Deva", "Devanagari"}, {"Thai", "Thai"},     {"Hani", "Chinese or Japanese"},
        {"Taml", "Tamil"},      {"Telu", "Telugu"}};
    for (size_t i = 0; script && i < OCR_COUNT(names); i++)
        if (strcmp(names[i][0], script) == 0)
            return names[i][1];
    return "an unknown script";
}

static int tell_host(void *context, const char *file, uint64_t received, uint64_t size)
{
    const model_progress *host = context;
    int cancelled = 0;
    if (host->report)
        OCR_IN_HOST_LOCALE(cancelled = host->report(host->context, file, received, size));
    return cancelled;
}

ocr_status ocr_model_fetch(const char *name,
                           int (*progress)(void *context, const char *file, uint64_t received,
                                           uint64_t size),
                           void *context, ocr_error *err)
{
    const catalog_model *model = model_cache_named(name);
    if (!model)
        return api_bad_argument(err, "no such model");
    model_progress theirs = {progress, context};
    locale_t host = ocr_c_locale_enter();
    ocr_status status = model_download(model, (model_progress){tell_host, &theirs}, err);
    ocr_c_locale_leave(host);
    return status;
}
