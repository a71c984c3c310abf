#include "input/file.h"

#include "base/util.h"
#include "input/document.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Bytes. Reading so many takes about as long as recognising a page. */
#define LARGE_FILE (32 << 20)

static ocr_status system_error(ocr_error *err)
{
    return errno == ENOMEM ? ocr_no_memory(err) : ocr_fail(err, OCR_ERR_IO, "%m");
}

/* Reads until the buffer is full or the input ends: from an offset, or onward for -1. */
static ssize_t read_fully(int fd, off_t at, uint8_t *buffer, size_t size)
{
    size_t done = 0;
    while (done < size) {
        ssize_t got = at < 0 ? read(fd, buffer + done, size - done)
                             : pread(fd, buffer + done, size - done, at + (off_t)done);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return -1;
        if (got == 0)
            break;
        done += (size_t)got;
    }
    return (ssize_t)done;
}

ocr_status ocr_file_scratch(ocr_file *file, ocr_error *err)
{
    *file = (ocr_file){.fd = memfd_create("ocr", MFD_CLOEXEC), .scratch = true};
    return file->fd < 0 ? system_error(err) : OCR_OK;
}

static ocr_status identify(ocr_file *file, ocr_bytes head, ocr_error *err)
{
    file->kind = ocr_sniff(head, err);
    return file->kind != OCR_KIND_NONE ? OCR_OK : head.size ? OCR_ERR_UNSUPPORTED : OCR_ERR_CORRUPT;
}

static ocr_status measure(ocr_file *file, ocr_error *err)
{
    struct stat info;
    if (fstat(file->fd, &info) != 0)
        return system_error(err);
    file->size = (uint64_t)info.st_size;
    file->modified = info.st_mtim;
    uint64_t tenths = (file->size / 1024 * 10 + (1 << 19)) >> 20;
    if (file->size > (uint64_t)OCR_MAX_FILE_GIB << 30)
        return ocr_fail(err, OCR_ERR_LIMIT,
                        "the file has %" PRIu64 ".%" PRIu64 " GiB; the limit is %d GiB",
                        tenths / 10, tenths % 10, OCR_MAX_FILE_GIB);
    return OCR_OK;
}

static ocr_status append(const ocr_file *file, const uint8_t *bytes, size_t size, ocr_error *err)
{
    for (size_t done = 0; done < size;) {
        ssize_t put = TEMP_FAILURE_RETRY(write(file->fd, bytes + done, size - done));
        if (put < 0 && errno == EFBIG)
            return ocr_fail(err, OCR_ERR_LIMIT,
                            "data from a pipe is past this process's limit on a file's size");
        if (put < 0)
            return ocr_no_memory(err);
        done += (size_t)put;
    }
    return OCR_OK;
}

static ocr_status copy_stream(ocr_file *file, int from, ocr_error *err)
{
    uint8_t buffer[1 << 16];
    ssize_t got = read_fully(from, -1, buffer, OCR_SNIFF_SIZE);
    ocr_status status = got < 0 ? system_error(err) : ocr_file_scratch(file, err);
    if (status == OCR_OK)
        status = identify(file, (ocr_bytes){buffer, (size_t)got}, err);
    for (uint64_t total = 0; status == OCR_OK && got > 0;) {
        total += (uint64_t)got;
        if (total > (uint64_t)OCR_MAX_PIPE_GIB << 30)
            return ocr_fail(err, OCR_ERR_LIMIT,
                            "more than %d GiB from a pipe; name the file instead",
                            OCR_MAX_PIPE_GIB);
        status = append(file, buffer, (size_t)got, err);
        if (status == OCR_OK && (got = read_fully(from, -1, buffer, sizeof buffer)) < 0)
            status = system_error(err);
    }
    return status;
}

static ocr_status inspect(ocr_file *file, ocr_error *err)
{
    uint8_t head[OCR_SNIFF_SIZE];
    ssize_t got = read_fully(file->fd, 0, head, sizeof head);
    return got < 0 ? system_error(err) : identify(file, (ocr_bytes){head, (size_t)got}, err);
}

ocr_status ocr_file_open(ocr_file *file, const char *path, ocr_error *err)
{
    int fd = path ? (int)TEMP_FAILURE_RETRY(open(path, O_RDONLY | O_CLOEXEC))
                  : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    *file = (ocr_file){.fd = fd};
    struct stat info;
    if (fd < 0 || fstat(fd, &info) != 0)
        return system_error(err);
    ocr_status status;
    if (S_ISREG(info.st_mode) && (path || lseek(fd, 0, SEEK_CUR) == 0)) {
        status = inspect(file, err);
    } else {
        file->fd = -1;
        status = copy_stream(file, fd, err);
        close(fd);
    }
    return status == OCR_OK ? measure(file, err) : status;
}

ocr_status ocr_file_borrow(ocr_file *file, const void *data, size_t size, ocr_error *err)
{
    *file = (ocr_file){.fd = -1, .bytes = {data, size}, .size = size};
    return identify(file, file->bytes, err);
}

bool ocr_file_is_large(const ocr_file *file)
{
    return !file->bytes.data && file->size >= LARGE_FILE;
}

size_t ocr_file_read(const ocr_file *file, uint64_t at, void *to, size_t size)
{
    if (at >= file->size)
        return 0;
    size = (size_t)OCR_MIN(size, file->size - at);
    if (file->bytes.data) {
        memcpy(to, file->bytes.data + at, size);
        return size;
    }
    ssize_t got = read_fully(file->fd, (off_t)at, to, size);
    return got < 0 ? 0 : (size_t)got;
}

ocr_status ocr_file_check_unchanged(const ocr_file *file, ocr_error *err)
{
    struct stat now;
    if (file->bytes.data || fstat(file->fd, &now) != 0 ||
        ((uint64_t)now.st_size == file->size && now.st_mtim.tv_sec == file->modified.tv_sec &&
         now.st_mtim.tv_nsec == file->modified.tv_nsec))
        return OCR_OK;
    return ocr_fail(err, OCR_ERR_IO, "the file was changed while it was being read");
}

/* Only for a file of our own. If another were shortened, touching the part that is gone would end
 * the whole process with SIGBUS. */
static ocr_status map_whole(ocr_file *file, ocr_error *err)
{
    void *data = mmap(NULL, (size_t)file->size, PROT_READ, MAP_PRIVATE, file->fd, 0);
    if (data == MAP_FAILED)
        return system_error(err);
    file->bytes = (ocr_bytes){data, (size_t)file->size};
    file->storage = OCR_FILE_MAPPED;
    return OCR_OK;
}

static ocr_status read_whole(ocr_file *file, ocr_error *err)
{
    uint8_t *data = file->size < SIZE_MAX ? malloc((size_t)file->size + 1) : NULL;
    if (!data)
        return ocr_no_memory(err);
    ssize_t got = read_fully(file->fd, 0, data, (size_t)file->size);
    ocr_status status = got < 0 ? system_error(err) : ocr_file_check_unchanged(file, err);
    if (status != OCR_OK) {
        free(data);
        return status;
    }
    file->bytes = (ocr_bytes){data, (size_t)got};
    file->size = (uint64_t)got;
    file->storage = OCR_FILE_READ;
    return OCR_OK;
}

ocr_status ocr_file_load(ocr_file *file, ocr_error *err)
{
    if (file->bytes.data)
        return OCR_OK;
    ocr_status status = measure(file, err);
    if (status == OCR_OK)
        status = (file->scratch && ocr_file_is_large(file) ? map_whole : read_whole)(file, err);
    if (status == OCR_OK) {
        close(file->fd);
        file->fd = -1;
    }
    return status;
}

void ocr_file_close(ocr_file *file)
{
    if (file->fd >= 0)
        close(file->fd);
    if (file->storage == OCR_FILE_MAPPED)
        munmap((void *)file->bytes.data, file->bytes.size);
    else if (file->storage == OCR_FILE_READ)
        free((void *)file->bytes.data);
    *file = (ocr_file){.fd = -1};
}
