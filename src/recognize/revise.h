/* Which network reads the doubted words again, and how often. */
#ifndef OCR_RECOGNIZE_REVISE_H
#define OCR_RECOGNIZE_REVISE_H

#include "recognize/recognize.h"

ocr_status recognize_revise(const recognizer *r, const ocr_image *image,
                            recognize_reading *readings, size_t count, ocr_error *err);

#endif
