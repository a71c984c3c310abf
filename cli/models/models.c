#include "cli/models/models.h"

#include "cli/models/download.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Room for the names that the catalogue adds to a path. */
enum { SUFFIX_MAX = 256 };

static const catalog_model *find(const char *name)
{
    for (size_t i = 0; i < catalog_model_count; i++)
        if (strcmp(catalog_models[i].name, name) == 0)
            return &catalog_models[i];
    return NULL;
}

bool cli_models_knows(const char *name)
{
    return find(name) != NULL;
}

static ocr_status cache_folder(const catalog_model *model, char folder[PATH_MAX], ocr_error *err)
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
static bool is_present(const catalog_model *model)
{
    char folder[PATH_MAX], path[PATH_MAX + SUFFIX_MAX];
    if (cache_folder(model, folder, NULL))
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

static double megabytes(const catalog_model *model)
{
    size_t size = 0;
    for (size_t i = 0; i < CATALOG_REPOSITORIES && model->repositories[i]; i++)
        for (size_t j = 0; j < CATALOG_FILES; j++)
            size += model->repositories[i]->files[j].size;
    return (double)size / 1e6;
}

void cli_models_list(void)
{
    printf("%-20s  %-30s  %7s  %-12s  %s\n", "NAME", "SCRIPTS", "SIZE", "LICENCE", "PRESENT");
    for (size_t i = 0; i < catalog_model_count; i++) {
        const catalog_model *model = &catalog_models[i];
        printf("%-20s  %-30s  %4.1f MB  %-12s  %s\n", model->name, model->scripts, megabytes(model),
               model->licence, is_present(model) ? "yes" : "no");
    }
}

/* Makes the folder and its parents, and locks it against another download. -1 with errno. */
static int open_locked(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        return -1;
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0)
        flock(fd, LOCK_EX);
    return fd;
}

static ocr_status fetch_repository(const catalog_repository *repository, const char *folder,
                                   bool progress, ocr_error *err)
{
    const char *endpoint = getenv("HF_ENDPOINT");
    if (!endpoint || !*endpoint)
        endpoint = "https://huggingface.co";
    const char *slash = endpoint[strlen(endpoint) - 1] == '/' ? "" : "/";
    char path[PATH_MAX + SUFFIX_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, repository->folder);
    int fd = open_locked(path);
    if (fd < 0)
        return ocr_fail(err, OCR_ERR_IO, "%s: %m", folder);
    ocr_status status = OCR_OK;
    for (size_t i = 0; i < CATALOG_FILES && status == OCR_OK; i++) {
        const catalog_file *file = &repository->files[i];
        char url[PATH_MAX], label[SUFFIX_MAX];
        snprintf(url, sizeof url, "%s%s%s/resolve/%s/%s", endpoint, slash, repository->name,
                 repository->revision, file->name);
        snprintf(label, sizeof label, "%s/%s", strchr(repository->name, '/') + 1, file->name);
        status = cli_download(url, fd, file, progress ? label : NULL, err);
    }
    close(fd);
    return status;
}

ocr_status cli_models_fetch(const char *name, bool progress, ocr_error *err)
{
    const catalog_model *model = find(name);
    if (!model)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "no such model; see --list-models");
    char folder[PATH_MAX];
    ocr_status status = cache_folder(model, folder, err);
    for (size_t i = 0; i < CATALOG_REPOSITORIES && model->repositories[i] && !status; i++)
        status = fetch_repository(model->repositories[i], folder, progress, err);
    return status;
}

ocr_status cli_models_locate(const char *value, char folder[PATH_MAX], ocr_error *err)
{
    struct stat info;
    bool exists = stat(value, &info) == 0;
    const catalog_model *model = exists && S_ISDIR(info.st_mode) ? NULL : find(value);
    if (model && !is_present(model))
        return ocr_fail(err, OCR_ERR_IO, "not downloaded yet; run: ocr --fetch-model %s", value);
    if (model)
        return cache_folder(model, folder, err);
    if (!exists && !strchr(value, '/'))
        return ocr_fail(err, OCR_ERR_IO, "no such folder or model; see --list-models");
    if (!exists)
        return ocr_fail(err, OCR_ERR_IO, "%m");
    snprintf(folder, PATH_MAX, "%s", value);
    return OCR_OK;
}
