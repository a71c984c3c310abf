#include "input/tiff_file.h"

#include "base/util.h"

#include <stdio.h>

static void on_error(thandle_t handle, const char *module, const char *format, va_list args)
{
    (void)module;
    ocr_tiff *tiff = handle;
    if (tiff && !tiff->problem[0])
        vsnprintf(tiff->problem, sizeof tiff->problem, format, args);
}

/* The fax and JPEG codecs only warn when their data runs out. A fax line that ends early
 * ("Premature EOL") is ordinary noise on the telephone line. */
static void on_warning(thandle_t handle, const char *module, const char *format, va_list args)
{
    ocr_tiff *tiff = handle;
    char message[sizeof tiff->problem];
    vsnprintf(message, sizeof message, format, args);
    bool fax = module && strncmp(module, "Fax", 3) == 0;
    if (tiff && !fax && strcasestr(message, "premature end")) {
        tiff->lost_pixels = true;
        memcpy(tiff->problem, message, sizeof message);
    }
}

static tmsize_t on_read(thandle_t handle, void *to, tmsize_t wanted)
{
    ocr_tiff *tiff = handle;
    if (wanted < 0 || tiff->at >= tiff->bytes.size)
        return 0;
    size_t size = OCR_MIN((size_t)wanted, tiff->bytes.size - tiff->at);
    memcpy(to, tiff->bytes.data + tiff->at, size);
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
    return ((ocr_tiff *)handle)->bytes.size;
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
    *base = (void *)((ocr_tiff *)handle)->bytes.data;
    *size = on_size(handle);
    return 1;
}

ocr_status ocr_tiff_open(ocr_tiff *tiff, ocr_bytes file, ocr_error *err)
{
    static const ocr_library library = {
        {"libtiff.so.6", "libtiff.so.5"}, "TIFF", "libtiff6", OCR_TIFF_FUNCTIONS(OCR_NAME)};
    *tiff = (ocr_tiff){.bytes = file};
    ocr_status status = ocr_library_load(&library, &tiff->lib, err);
    if (status != OCR_OK)
        return status;
    /* Handlers for one file came only with libtiff 4.5. These are always set to the same. */
    tiff->lib.TIFFSetErrorHandler(NULL);
    tiff->lib.TIFFSetWarningHandler(NULL);
    tiff->lib.TIFFSetErrorHandlerExt(on_error);
    tiff->lib.TIFFSetWarningHandlerExt(on_warning);
    tiff->handle = tiff->lib.TIFFClientOpen("TIFF", "r", tiff, on_read, on_write, on_seek, on_close,
                                            on_size, on_map, NULL);
    return tiff->handle ? OCR_OK : ocr_tiff_damaged(tiff, err);
}

void ocr_tiff_close(ocr_tiff *tiff)
{
    if (tiff->handle)
        tiff->lib.TIFFClose(tiff->handle);
    tiff->handle = NULL;
}

ocr_status ocr_tiff_damaged(const ocr_tiff *tiff, ocr_error *err)
{
    return ocr_fail(err, OCR_ERR_CORRUPT, "damaged TIFF: %s",
                    tiff->problem[0] ? tiff->problem : "its data cannot be decoded");
}
