/* Which columns of a crop hold ink. They place the gaps and edges that CTC only hints at. */
#ifndef OCR_RECOGNIZE_INK_H
#define OCR_RECOGNIZE_INK_H

#include "recognize/words.h"

enum {
    RECOGNIZE_BARE,
    RECOGNIZE_LOW_INK, /* only at the baseline: the foot of an L, or an underline */
    RECOGNIZE_INK,
};

/* Fills reading->ink from its crop. False without memory. */
bool recognize_find_ink(const model_recognizer *recognizer, recognize_reading *reading,
                        const float *crop);

/* The widest run of columns between two places that holds low ink at most, or their middle if there
 * is none. */
void recognize_find_gap(const recognize_reading *reading, float from, float to, float gap[2]);

/* Moves a word's left (-1) or right (1) edge past low ink that ends in bare ground. */
float recognize_take_in_foot(const recognize_reading *reading, float edge, int side);

#endif
