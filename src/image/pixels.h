#ifndef OCR_IMAGE_PIXELS_H
#define OCR_IMAGE_PIXELS_H

#include <stddef.h>

/* Like malloc, but on huge pages where that saves many page faults. */
void *ocr_allocate_pixels(size_t size);

#endif
