/* The network reads across the walls of a comb field, and so also across a table's rules where the
 * cells are narrow. A rule runs on through other rows, and a comb's wall does not. */
#ifndef OCR_RECOGNIZE_WALLS_H
#define OCR_RECOGNIZE_WALLS_H

#include "recognize/words.h"

/* Puts a space wherever such a rule parts two characters, unless the line spells a word across
 * rules, as on a form with several rows of boxes. False without memory. */
bool recognize_part_at_rules(const model_recognizer *recognizer, const ocr_image *image,
                             recognize_reading *reading);

#endif
