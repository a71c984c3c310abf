/* A cache language model: what a page's first readings hold. A page repeats its names, its terms,
 * its language's spellings and the forms of its dates and codes, which the built-in counts may not
 * know. All figures count as one, so no number is made like another. */
#ifndef OCR_RECOGNIZE_CACHE_H
#define OCR_RECOGNIZE_CACHE_H

#include "recognize/words.h"

typedef enum {
    CACHE_LETTERS, /* four in a row, or three at an edge of their run */
    CACHE_RUNS,    /* of letters, whatever their case */
    CACHE_WORDS,   /* with their marks */
    CACHE_SHAPES,  /* three characters in a row, as language_class_of names them */
    CACHE_ACCENTS, /* a character beyond ASCII */
    CACHE_KINDS
} cache_kind;

/* How many of a text's pieces the page has, and lacks. One that is rare or unsure there is shared.
 */
typedef struct {
    float known[CACHE_KINDS], unknown[CACHE_KINDS];
    /* Those that it has beyond doubt. Print without grain repeats an unsure mistake too. */
    float sure[CACHE_KINDS];
} cache_clues;

typedef struct {
    uint32_t key;  /* 0 for none */
    float count;   /* each sighting counts by its probability */
    float surest;  /* sighting's probability */
    uint32_t line; /* that has it */
} cache_entry;

typedef struct {
    const recognize_reading *lines;
    cache_entry *entries; /* the caller frees them */
    size_t size, glyphs;
    size_t runs, english_runs; /* of three letters or more */
    float doubted;             /* the expected number of wrong glyphs */
} language_cache;

/* False without memory. */
bool cache_fill(language_cache *cache, const model_recognizer *recognizer,
                const recognize_reading *lines, size_t count);

/* Of a text in `line`, which is one of the cache's and does not vouch for itself. */
cache_clues cache_clues_of(const language_cache *cache, const recognize_reading *line,
                           const uint32_t *text, size_t length);

#endif
