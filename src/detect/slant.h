/* How the stems of a line's letters lean. */
#ifndef OCR_DETECT_SLANT_H
#define OCR_DETECT_SLANT_H

#include "base/strip.h"
#include "page/image.h"

/* Sets the slant of a strip from the ink around its middle. False without memory. */
bool detect_slant(const ocr_image *image, ocr_strip *strip);

#endif
