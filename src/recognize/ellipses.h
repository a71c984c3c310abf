/* The networks have learnt to pass over rows of dots, and so drop some or all of an ellipsis. */
#ifndef OCR_RECOGNIZE_ELLIPSES_H
#define OCR_RECOGNIZE_ELLIPSES_H

#include "recognize/recognize.h"

/* Where the ink between two characters, or at an end of the line, is just three even dots, they
 * become three points, with the spaces that their gaps show. A longer row between two characters
 * is a leader, and becomes a space, unless it was read as a row. False without memory. */
bool recognize_restore_ellipses(const recognizer *r, const ocr_image *image,
                                recognize_reading *reading);

#endif
