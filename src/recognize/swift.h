/* Most lines of most pages are clean. A model's swift network reads them first, at under half the
 * work, and hands on what it doubts. */
#ifndef OCR_RECOGNIZE_SWIFT_H
#define OCR_RECOGNIZE_SWIFT_H

#include "recognize/pass.h"

/* Lets it read a few of a page's lines. `suits` tells whether it should read the others; only then
 * do those few keep their readings. */
ocr_status swift_try(const recognizer *r, const ocr_image *image, recognize_reading *readings,
                     size_t count, bool *suits, ocr_error *err);

/* Reads a group of lines, and leaves those unread that need the main network as a whole. */
ocr_status swift_read(const recognizer *r, const ocr_image *image, recognize_reading *readings,
                      size_t count, ocr_error *err);

#endif
