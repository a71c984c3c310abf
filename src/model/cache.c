#include "model/cache.h"

#include "base/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const catalog_model *model_cache_named(const char *name)
{
    for (size_t i = 0; name && i < catalog_model_count; i++)
        if (strcmp(catalog_models[i].name, name) == 0)
            return &catalog_models[i];
    return NULL;
}

ocr_status model_cache_folder(const catalog_model *model, char folder[PATH_MAX], ocr_error *err)
{
    const char *base = getenv("XDG_CACHE_HOME"), *below = "";
    if (!base || *base != '/') {
        base = getenv("HOME");
        below = "/.cache";
    }
    if (!base || !*base)
        return ocr_fail(err, OCR_ERR_IO, "no folder for models: set XDG_CACHE_HOME or HOME");
    if (snprintf(folder, PATH_MAX, "%s%s/ocr/models/%s", base, below, model->name) >= PATH_MAX)
        return ocr_fail(err, OCR_ERR_IO, "the path of the cache is too long");
    return OCR_OK;
}

/* A file gets its name only after its hash was checked, so its size is proof enough here. */
bool model_cache_holds(const catalog_model *model)
{
    char folder[PATH_MAX], path[PATH_MAX + CATALOG_SUFFIX_MAX];
    if (model_cache_folder(model, folder, NULL))
        return false;
    for (size_t i = 0; i < CATALOG_REPOSITORIES && model->repositories[i]; i++) {
        const catalog_repository *repository = model->repositories[i];
        for (size_t j = 0; j < CATALOG_FILES; j++) {
            struct stat info;
            const catalog_file *file = &repository->files[j];
            snprintf(path, sizeof path, "%s/%s/%s", folder, repository->folder, file->name);
            if (stat(path, &info) != 0 || (size_t)info.st_size != file->size)
                return false;
        }
    }
    return true;
}

ocr_status model_locate(const char *value, char folder[PATH_MAX], ocr_error *err)
{
    struct stat info;
    bool exists = stat(value, &info) == 0;
    const catalog_model *model = exists && S_ISDIR(info.st_mode) ? NULL : model_cache_named(value);
    if (model && !model_cache_holds(model))
        return ocr_fail(err, OCR_ERR_IO, "not downloaded yet");
    if (model)
        return model_cache_folder(model, folder, err);
    if (!exists && !strchr(value, '/'))
        return ocr_fail(err, OCR_ERR_IO, "no such folder or model");
    if (!exists)
        return ocr_fail(err, OCR_ERR_IO, "%m");
    snprintf(folder, PATH_MAX, "%s", value);
    return OCR_OK;
}

const catalog_model *model_for_script(const char *script)
{
    /* For each script, the most accurate first. */
    static const char *const readers[][2] = {
        {"Hani", "ppocr-v6-small"},  {"Hani", "ppocr-v5-mobile"}, {"Hani", "ppocr-v6-tiny"},
        {"Hang", "ppocr-v5-korean"}, {"Arab", "ppocr-v5-arabic"}, {"Deva", "ppocr-v5-devanagari"},
        {"Thai", "ppocr-v5-thai"},   {"Taml", "ppocr-v5-tamil"},  {"Telu", "ppocr-v5-telugu"}};
    const catalog_model *first = NULL;
    for (size_t i = 0; i < OCR_COUNT(readers); i++) {
        const catalog_model *model =
            strcmp(readers[i][0], script) == 0 ? model_cache_named(readers[i][1]) : NULL;
        if (model && model_cache_holds(model))
            return model;
        first = first ? first : model;
    }
    return first;
}
