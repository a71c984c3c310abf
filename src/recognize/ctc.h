/* Greedy CTC: the best class of each frame, without repeats and blanks. */
#ifndef OCR_RECOGNIZE_CTC_H
#define OCR_RECOGNIZE_CTC_H

#include "model/model.h"

#include <math.h>

enum { RECOGNIZE_RIVALS = 4 };
/* Less likely classes cannot change a word's spelling. */
#define RECOGNIZE_MIN_RIVAL 2e-4f

typedef struct {
    uint32_t class;
    float probability;
} recognize_rival;

typedef struct {
    size_t class;
    float place;       /* in frames */
    float probability; /* that this is the right class */
    float gap; /* the probability that nothing was missed between this glyph and its neighbours */
    /* The next likeliest classes in its frame, the best first; class 0 ends the list. */
    recognize_rival rivals[RECOGNIZE_RIVALS];
    uint32_t spelling; /* the character that it prints as; 0 for the class's own text */
} recognize_glyph;

/* The probability that a glyph is right and none is missing. It shares each gap with a neighbour.
 */
static inline float glyph_confidence(const recognize_glyph *glyph)
{
    return glyph->probability * sqrtf(glyph->gap);
}

typedef struct {
    const float *values; /* [frames, classes] */
    size_t frames, classes;
    model_scores kind;
    const bool *allowed; /* for each class; NULL for all */
} recognize_scores;

/* What is kept of a frame's scores. */
typedef struct {
    float blank;
    /* The likeliest other classes, the best first; class 0 ends the list. */
    recognize_rival top[RECOGNIZE_RIVALS + 1];
} recognize_frame;

/* Fills one for each of the scores' frames. */
void recognize_summarize(const recognize_scores *scores, recognize_frame *frames);

/* Takes a class out of the frames. Returns the highest probability that it had. */
float recognize_remove_class(recognize_frame *frames, size_t count, size_t class);

/* The glyph of a class that frame `at` of `count` has. Its gap is 1. */
recognize_glyph recognize_glyph_at(const recognize_frame *frames, size_t count, size_t at,
                                   size_t class);

/* `glyphs` has room for one in each frame. Returns how many there are. */
size_t recognize_decode(const recognize_frame *frames, size_t count, recognize_glyph *glyphs);

#endif
