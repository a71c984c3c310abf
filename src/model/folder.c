#include "model/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct model_mapping {
    model_mapping *next;
    void *address;
    size_t size;
};

static bool join(char path[PATH_MAX], const model_folder *folder, const char *name)
{
    if (snprintf(path, PATH_MAX, "%s/%s", folder->path, name) < PATH_MAX)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

bool model_folder_has(const model_folder *folder, const char *name)
{
    char path[PATH_MAX];
    if (!folder->path)
        return model_builtin_file(name).bytes != NULL;
    return join(path, folder, name) && access(path, F_OK) == 0;
}

static ocr_status map_file(const model_folder *folder, int fd, const char *name, size_t limit,
                           model_file *out, ocr_error *err)
{
    struct stat info;
    if (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode))
        return ocr_fail(err, OCR_ERR_IO, "%s is not a regular file", name);
    size_t size = (size_t)info.st_size;
    if (size == 0)
        return ocr_fail(err, OCR_ERR_CORRUPT, "%s is empty", name);
    if (size > limit)
        return ocr_fail(err, OCR_ERR_LIMIT, "%s has %zu bytes; the limit is %zu MiB", name, size,
                        limit >> 20);
    model_mapping *mapping = malloc(sizeof *mapping);
    if (!mapping)
        return ocr_no_memory(err);
    void *address = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (address == MAP_FAILED) {
        free(mapping);
        return errno == ENOMEM ? ocr_no_memory(err) : ocr_fail(err, OCR_ERR_IO, "%s: %m", name);
    }
    *mapping = (model_mapping){*folder->mappings, address, size};
    *folder->mappings = mapping;
    *out = (model_file){address, size};
    return OCR_OK;
}

/* `git clone` without Git LFS leaves a few lines of text in place of each large file. */
static bool is_lfs_pointer(model_file file)
{
    static const char start[] = "version https://git-lfs";
    return file.size >= sizeof start && memcmp(file.bytes, start, sizeof start - 1) == 0;
}

ocr_status model_folder_read(const model_folder *folder, const char *name, size_t limit,
                             model_file *out, ocr_error *err)
{
    if (!folder->path) {
        *out = model_builtin_file(name);
        return out->bytes ? OCR_OK : ocr_fail(err, OCR_ERR_IO, "%s was not built in", name);
    }
    char path[PATH_MAX];
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int fd = join(path, folder, name)
                 ? (int)TEMP_FAILURE_RETRY(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK))
                 : -1;
    if (fd < 0)
        return ocr_fail(err, OCR_ERR_IO, "%s: %m", name);
    ocr_status status = map_file(folder, fd, name, limit, out, err);
    close(fd);
    if (status == OCR_OK && is_lfs_pointer(*out))
        return ocr_fail(err, OCR_ERR_CORRUPT, "%s is a Git LFS pointer; run `git lfs pull` there",
                        name);
    return status;
}

/* The folder's own name must match only itself. */
static char *escaped_pattern(const char *folder, const char *pattern)
{
    char *text = malloc(2 * strlen(folder) + strlen(pattern) + 2);
    if (!text)
        return NULL;
    char *end = text;
    for (; *folder; folder++) {
        if (strchr("*?[\\", *folder))
            *end++ = '\\';
        *end++ = *folder;
    }
    *end++ = '/';
    memcpy(end, pattern, strlen(pattern) + 1);
    return text;
}

/* The part of `path` that the pattern's components matched. */
static const char *matched_part(const char *path, const char *pattern)
{
    const char *start = strrchr(path, '/');
    for (; (pattern = strchr(pattern, '/')); pattern++)
        start = memrchr(path, '/', (size_t)(start - path));
    return start + 1;
}

ocr_status model_folder_match(const model_folder *folder, const char *pattern, char ***names,
                              size_t *count, ocr_error *err)
{
    char *full = escaped_pattern(folder->path, pattern);
    glob_t found = {0};
    bool enough_memory = full && glob(full, 0, NULL, &found) != GLOB_NOSPACE;
    free(full);
    size_t bytes = 1;
    for (size_t i = 0; i < found.gl_pathc; i++)
        bytes += sizeof(char *) + strlen(found.gl_pathv[i]) + 1;
    *names = enough_memory ? malloc(bytes) : NULL;
    *count = *names ? found.gl_pathc : 0;
    for (size_t i = 0, used = *count * sizeof(char *); i < *count; i++) {
        const char *name = matched_part(found.gl_pathv[i], pattern);
        (*names)[i] = memcpy((char *)*names + used, name, strlen(name) + 1);
        used += strlen(name) + 1;
    }
    globfree(&found);
    return *names ? OCR_OK : ocr_no_memory(err);
}

void model_mappings_free(model_mapping *mappings)
{
    while (mappings) {
        model_mapping *next = mappings->next;
        munmap(mappings->address, mappings->size);
        free(mappings);
        mappings = next;
    }
}
