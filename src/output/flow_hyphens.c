/* Is "self-" at the end of a row part of "self-made" or of "selfish"? The flow itself is the
 * dictionary: a word is mended unless the text has it with its hyphen, or has both halves as words
 * and never the whole. */
#include "base/utf8.h"
#include "base/util.h"
#include "output/flow.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

/* In bytes. Shorter halves, such as "for" and "be", are too often words and syllables both. */
enum { MIN_HALF = 4, MAX_WORD = 120 };

typedef struct {
    const char *text;
    size_t size;
} word;

typedef struct {
    word *words;
    size_t count;
} dictionary;

static int by_spelling(const void *left, const void *right)
{
    const word *a = left, *b = right;
    return a->size != b->size ? OCR_ORDER(a->size, b->size)
                              : strncasecmp(a->text, b->text, a->size);
}

static bool is_letter(uint32_t c)
{
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)c);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_MC;
}

/* The next run of letters and hyphens; it is empty at the end of the text. */
static word next_word(const char **text)
{
    word w = {*text, 0};
    while (**text) {
        const char *start = *text;
        uint32_t c = ocr_utf8_next(text);
        if (is_letter(c) || c == OUTPUT_END_HYPHEN || (c == '-' && w.size > 0))
            w = (word){w.size ? w.text : start, w.size + (size_t)(*text - start)};
        else if (w.size > 0)
            break;
    }
    return w;
}

static size_t list_words(const output_flow *flow, word *words)
{
    size_t count = 0;
    for (size_t i = 0; i < flow->count; i++) {
        const char *text = flow->items[i].text ? flow->items[i].text : "";
        for (word w; (w = next_word(&text)).size > 0; count++) {
            if (words)
                words[count] = w;
        }
    }
    return count;
}

static bool has(const dictionary *d, word w)
{
    return bsearch(&w, d->words, d->count, sizeof w, by_spelling) != NULL;
}

/* English words that are seldom a first syllable before a long rest. */
static bool starts_compounds(word head)
{
    static const char *const heads[] = {"self",  "well",  "high", "low",  "non",  "long",  "short",
                                        "large", "small", "full", "half", "real", "cross", "open"};
    for (size_t i = 0; i < OCR_COUNT(heads); i++) {
        if (by_spelling(&head, &(word){heads[i], strlen(heads[i])}) == 0)
            return true;
    }
    return false;
}

static bool is_compound(const dictionary *d, word w, size_t at)
{
    word head = {w.text, at}, tail = {w.text + at + 1, w.size - at - 1};
    char whole[MAX_WORD];
    if (w.size > MAX_WORD)
        return true;
    memcpy(whole, w.text, w.size);
    whole[at] = '-';
    if (has(d, (word){whole, w.size}))
        return true;
    memcpy(whole + at, tail.text, tail.size);
    if (has(d, (word){whole, w.size - 1}))
        return false;
    /* Typesetters break a word that has a hyphen only there. */
    return at == 0 || memchr(w.text, '-', w.size) ||
           (starts_compounds(head) && tail.size > MIN_HALF) ||
           (head.size >= MIN_HALF && tail.size >= MIN_HALF && has(d, head) && has(d, tail));
}

static char *mended(const dictionary *d, const char *text)
{
    char *result = malloc(strlen(text) + 1), *out = result;
    const char *copied = text;
    for (word w; result && (w = next_word(&text)).size > 0;) {
        for (size_t at = 0; at < w.size; at++) {
            if (w.text[at] != OUTPUT_END_HYPHEN)
                continue;
            out = mempcpy(out, copied, (size_t)(w.text + at - copied));
            if (is_compound(d, w, at))
                *out++ = '-';
            copied = w.text + at + 1;
        }
    }
    if (result)
        stpcpy(out, copied);
    return result;
}

bool output_mend_hyphens(output_flow *flow)
{
    dictionary d = {.count = list_words(flow, NULL)};
    d.words = calloc(d.count + 1, sizeof *d.words);
    char **texts = (char **)calloc(flow->count + 1, sizeof *texts);
    bool done = d.words && texts;
    if (done)
        qsort(d.words, list_words(flow, d.words), sizeof *d.words, by_spelling);
    for (size_t i = 0; done && i < flow->count; i++) {
        const char *text = flow->items[i].text;
        done = !text || !strchr(text, OUTPUT_END_HYPHEN) || (texts[i] = mended(&d, text));
    }
    for (size_t i = 0; texts && i < flow->count; i++) {
        if (texts[i]) {
            free(flow->items[i].text);
            flow->items[i].text = texts[i];
        }
    }
    free(d.words);
    free((void *)texts);
    return done;
}
