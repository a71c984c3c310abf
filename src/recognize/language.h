/* How likely a text is, by the character n-grams that models/train/language.py counts. */
#ifndef OCR_RECOGNIZE_LANGUAGE_H
#define OCR_RECOGNIZE_LANGUAGE_H

#include "base/ascii.h"
#include "model/model.h"

#include <utf8proc.h>

static inline uint64_t language_hash(uint64_t hash, uint32_t symbol)
{
    return (hash ^ hash >> 32 ^ symbol) * 0x9E3779B97F4A7C15;
}

/* 'A' for a capital, 'a' for a small letter and '0' for a figure. Others stand for themselves. */
static inline uint32_t language_class_of(uint32_t c)
{
    if (c < 0x80)
        return c - 'a' < 26 ? 'a' : c - 'A' < 26 ? 'A' : ocr_is_digit(c) ? '0' : c;
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)c);
    return category == UTF8PROC_CATEGORY_LU ? 'A' : category == UTF8PROC_CATEGORY_LL ? 'a' : c;
}

static inline uint32_t language_small(uint32_t c)
{
    return c - 'a' < 26 ? c : (uint32_t)utf8proc_tolower((utf8proc_int32_t)c);
}

/* Any capitals, and the small letters after them. */
typedef struct {
    size_t capitals, length;
} language_run;

/* The one with which a text begins. */
static inline language_run language_run_of(const uint32_t *text, size_t length)
{
    size_t at = 0;
    while (at < length && language_class_of(text[at]) == 'A')
        at++;
    size_t capitals = at;
    while (at < length && language_class_of(text[at]) == 'a')
        at++;
    return (language_run){capitals, at};
}

/* How much commoner an English word is than one that is not listed, in nats; 0 for such a one. */
float language_commonness(model_file table, const uint32_t *run, size_t length);

/* The networks already know how common each character is, so a cost is only what the context adds
 * to that, in nats. The others are counts. */
typedef struct {
    float letter_cost;
    float limited_cost; /* as if a run that is no word were a code */
    float short_cost;   /* the part of that for runs of one or two letters */
    float rarity;       /* what the letters cost without any context, beyond the usual */
    float shape_cost;
    float letters, figures, marks, words, runs;
    float commonness, listed_runs, unlisted_letters; /* by the list of English words */
    float false_zeros, false_ones; /* an O after a word's first figures, and a stray l */
} language_clues;

/* Of words with single spaces between them. */
language_clues language_clues_of(model_file table, const uint32_t *text, size_t length);

/* Those in one figure: about what to add to the log of a network's probability. */
float language_score(model_file table, const uint32_t *text, size_t length);

/* How often a point or comma after a small letter goes on in each way. The next word tells the two
 * apart, so give it up to LANGUAGE_CONTEXT characters of the line on either side. */
typedef struct {
    float point_small, abbreviation_small, point_capital, comma_capital;
} language_stops;

enum { LANGUAGE_CONTEXT = 6 };
language_stops language_stops_of(const uint32_t *text, size_t length);

typedef struct {
    float evidence;    /* in nats; 0 for none */
    unsigned capitals; /* a bit for each I or l, the first lowest, which is set for I */
} language_stems;

/* The common word that a string is with I and l mixed up, as `lowa` is Iowa. */
language_stems language_stems_of(model_file table, const uint32_t *word, size_t length);

#endif
