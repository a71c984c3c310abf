/* How likely a text is, by the character n-grams that models/train/language.py counts. */
#ifndef OCR_RECOGNIZE_LANGUAGE_H
#define OCR_RECOGNIZE_LANGUAGE_H

#include "model/model.h"

/* What to add to the log of a network's probability for words with single spaces between them. */
float language_score(model_file table, const uint32_t *text, size_t length);

#endif
