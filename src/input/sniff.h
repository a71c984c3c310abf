/* What kind of file this is, by its first bytes or by its name. */
#ifndef OCR_INPUT_SNIFF_H
#define OCR_INPUT_SNIFF_H

#include "base/error.h"
#include "input/bytes.h"

/* As many bytes as ocr_sniff() looks at. */
#define OCR_SNIFF_SIZE 1024

typedef enum {
    OCR_KIND_NONE,
    OCR_KIND_PNG,
    OCR_KIND_JPEG,
    OCR_KIND_TIFF,
    OCR_KIND_WEBP,
    OCR_KIND_BMP,
    OCR_KIND_GIF,
    OCR_KIND_PNM,
    OCR_KIND_HEIF,
    OCR_KIND_JPEG2000,
    OCR_KIND_JPEGXL,
    OCR_KIND_PDF,
} ocr_kind;

/* For OCR_KIND_NONE, err (if given) says what the file is and what to do about it. */
ocr_kind ocr_sniff(ocr_bytes head, ocr_error *err);

/* Whether a regular file starts like an image or PDF that we read. */
bool ocr_file_is_image(const char *path);
/* Whether the name is that of an image or PDF, in a format that we read or not. */
bool ocr_has_image_suffix(const char *path);

#endif
