#ifndef OCR_IMAGE_ORIENT_H
#define OCR_IMAGE_ORIENT_H

#include "page/image.h"

/* Turns and mirrors an image as an EXIF orientation, 1 to 8, tells a viewer to. */
ocr_status ocr_orient(ocr_image *image, int orientation, ocr_error *err);

#endif
