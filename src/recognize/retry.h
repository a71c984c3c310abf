/* The parts of a reading that are read again: the doubted words, and a little of what is around
 * them. Many mistakes depend on how the letters fall on the network's steps, so a second look at
 * another size is often sure where the first was not. */
#ifndef OCR_RECOGNIZE_RETRY_H
#define OCR_RECOGNIZE_RETRY_H

#include "recognize/words.h"

/* Whole words of a reading. */
typedef struct {
    size_t first, end; /* glyphs */
    int left, right;   /* columns */
    size_t first_frame, end_frame;
} recognize_span;

/* How a span is drawn, as factors on the model's own stretch and margin. */
typedef struct {
    float stretch, margin;
} crop_variant;

/* The first span that begins at glyph `from` or later and has a glyph below `threshold`.
 * False if there is none. */
bool recognize_next_doubt(const model_recognizer *recognizer, const recognize_reading *reading,
                          float threshold, size_t from, recognize_span *span);

crop_geometry crop_variant_of(const model_recognizer *recognizer, const recognize_reading *reading,
                              const recognize_span *span, crop_variant look);

/* Puts the glyphs of `again`, which read a look at the span, in the span's place. Spans further to
 * the left stay valid. False without memory. */
bool recognize_splice(recognize_reading *reading, const recognize_span *span,
                      const recognize_reading *again);

/* Adds a sure glyph, at a place along the strip, to a reading that has room for it. */
void recognize_append(const model_recognizer *model, recognize_reading *reading, char c,
                      float along);

#endif
