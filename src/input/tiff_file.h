/* A libtiff handle on an input, which keeps its errors instead of printing them. */
#ifndef OCR_INPUT_TIFF_FILE_H
#define OCR_INPUT_TIFF_FILE_H

#include "base/library.h"
#include "input/file.h"

#include <tiffio.h>

// clang-format off
#define OCR_TIFF_FUNCTIONS(X)                                                                      \
    X(TIFFClientOpenExt) X(TIFFClose) X(TIFFOpenOptionsAlloc) X(TIFFOpenOptionsFree)               \
    X(TIFFOpenOptionsSetErrorHandlerExtR) X(TIFFOpenOptionsSetWarningHandlerExtR)                  \
    X(TIFFReadDirectory) X(TIFFLastDirectory) X(TIFFCurrentDirOffset)                              \
    X(TIFFGetField) X(TIFFGetFieldDefaulted) X(TIFFIsTiled) X(TIFFIsCODECConfigured)               \
    X(TIFFComputeStrip) X(TIFFReadEncodedStrip) X(TIFFComputeTile) X(TIFFReadEncodedTile)          \
    X(TIFFRGBAImageBegin) X(TIFFRGBAImageGet) X(TIFFRGBAImageEnd)
// clang-format on

enum { OCR_TIFF_PROBLEM_SIZE = 200 };

typedef struct {
    struct {
        OCR_TIFF_FUNCTIONS(OCR_POINTER)
    } lib;
    TIFF *handle;
    const ocr_file *file;
    uint64_t at;
    uint64_t start; /* the directory that libtiff is told is the first, while it opens */
    char problem[OCR_TIFF_PROBLEM_SIZE]; /* libtiff's first complaint since this was last emptied */
    bool lost_pixels;                    /* it has made some up, and reported success */
    uint32_t first_bad_row; /* counted in its strip or tile, from a fax codec; else UINT32_MAX */
} ocr_tiff;

/* Reads the directory at an offset, or the first for 0. The struct must stay where it is until it
 * is closed. */
ocr_status ocr_tiff_open(ocr_tiff *tiff, const ocr_file *file, uint64_t directory, ocr_error *err);
void ocr_tiff_close(ocr_tiff *tiff); /* also after a failure */

/* The value of a tag of 16 or 32 bits, or its default. */
uint16_t ocr_tiff_short(const ocr_tiff *tiff, uint32_t tag, uint16_t absent);
uint32_t ocr_tiff_long(const ocr_tiff *tiff, uint32_t tag);

/* Reports the problem. */
ocr_status ocr_tiff_damaged(const ocr_tiff *tiff, ocr_error *err);

#endif
