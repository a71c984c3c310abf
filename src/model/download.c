#include "model/download.h"

#include "base/process.h"
#include "model/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HASH_DIGITS = 64 };

typedef struct {
    const catalog_file *file;
    char url[PATH_MAX], label[CATALOG_SUFFIX_MAX];
    model_progress progress;
    FILE *to;
    size_t received;
} transfer;

/* A failure's cause is the first line of the program's stderr. */
static ocr_status run(const ocr_command *command, const catalog_file *file, ocr_error *err)
{
    ocr_outcome outcome;
    ocr_status status = ocr_process_run(command, &outcome, err);
    if (status || (outcome.exit_code == 0 && outcome.signal == 0))
        return status;
    return ocr_fail(err, OCR_ERR_IO, "%s: %s", file->name,
                    *outcome.first_message ? outcome.first_message : "the transfer was stopped");
}

static ocr_status take_hash(void *context, const uint8_t *bytes, size_t size, ocr_error *err)
{
    (void)err;
    char *hash = context;
    size_t length = strlen(hash);
    snprintf(hash + length, HASH_DIGITS + 1 - length, "%.*s", (int)size, (const char *)bytes);
    return OCR_OK;
}

static ocr_status check_hash(int fd, const catalog_file *file, ocr_error *err)
{
    char hash[HASH_DIGITS + 1] = "";
    lseek(fd, 0, SEEK_SET);
    ocr_command command = {.argv = (const char *[]){"sha256sum", NULL},
                           .package = "coreutils",
                           .input = fd,
                           .output = take_hash,
                           .context = hash};
    ocr_status status = run(&command, file, err);
    if (status || strcmp(hash, file->sha256) == 0)
        return status;
    return ocr_fail(err, OCR_ERR_CORRUPT, "%s: SHA-256 is %s, not the pinned %s", file->name, hash,
                    file->sha256);
}

static ocr_status take_body(void *context, const uint8_t *bytes, size_t size, ocr_error *err)
{
    transfer *t = context;
    const catalog_file *file = t->file;
    t->received += size;
    if (t->received > file->size)
        return ocr_fail(err, OCR_ERR_CORRUPT, "%s: the server sent more than its %zu bytes",
                        file->name, file->size);
    if (fwrite(bytes, 1, size, t->to) != size)
        return ocr_fail(err, OCR_ERR_IO, "%s: %m", file->name);
    if (t->progress.report(t->progress.context, t->label, t->received, file->size))
        return ocr_fail(err, OCR_ERR_CANCELLED, "the download was cancelled");
    return OCR_OK;
}

static ocr_status receive(transfer *t, ocr_error *err)
{
    /* -q passes over ~/.curlrc, whose options could change what is written. The speed limit ends a
     * transfer that stalls for a minute. */
    const char *argv[] = {"curl",        "-q",
                          "--silent",    "--show-error",
                          "--fail",      "--location",
                          "--globoff",   "--proto",
                          "=http,https", "--connect-timeout",
                          "30",          "--speed-limit",
                          "1",           "--speed-time",
                          "60",          "--url",
                          t->url,        NULL};
    ocr_command curl = {
        .argv = argv, .package = "curl", .input = -1, .output = take_body, .context = t};
    const catalog_file *file = t->file;
    ocr_status status = run(&curl, file, err);
    if (status)
        return status;
    if (t->received < file->size)
        return ocr_fail(err, OCR_ERR_IO, "%s: the transfer ended after %zu of %zu bytes",
                        file->name, t->received, file->size);
    if (fflush(t->to) != 0 || fsync(fileno(t->to)) != 0)
        return ocr_fail(err, OCR_ERR_IO, "%s: %m", file->name);
    return check_hash(fileno(t->to), file, err);
}

static bool is_intact(int folder, const catalog_file *file)
{
    int fd = openat(folder, file->name, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool intact = check_hash(fd, file, NULL) == OCR_OK;
    close(fd);
    return intact;
}

static ocr_status fetch_file(transfer *t, int folder, ocr_error *err)
{
    /* The folder is locked, so one name serves, and what a killed run left is reused. */
    static const char partial[] = ".partial";
    const char *name = t->file->name;
    if (is_intact(folder, t->file))
        return OCR_OK;
    int fd = openat(folder, partial, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0)
        return ocr_fail(err, OCR_ERR_IO, "%s: %m", name);
    t->to = fdopen(fd, "wb");
    ocr_status status = t->to ? receive(t, err) : ocr_no_memory(err);
    if (t->to)
        fclose(t->to);
    else
        close(fd);
    if (status == OCR_OK && renameat(folder, partial, folder, name) != 0)
        status = ocr_fail(err, OCR_ERR_IO, "%s: %m", name);
    if (status)
        unlinkat(folder, partial, 0);
    return status;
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
        (void)TEMP_FAILURE_RETRY(flock(fd, LOCK_EX));
    return fd;
}

static ocr_status fetch_repository(const catalog_repository *repository, const char *folder,
                                   model_progress progress, ocr_error *err)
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
        transfer t = {.file = &repository->files[i], .progress = progress};
        snprintf(t.url, sizeof t.url, "%s%s%s/resolve/%s/%s", endpoint, slash, repository->name,
                 repository->revision, t.file->name);
        snprintf(t.label, sizeof t.label, "%s/%s", strchr(repository->name, '/') + 1, t.file->name);
        status = fetch_file(&t, fd, err);
    }
    close(fd);
    return status;
}

ocr_status model_download(const catalog_model *model, model_progress progress, ocr_error *err)
{
    char folder[PATH_MAX];
    ocr_status status = model_cache_folder(model, folder, err);
    for (size_t i = 0; i < CATALOG_REPOSITORIES && model->repositories[i] && !status; i++)
        status = fetch_repository(model->repositories[i], folder, progress, err);
    return status;
}
