#include "input/file.h"

#include "input/document.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A mapped file that someone shortens would kill the whole batch with SIGBUS, so files are read.
 * Only large ones are mapped, since a refusal, or one page, needs little of them. */
#define MAP_FROM (32 << 20)

static ocr_status system_error(ocr_error *err)
{
    return ocr_fail(err, OCR_ERR_IO, "%s", strerror(errno));
}

/* Reads until the buffer is full or the input ends. */
static ssize_t read_fully(int fd, uint8_t *buffer, size_t size)
{
    size_t done = 0;
    while (done < size) {
        ssize_t got = read(fd, buffer + done, size - done);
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
    *file = (ocr_file){.fd = memfd_create("ocr", MFD_CLOEXEC)};
    return file->fd < 0 ? system_error(err) : OCR_OK;
}

static ocr_status copy_stream(ocr_file *file, int from, ocr_error *err)
{
    uint8_t buffer[1 << 16];
    ssize_t got = read_fully(from, buffer, OCR_SNIFF_SIZE);
    if (got < 0 || ocr_file_scratch(file, err) != OCR_OK)
        return system_error(err);
    file->kind = ocr_sniff((ocr_bytes){buffer, (size_t)got}, err);
    if (file->kind == OCR_KIND_NONE)
        return err->code;
    for (uint64_t total = 0; got > 0; got = read_fully(from, buffer, sizeof buffer)) {
        total += (uint64_t)got;
        if (total > (uint64_t)OCR_MAX_PIPE_GIB << 30)
            return ocr_fail(err, OCR_ERR_LIMIT,
                            "more than %d GiB from a pipe; name the file instead",
                            OCR_MAX_PIPE_GIB);
        if (write(file->fd, buffer, (size_t)got) != got)
            return ocr_no_memory(err);
    }
    return got < 0 ? system_error(err) : OCR_OK;
}

static ocr_status inspect(ocr_file *file, uint64_t size, ocr_error *err)
{
    uint8_t head[OCR_SNIFF_SIZE];
    ssize_t got = pread(file->fd, head, sizeof head, 0);
    if (got < 0)
        return system_error(err);
    file->kind = ocr_sniff((ocr_bytes){head, (size_t)got}, err);
    if (file->kind == OCR_KIND_NONE)
        return err->code;
    if (size > (uint64_t)OCR_MAX_FILE_GIB << 30)
        return ocr_fail(err, OCR_ERR_LIMIT, "the file has %.1f GiB; the limit is %d GiB",
                        (double)size / (1 << 30), OCR_MAX_FILE_GIB);
    return OCR_OK;
}

ocr_status ocr_file_open(ocr_file *file, const char *path, ocr_error *err)
{
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    *file = (ocr_file){.fd = fd};
    struct stat info;
    if (fd < 0 || fstat(fd, &info) != 0)
        return system_error(err);
    if (S_ISREG(info.st_mode) && (path || lseek(fd, 0, SEEK_CUR) == 0))
        return inspect(file, (uint64_t)info.st_size, err);
    file->fd = -1;
    ocr_status status = copy_stream(file, fd, err);
    close(fd);
    return status;
}

ocr_status ocr_file_borrow(ocr_file *file, const void *data, size_t size, ocr_error *err)
{
    *file = (ocr_file){.fd = -1, .bytes = {data, size}};
    file->kind = ocr_sniff(file->bytes, err);
    return file->kind != OCR_KIND_NONE ? OCR_OK : size ? OCR_ERR_UNSUPPORTED : OCR_ERR_CORRUPT;
}

static ocr_status map_whole(ocr_file *file, size_t size, ocr_error *err)
{
    void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file->fd, 0);
    if (data == MAP_FAILED)
        return errno == ENOMEM ? ocr_no_memory(err) : system_error(err);
    file->bytes = (ocr_bytes){data, size};
    file->storage = OCR_FILE_MAPPED;
    return OCR_OK;
}

static ocr_status read_whole(ocr_file *file, size_t size, ocr_error *err)
{
    uint8_t *data = malloc(size + 1);
    if (!data)
        return ocr_no_memory(err);
    ssize_t got = lseek(file->fd, 0, SEEK_SET) == 0 ? read_fully(file->fd, data, size) : -1;
    if (got < 0) {
        ocr_status status = system_error(err);
        free(data);
        return status;
    }
    file->bytes = (ocr_bytes){data, (size_t)got};
    file->storage = OCR_FILE_READ;
    return OCR_OK;
}

ocr_status ocr_file_load(ocr_file *file, ocr_error *err)
{
    if (file->bytes.data)
        return OCR_OK;
    struct stat info;
    if (fstat(file->fd, &info) != 0)
        return system_error(err);
    size_t size = (size_t)info.st_size;
    ocr_status status = size >= MAP_FROM ? map_whole(file, size, err) : read_whole(file, size, err);
    close(file->fd);
    file->fd = -1;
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
