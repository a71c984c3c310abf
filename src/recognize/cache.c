#include "recognize/cache.h"

#include "recognize/language.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { ORDER = 4, EDGE = 0 /* of a word */ };
/* The table holds no keys. At this size, a few in a hundred unseen n-grams meet another's entry. */
enum { ENTRIES_PER_GLYPH = 16 };
/* An n-gram is worth up to WORTH nats, and half of that at HALF_COUNT. By a logistic fit to the
 * candidates on spoilt pages of manuals, prose and lists of names. */
static const float WORTH = 1.2f, HALF_COUNT = 0.5f;

/* The latest symbols of a text, the latest first. */
typedef struct {
    uint32_t symbols[ORDER];
    float probabilities[ORDER];
    bool small; /* the latest is such a letter */
} window;

/* Moves on by a symbol. Returns the entry of the n-gram that it ends; NULL across words. */
static cache_entry *advance(const language_cache *cache, window *w, uint32_t symbol,
                            float probability)
{
    memmove(w->symbols + 1, w->symbols, (ORDER - 1) * sizeof *w->symbols);
    memmove(w->probabilities + 1, w->probabilities, (ORDER - 1) * sizeof *w->probabilities);
    *w->symbols = symbol;
    *w->probabilities = probability;
    if (w->symbols[1] == EDGE || w->symbols[2] == EDGE)
        return NULL;
    uint64_t hash = 0;
    for (size_t i = 0; i < ORDER; i++)
        hash = language_hash(hash, w->symbols[i]);
    return &cache->entries[(hash >> 32) * cache->size >> 32];
}

/* As advance. Any other character than a letter ends a word, and so does a capital after a small
 * letter, after which no n-gram can end. */
static cache_entry *take(const language_cache *cache, window *w, uint32_t character,
                         float probability)
{
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)character);
    bool capital = category == UTF8PROC_CATEGORY_LU, after_small = w->small;
    w->small = category == UTF8PROC_CATEGORY_LL;
    if (w->small || (capital && !after_small))
        return advance(cache, w, character, probability);
    cache_entry *last = advance(cache, w, EDGE, 1);
    if (capital)
        advance(cache, w, character, probability);
    return last;
}

static void count_gram(cache_entry *entry, const window *w, uint32_t line)
{
    if (!entry)
        return;
    float probability = 1;
    for (size_t i = 0; i < ORDER; i++)
        probability *= w->probabilities[i];
    entry->count += probability;
    if (probability > entry->surest)
        entry->surest = probability, entry->line = line;
}

bool cache_fill(language_cache *cache, const model_recognizer *recognizer,
                const recognize_reading *lines, size_t count)
{
    *cache = (language_cache){lines, .size = 1};
    for (size_t i = 0; i < count; i++)
        cache->size += ENTRIES_PER_GLYPH * lines[i].count;
    cache->entries = calloc(cache->size, sizeof *cache->entries);
    for (uint32_t line = 0; cache->entries && line < count; line++) {
        window w = {0};
        for (size_t i = 0; i < lines[line].count; i++) {
            const recognize_glyph *glyph = &lines[line].glyphs[i];
            uint32_t character = model_character_of(recognizer, glyph->class);
            count_gram(take(cache, &w, character, glyph_confidence(glyph)), &w, line);
        }
        count_gram(advance(cache, &w, EDGE, 1), &w, line);
    }
    return cache->entries;
}

float cache_score(const language_cache *cache, const recognize_reading *line, const uint32_t *text,
                  size_t length)
{
    window w = {0};
    float score = 0;
    for (size_t i = 0; i <= length; i++) {
        const cache_entry *entry = take(cache, &w, i < length ? text[i] : EDGE, 1);
        if (!entry)
            continue;
        float count = entry->count - (&cache->lines[entry->line] == line ? entry->surest : 0);
        score += WORTH * count / (count + HALF_COUNT);
    }
    return score;
}
