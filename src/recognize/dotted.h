/* An upright rule of dots or short dashes, as between a table's cells, reads as a colon. */
#ifndef OCR_RECOGNIZE_DOTTED_H
#define OCR_RECOGNIZE_DOTTED_H

#include "recognize/words.h"

/* Makes spaces of such colons. False without memory. */
bool recognize_drop_dotted_rules(const model_recognizer *recognizer, const ocr_image *image,
                                 recognize_reading *reading);

#endif
