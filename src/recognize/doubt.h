/* The parts of a reading that the careful network reads again. It costs several times as much, so
 * it sees only the doubted words and a little of what is around them. */
#ifndef OCR_RECOGNIZE_DOUBT_H
#define OCR_RECOGNIZE_DOUBT_H

#include "recognize/words.h"

/* Whole words of a reading. */
typedef struct {
    size_t first, end; /* glyphs */
    recognize_frame frame;
} recognize_span;

/* The first doubted span that begins at glyph `from` or later. False if there is none. */
bool recognize_next_doubt(const model_recognizer *recognizer, const recognize_reading *reading,
                          size_t from, recognize_span *span);

/* Puts the glyphs of `again`, which read the span's frame, in the span's place. Spans further to
 * the left stay valid. False without memory. */
bool recognize_splice(recognize_reading *reading, const recognize_span *span,
                      const recognize_reading *again);

#endif
