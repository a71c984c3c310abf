/* A cache language model: the sequences of letters in a page's first readings. A page repeats its
 * names, its terms and its language's spellings, which the built-in counts may not know. */
#ifndef OCR_RECOGNIZE_CACHE_H
#define OCR_RECOGNIZE_CACHE_H

#include "recognize/words.h"

typedef struct {
    float count;   /* of an n-gram; each sighting counts by its probability */
    float surest;  /* sighting's probability */
    uint32_t line; /* that has it */
} cache_entry;

typedef struct {
    const recognize_reading *lines;
    cache_entry *entries; /* by the hashes; the caller frees them */
    size_t size;
} language_cache;

/* False without memory. */
bool cache_fill(language_cache *cache, const model_recognizer *recognizer,
                const recognize_reading *lines, size_t count);

/* What to add to the log of the probability of a text in `line`, which is one of the cache's and
 * does not vouch for itself. Figures and marks have no part in it. */
float cache_score(const language_cache *cache, const recognize_reading *line, const uint32_t *text,
                  size_t length);

#endif
