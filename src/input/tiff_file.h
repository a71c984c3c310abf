/* A libtiff handle on bytes in memory, which keeps its errors instead of printing them. */
#ifndef OCR_INPUT_TIFF_FILE_H
#define OCR_INPUT_TIFF_FILE_H

#include "base/library.h"
#include "input/bytes.h"

#include <tiffio.h>

// clang-format off
#define OCR_TIFF_FUNCTIONS(X)                                                                      \
    X(TIFFClientOpen) X(TIFFClose)                                                                 \
    X(TIFFSetErrorHandler) X(TIFFSetErrorHandlerExt)                                               \
    X(TIFFSetWarningHandler) X(TIFFSetWarningHandlerExt)                                           \
    X(TIFFReadDirectory) X(TIFFLastDirectory) X(TIFFCurrentDirOffset) X(TIFFSetSubDirectory)       \
    X(TIFFGetField) X(TIFFGetFieldDefaulted) X(TIFFIsTiled) X(TIFFIsCODECConfigured)               \
    X(TIFFReadEncodedStrip) X(TIFFRGBAImageBegin) X(TIFFRGBAImageGet) X(TIFFRGBAImageEnd)
// clang-format on

typedef struct {
    struct {
        OCR_TIFF_FUNCTIONS(OCR_POINTER)
    } lib;
    TIFF *handle;
    ocr_bytes bytes;
    uint64_t at;
    char problem[200]; /* libtiff's first complaint since this was last emptied */
    bool lost_pixels;  /* it has warned that pixel data ends early */
} ocr_tiff;

/* Reads the first directory. The struct must stay where it is until it is closed. */
ocr_status ocr_tiff_open(ocr_tiff *tiff, ocr_bytes file, ocr_error *err);
void ocr_tiff_close(ocr_tiff *tiff); /* also after a failure */

/* Reports the problem. */
ocr_status ocr_tiff_damaged(const ocr_tiff *tiff, ocr_error *err);

#endif
