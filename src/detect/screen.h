/* Halftone screens that cover an image. */
#ifndef OCR_DETECT_SCREEN_H
#define OCR_DETECT_SCREEN_H

#include "page/image.h"

/* The pixels from one dot to the next, where dots cover most of the image; otherwise 0. */
int detect_screen_period(const ocr_image *image);

#endif
