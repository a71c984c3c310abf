/* What shows of a form's line beside the text that was typed on it may read as underscores, as
 * may a link's underline between the tails of two letters. An underscore that lies along
 * an underline may read as a space. */
#ifndef OCR_RECOGNIZE_UNDERLINE_H
#define OCR_RECOGNIZE_UNDERLINE_H

#include "recognize/recognize.h"

/* Makes spaces of underscores whose stroke goes on under the text beside them. Those inside an
 * underlined word stay, as in a link. */
void recognize_drop_underlines(const model_recognizer *recognizer, const ocr_image *image,
                               recognize_reading *reading);

/* Makes underscores of the spaces in an underlined name, where the stroke is doubled. */
void recognize_restore_underscores(const recognizer *r, const ocr_image *image,
                                   recognize_reading *reading);

#endif
