#include "recognize/revise.h"

#include "base/util.h"
#include "recognize/pass.h"
#include "recognize/rescore.h"

#include <stdlib.h>
#include <utf8proc.h>

static const crop_variant PLAIN = {1, 1}, WIDER = {1.12f, 0.92f}, LOWER = {0.95f, 1.08f};
/* Below this probability of a glyph, the language model weighs its word. That costs no network. */
static const float WEIGHED = 0.98f;
/* A word gets a third look while its best text leads by less than this. More gain little for their
 * time, and are kept for the best reading, which looks until it is as sure as BEST_DOUBT. */
static const float STILL_OPEN = 0.55f, BEST_DOUBT = 0.995f;
/* A line needs the other classes if so many of its glyphs are expected to be of them. */
static const float MIN_OTHER_PROBABILITY = 0.5f;

static const float MAX_NARROW_ASPECT = 1; /* a wider strip spans several of the network's steps */

typedef struct {
    bool latin; /* the line needs no other classes */
    rescore_ballot ballot;
    recognize_reading again[MAX_LOOKS - 1];
} doubt;

enum { MAX_DOUBTS = 48 };
/* Below STILL_OPEN. On pages with fewer, the large network mends too little for its memory. */
enum { MIN_HARD_GLYPHS = 6 };

/* Who takes a look. The main network stands in for the Latin one. */
typedef enum { NOBODY, MAIN, LATIN, LARGE } reader;

typedef struct {
    reader reader;
    const crop_variant *variant;
} look_plan;

/* Doubted spans that wait to be read again. They are settled from the last to the first, since a
 * new reading moves the glyphs to its right. */
typedef struct {
    const recognizer *r;
    const ocr_image *image;
    const language_cache *cache;
    const look_plan *plan; /* for each look */
    float threshold;
    doubt items[MAX_DOUBTS];
    size_t count;
} doubts;

/* Beside a Latin network, which takes the first look in far less time, the large one only votes. */
static bool is_overruled(const recognizer *r)
{
    return r->model->careful.bytes && !r->model->latin.bytes && !r->best;
}

/* The networks take turns, since each repeats its own mistakes. */
static const look_plan *plan_of(const recognizer *r, bool hard)
{
    typedef const look_plan plan[MAX_LOOKS - 1];
    static plan SMALL = {{LATIN, &WIDER}, {MAIN, &LOWER}};
    static plan HARD = {{LATIN, &WIDER}, {LARGE, &PLAIN}};
    static plan SPARSE = {{LATIN, &WIDER}, {LARGE, &PLAIN}, {MAIN, &LOWER}};
    static plan BEST = {{LARGE, &WIDER}, {LATIN, &PLAIN}, {MAIN, &LOWER}};
    static plan BEST_OF_SMALL = {{LATIN, &WIDER}, {MAIN, &PLAIN}, {LATIN, &LOWER}};
    static plan OVERRULED = {{LARGE, &PLAIN}};
    if (!r->model->careful.bytes)
        return r->best ? BEST_OF_SMALL : SMALL;
    if (r->best || is_overruled(r))
        return r->best ? BEST : OVERRULED;
    return r->sparse ? SPARSE : hard ? HARD : SMALL;
}

/* How often a letter or figure repeats depends most on where it falls on the network's steps. */
static bool has_triple(const model_recognizer *model, const doubt *d)
{
    const recognize_glyph *g = d->ballot.line->glyphs;
    for (size_t i = d->ballot.span.first; i + 2 < d->ballot.span.end; i++)
        if (g[i].class == g[i + 1].class && g[i].class == g[i + 2].class &&
            utf8proc_category((utf8proc_int32_t)model_character_of(model, g[i].class)) <=
                UTF8PROC_CATEGORY_NO)
            return true;
    return false;
}

/* NULL where the span needs no such look. */
static model_network *network_for(const doubts *all, const doubt *d, size_t look)
{
    const recognizer *r = all->r;
    reader wanted = all->plan[look].reader;
    if (wanted == NOBODY || (look > 0 && !d->again[look - 1].frames))
        return NULL;
    float enough = r->best || look == 0 ? all->threshold : STILL_OPEN;
    if (look < 2 && has_triple(r->model, d))
        enough = BEST_DOUBT;
    if ((look > 0 || r->model->language.bytes) && rescore_lead(&d->ballot) > enough)
        return NULL;
    if (wanted == LARGE)
        return &r->networks->careful;
    return wanted == LATIN && d->latin ? &r->networks->latin : &r->networks->quick;
}

static ocr_status read_group(const doubts *all, doubt **group, size_t count, model_network *network,
                             size_t look, ocr_error *err)
{
    const recognizer *r = all->r;
    recognize_reading readings[GROUP_LINES] = {0};
    for (size_t i = 0; i < count; i++)
        readings[i].crop = crop_variant_of(r->model, group[i]->ballot.line, &group[i]->ballot.span,
                                           *all->plan[look].variant);
    ocr_status status = recognize_pass_read(&(recognize_pass){r, all->image, .network = network},
                                            readings, count, false, err);
    for (size_t i = 0; i < count; i++) {
        rescore_ballot *ballot = &group[i]->ballot;
        group[i]->again[look] = readings[i];
        if (is_overruled(r)) /* the large network's one reading outweighs the small one's */
            ballot->look_count = ballot->count = 0;
        if (status == OCR_OK && !rescore_add(ballot, &readings[i], 0, readings[i].frame_count))
            status = ocr_no_memory(err);
    }
    return status;
}

static ocr_status take_look(doubts *all, size_t look, ocr_error *err)
{
    model_network *wanted[MAX_DOUBTS];
    for (size_t i = 0; i < all->count; i++)
        wanted[i] = network_for(all, &all->items[i], look);
    ocr_status status = OCR_OK;
    for (size_t first = 0; first < all->count && status == OCR_OK; first++) {
        model_network *network = wanted[first];
        doubt *group[GROUP_LINES];
        size_t count = 0;
        for (size_t i = first; network && i < all->count && count < GROUP_LINES; i++)
            if (wanted[i] == network)
                group[count++] = &all->items[i], wanted[i] = NULL;
        status = count ? read_group(all, group, count, network, look, err) : OCR_OK;
    }
    return status;
}

/* Empties the list, also after an earlier failure. */
static ocr_status settle(doubts *all, ocr_status status, ocr_error *err)
{
    for (size_t look = 0; look < MAX_LOOKS - 1 && status == OCR_OK; look++)
        status = take_look(all, look, err);
    while (all->count > 0) {
        doubt *d = &all->items[--all->count];
        if (status == OCR_OK && !rescore_settle(&d->ballot))
            status = ocr_no_memory(err);
        rescore_clear(&d->ballot);
        for (size_t i = 0; i < OCR_COUNT(d->again); i++)
            recognize_reading_clear(&d->again[i]);
    }
    return status;
}

static bool suits_latin(const model_recognizer *model, const recognize_reading *reading)
{
    float others = 0;
    for (size_t i = 0; i < reading->count; i++)
        if (reading->glyphs[i].class >= (size_t)model->latin_classes)
            others += reading->glyphs[i].probability;
    return model->latin.bytes && others < MIN_OTHER_PROBABILITY;
}

static ocr_status gather(doubts *all, recognize_reading *reading, ocr_error *err)
{
    const model_recognizer *model = all->r->model;
    bool latin = suits_latin(model, reading);
    float weighed = fmaxf(all->threshold, model->language.bytes ? WEIGHED : 0);
    ocr_status status = OCR_OK;
    recognize_span span;
    for (size_t from = 0; !status && recognize_next_doubt(model, reading, weighed, from, &span);) {
        doubt *d = &all->items[all->count++];
        *d = (doubt){latin, .ballot = {model, all->cache, reading, .span = span}};
        if (!rescore_add(&d->ballot, reading, span.first_frame, span.end_frame))
            return ocr_no_memory(err);
        size_t rest = reading->count - span.end;
        status = all->count == MAX_DOUBTS ? settle(all, OCR_OK, err) : OCR_OK;
        from = reading->count - rest + 1;
    }
    return status;
}

/* A lone character may fall between two steps, so that each leaves it to the other. */
static ocr_status read_blank_again(const recognizer *r, const ocr_image *image,
                                   recognize_reading *reading, ocr_error *err)
{
    if (reading->count > 0 || ocr_strip_aspect(reading->crop.strip) > MAX_NARROW_ASPECT)
        return OCR_OK;
    recognize_reading_clear(reading);
    reading->crop =
        crop_geometry_part(r->model, &reading->crop, 0, reading->crop.width, WIDER.stretch);
    reading->crop.margin *= WIDER.margin;
    return recognize_pass_read(&(recognize_pass){r, image, .network = &r->networks->quick}, reading,
                               1, true, err);
}

bool recognize_are_hard(const recognize_reading *readings, size_t count)
{
    size_t open = 0;
    for (const recognize_reading *each = readings; each < readings + count; each++)
        if (!recognize_is_hopeless(each))
            for (size_t i = 0; i < each->count; i++)
                open += each->glyphs[i].probability < STILL_OPEN;
    return open >= MIN_HARD_GLYPHS;
}

ocr_status recognize_revise(const recognizer *r, const ocr_image *image, bool hard,
                            const language_cache *cache, recognize_reading *readings, size_t count,
                            ocr_error *err)
{
    if (r->model->doubt == 0)
        return OCR_OK;
    doubts *all = malloc(sizeof *all);
    if (!all)
        return ocr_no_memory(err);
    all->r = r, all->image = image, all->cache = cache, all->count = 0;
    all->plan = plan_of(r, hard);
    all->threshold = fmaxf(r->model->doubt, r->best ? BEST_DOUBT : 0);
    ocr_status status = OCR_OK;
    for (size_t i = 0; i < count && status == OCR_OK; i++)
        status = read_blank_again(r, image, &readings[i], err);
    for (size_t i = 0; i < count && status == OCR_OK; i++)
        status = recognize_is_hopeless(&readings[i]) ? OCR_OK : gather(all, &readings[i], err);
    status = settle(all, status, err);
    free(all);
    return status;
}
