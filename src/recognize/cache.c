#include "recognize/cache.h"

#include "base/util.h"
#include "recognize/language.h"

#include <stdlib.h>

enum { LETTER_ORDER = 4, SHAPE_ORDER = 3, MIN_RUN = 2, EDGE = 0 };
enum { ENTRIES_PER_GLYPH = 5 }; /* a text has at most four pieces for each, so some stay free */
static const float MIN_ENGLISH = 2.5f; /* nats; among the rarer words are many foreign ones */
static const float UNSURE = 0.95f;     /* a sighting is sure by how far it is above this */
static const float HALF_COUNT = 0.5f;  /* at which a piece is half known */

/* A text whose pieces are either counted or looked up. */
typedef struct {
    const language_cache *cache;
    uint32_t line;
    const uint32_t *text;
    const recognize_glyph *glyphs; /* for counting */
    cache_clues clues;             /* from looking up */
} walk;

/* The first readings are often wrong about which quotation mark or dash a page has. */
static uint32_t symbol_of(uint32_t c)
{
    switch (c) {
    case U'“':
    case U'”':
    case U'„':
        return '"';
    case U'‘':
    case U'’':
        return '\'';
    case U'–':
    case U'—':
        return '-';
    default:
        return ocr_is_digit(c) ? '0' : c;
    }
}

static cache_entry *find(const language_cache *cache, uint64_t hash, uint32_t key)
{
    size_t at = (size_t)((hash >> 32) * cache->size >> 32);
    while (cache->entries[at].key && cache->entries[at].key != key)
        at = at + 1 < cache->size ? at + 1 : 0;
    return &cache->entries[at];
}

/* The piece is made of characters `first` to `end`. */
static void visit(walk *w, cache_kind kind, uint64_t hash, size_t first, size_t end)
{
    uint32_t key = (uint32_t)(hash >> 16) | 1;
    cache_entry *entry = find(w->cache, hash, key);
    if (!w->glyphs) {
        float count = entry->count - (entry->line == w->line ? entry->surest : 0);
        float known = count / (count + HALF_COUNT);
        w->clues.known[kind] += known;
        w->clues.unknown[kind] += 1 - known;
        if (entry->line != w->line)
            w->clues.sure[kind] += OCR_MAX(entry->surest - UNSURE, 0) / (1 - UNSURE);
        return;
    }
    float probability = 1;
    for (size_t i = first; i < end; i++)
        probability *= glyph_confidence(&w->glyphs[i]);
    entry->key = key;
    entry->count += probability;
    if (probability > entry->surest)
        entry->surest = probability, entry->line = w->line;
}

/* Those of characters `first` to `end`, with an edge on either side. */
static inline void visit_grams(walk *w, cache_kind kind, size_t order, size_t first, size_t end)
{
    uint32_t window[LETTER_ORDER] = {EDGE}; /* the latest first */
    for (size_t at = first; at <= end; at++) {
        for (size_t i = order - 1; i > 0; i--)
            window[i] = window[i - 1];
        *window = at == end ? EDGE : symbol_of(w->text[at]);
        *window = kind == CACHE_SHAPES ? language_class_of(*window) : *window;
        if (at + 2 < first + order)
            continue;
        uint64_t hash = language_hash(1, kind);
        for (size_t i = 0; i < order; i++)
            hash = language_hash(hash, window[i]);
        visit(w, kind, hash, OCR_MAX(at + 1, first + order) - order, OCR_MIN(at + 1, end));
    }
}

static void visit_word(walk *w, size_t first, size_t end)
{
    const uint32_t *text = w->text;
    uint64_t hash = language_hash(1, CACHE_WORDS);
    for (size_t i = first; i < end; i++) {
        hash = language_hash(hash, symbol_of(text[i]));
        if (symbol_of(text[i]) >= 0x80)
            visit(w, CACHE_ACCENTS, language_hash(language_hash(1, CACHE_ACCENTS), text[i]), i,
                  i + 1);
    }
    visit(w, CACHE_WORDS, hash, first, end);
    visit_grams(w, CACHE_SHAPES, SHAPE_ORDER, first, end);
    for (size_t at = first, length; at < end; at += OCR_MAX(length, 1)) {
        length = language_run_of(text + at, end - at).length;
        if (length < MIN_RUN)
            continue;
        hash = language_hash(1, CACHE_RUNS);
        for (size_t i = at; i < at + length; i++)
            hash = language_hash(hash, language_small(text[i]));
        visit(w, CACHE_RUNS, hash, at, at + length);
        visit_grams(w, CACHE_LETTERS, LETTER_ORDER, at, at + length);
    }
}

static void visit_words(walk *w, size_t length)
{
    for (size_t first = 0, end = 0; first < length; first = ++end) {
        while (end < length && w->text[end] != ' ')
            end++;
        if (end > first)
            visit_word(w, first, end);
    }
}

static void count_english(language_cache *cache, model_file table, const uint32_t *text,
                          size_t length)
{
    for (size_t at = 0, run; at < length; at += OCR_MAX(run, 1))
        if ((run = language_run_of(text + at, length - at).length) > MIN_RUN) {
            cache->runs++;
            cache->english_runs += language_commonness(table, text + at, run) > MIN_ENGLISH;
        }
}

bool cache_fill(language_cache *cache, const model_recognizer *recognizer,
                const recognize_reading *lines, size_t count)
{
    *cache = (language_cache){.lines = lines};
    size_t longest = 0;
    for (size_t i = 0; i < count; i++)
        cache->glyphs += lines[i].count, longest = OCR_MAX(longest, lines[i].count);
    cache->size = ENTRIES_PER_GLYPH * cache->glyphs + 1;
    uint32_t *text = calloc(longest + 1, sizeof *text);
    cache->entries = text ? calloc(cache->size, sizeof *cache->entries) : NULL;
    for (uint32_t line = 0; cache->entries && line < count; line++) {
        const recognize_glyph *glyphs = lines[line].glyphs;
        for (size_t i = 0; i < lines[line].count; i++) {
            text[i] = model_character_of(recognizer, glyphs[i].class);
            cache->doubted += 1 - glyph_confidence(&glyphs[i]);
        }
        count_english(cache, recognizer->language, text, lines[line].count);
        visit_words(&(walk){cache, line, text, .glyphs = glyphs}, lines[line].count);
    }
    free(text);
    return cache->entries;
}

cache_clues cache_clues_of(const language_cache *cache, const recognize_reading *line,
                           const uint32_t *text, size_t length)
{
    walk w = {cache, (uint32_t)(line - cache->lines), .text = text};
    visit_words(&w, length);
    return w.clues;
}
