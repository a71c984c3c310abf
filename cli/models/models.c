#include "cli/models/models.h"

#include "cli/models/download.h"
#include "model/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool cli_models_knows(const char *name)
{
    return model_cache_named(name) != NULL;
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
               model->licence, model_cache_holds(model) ? "yes" : "no");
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
    char path[PATH_MAX + CATALOG_SUFFIX_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, repository->folder);
    int fd = open_locked(path);
    if (fd < 0)
        return ocr_fail(err, OCR_ERR_IO, "%s: %m", folder);
    ocr_status status = OCR_OK;
    for (size_t i = 0; i < CATALOG_FILES && status == OCR_OK; i++) {
        const catalog_file *file = &repository->files[i];
        char url[PATH_MAX], label[CATALOG_SUFFIX_MAX];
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
    const catalog_model *model = model_cache_named(name);
    if (!model)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "no such model; see --list-models");
    char folder[PATH_MAX];
    ocr_status status = model_cache_folder(model, folder, err);
    for (size_t i = 0; i < CATALOG_REPOSITORIES && model->repositories[i] && !status; i++)
        status = fetch_repository(model->repositories[i], folder, progress, err);
    return status;
}
