/* Arial and its like draw I as l, so the word must tell them apart. */
#ifndef OCR_RECOGNIZE_STEMS_H
#define OCR_RECOGNIZE_STEMS_H

#include "recognize/spelling.h"

/* Respells `lowa`, `l've` and the like, unless the network has seen the difference. */
void recognize_settle_stems(const model_recognizer *recognizer, recognize_reading *reading,
                            const spelling_evidence *page);

#endif
