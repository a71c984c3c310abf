/* Some fonts leave so much room around + and = that "C++" and "+=" read with a space inside. */
#ifndef OCR_RECOGNIZE_OPERATORS_H
#define OCR_RECOGNIZE_OPERATORS_H

#include "recognize/words.h"

/* Drops the space between two signs of one operator, where their ink is too close for one. */
void recognize_join_operators(const model_recognizer *model, recognize_reading *reading);

#endif
