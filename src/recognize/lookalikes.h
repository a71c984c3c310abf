/* Characters that only their context tells apart. */
#ifndef OCR_RECOGNIZE_LOOKALIKES_H
#define OCR_RECOGNIZE_LOOKALIKES_H

#include "recognize/ctc.h"

/* One character for each group of look-alikes: 0, O and o have the same, and so have a letter's
 * two cases and its accented forms, and all markers. */
uint32_t recognize_shape_of(const model_recognizer *recognizer, size_t class);

/* The glyph's probability, with that of its look-alikes added. */
float recognize_shape_probability(const model_recognizer *recognizer, const recognize_glyph *glyph);

#endif
