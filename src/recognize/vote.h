/* How likely one reading of a doubted span is beside its rivals: a small fitted network over what
 * the looks, the language model and the rest of the page say. `make fit-vote` fits it. */
#ifndef OCR_RECOGNIZE_VOTE_H
#define OCR_RECOGNIZE_VOTE_H

#include "recognize/cache.h"
#include "recognize/language.h"

/* Logs of a text's probability in each look, over that of the look's best. */
typedef struct {
    float mean, highest, first;
} vote_opinions;

/* The same for all of a span's texts. Each but the last is a logarithm. */
typedef struct {
    float best;    /* the probability of a look's best text, on average */
    float looks;   /* their number, by their weights */
    float page;    /* its characters */
    float doubt;   /* the share of them that may be wrong */
    float english; /* the share of its words that are common in that language */
    float length;  /* of the span */
    float height;  /* of its line, in pixels */
    float listed;  /* 1 in a listing, else 0 */
} vote_setting;

typedef struct {
    language_clues language;
    language_stops stops;
    cache_clues cache;
} vote_text;

enum {
    VOTE_CLUES = (sizeof(vote_opinions) + sizeof(vote_setting) + sizeof(vote_text)) / sizeof(float)
};

typedef union {
    struct {
        vote_opinions opinions;
        vote_setting setting;
        vote_text text; /* less that of the first reading */
    };
    float values[VOTE_CLUES];
} vote_clues;

/* The log of its probability, but for a constant. */
float vote_score(const vote_clues *clues);

#endif
