/* Chooses among the greedy readings of a doubted span. The surest is not always the best: each look
 * also says how likely it finds the others' texts, and the text that all find likeliest wins. */
#ifndef OCR_RECOGNIZE_RESCORE_H
#define OCR_RECOGNIZE_RESCORE_H

#include "recognize/retry.h"

/* Whether `again` reads the text that the span holds. */
bool recognize_confirms(const recognize_reading *reading, const recognize_span *span,
                        const recognize_reading *again);

/* `again[i]` was decoded from `scores[i]`. The winner takes the span's place, with less confidence
 * where the looks disagree. False without memory. */
bool recognize_judge(recognize_reading *reading, const recognize_span *span,
                     recognize_reading *again, const recognize_scores *scores, size_t looks);

#endif
