/* Kerning puts a point under the arm of an r, v or P, where the networks may pass over it. */
#ifndef OCR_RECOGNIZE_TUCKED_H
#define OCR_RECOGNIZE_TUCKED_H

#include "recognize/recognize.h"

/* Adds the point where the ink shows one at the doubted end of such a word, in crisp print. False
 * without memory. */
bool recognize_restore_tucked(const recognizer *r, const ocr_image *image,
                              recognize_reading *reading);

#endif
