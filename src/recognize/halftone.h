/* A scan in black and white turns shading into dots, which the recogniser takes for strokes. A
 * blur of their size makes them a tone again. */
#ifndef OCR_RECOGNIZE_HALFTONE_H
#define OCR_RECOGNIZE_HALFTONE_H

#include "base/strip.h"
#include "page/page.h"

/* The blur that a strip needs, as in crop_geometry; 0 unless it lies on such dots. */
float recognize_halftone_blur(const ocr_image *image, const ocr_strip *strip);

#endif
