/* The recognisers expect a space before a capital, as in "ValueError", and some fonts leave so much
 * room around + and = that "C++" and "+=" read with one inside. */
#ifndef OCR_RECOGNIZE_SPACES_H
#define OCR_RECOGNIZE_SPACES_H

#include "recognize/words.h"

/* Drops the spaces in a word or an operator for which the ink leaves no room. */
void recognize_drop_false_spaces(const model_recognizer *model, recognize_reading *reading);

#endif
