/* How likely a text is, by the character n-grams that models/train/language.py counts. */
#ifndef OCR_RECOGNIZE_LANGUAGE_H
#define OCR_RECOGNIZE_LANGUAGE_H

#include "model/model.h"

static inline uint64_t language_hash(uint64_t hash, uint32_t symbol)
{
    return (hash ^ hash >> 32 ^ symbol) * 0x9E3779B97F4A7C15;
}

/* What to add to the log of a network's probability for words with single spaces between them. */
float language_score(model_file table, const uint32_t *text, size_t length);

/* And for how its words follow each other. It tells a comma from a point by the next letter, so
 * give it up to LANGUAGE_CONTEXT characters of the line on either side. */
enum { LANGUAGE_CONTEXT = 6 };
float language_score_stops(const uint32_t *text, size_t length);

typedef struct {
    float evidence;    /* in nats; 0 for none */
    unsigned capitals; /* a bit for each I or l, the first lowest, which is set for I */
} language_stems;

/* The common word that a string is with I and l mixed up, as `lowa` is Iowa. */
language_stems language_stems_of(model_file table, const uint32_t *word, size_t length);

#endif
