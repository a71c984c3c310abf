/* A run of letters is scored whatever its case. So is each word's shape, in which such a run is one
 * symbol for its case and every digit is 0. Both are back-off models in one hash table, which also
 * lists the common English words, and those with I and l mixed up. */
#include "recognize/language.h"

#include "base/util.h"

#include <math.h>
#include <string.h>

enum { ORDER = 6, COST_STEPS = 12 /* in a nat */, BACKOFF_ZERO = 64, STEM_MARK = 0xf8 };
/* The seeds of the hashes. With the one that shapes have in version 1, some meet letters. */
enum { LETTERS = 1, VERSION_1_SHAPES = 2, STEMS = 3, WORDS = 1 << 24, SHAPES = 2 << 24 };
enum { BEGIN = 2, END = 3 };

/* In nats. One run in fifty is no word, as in a code or a key: its letters are then independent. */
static const float UNKNOWN_COST = 14, CODE_COST = 4;
static const float USUAL_COST = 3; /* of a letter, or of a run's end */
/* These follow a logistic fit to the candidates of the lines from `validate --write`. */
static const float LETTER_WEIGHT = 0.5f, SHAPE_WEIGHT = 0.23f;
static const float CHARACTER_COST = 0.65f, SEPARATOR_COST = 0.31f /* a mark or a space */;
enum { MAX_ABBREVIATION = 3, MAX_SHORT_RUN = 2 }; /* letters */

typedef struct {
    model_file table;
    uint64_t seed;
    uint32_t history[ORDER]; /* the latest first */
    int backoffs[ORDER];     /* of the n-grams that end in the latest */
    size_t length, known;    /* of the history, and of the longest such n-gram in the table */
    int cost, alone;         /* in their context, and without any */
} stream;

/* A slot is the cost, the cost of backing off, and two bytes of the hash. NULL if there is none.
 * So few bytes may be alike by chance, and a word's mark would then pass for a huge cost. */
static const uint8_t *find(model_file table, uint64_t hash, bool stems)
{
    size_t homes = (table.size - MODEL_NGRAM_HEADER) / 4 - MODEL_NGRAM_PROBES;
    const uint8_t *slot = (const uint8_t *)table.bytes + MODEL_NGRAM_HEADER;
    slot += 4 * (size_t)((hash >> 32) * homes >> 32);
    for (int i = 0; i < MODEL_NGRAM_PROBES && slot[2]; i++, slot += 4)
        if ((unsigned)(slot[2] | slot[3] << 8) == ((hash >> 16 & 0xffff) | 1) &&
            (slot[1] >= STEM_MARK) == stems)
            return slot;
    return NULL;
}

static void add(stream *s, uint32_t symbol)
{
    memmove(s->history + 1, s->history, (ORDER - 1) * sizeof *s->history);
    *s->history = symbol;
    s->length++;
    int cost = (int)(UNKNOWN_COST * COST_STEPS), alone = cost, backoffs[ORDER] = {0};
    size_t found = 0;
    for (uint64_t hash = s->seed; found < OCR_MIN(s->length, ORDER); found++) {
        hash = language_hash(hash, s->history[found]);
        const uint8_t *slot = find(s->table, hash, false);
        if (!slot)
            break;
        cost = slot[0];
        alone = found ? alone : cost;
        backoffs[found] = slot[1] - BACKOFF_ZERO;
    }
    for (size_t context = OCR_MAX(found, 1); context <= s->known; context++)
        cost += s->backoffs[context - 1];
    memcpy(s->backoffs, backoffs, sizeof backoffs);
    s->known = found;
    s->cost += s->length > 1 ? cost : 0;
    s->alone += s->length > 1 ? alone : 0;
}

static stream begin(model_file table, uint64_t seed)
{
    stream s = {.table = table, .seed = seed};
    add(&s, BEGIN);
    return s;
}

/* Returns how much less likely its symbols are in their order than on their own. */
static float end(stream *s)
{
    add(s, END);
    return (float)(s->cost - s->alone) / COST_STEPS;
}

float language_commonness(model_file table, const uint32_t *run, size_t length)
{
    uint64_t hash = WORDS;
    for (size_t i = 0; i < length; i++)
        hash = language_hash(hash, language_small(run[i]));
    const uint8_t *slot = table.bytes ? find(table, hash, false) : NULL;
    return slot ? (float)*slot / COST_STEPS : 0;
}

/* `is_first` is of its word's runs. */
static void weigh_run(language_clues *clues, stream *shape, const uint32_t *text, language_run run,
                      bool is_first)
{
    /* Small letters after a figure are a unit and no word. None begins with an O, however like a
     * word "Os" or "Ok" may be, though a formula such as H2O may go on with one. */
    if (*shape->history == '0' && (*text == 'O' || !run.capitals)) {
        clues->false_zeros += (float)(is_first && *text == 'O');
    } else {
        stream letters = begin(shape->table, LETTERS);
        for (size_t i = 0; i < run.length; i++)
            add(&letters, i < run.capitals ? language_small(text[i]) : text[i]);
        float cost = end(&letters), limited = fminf(cost, CODE_COST);
        float commonness = language_commonness(shape->table, text, run.length);
        clues->commonness += commonness;
        clues->listed_runs += (float)(commonness > 0);
        clues->unlisted_letters += commonness > 0 ? 0 : (float)run.length;
        clues->letter_cost += cost;
        clues->rarity += (float)letters.alone / COST_STEPS - USUAL_COST * (float)(run.length + 1);
        clues->limited_cost += limited;
        clues->short_cost += run.length <= MAX_SHORT_RUN ? limited : 0;
    }
    add(shape, !run.capitals                ? 'a'
               : run.capitals == run.length ? 'A'
               : run.capitals == 1          ? 'T'
                                            : 'M');
    clues->letters += (float)run.length;
    clues->runs++;
}

/* Of a run of one letter. An l stands alone in an option, a unit, a list's mark and in French. */
static bool is_false_one(const uint32_t *text, size_t at, size_t length)
{
    uint32_t before = at ? text[at - 1] : ' ', after = at + 1 < length ? text[at + 1] : ' ';
    bool listed = after == ')' && (before == ' ' || before == '(');
    return text[at] == 'l' && before != '-' && before != '/' && language_class_of(before) != '0' &&
           !listed && after != '\'' && after != U'’';
}

language_clues language_clues_of(model_file table, const uint32_t *text, size_t length)
{
    language_clues clues = {0};
    for (size_t at = 0; at < length; at++) {
        stream shape = begin(table, model_ngram_version(table) == 1 ? VERSION_1_SHAPES : SHAPES);
        for (int runs = 0; at < length && text[at] != ' ';) {
            language_run run = language_run_of(text + at, length - at);
            clues.false_ones += (float)(run.length == 1 && is_false_one(text, at, length));
            if (run.length) {
                weigh_run(&clues, &shape, text + at, run, runs++ == 0);
                at += run.length;
                continue;
            }
            uint32_t class = language_class_of(text[at++]);
            add(&shape, class);
            clues.figures += (float)(class == '0');
            clues.marks += (float)(class != '0');
        }
        clues.shape_cost += end(&shape);
        clues.words++;
    }
    return clues;
}

float language_score(model_file table, const uint32_t *text, size_t length)
{
    language_clues c = language_clues_of(table, text, length);
    return -LETTER_WEIGHT * (c.limited_cost + CODE_COST * (c.false_zeros + c.false_ones)) -
           SHAPE_WEIGHT * c.shape_cost - CHARACTER_COST * (c.letters - c.runs + c.figures) -
           SEPARATOR_COST * (c.marks + c.words);
}

language_stops language_stops_of(const uint32_t *text, size_t length)
{
    language_stops stops = {0};
    for (size_t i = 0, letters = 0; i + 2 < length; i++) {
        uint32_t next = letters && text[i + 1] == ' ' ? language_class_of(text[i + 2]) : 0;
        if (text[i] == '.' && next == 'a')
            *(letters > MAX_ABBREVIATION ? &stops.point_small : &stops.abbreviation_small) += 1;
        stops.point_capital += (float)(text[i] == '.' && next == 'A');
        stops.comma_capital += (float)(text[i] == ',' && next == 'A');
        letters = language_class_of(text[i]) == 'a' ? letters + 1 : 0;
    }
    return stops;
}

language_stems language_stems_of(model_file table, const uint32_t *word, size_t length)
{
    uint64_t hash = STEMS;
    for (size_t i = 0; i < length; i++)
        hash = language_hash(hash, word[i]);
    const uint8_t *slot = find(table, hash, true);
    if (!slot)
        return (language_stems){0};
    return (language_stems){(float)slot[0] / COST_STEPS, slot[1] - STEM_MARK};
}
