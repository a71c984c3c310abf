/* `l` and `1` differ little in a monospaced font, and differently in each, so the network goes by
 * the neighbours: `wc -l` reads as `wc -1`. But a crisp listing draws each character the same way
 * every time. One that its neighbours leave open is compared with those that they settle, as the
 * `l` of `total` and the `1` of `2014` are. */
#include "pipeline/listing.h"

#include "base/utf8.h"
#include "base/util.h"
#include "image/colour.h"

#include <stdlib.h>
#include <string.h>

static const char *const ALIKE[] = {"1lI]|", "0OD", "6G", "5S$"};

enum { COLUMNS = 10, ROWS = 20, SAMPLES = COLUMNS * ROWS };
enum { LONG_RUN = 4 };           /* of one kind is itself a witness, as in 1000 */
enum { MAX_MODELS = 12 };        /* of each character, which bounds the comparisons */
static const float STEP = 0.09f; /* in cells, between samples */
/* Distances are one less the correlation. On drawn consoles in 13 fonts, and pages set with TeX,
 * twins are nearer than this; and nearer than the next, where the character that was read has no
 * model to be compared with. */
static const float MAX_TWIN = 0.03f, MAX_LONE_TWIN = 0.004f;
static const float MAX_RATIO = 0.3f; /* to the distance from that model */

/* A cell's ink around its centre of mass, with a mean of 0 and a length of 1. */
typedef struct {
    float values[SAMPLES];
} glyph;

typedef struct {
    glyph items[MAX_MODELS];
    size_t count;
} models;

typedef struct {
    const ocr_image *image;
    models *known[128]; /* by character */
} typeface;

static const char *alike_of(char c)
{
    for (size_t i = 0; i < OCR_COUNT(ALIKE); i++)
        if (strchr(ALIKE[i], c))
            return ALIKE[i];
    return NULL;
}

static float grey_between(const ocr_image *image, ocr_point p)
{
    float x = floorf(p.x - 0.5f), y = floorf(p.y - 0.5f), grey = 0;
    for (int i = 0; i < 4; i++) {
        ocr_point corner = {x + (i & 1 ? 1.5f : 0.5f), y + (i & 2 ? 1.5f : 0.5f)};
        grey += (float)ocr_grey_at(image, corner) * (1 - fabsf(p.x - corner.x)) *
                (1 - fabsf(p.y - corner.y));
    }
    return grey;
}

static ocr_point offset_of(int sample, ocr_point cell)
{
    int row = sample / COLUMNS, column = sample % COLUMNS;
    ocr_point along =
        ocr_step((ocr_point){0, 0}, cell, STEP * ((float)column - (COLUMNS - 1) / 2.0f));
    return ocr_step(along, ocr_across(cell), STEP * ((float)row - (ROWS - 1) / 2.0f));
}

/* `cell` is the step to the next one. Returns the ink's centre of mass. */
static ocr_point sample(glyph *g, const ocr_image *image, ocr_point middle, ocr_point cell)
{
    float mean = 0, low = 255, high = 0, mass = 1e-6f, length = 1e-6f;
    for (int i = 0; i < SAMPLES; i++) {
        float grey = g->values[i] = grey_between(image, ocr_step(middle, offset_of(i, cell), 1));
        mean += grey / SAMPLES;
        low = fminf(low, grey), high = fmaxf(high, grey);
    }
    bool dark = 2 * mean > low + high;
    ocr_point moment = {0, 0};
    for (int i = 0; i < SAMPLES; i++) {
        float ink = dark ? high - g->values[i] : g->values[i] - low;
        moment = ocr_step(moment, offset_of(i, cell), ink);
        mass += ink;
        g->values[i] = dark ? mean - g->values[i] : g->values[i] - mean;
        length += g->values[i] * g->values[i];
    }
    for (int i = 0; i < SAMPLES; i++)
        g->values[i] /= sqrtf(length);
    return ocr_step(middle, moment, 1 / mass);
}

static void take_glyph(glyph *g, const ocr_image *image, const ocr_word *word, size_t at)
{
    const ocr_point *p = word->quad.p;
    ocr_point cell =
        ocr_step((ocr_point){0, 0}, ocr_minus(p[1], p[0]), 1 / (float)strlen(word->text));
    ocr_point middle =
        ocr_step(ocr_step(p[0], ocr_minus(p[3], p[0]), 0.5f), cell, (float)at + 0.5f);
    for (int round = 0; round < 3; round++) /* the first two only find the centre */
        middle = sample(g, image, middle, cell);
}

static float distance_to(const models *known, const glyph *g)
{
    float least = INFINITY;
    for (size_t m = 0; known && m < known->count; m++) {
        float correlation = 0;
        for (int i = 0; i < SAMPLES; i++)
            correlation += known->items[m].values[i] * g->values[i];
        least = fminf(least, 1 - correlation);
    }
    return least;
}

/* Whether a character stands among others of its own kind that could be nothing else. A figure may
 * end a name in capitals, as a unit may a number. The network does not make up a sign. */
static bool is_settled(const char *text, size_t at)
{
    static const struct {
        const char *characters;
        size_t witnesses;
        bool settles_last;
    } KINDS[] = {{"0123456789.", 1, false},
                 {"abcdefghijklmnopqrstuvwxyz", 2, true},
                 {"ABCDEFGHIJKLMNOPQRSTUVWXYZ", 2, false}};
    for (size_t k = 0; k < OCR_COUNT(KINDS); k++) {
        size_t first = at, witnesses = 0, end = at + strspn(text + at, KINDS[k].characters);
        if (end == at)
            continue;
        while (first > 0 && strchr(KINDS[k].characters, text[first - 1]))
            first--;
        for (size_t i = first; i < end; i++)
            witnesses += !alike_of(text[i]);
        witnesses += end - first >= LONG_RUN;
        return witnesses >= KINDS[k].witnesses && (KINDS[k].settles_last || at + 1 < end);
    }
    return text[at] != ']' || memchr(text, '[', at);
}

static bool learn(typeface *face, const ocr_word *word, size_t at)
{
    models **known = &face->known[(int)word->text[at]];
    if (!*known && !(*known = calloc(1, sizeof **known)))
        return false;
    if ((*known)->count < MAX_MODELS)
        take_glyph(&(*known)->items[(*known)->count++], face->image, word, at);
    return true;
}

static char twin_of(const typeface *face, const ocr_word *word, size_t at)
{
    char own = word->text[at], best = own;
    glyph g;
    take_glyph(&g, face->image, word, at);
    float far = distance_to(face->known[(int)own], &g);
    float near = isinf(far) ? MAX_LONE_TWIN : fminf(MAX_TWIN, MAX_RATIO * far);
    for (const char *c = alike_of(own); *c; c++) {
        float distance = distance_to(face->known[(int)*c], &g);
        if (distance < near)
            near = distance, best = *c;
    }
    return best;
}

/* Each of its bytes then has a cell. */
static bool is_on_cells(const ocr_word *word)
{
    return word->font.monospace && ocr_utf8_length(word->text) == strlen(word->text);
}

static bool learn_line(typeface *face, const ocr_line *line)
{
    bool done = true;
    for (const ocr_word *word = line->words; word < line->words + line->word_count; word++)
        for (size_t at = 0, end = is_on_cells(word) ? strlen(word->text) : 0; done && at < end;
             at++)
            done =
                !alike_of(word->text[at]) || !is_settled(word->text, at) || learn(face, word, at);
    return done;
}

static bool correct_line(const typeface *face, ocr_line *line)
{
    bool changed = false;
    for (ocr_word *word = line->words; word < line->words + line->word_count; word++)
        for (size_t at = 0, end = is_on_cells(word) ? strlen(word->text) : 0; at < end; at++)
            if (alike_of(word->text[at]) && !is_settled(word->text, at)) {
                char twin = twin_of(face, word, at);
                changed |= twin != word->text[at];
                word->text[at] = twin;
            }
    return !changed || ocr_line_join_words(line);
}

bool listing_match_twins(page_job *job)
{
    typeface face = {.image = job->image};
    bool done = true;
    for (size_t i = 0; done && i < job->strips.count; i++)
        done = learn_line(&face, &job->lines[i]);
    for (size_t i = 0; done && i < job->strips.count; i++)
        done = correct_line(&face, &job->lines[i]);
    for (size_t i = 0; i < OCR_COUNT(face.known); i++)
        free(face.known[i]);
    return done;
}
