/* The networks take a single and a double quotation mark side by side for a double one, and at
 * times the two far strokes of an old double one for such a pair. */
#ifndef OCR_RECOGNIZE_QUOTES_H
#define OCR_RECOGNIZE_QUOTES_H

#include "recognize/recognize.h"

/* Gives each run of quotation marks as many strokes as its ink plainly has, if that is two or
 * three. False without memory. */
bool recognize_count_quotes(const recognizer *r, const ocr_image *image,
                            recognize_reading *reading);

#endif
