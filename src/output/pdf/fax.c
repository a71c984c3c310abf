/* CCITT G4, from libtiff's encoder: the one strip of a TIFF in memory. */
#include "base/library.h"
#include "output/pdf/page.h"

#include <tiffio.h>

/* clang-format off */
#define ENCODER_FUNCTIONS(X) \
    X(TIFFOpenOptionsAlloc) X(TIFFOpenOptionsFree) X(TIFFOpenOptionsSetErrorHandlerExtR) \
    X(TIFFClientOpenExt) X(TIFFCleanup) X(TIFFSetField) X(TIFFWriteEncodedStrip)
/* clang-format on */

typedef struct {
    pdf_buffer *strip; /* NULL while anything else is written */
    uint64_t size;
    bool no_memory;
} sink;

static tmsize_t on_write(thandle_t handle, void *bytes, tmsize_t size)
{
    sink *s = handle;
    s->no_memory |= s->strip && !pdf_append(s->strip, bytes, (size_t)size);
    s->size += (uint64_t)size;
    return size;
}

static tmsize_t on_read(thandle_t handle, void *bytes, tmsize_t size)
{
    (void)handle, (void)bytes, (void)size;
    return 0;
}

static toff_t on_size(thandle_t handle)
{
    return ((sink *)handle)->size;
}

static toff_t on_seek(thandle_t handle, toff_t offset, int whence)
{
    return offset + (whence == SEEK_SET ? 0 : on_size(handle));
}

static int on_close(thandle_t handle)
{
    return ((sink *)handle)->no_memory;
}

/* The call that failed says so, and the caller does without G4. */
static int keep_quiet(TIFF *tiff, void *user, const char *module, const char *format, va_list args)
{
    (void)tiff, (void)user, (void)module, (void)format, (void)args;
    return 1;
}

bool pdf_encode_g4(uint8_t *bits, int width, int height, pdf_buffer *out)
{
    static const ocr_library library = {
        {"libtiff.so.6"}, "TIFF", "libtiff6", ENCODER_FUNCTIONS(OCR_NAME)};
    struct {
        ENCODER_FUNCTIONS(OCR_POINTER)
    } lib;
    if (ocr_library_load(&library, &lib, NULL))
        return false;
    TIFFOpenOptions *options = lib.TIFFOpenOptionsAlloc();
    if (!options)
        return false;
    lib.TIFFOpenOptionsSetErrorHandlerExtR(options, keep_quiet, NULL);
    sink s = {0};
    TIFF *tiff = lib.TIFFClientOpenExt("G4", "w", &s, on_read, on_write, on_seek, on_close, on_size,
                                       NULL, NULL, options);
    lib.TIFFOpenOptionsFree(options);
    if (!tiff)
        return false;
    const int tags[][2] = {{TIFFTAG_IMAGEWIDTH, width},
                           {TIFFTAG_IMAGELENGTH, height},
                           {TIFFTAG_ROWSPERSTRIP, height},
                           {TIFFTAG_BITSPERSAMPLE, 1},
                           {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE},
                           {TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4}};
    bool fine = true;
    for (size_t i = 0; i < sizeof tags / sizeof *tags; i++)
        fine = fine && lib.TIFFSetField(tiff, (uint32_t)tags[i][0], tags[i][1]);
    s.strip = out;
    fine =
        fine && lib.TIFFWriteEncodedStrip(tiff, 0, bits, (tmsize_t)((width + 7) / 8) * height) > 0;
    s.strip = NULL;
    lib.TIFFCleanup(tiff);
    return fine && !s.no_memory;
}
