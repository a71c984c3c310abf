/* In a code or a formula the networks tell O from 0 by its neighbours, and so read H2O as H20. In
 * most proportional type a zero is as wide as other figures, and an O wider than most capitals. */
#ifndef OCR_RECOGNIZE_RINGS_H
#define OCR_RECOGNIZE_RINGS_H

#include "recognize/words.h"

/* Changes a doubtful O or 0 to the other where its width says so. False without memory. */
bool recognize_settle_rings(const model_recognizer *recognizer, const ocr_image *image,
                            recognize_reading *reading);

#endif
