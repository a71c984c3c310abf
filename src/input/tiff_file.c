#include "input/tiff_file.h"

#include <stdio.h>
#include <stdlib.h>

/* The fax and JPEG codecs make up the pixels that they cannot decode, and only complain of it. */
static void note_loss(ocr_tiff *tiff, const char *module, const char *message)
{
    static const char at_line[] = " at line ";
    const char *line = strstr(message, at_line);
    if (module && strncmp(module, "Fax", 3) == 0) {
        if (!line || tiff->first_bad_row != UINT32_MAX)
            return;
        tiff->first_bad_row = (uint32_t)strtoul(line + strlen(at_line), NULL, 10);
    } else if (strstr(message, "remature end") || strstr(message, "bad Huffman code") ||
               strstr(message, "instead of RST")) {
        tiff->lost_pixels = true;
    } else {
        return;
    }
    snprintf(tiff->problem, sizeof tiff->problem, "%s", message);
}

static int on_warning(TIFF *handle, void *user, const char *module, const char *format,
                      va_list args)
{
    (void)handle;
    char message[OCR_TIFF_PROBLEM_SIZE];
    vsnprintf(message, sizeof message, format, args);
    note_loss(user, module, message);
    return 1; /* handled */
}

static int on_error(TIFF *handle, void *user, const char *module, const char *format, va_list args)
{
    (void)handle;
    ocr_tiff *tiff = user;
    char message[sizeof tiff->problem];
    vsnprintf(message, sizeof message, format, args);
    note_loss(tiff, module, message);
    if (!tiff->problem[0])
        memcpy(tiff->problem, message, sizeof message);
    return 1;
}

/* TIFFSetSubDirectory walks the chain from the first directory to learn the number of the one
 * that is asked for, which makes a file's cost quadratic. So the header that libtiff sees names
 * the wanted directory as the first. */
static void redirect(const ocr_tiff *tiff, uint8_t *read, size_t size)
{
    uint8_t magic[4] = {0};
    ocr_file_read(tiff->file, 0, magic, sizeof magic);
    bool big_endian = magic[0] == 'M', big_tiff = magic[2] == '+' || magic[3] == '+';
    size_t width = big_tiff ? 8 : 4; /* and also where the offset stands */
    for (size_t i = 0; i < width; i++)
        if (width + i >= tiff->at && width + i - tiff->at < size)
            read[width + i - tiff->at] =
                (uint8_t)(tiff->start >> 8 * (big_endian ? width - 1 - i : i));
}

static tmsize_t on_read(thandle_t handle, void *to, tmsize_t wanted)
{
    ocr_tiff *tiff = handle;
    size_t size = wanted > 0 ? ocr_file_read(tiff->file, tiff->at, to, (size_t)wanted) : 0;
    if (tiff->start && tiff->at < sizeof(TIFFHeaderBig))
        redirect(tiff, to, size);
    tiff->at += size;
    return (tmsize_t)size;
}

static tmsize_t on_write(thandle_t handle, void *from, tmsize_t size)
{
    (void)handle, (void)from, (void)size;
    return -1;
}

static toff_t on_size(thandle_t handle)
{
    return ((ocr_tiff *)handle)->file->size;
}

static toff_t on_seek(thandle_t handle, toff_t offset, int whence)
{
    ocr_tiff *tiff = handle;
    tiff->at = offset + (whence == SEEK_CUR ? tiff->at : whence == SEEK_END ? on_size(handle) : 0);
    return tiff->at;
}

static int on_close(thandle_t handle)
{
    (void)handle;
    return 0;
}

static int on_map(thandle_t handle, void **base, toff_t *size)
{
    *base = (void *)((ocr_tiff *)handle)->file->bytes.data;
    *size = on_size(handle);
    return *base != NULL;
}

ocr_status ocr_tiff_open(ocr_tiff *tiff, const ocr_file *file, uint64_t directory, ocr_error *err)
{
    static const ocr_library library = {
        {"libtiff.so.6"}, "TIFF", "libtiff6", OCR_TIFF_FUNCTIONS(OCR_NAME)};
    *tiff = (ocr_tiff){.file = file, .start = directory};
    ocr_status status = ocr_library_load(&library, &tiff->lib, err);
    if (status != OCR_OK)
        return status;
    /* libtiff's global handlers belong to the program that we run in. */
    TIFFOpenOptions *options = tiff->lib.TIFFOpenOptionsAlloc();
    if (!options)
        return ocr_no_memory(err);
    tiff->lib.TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, tiff);
    tiff->lib.TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, tiff);
    tiff->handle = tiff->lib.TIFFClientOpenExt("TIFF", "r", tiff, on_read, on_write, on_seek,
                                               on_close, on_size, on_map, NULL, options);
    tiff->lib.TIFFOpenOptionsFree(options);
    tiff->start = 0;
    return tiff->handle ? OCR_OK : ocr_tiff_damaged(tiff, err);
}

void ocr_tiff_close(ocr_tiff *tiff)
{
    if (tiff->handle)
        tiff->lib.TIFFClose(tiff->handle);
    tiff->handle = NULL;
}

uint16_t ocr_tiff_short(const ocr_tiff *tiff, uint32_t tag, uint16_t absent)
{
    uint16_t value = absent;
    tiff->lib.TIFFGetFieldDefaulted(tiff->handle, tag, &value);
    return value;
}

uint32_t ocr_tiff_long(const ocr_tiff *tiff, uint32_t tag)
{
    uint32_t value = 0;
    tiff->lib.TIFFGetFieldDefaulted(tiff->handle, tag, &value);
    return value;
}

ocr_status ocr_tiff_damaged(const ocr_tiff *tiff, ocr_error *err)
{
    return ocr_fail(err, OCR_ERR_CORRUPT, "damaged TIFF: %s",
                    tiff->problem[0] ? tiff->problem : "its data cannot be decoded");
}
