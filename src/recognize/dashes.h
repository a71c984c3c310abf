/* The recognisers read a row of hyphens as one or two, so that a leader makes an amount negative.
 */
#ifndef OCR_RECOGNIZE_DASHES_H
#define OCR_RECOGNIZE_DASHES_H

#include "recognize/recognize.h"

/* Where dashes were read, and the ink has more, an even row of them is counted. A leader becomes a
 * space: four or more before a number, or a row that goes on far past the line. False without
 * memory. */
bool recognize_count_hyphens(const recognizer *r, const ocr_image *image,
                             recognize_reading *reading);

#endif
