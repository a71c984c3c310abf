#include "recognize/stems.h"

#include "base/util.h"
#include "recognize/language.h"

#include <string.h>
#include <utf8proc.h>

enum { MAX_LENGTH = 32 };
/* In nats: what its place says for "Il" or "II". It overrules a guess, but not a serif. */
static const float PLACE_EVIDENCE = 5;

static uint32_t printed(const model_recognizer *recognizer, const recognize_glyph *glyph)
{
    uint32_t c = glyph->spelling ? glyph->spelling : model_character_of(recognizer, glyph->class);
    return c == U'’' ? '\'' : c;
}

static bool is_stem(uint32_t c)
{
    return c == 'I' || c == 'l';
}

static bool is_small(uint32_t c)
{
    return utf8proc_category((utf8proc_int32_t)c) == UTF8PROC_CATEGORY_LL;
}

static bool is_capital(uint32_t c)
{
    return utf8proc_category((utf8proc_int32_t)c) == UTF8PROC_CATEGORY_LU;
}

/* Takes letters and inner apostrophes, up to a capital after a small letter. Returns how many. */
static size_t take_word(const model_recognizer *recognizer, const recognize_glyph *glyphs,
                        size_t count, uint32_t word[MAX_LENGTH])
{
    size_t length = 0;
    for (uint32_t before = '\''; length < OCR_MIN(count, MAX_LENGTH); before = word[length++]) {
        uint32_t c = word[length] = printed(recognizer, &glyphs[length]);
        if (c == '\'' ? before == '\'' : !is_small(c) && (!is_capital(c) || is_small(before)))
            break;
    }
    return length - (length > 0 && word[length - 1] == '\'');
}

/* What the network holds against reading a glyph as `wanted`, in nats. */
static float objection(const model_recognizer *recognizer, const recognize_glyph *glyph,
                       uint32_t wanted)
{
    float probability = RECOGNIZE_MIN_RIVAL;
    for (size_t i = 0; i < RECOGNIZE_RIVALS && glyph->rivals[i].class; i++)
        if (model_character_of(recognizer, glyph->rivals[i].class) == wanted)
            probability = glyph->rivals[i].probability;
    return logf(glyph->probability / probability);
}

static void settle_word(const model_recognizer *recognizer, recognize_glyph *glyphs, uint32_t *word,
                        size_t length)
{
    language_stems listed = language_stems_of(recognizer->language, word, length);
    float strongest = 0; /* the stems share a font, so their objections do not add up */
    for (size_t i = 0; listed.evidence > 0 && i < length; i++) {
        if (!is_stem(word[i]))
            continue;
        uint32_t wanted = listed.capitals & 1 ? 'I' : 'l';
        listed.capitals >>= 1;
        if (wanted != word[i])
            strongest = fmaxf(strongest, objection(recognizer, &glyphs[i], wanted));
        word[i] = wanted;
    }
    for (size_t i = 0; listed.evidence > strongest && i < length; i++)
        if (is_stem(word[i]))
            glyphs[i].spelling = word[i];
}

/* "Il" begins a sentence in French or Italian. Elsewhere the two stems are a Roman numeral. */
static void settle_pair(const model_recognizer *recognizer, recognize_reading *reading, size_t at,
                        bool romance)
{
    recognize_glyph *glyphs = reading->glyphs;
    size_t before = at;
    while (before > 0 && printed(recognizer, &glyphs[before - 1]) == ' ')
        before--;
    uint32_t last = before > 0 ? printed(recognizer, &glyphs[before - 1]) : '.';
    uint32_t next = at + 2 < reading->count ? printed(recognizer, &glyphs[at + 2]) : ' ';
    uint32_t then = at + 3 < reading->count ? printed(recognizer, &glyphs[at + 3]) : ' ';
    bool begins = !is_small(last) && !is_capital(last);
    bool stops = next < 0x80 && strchr(".,:;)", (int)next);
    uint32_t wanted = 0; /* a title may have the article anywhere, and a short text no accent */
    if (stops || (next == ' ' && !begins && !romance))
        wanted = 'I';
    else if (next == ' ' && begins && romance && is_small(then))
        wanted = 'l';
    if (wanted && objection(recognizer, &glyphs[at + 1], wanted) < PLACE_EVIDENCE)
        glyphs[at + 1].spelling = wanted;
}

void recognize_settle_stems(const model_recognizer *recognizer, recognize_reading *reading,
                            const spelling_evidence *page)
{
    for (size_t at = 0, length; recognizer->language.bytes && at < reading->count;
         at += OCR_MAX(length, 1)) {
        uint32_t word[MAX_LENGTH];
        length = take_word(recognizer, reading->glyphs + at, reading->count - at, word);
        size_t stems = 0;
        for (size_t i = 0; i < length; i++)
            stems += is_stem(word[i]);
        if (stems > 0)
            settle_word(recognizer, reading->glyphs + at, word, length);
        if (length == 2 && stems == 2 && printed(recognizer, &reading->glyphs[at]) == 'I')
            settle_pair(recognizer, reading, at, page->romance);
    }
}
