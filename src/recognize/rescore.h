/* Chooses the text of a doubted span. Each look at it gives its likeliest texts, and the one that
 * all looks and the language model find likeliest wins. */
#ifndef OCR_RECOGNIZE_RESCORE_H
#define OCR_RECOGNIZE_RESCORE_H

#include "recognize/beam.h"
#include "recognize/retry.h"
#include "recognize/vote.h"

enum { MAX_LOOKS = 4 };

typedef struct {
    uint64_t hash;
    size_t look;             /* that finds it likeliest */
    uint32_t node;           /* in that look's beam */
    float scores[MAX_LOOKS]; /* logs of probabilities; 0 from a look whose beam lacks it */
    vote_text text;
    int misfits; /* in a listing, how many characters too few or many its line would have */
} rescore_candidate;

/* Set the first four, and the rest to zeros. */
typedef struct {
    const model_recognizer *recognizer;
    const language_cache *cache; /* of the page; it may be all zeros without a language */
    recognize_reading *line;
    recognize_span span;
    recognize_reading looks[MAX_LOOKS]; /* their frames are the caller's */
    beam beams[MAX_LOOKS];
    size_t look_count;
    rescore_candidate candidates[MAX_LOOKS * BEAM_WIDTH];
    size_t count;
    bool marked; /* a look reads a word of another script, which the language model cannot judge */
} rescore_ballot;

/* Adds a look's frames from `first` to `end`, which must last as long as the ballot. A look that
 * reads nothing has no say. False without memory. */
bool rescore_add(rescore_ballot *ballot, const recognize_reading *look, size_t first, size_t end);

/* What the vote weighs of a candidate. */
vote_clues rescore_clues_of(const rescore_ballot *ballot, const rescore_candidate *candidate);

/* About the probability that the leading text is right. */
float rescore_lead(const rescore_ballot *ballot);

/* The leading text takes the span's place. False without memory. */
bool rescore_settle(const rescore_ballot *ballot);

void rescore_clear(rescore_ballot *ballot);

#endif
