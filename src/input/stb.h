#ifndef OCR_INPUT_STB_H
#define OCR_INPUT_STB_H

#include "input/decoders.h"

/* Decodes with stb_image, once the caller has checked the size that the header gives. */
ocr_status ocr_decode_with_stb(ocr_bytes file, const char *format, ocr_canvas *canvas,
                               ocr_error *err);

#endif
