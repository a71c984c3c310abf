#include "recognize/rescore.h"

#include "base/util.h"

/* Both in logs of probabilities. */
static const float MAX_OBJECTION = 6; /* of one look, which may have gone wrong altogether */
static const float RIVAL_SHARE = -1;  /* of the first reading's doubt, for one other text */

typedef struct {
    recognize_glyph *glyphs;
    size_t count;
    float own;   /* the log of its probability, by the look that read it */
    float total; /* the sum of such logs over all looks */
    float mean;  /* the log of their mean probability */
} candidate;

static candidate candidate_of(recognize_glyph *glyphs, size_t count)
{
    candidate c = {.glyphs = glyphs, .count = count};
    for (size_t i = 0; i < count; i++)
        c.own += logf(glyph_confidence(&glyphs[i]) + 1e-6f);
    return c;
}

static bool same_text(const candidate *a, const candidate *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->glyphs[i].class == b->glyphs[i].class;
    return same;
}

bool recognize_confirms(const recognize_reading *reading, const recognize_span *span,
                        const recognize_reading *again)
{
    candidate first = {.glyphs = reading->glyphs + span->first, .count = span->end - span->first};
    return same_text(&first, &(candidate){.glyphs = again->glyphs, .count = again->count});
}

/* The first reading's scores are gone, so what it thinks of another text is estimated. */
static float first_opinion(const candidate *first, const candidate *c)
{
    if (same_text(first, c))
        return first->own;
    return fminf(first->own, logf(fmaxf(1 - expf(first->own), 1e-6f))) + RIVAL_SHARE;
}

static bool weigh(candidate *c, const candidate *first, const recognize_reading *again,
                  const recognize_scores *scores, size_t looks)
{
    c->total = first_opinion(first, c);
    float probabilities = expf(c->total);
    for (size_t i = 0; i < looks; i++) {
        float opinion = recognize_likelihood(&scores[i], c->glyphs, c->count);
        if (isnan(opinion))
            return false;
        probabilities += expf(opinion);
        if (again[i].count > 0)
            c->total +=
                fmaxf(opinion, candidate_of(again[i].glyphs, again[i].count).own - MAX_OBJECTION);
    }
    c->mean = logf(probabilities / (float)(looks + 1) + 1e-30f);
    return true;
}

/* Moves the probability halfway to the mean of all looks, at the glyphs that were in doubt anyway.
 */
static void temper(const candidate *c)
{
    float power = (1 + OCR_CLAMP(c->mean / fminf(c->own, -1e-4f), 1, 30)) / 2;
    for (size_t i = 0; i < c->count; i++) {
        c->glyphs[i].probability = powf(c->glyphs[i].probability, power);
        c->glyphs[i].gap = powf(c->glyphs[i].gap, power);
    }
}

bool recognize_judge(recognize_reading *reading, const recognize_span *span,
                     recognize_reading *again, const recognize_scores *scores, size_t looks)
{
    candidate first = candidate_of(reading->glyphs + span->first, span->end - span->first);
    if (!weigh(&first, &first, again, scores, looks))
        return false;
    candidate best = first;
    const recognize_reading *winner = NULL;
    for (size_t i = 0; i < looks; i++) {
        candidate c = candidate_of(again[i].glyphs, again[i].count);
        if (c.count == 0 || (same_text(&c, &best) && c.own <= best.own))
            continue;
        if (!weigh(&c, &first, again, scores, looks))
            return false;
        if (c.total >= best.total) {
            best = c;
            winner = &again[i];
        }
    }
    temper(&best);
    return !winner || recognize_splice(reading, span, winner);
}
