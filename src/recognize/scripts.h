/* What scripts other than Latin need between the recogniser's glyphs and a line's text. */
#ifndef OCR_RECOGNIZE_SCRIPTS_H
#define OCR_RECOGNIZE_SCRIPTS_H

#include "recognize/words.h"

/* Drops the spaces between Chinese or Japanese characters, however far apart they are set. */
void remove_cjk_spaces(const model_recognizer *recognizer, recognize_reading *reading);

/* Puts the words of a line, and their letters, in logical order. The line's text must list them as
 * they stand from left to right. */
ocr_status recognize_reorder(ocr_line *line, ocr_error *err);

#endif
