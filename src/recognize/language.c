/* A run of letters is scored whatever its case. So is each word's shape, in which such a run is one
 * symbol for its case and every digit is 0. Both are back-off models in one hash table, which also
 * lists words with I and l mixed up. */
#include "recognize/language.h"

#include "base/util.h"

#include <math.h>
#include <string.h>
#include <utf8proc.h>

enum { ORDER = 6, COST_STEPS = 12 /* in a nat */, BACKOFF_ZERO = 64, STEM_MARK = 0xf8 };
enum { LETTERS = 1, SHAPES = 2, STEMS = 3 }; /* the seeds of the hashes */
enum { BEGIN = 2, END = 3 };

/* In nats. One run in fifty is no word, as in a code or a key: its letters are then independent. */
static const float UNKNOWN_COST = 14, CODE_COST = 4;
/* The networks already know how common each character is, so only what its context adds counts.
 * The weights and the costs, in nats, follow a logistic fit to the candidates of the lines from
 * `validate --write`. The letters get three quarters of their fitted weight, which costs those
 * lines nothing and spares more names and codes. */
static const float LETTER_WEIGHT = 0.5f, SHAPE_WEIGHT = 0.23f;
static const float CHARACTER_COST = 0.65f, SEPARATOR_COST = 0.31f /* a mark or a space */;
/* Of a point between two words in small letters, by such a fit to whole pages. It is less after one
 * that is short enough for an abbreviation. */
static const float STOP_COST = 3.5f, ABBREVIATION_COST = 1;
enum { MAX_ABBREVIATION = 3 };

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

static bool is_of(utf8proc_category_t category, const uint32_t *at, const uint32_t *stop)
{
    return at < stop && utf8proc_category((utf8proc_int32_t)*at) == category;
}

/* Takes the capitals at *at, and the small letters after them. `is_first` is of its word's runs. */
static float run_cost(stream *shape, const uint32_t **at, const uint32_t *stop, bool is_first)
{
    stream run = begin(shape->table, LETTERS);
    /* Small letters after a figure are a unit and no word. None begins with an O, however like a
     * word "Os" or "Ok" may be, though a formula such as H2O may go on with one. */
    bool attached =
        *shape->history == '0' && (**at == 'O' || is_of(UTF8PROC_CATEGORY_LL, *at, stop));
    float odd = is_first && **at == 'O' ? CODE_COST : 0;
    size_t capitals = 0, small = 0;
    for (; is_of(UTF8PROC_CATEGORY_LU, *at, stop); capitals++)
        add(&run, (uint32_t)utf8proc_tolower((utf8proc_int32_t) * (*at)++));
    for (; is_of(UTF8PROC_CATEGORY_LL, *at, stop); small++)
        add(&run, *(*at)++);
    add(shape, !capitals ? 'a' : !small ? 'A' : capitals == 1 ? 'T' : 'M');
    return LETTER_WEIGHT * (attached ? odd : fminf(end(&run), CODE_COST)) +
           CHARACTER_COST * (float)(capitals + small - 1);
}

float language_score(model_file table, const uint32_t *text, size_t length)
{
    float cost = 0;
    for (const uint32_t *stop = text + length; text < stop; text += text < stop) {
        stream shape = begin(table, SHAPES);
        for (int runs = 0; text < stop && *text != ' ';) {
            if (is_of(UTF8PROC_CATEGORY_LU, text, stop) ||
                is_of(UTF8PROC_CATEGORY_LL, text, stop)) {
                cost += run_cost(&shape, &text, stop, runs++ == 0);
                continue;
            }
            bool digit = *text - '0' < 10;
            add(&shape, digit ? '0' : *text);
            cost += digit ? CHARACTER_COST : SEPARATOR_COST;
            text++;
        }
        cost += SHAPE_WEIGHT * end(&shape) + SEPARATOR_COST;
    }
    return -cost;
}

float language_score_stops(const uint32_t *text, size_t length)
{
    float cost = 0;
    for (size_t i = 0, letters = 0; i + 2 < length; i++) {
        if (text[i] == '.' && text[i + 1] == ' ' &&
            is_of(UTF8PROC_CATEGORY_LL, &text[i + 2], text + length))
            cost += letters > MAX_ABBREVIATION ? STOP_COST : letters ? ABBREVIATION_COST : 0;
        letters = is_of(UTF8PROC_CATEGORY_LL, &text[i], text + length) ? letters + 1 : 0;
    }
    return -cost;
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
