/* A run of letters takes the alphabet with the best score: the log-probability of its likeliest
 * spelling there, plus the log of that alphabet's share of the words around it. */
#include "recognize/spelling.h"

#include "base/util.h"
#include "page/script.h"

#include <stdlib.h>
#include <uchar.h>
#include <utf8proc.h>

enum {
    LATIN = 1 << SPELLING_LATIN,
    VIETNAMESE = 1 << SPELLING_VIETNAMESE,
    CYRILLIC = 1 << SPELLING_CYRILLIC,
    GREEK = 1 << SPELLING_GREEK,
    ANY = (1 << SPELLING_ALPHABETS) - 1,
    NEIGHBOURS = 8, /* runs on either side that have a vote */
};

/* Votes. A run's neighbour has NEIGHBOUR_VOTE over the root of its distance in runs, and the page
 * as much as a near one. */
static const float NEIGHBOUR_VOTE = 8, SAME_WORD_VOTE = 40, PAGE_VOTE = 6;
/* In letters: what a page is believed to hold before any is seen. */
static const float PRIOR[SPELLING_ALPHABETS] = {3, 0.3f, 0.5f, 0.3f};
static const float MIN_VOTER_PROBABILITY = 0.5f;
static const float MIN_LATIN_LETTERS = 8; /* more than a brand on a Russian sign */
/* Costs, in natural logs. A sure letter is worth 6 to 9, so one clear word overrules its page. */
static const float MAX_CONTEXT_COST = 6;
static const float SYMBOL_COST = 1.5f, SYMBOL_LETTER_COST = 0.4f; /* of kΩ, Δx or TNFα */
static const float MIXTURE_COST = 14;                             /* of any other mixture */
/* Of a letter that the network did not think of, but that is another alphabet's in some fonts. */
static const float RESEMBLANCE = 0.003f;
static const float SURE_HOOK = 0.99f; /* a ș or ş that is read so surely is a name from abroad */
static const float MAX_CHANGED_PROBABILITY = 0.8f; /* a respelt letter is never sure */

static const char32_t RESEMBLING[] = U"uиnпmтmмrгkкbьgдNИRЯWШwшtтhнYУ"
                                     U"vνuυiιkκaαpρxχnηwωyγtτeεcς"
                                     U"кκпπтτфφлλaδÐĐ";
static const char32_t ONLY_VIETNAMESE[] = U"ơưĩũ", ALSO_VIETNAMESE[] = U"àáâãèéêìíòóôõùúýăđ";
static const char32_t OF_ORDINAL_LANGUAGES[] = U"áíóúãõñìò", OF_FRENCH_OR_ITALIAN[] = U"àèéêçù";
static const char32_t OF_ROMANIAN[] = U"ăț", OF_TURKISH[] = U"ğı";
static const char32_t OF_ICELANDIC[] = U"þæ", OF_CROATIAN[] = U"čć";
static const char32_t NOT_RUSSIAN[] = U"іїјѕєґўђљњћџѓќ";

static bool among(uint32_t c, const char32_t *small_letters)
{
    c = (uint32_t)utf8proc_tolower((utf8proc_int32_t)c);
    while (*small_letters && *small_letters != c)
        small_letters++;
    return *small_letters != 0;
}

/* ANY for what is no letter. */
static unsigned alphabets_of(uint32_t c)
{
    if (c < 0x80)
        return (c | 0x20) - 'a' < 26 ? LATIN | VIETNAMESE : ANY;
    if (c == U'µ') /* the micro sign, whose twin is the letter mu */
        return LATIN | VIETNAMESE;
    ocr_script script = ocr_script_of(c);
    if (!ocr_script_is(script, "Latn"))
        return ocr_script_is(script, "Cyrl")   ? CYRILLIC
               : ocr_script_is(script, "Grek") ? GREEK
                                               : ANY;
    if ((c >= U'Ạ' && c <= U'ỹ') || among(c, ONLY_VIETNAMESE))
        return VIETNAMESE;
    if (c == U'ª' || c == U'º')
        return ANY;
    return among(c, ALSO_VIETNAMESE) ? LATIN | VIETNAMESE : LATIN;
}

/* The character or its twin, whichever is in one of the alphabets; else 0. */
static uint32_t spelt_in(const model_recognizer *recognizer, uint32_t c, unsigned alphabets)
{
    if (alphabets_of(c) & alphabets)
        return c;
    for (size_t i = 0; i < recognizer->twin_count; i++)
        if (recognizer->twins[i].shared == c && alphabets_of(recognizer->twins[i].twin) & alphabets)
            return recognizer->twins[i].twin;
    return 0;
}

static unsigned alphabets_with_twins(const model_recognizer *recognizer, uint32_t c)
{
    unsigned alphabets = alphabets_of(c);
    for (size_t i = 0; i < recognizer->twin_count; i++)
        if (recognizer->twins[i].shared == c)
            alphabets |= alphabets_of(recognizer->twins[i].twin);
    return alphabets;
}

typedef struct {
    size_t first, end;  /* glyphs */
    size_t word;        /* runs with no space between them have the same */
    unsigned alphabets; /* those that spell it as it was read */
    float probability;
    bool accented;       /* it is no English term, then */
    bool beyond_russian; /* as Cyrillic, it would have a letter that Russian lacks */
    bool like_figure;    /* За may be the 3a of a list or a hex dump */
} run;

/* The figure that a Cyrillic letter looks like, or the character itself. */
static uint32_t figure_for(uint32_t c)
{
    return c == U'З' ? '3' : c == U'б' ? '6' : c;
}

/* Steps `r`, which starts as zeros, to the next run of letters. */
static bool next_run(const model_recognizer *recognizer, const recognize_reading *reading, run *r)
{
    *r = (run){r->end, r->end, r->word, ANY, 1, false, false, false};
    bool codelike = true;
    for (; r->end < reading->count; r->end++) {
        const recognize_glyph *glyph = &reading->glyphs[r->end];
        uint32_t c = model_character_of(recognizer, glyph->class);
        if (alphabets_of(c) != ANY) {
            r->alphabets &= alphabets_with_twins(recognizer, c);
            r->probability *= glyph->probability;
            r->accented |= c >= 0x80;
            codelike &= figure_for(c) < 0x80;
        } else if (r->end > r->first) {
            break;
        } else {
            r->first++;
            r->word += c == ' ';
        }
    }
    for (size_t i = r->first; i < r->end && r->alphabets & CYRILLIC; i++) {
        uint32_t c = model_character_of(recognizer, reading->glyphs[i].class);
        r->beyond_russian |= among(spelt_in(recognizer, c, CYRILLIC), NOT_RUSSIAN);
    }
    r->like_figure = codelike && r->accented && r->end - r->first == 2;
    return r->end > r->first;
}

/* The alphabet that a run votes for, or SPELLING_ALPHABETS. */
static spelling_alphabet vote_of(const run *r, spelling_alphabet plain)
{
    if (r->probability < MIN_VOTER_PROBABILITY || r->like_figure)
        return SPELLING_ALPHABETS;
    if (r->alphabets == GREEK && r->end - r->first < 3) /* it may be a symbol in a formula */
        return SPELLING_ALPHABETS;
    for (int a = 0; a < SPELLING_ALPHABETS; a++)
        if (r->alphabets == 1U << a)
            return a;
    return r->alphabets == (LATIN | VIETNAMESE) ? plain : SPELLING_ALPHABETS;
}

static bool has_any(const model_recognizer *recognizer, const recognize_reading *reading,
                    const run *r, const char32_t *accented)
{
    for (size_t i = r->first; r->accented && i < r->end; i++)
        if (among(model_character_of(recognizer, reading->glyphs[i].class), accented))
            return true;
    return false;
}

void spelling_gather(const model_recognizer *recognizer, const recognize_reading *reading,
                     spelling_evidence *page)
{
    for (run r = {0}; recognizer->twin_count && next_run(recognizer, reading, &r);) {
        page->codes |=
            !r.accented && r.first > 0 &&
            model_character_of(recognizer, reading->glyphs[r.first - 1].class) - '0' < 10;
        spelling_alphabet vote = vote_of(&r, SPELLING_LATIN);
        if (vote == SPELLING_ALPHABETS)
            continue;
        *(r.alphabets == (LATIN | VIETNAMESE) ? &page->plain : &page->own[vote]) +=
            (float)(r.end - r.first);
        page->beyond_russian |= vote == SPELLING_CYRILLIC && r.beyond_russian;
        if (vote != SPELLING_LATIN)
            continue;
        page->romance |= has_any(recognizer, reading, &r, OF_FRENCH_OR_ITALIAN);
        page->ordinals |= has_any(recognizer, reading, &r, OF_ORDINAL_LANGUAGES);
        page->romanian |= has_any(recognizer, reading, &r, OF_ROMANIAN);
        page->turkish |= has_any(recognizer, reading, &r, OF_TURKISH);
        page->icelandic |= has_any(recognizer, reading, &r, OF_ICELANDIC);
        page->croatian |= has_any(recognizer, reading, &r, OF_CROATIAN);
    }
}

/* Half of all Vietnamese words have a letter that no European language has. */
static spelling_alphabet plain_alphabet(const spelling_evidence *page)
{
    float own = page->own[SPELLING_VIETNAMESE];
    return own > page->own[SPELLING_LATIN] && own > page->plain / 4 ? SPELLING_VIETNAMESE
                                                                    : SPELLING_LATIN;
}

/* The log of each alphabet's share of the votes around runs[at]. */
static void weigh_context(const run *runs, size_t count, size_t at, const spelling_evidence *page,
                          float context[SPELLING_ALPHABETS])
{
    spelling_alphabet plain = plain_alphabet(page);
    float votes[SPELLING_ALPHABETS + 1] = {0}, total = 0;
    for (int a = 0; a < SPELLING_ALPHABETS; a++)
        total += votes[a] = PRIOR[a] + page->own[a] + (a == (int)plain ? page->plain : 0);
    for (int a = 0; a < SPELLING_ALPHABETS; a++)
        votes[a] *= PAGE_VOTE / total;
    for (size_t i = at > NEIGHBOURS ? at - NEIGHBOURS : 0; i < count && i <= at + NEIGHBOURS; i++)
        if (i != at)
            votes[vote_of(&runs[i], plain)] +=
                runs[i].word == runs[at].word ? SAME_WORD_VOTE
                                              : NEIGHBOUR_VOTE / sqrtf(fabsf((float)i - (float)at));
    total = 0;
    for (int a = 0; a < SPELLING_ALPHABETS; a++)
        total += votes[a];
    for (int a = 0; a < SPELLING_ALPHABETS; a++)
        context[a] = fmaxf(logf(votes[a] / total), -MAX_CONTEXT_COST);
}

typedef struct {
    uint32_t character; /* 0 if the alphabet has nothing like the glyph */
    float probability;
    float elsewhere; /* the probability of the candidates that the alphabet lacks */
} letter;

static letter likeliest_in(const model_recognizer *recognizer, const recognize_glyph *glyph,
                           unsigned alphabets)
{
    uint32_t read = model_character_of(recognizer, glyph->class);
    letter best = {spelt_in(recognizer, read, alphabets), glyph->probability, 0};
    if (!best.character)
        best = (letter){0, 0, glyph->probability};
    for (size_t i = 0; i < RECOGNIZE_RIVALS && glyph->rivals[i].class; i++) {
        uint32_t c = model_character_of(recognizer, glyph->rivals[i].class);
        uint32_t spelt =
            c == ' ' || model_marked_script(recognizer, c) ? 0 : spelt_in(recognizer, c, alphabets);
        if (!spelt)
            best.elsewhere += glyph->rivals[i].probability;
        else if (!best.character)
            best = (letter){spelt, glyph->rivals[i].probability, best.elsewhere};
    }
    for (size_t i = 0; best.probability < RESEMBLANCE && RESEMBLING[i]; i++)
        if (RESEMBLING[i] == read && alphabets_of(RESEMBLING[i ^ 1]) & alphabets)
            best = (letter){RESEMBLING[i ^ 1], RESEMBLANCE, best.elsewhere};
    return best;
}

/* Roman numerals, and letters that touch a digit as in x86 or A4, are Latin in any language. */
static bool is_code(const model_recognizer *recognizer, const recognize_reading *reading,
                    const run *r)
{
    bool roman = r->end - r->first > 1;
    for (size_t i = r->first; i < r->end; i++) {
        uint32_t c = model_character_of(recognizer, reading->glyphs[i].class);
        roman &= c == 'I' || c == 'X';
    }
    uint32_t next =
        r->end < reading->count ? model_character_of(recognizer, reading->glyphs[r->end].class) : 0;
    return roman || next - '0' < 10;
}

/* The score of leaving the run as it was read, with its twins in Latin. */
static float score_mixture(const model_recognizer *recognizer, const recognize_reading *reading,
                           const run *r, const float context[SPELLING_ALPHABETS])
{
    size_t others = 0, symbols = 0, length = r->end - r->first;
    for (size_t i = r->first; i < r->end; i++) {
        uint32_t c = model_character_of(recognizer, reading->glyphs[i].class);
        others += !(alphabets_of(c) & LATIN);
        symbols += (c >= U'Α' && c <= U'Ω') || (c >= U'α' && c <= U'ω');
    }
    float cost = MIXTURE_COST;
    bool in_greek = context[SPELLING_GREEK] > context[SPELLING_LATIN];
    if (others == 1 && symbols == 1 && (length < 3 || !in_greek))
        cost = SYMBOL_COST + SYMBOL_LETTER_COST * (float)length -
               fmaxf(context[SPELLING_LATIN], context[SPELLING_VIETNAMESE]);
    return logf(r->probability) - cost;
}

static void spell_run(const model_recognizer *recognizer, recognize_reading *reading, const run *r,
                      const float context[SPELLING_ALPHABETS], unsigned candidates)
{
    float best = score_mixture(recognizer, reading, r, context);
    unsigned chosen = 0;
    for (int a = 0; a < SPELLING_ALPHABETS; a++) {
        float score = context[a] + (r->alphabets >> a & 1 ? logf(r->probability) : 0);
        for (size_t i = r->first; !(r->alphabets >> a & 1) && i < r->end && score > best; i++)
            score += logf(likeliest_in(recognizer, &reading->glyphs[i], 1U << a).probability);
        if (candidates >> a & 1 && score > best)
            best = score, chosen = 1U << a;
    }
    for (size_t i = r->first; chosen && i < r->end; i++) {
        recognize_glyph *glyph = &reading->glyphs[i];
        letter l = likeliest_in(recognizer, glyph, chosen);
        bool changed = l.probability != glyph->probability;
        glyph->spelling = l.character;
        glyph->probability = fminf(l.probability / fmaxf(1 - l.elsewhere, l.probability),
                                   changed ? MAX_CHANGED_PROBABILITY : 1);
    }
}

static void spell_figures(const model_recognizer *recognizer, recognize_reading *reading,
                          const run *r)
{
    for (recognize_glyph *g = reading->glyphs + r->first; g < reading->glyphs + r->end; g++)
        g->spelling = figure_for(model_character_of(recognizer, g->class));
}

/* Most fonts draw º as they do °, so after a figure the network can only guess. */
static void spell_degrees(const model_recognizer *recognizer, recognize_reading *reading)
{
    recognize_glyph *glyphs = reading->glyphs;
    for (size_t i = 1; i < reading->count; i++)
        if (model_character_of(recognizer, glyphs[i].class) == U'º' &&
            model_character_of(recognizer, glyphs[i - 1].class) - '0' < 10)
            glyphs[i].spelling = U'°';
}

/* The comma under a Romanian ș and the cedilla of a Turkish ş are a pixel or two apart. */
static void spell_hooks(const model_recognizer *recognizer, recognize_reading *reading,
                        bool romanian)
{
    const char32_t *own = romanian ? U"șȘ" : U"şŞ", *other = romanian ? U"şŞ" : U"șȘ";
    for (recognize_glyph *g = reading->glyphs; g < reading->glyphs + reading->count; g++)
        for (size_t i = 0; own[i] && g->probability < SURE_HOOK; i++)
            if (model_character_of(recognizer, g->class) == other[i])
                g->spelling = own[i];
}

/* Icelandic Ð and the Đ of Croatian and Vietnamese are one glyph. No word begins with the first. */
static void spell_barred_capitals(const model_recognizer *recognizer, recognize_reading *reading,
                                  const run *r, const spelling_evidence *page)
{
    bool stroke = page->croatian || plain_alphabet(page) == SPELLING_VIETNAMESE;
    for (size_t i = r->first; r->accented && i < r->end; i++) {
        uint32_t c = model_character_of(recognizer, reading->glyphs[i].class);
        if ((c == U'Ð' || c == U'Đ') && (i == r->first || stroke != page->icelandic))
            reading->glyphs[i].spelling = i == r->first || stroke ? U'Đ' : U'Ð';
    }
}

bool spelling_apply(const model_recognizer *recognizer, recognize_reading *reading,
                    const spelling_evidence *page)
{
    if (recognizer->twin_count == 0)
        return true;
    run *runs = calloc(reading->count / 2 + 1, sizeof *runs);
    if (!runs)
        return false;
    size_t count = 0;
    for (run r = {0}; next_run(recognizer, reading, &r);)
        runs[count++] = r;
    for (size_t i = 0; i < count; i++) {
        const run *r = &runs[i];
        if (r->like_figure && page->own[SPELLING_CYRILLIC] == 0 &&
            (page->codes || page->plain >= MIN_LATIN_LETTERS)) {
            spell_figures(recognizer, reading, r);
            continue;
        }
        unsigned candidates = ANY;
        if (r->alphabets & LATIN && is_code(recognizer, reading, r))
            candidates = LATIN | VIETNAMESE;
        else if (r->alphabets & LATIN && !r->accented && r->beyond_russian &&
                 !page->beyond_russian && r->end - r->first > 1)
            candidates &= ~(unsigned)CYRILLIC;
        float context[SPELLING_ALPHABETS];
        weigh_context(runs, count, i, page, context);
        spell_run(recognizer, reading, r, context, candidates);
        spell_barred_capitals(recognizer, reading, r, page);
    }
    free(runs);
    if (!page->ordinals)
        spell_degrees(recognizer, reading);
    if (page->romanian != page->turkish)
        spell_hooks(recognizer, reading, page->romanian);
    return true;
}
