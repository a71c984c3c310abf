/* What shows of a form's line beside the text that was typed on it may read as underscores, as
 * may a link's underline between the tails of two letters. */
#ifndef OCR_RECOGNIZE_UNDERLINE_H
#define OCR_RECOGNIZE_UNDERLINE_H

#include "recognize/words.h"

/* Makes spaces of underscores whose stroke goes on under the text beside them. Those inside an
 * underlined word stay, as in a link. */
void recognize_drop_underlines(const model_recognizer *recognizer, const ocr_image *image,
                               recognize_reading *reading);

#endif
