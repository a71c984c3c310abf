/* `l` and `1` differ little in a monospaced font, and differently in each, so the network goes by
 * the neighbours: `wc -l` reads as `wc -1`. But a crisp listing draws each character the same way
 * every time. One that its neighbours leave open is compared with those that they settle, as the
 * `l` of `total` and the `1` of `2014` are. So is each character of a doubted word. */
#include "pipeline/listing.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "base/util.h"
#include "image/colour.h"

#include <stdlib.h>
#include <string.h>

static const char *const ALIKE[] = {"1lI]|", "0OD", "6G", "5S$"};

enum { COLUMNS = 10, ROWS = 20, SAMPLES = COLUMNS * ROWS };
enum { LONG_RUN = 4 };           /* of one kind is itself a witness, as in 1000 */
enum { MAX_MODELS = 8 };         /* of each character, which bounds the comparisons */
static const float STEP = 0.09f; /* in cells, between samples */
/* Distances are one less the correlation. On drawn consoles in 13 fonts, and pages set with TeX,
 * twins are nearer than this; and nearer than the next, where the character that was read has no
 * model to be compared with. */
static const float MAX_TWIN = 0.03f, MAX_LONE_TWIN = 0.004f;
static const float MAX_RATIO = 0.3f; /* to the distance from that model */
static const float MIN_LONE_CONFIDENCE = 0.99f;
/* A word with a character too few is further off its listing's pitch, and so off its cells. */
static const float MAX_PITCH_ERROR = 0.008f;
static const float MAX_DROP_ERROR = 0.2f; /* in cells: "_" lies three times that below "-" */

/* A cell's ink around its centre of mass, with a mean of 0 and a length of 1. */
typedef struct {
    float values[SAMPLES];
    float pitch; /* in pixels */
    float drop;  /* of that centre below the line's middle, in cells */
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

/* The first of the two pixels around each of some places, and the weight of the second. */
typedef struct {
    int first[ROWS];
    float weight[ROWS];
} axis;

static float offset_of(int sample, int count)
{
    return STEP * ((float)sample - (float)(count - 1) / 2);
}

static axis axis_of(float middle, float pitch, int count, int size)
{
    axis a;
    for (int i = 0; i < count; i++) {
        float place = OCR_CLAMP(middle - 0.5f + pitch * offset_of(i, count), 0, (float)size - 1);
        a.first[i] = OCR_MIN((int)place, size - 2);
        a.weight[i] = place - (float)a.first[i];
    }
    return a;
}

static float grey_between(const ocr_image *image, int x, float weight, int y)
{
    const uint8_t *left = ocr_pixel(image, x, y);
    int own = ocr_grey_of(left, image->channels);
    return (float)own +
           weight * (float)(ocr_grey_of(left + image->channels, image->channels) - own);
}

/* Takes the ink around a point, and returns its centre of mass. */
static ocr_point sample(glyph *g, const ocr_image *image, ocr_point middle)
{
    axis xs = axis_of(middle.x, g->pitch, COLUMNS, image->width);
    axis ys = axis_of(middle.y, g->pitch, ROWS, image->height);
    float sum = 0, low = 255, high = 0, mass = 1e-6f, *value = g->values;
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++, value++) {
            float above = grey_between(image, xs.first[x], xs.weight[x], ys.first[y]);
            float below = grey_between(image, xs.first[x], xs.weight[x], ys.first[y] + 1);
            sum += *value = above + ys.weight[y] * (below - above);
            low = OCR_MIN(low, *value), high = OCR_MAX(high, *value);
        }
    float ground = 2 * sum > SAMPLES * (low + high) ? high : low;
    ocr_point moment = {0, 0};
    value = g->values;
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++, value++) {
            mass += *value = fabsf(*value - ground);
            moment =
                ocr_step(moment, (ocr_point){offset_of(x, COLUMNS), offset_of(y, ROWS)}, *value);
        }
    return ocr_step(middle, moment, g->pitch / mass);
}

static void standardize(glyph *g)
{
    float sum = 0, squares = 0;
    for (int i = 0; i < SAMPLES; i++)
        sum += g->values[i], squares += g->values[i] * g->values[i];
    float mean = sum / SAMPLES, scale = 1 / sqrtf(fmaxf(squares - sum * mean, 1));
    for (int i = 0; i < SAMPLES; i++)
        g->values[i] = (g->values[i] - mean) * scale;
}

static void take_glyph(glyph *g, const ocr_image *image, const ocr_word *word, const char *at)
{
    const ocr_point *p = word->quad.p;
    g->pitch = (p[1].x - p[0].x) / (float)ocr_utf8_length(word->text);
    ocr_point middle = {p[1].x - g->pitch * ((float)ocr_utf8_length(at) - 0.5f),
                        (p[0].y + p[3].y) / 2};
    ocr_point centre = middle;
    for (int round = 0; round < 3; round++) /* the first two only find it */
        centre = sample(g, image, centre);
    g->drop = (centre.y - middle.y) / g->pitch;
    standardize(g);
}

static float distance_to(const models *known, const glyph *g)
{
    float least = INFINITY;
    for (size_t m = 0; known && m < known->count; m++) {
        const glyph *model = &known->items[m];
        if (fabsf(model->pitch - g->pitch) > MAX_PITCH_ERROR * g->pitch ||
            fabsf(model->drop - g->drop) > MAX_DROP_ERROR)
            continue;
        float correlation = 0;
        for (int i = 0; i < SAMPLES; i++)
            correlation += model->values[i] * g->values[i];
        least = fminf(least, 1 - correlation);
    }
    return least;
}

/* Whether a character stands among others of its own kind that could be nothing else. A figure may
 * end a name in capitals, as a unit may a number. The network does not make up a sign, or the G
 * of 24G against its neighbours, and a lone O is rare. */
static bool is_settled(const char *text, size_t at)
{
    static const struct {
        const char *characters;
        size_t witnesses;
        bool settles_last;
    } KINDS[] = {{"0123456789.", 1, false},
                 {"abcdefghijklmnopqrstuvwxyz", 2, true},
                 {"ABCDEFGHIJKLMNOPQRSTUVWXYZ", 2, false}};
    if (!text[at + 1] &&
        (at ? text[at] == 'G' && ocr_is_digit((uint8_t)text[at - 1]) : *text == '0'))
        return true;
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

static bool learn(typeface *face, const ocr_word *word, const char *at)
{
    models **known = &face->known[(int)*at];
    if (!*known && !(*known = calloc(1, sizeof **known)))
        return false;
    if ((*known)->count < MAX_MODELS)
        take_glyph(&(*known)->items[(*known)->count++], face->image, word, at);
    return true;
}

/* A model may be a letter whose size was misjudged or whose accent was lost, which must not spread.
 */
static bool may_be_misread_as(uint32_t a, uint32_t b)
{
    enum { FIRST_ACCENTED = 0xC0, END_ACCENTED = 0x250 };
    bool like = (a ^ b) == 0x20 || (a >= FIRST_ACCENTED && a < END_ACCENTED);
    return (like && ocr_is_ascii_letter(b)) || (a == '0' && b == 'o');
}

/* The character that a cell shows: among those like its own, or among all. But a letter that its
 * neighbours settle is as good a witness as the model of a look-alike, which may be wrong. */
static uint32_t twin_of(const typeface *face, const ocr_word *word, const char *at, bool any)
{
    glyph g;
    take_glyph(&g, face->image, word, at);
    const char *alike = alike_of(*at);
    bool settled =
        ocr_is_ascii_letter((uint8_t)*at) && is_settled(word->text, (size_t)(at - word->text));
    uint32_t own = ocr_utf8_next(&at), best = own;
    float far = distance_to(own < OCR_COUNT(face->known) ? face->known[own] : NULL, &g);
    float near = isinf(far) ? MAX_LONE_TWIN : fminf(MAX_TWIN, MAX_RATIO * far);
    for (uint32_t c = '!'; c <= '~'; c++) {
        bool like = alike && strchr(alike, (int)c);
        if (any ? may_be_misread_as(own, c) || (like && settled) : !like)
            continue;
        float distance = distance_to(face->known[c], &g);
        if (distance < near)
            near = distance, best = c;
    }
    return best;
}

/* Letters of other scripts have true twins among the Latin ones, and must stay. */
static bool is_comparable(const ocr_word *word)
{
    enum { GREEK = 0x370, PUNCTUATION = 0x2000, CJK = 0x2E80 };
    int cells = 0;
    for (const char *at = word->text; *at; cells++) {
        uint32_t c = ocr_utf8_next(&at);
        if ((c >= GREEK && c < PUNCTUATION) || c >= CJK)
            return false;
    }
    return word->font.monospace && word->quad.p[1].x - word->quad.p[0].x > (float)cells;
}

/* Code is nearly all ASCII, and a lone character had no neighbours to be read by. A quotation mark
 * seldom stands alone, and the star of a comment may read surely as one. */
static bool is_doubted(const ocr_word *word, const char *at)
{
    return (uint8_t)*at >= 0x80 || strcmp(word->text, "\"") == 0 ||
           word->confidence < (word->text[1] ? PIPELINE_SURE_WORD : MIN_LONE_CONFIDENCE);
}

static bool is_open(const ocr_word *word, const char *at)
{
    return alike_of(*at) && !is_settled(word->text, (size_t)(at - word->text));
}

static bool is_model(const ocr_word *word, const char *at)
{
    bool by_neighbours = alike_of(*at) && word->text[1];
    /* It stands alone at the ends of a macro's lines, where the network is never certain of it. */
    bool backslash = *at == '\\' && word->confidence >= PIPELINE_SURE_WORD;
    return !is_open(word, at) && (by_neighbours || backslash || !is_doubted(word, at));
}

static bool learn_line(typeface *face, const ocr_line *line)
{
    bool done = true;
    for (const ocr_word *word = line->words; word < line->words + line->word_count; word++)
        for (const char *at = is_comparable(word) ? word->text : ""; done && *at; at++)
            done = !is_model(word, at) || learn(face, word, at);
    return done;
}

static bool correct_word(const typeface *face, ocr_word *word)
{
    bool changed = false;
    for (char *at = word->text; *at;) {
        const char *next = at;
        uint32_t own = ocr_utf8_next(&next);
        bool doubted = is_doubted(word, at);
        uint32_t twin = doubted || is_open(word, at) ? twin_of(face, word, at, doubted) : own;
        if (twin == own) {
            at += next - at;
            continue;
        }
        *at++ = (char)twin;
        memmove(at, next, strlen(next) + 1);
        changed = true;
    }
    return changed;
}

static bool correct_line(const typeface *face, ocr_line *line)
{
    bool changed = false;
    for (ocr_word *word = line->words; word < line->words + line->word_count; word++)
        changed |= is_comparable(word) && correct_word(face, word);
    return !changed || ocr_line_join_words(line);
}

bool listing_match_twins(page_job *job)
{
    if (OCR_MIN(job->image->width, job->image->height) < 2)
        return true;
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
