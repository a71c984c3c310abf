#include "recognize/rescore.h"

#include "base/util.h"
#include "recognize/language.h"

#include <stdlib.h>

/* In nats: the most that one look, which may have gone wrong altogether, holds against a text, and
 * how far a text that fell out of a full beam is taken to be behind the last one in it. */
static const float MAX_OBJECTION = 6, BEHIND_LAST = 1;
/* Looks at one word mostly err alike, so n of them weigh little more than one: n to this power.
 * Both are fitted with the weights in language.c. */
static const float LOOK_WEIGHT = 1.35f, INDEPENDENCE = 0.1f;
/* Of a look by the swift network, beside others. It is the one that errs more often. */
static const float SWIFT_WEIGHT = 0.6f;

static void spell_glyphs(const rescore_ballot *b, size_t first, size_t count, uint32_t *text)
{
    for (size_t i = 0; i < count; i++)
        text[i] = model_character_of(b->recognizer, b->line->glyphs[first + i].class);
}

static bool score_language(rescore_ballot *b, rescore_candidate *c, bool leads)
{
    const beam_node *nodes = b->beams[c->look].nodes;
    size_t length = nodes[c->node].length, before = OCR_MIN(b->span.first, LANGUAGE_CONTEXT),
           after = OCR_MIN(b->line->count - b->span.end, LANGUAGE_CONTEXT);
    uint32_t *context = calloc(before + length + after, sizeof *context);
    if (!context)
        return false;
    uint32_t *text = context + before;
    for (const beam_node *n = &nodes[c->node]; n->length; n = &nodes[n->before]) {
        text[n->length - 1] = model_character_of(b->recognizer, n->class);
        b->marked |= leads && model_marked_script(b->recognizer, text[n->length - 1]);
    }
    spell_glyphs(b, b->span.first - before, before, context);
    spell_glyphs(b, b->span.end, after, text + length);
    if (b->recognizer->language.bytes)
        c->language = language_score(b->recognizer->language, text, length) +
                      language_score_stops(context, before + length + after) +
                      cache_score(b->cache, b->line, text, length);
    free(context);
    return true;
}

bool rescore_add(rescore_ballot *b, const recognize_reading *look, size_t first, size_t end)
{
    size_t index = b->look_count;
    beam *found = &b->beams[index];
    free(found->nodes);
    if (!beam_search(found, b->recognizer, look->frames, first, end))
        return false;
    if (found->texts->node == 0 && index > 0)
        return true;
    b->looks[b->look_count++] = *look;
    for (const beam_text *text = found->texts; text < found->texts + found->count; text++) {
        if (text->node == 0)
            continue;
        rescore_candidate *c = b->candidates;
        while (c < b->candidates + b->count && c->hash != found->nodes[text->node].hash)
            c++;
        bool is_new = c == b->candidates + b->count, leads = text == found->texts;
        if (is_new)
            b->candidates[b->count++] = (rescore_candidate){.hash = found->nodes[text->node].hash};
        if (is_new || text->score > c->scores[c->look])
            c->look = index, c->node = text->node;
        c->scores[index] = fminf(text->score, -1e-6f);
        if ((is_new || leads) && !score_language(b, c, leads))
            return false;
    }
    return true;
}

static float opinion_of(const rescore_ballot *b, const rescore_candidate *c, size_t look)
{
    const beam *own = &b->beams[look];
    float least = own->texts->score - MAX_OBJECTION;
    if (c->scores[look] < 0)
        return fmaxf(c->scores[look], least);
    return own->count < BEAM_WIDTH ? least
                                   : fmaxf(least, own->texts[BEAM_WIDTH - 1].score - BEHIND_LAST);
}

static float total_of(const rescore_ballot *b, const rescore_candidate *c)
{
    float sum = 0, weights = 0;
    for (size_t look = 0; look < b->look_count; look++) {
        float weight = b->looks[look].swift && b->look_count > 1 ? SWIFT_WEIGHT : 1;
        sum += weight * opinion_of(b, c, look);
        weights += weight;
    }
    return LOOK_WEIGHT * sum * powf(weights, INDEPENDENCE - 1) + (b->marked ? 0 : c->language);
}

static const rescore_candidate *leader_of(const rescore_ballot *b, float *probability)
{
    float totals[OCR_COUNT(b->candidates)], sum = 0;
    size_t best = 0;
    for (size_t i = 0; i < b->count; i++) {
        totals[i] = total_of(b, &b->candidates[i]);
        best = totals[i] > totals[best] ? i : best;
    }
    for (size_t i = 0; i < b->count; i++)
        sum += expf(totals[i] - totals[best]);
    *probability = b->count ? 1 / sum : 0;
    return &b->candidates[best];
}

float rescore_lead(const rescore_ballot *ballot)
{
    float probability;
    leader_of(ballot, &probability);
    return probability;
}

/* Gives the glyphs a joint confidence, by moving most those that were in doubt anyway. */
static void temper(recognize_glyph *glyphs, size_t count, float wanted)
{
    float own = 0;
    for (size_t i = 0; i < count; i++)
        own += logf(glyph_confidence(&glyphs[i]) + 1e-6f);
    float power = wanted / fminf(own, -1e-4f), gap = 1;
    if (power > 1.5f) /* the doubt is of a glyph that is not there */
        gap = expf(2 * (wanted - own) / (float)count), power = 1;
    for (size_t i = 0; i < count; i++) {
        glyphs[i].probability = powf(glyphs[i].probability, power);
        glyphs[i].gap = powf(glyphs[i].gap, power) * gap;
    }
}

bool rescore_settle(const rescore_ballot *b)
{
    float probability;
    const rescore_candidate *c = leader_of(b, &probability);
    if (b->count == 0)
        return true;
    const beam_node *nodes = b->beams[c->look].nodes;
    recognize_reading winner = b->looks[c->look];
    winner.count = nodes[c->node].length;
    winner.glyphs = calloc(winner.count, sizeof *winner.glyphs);
    if (!winner.glyphs)
        return false;
    for (const beam_node *n = &nodes[c->node]; n->length; n = &nodes[n->before]) {
        recognize_glyph *glyph = &winner.glyphs[n->length - 1];
        *glyph = recognize_glyph_at(winner.frames, winner.frame_count, n->frame, n->class);
        glyph->place =
            fminf(glyph->place * recognize_frame_width(&winner), (float)winner.crop.width);
    }
    /* The ballot cannot know that every candidate is wrong; the network's own score hints at it. */
    float wanted = (c->scores[c->look] + logf(probability)) / 2;
    temper(winner.glyphs, winner.count, wanted);
    bool done = recognize_splice(b->line, &b->span, &winner);
    free(winner.glyphs);
    return done;
}

void rescore_clear(rescore_ballot *ballot)
{
    for (size_t i = 0; i < MAX_LOOKS; i++)
        free(ballot->beams[i].nodes);
}
