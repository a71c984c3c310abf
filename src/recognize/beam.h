/* The likeliest texts of a few frames, by CTC's prefix beam search. */
#ifndef OCR_RECOGNIZE_BEAM_H
#define OCR_RECOGNIZE_BEAM_H

#include "recognize/ctc.h"

enum { BEAM_WIDTH = 16 };

/* A text's last glyph. Node 0 is the empty text. */
typedef struct {
    uint64_t hash; /* of the whole text */
    uint32_t before, length;
    uint32_t class, frame;
} beam_node;

typedef struct {
    uint32_t node;
    float score; /* the log of its probability */
} beam_text;

typedef struct {
    beam_node *nodes;
    beam_text texts[BEAM_WIDTH]; /* the best first */
    size_t count;
} beam;

/* Searches frames `first` to `end`. No text begins or ends with a space, or has two in a row. The
 * caller frees b->nodes. False without memory. */
bool beam_search(beam *b, const model_recognizer *recognizer, const recognize_frame *frames,
                 size_t first, size_t end);

#endif
