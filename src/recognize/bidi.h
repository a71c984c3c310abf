/* A recogniser reads every line from left to right. Arabic and Hebrew are stored the other way. */
#ifndef OCR_RECOGNIZE_BIDI_H
#define OCR_RECOGNIZE_BIDI_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Takes a line's characters as they stand from left to right, and puts them in logical order, with
 * the brackets of right-to-left runs mirrored. from[i] becomes the place where text[i] stood. Loads
 * FriBidi, so it is only for lines that need it. */
ocr_status recognize_logical_order(uint32_t *text, int count, int *from, bool *right_to_left,
                                   ocr_error *err);

#endif
