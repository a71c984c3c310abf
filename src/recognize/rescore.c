#include "recognize/rescore.h"

#include "base/util.h"

#include <stdlib.h>

/* In nats: the most that one look, which may have gone wrong altogether, holds against a text, and
 * how far a text that fell out of a full beam is taken to be behind the last one in it. */
static const float MAX_OBJECTION = 6, BEHIND_LAST = 1;
/* Of a look by these networks, beside one by the main or the Latin one. By a fit to their votes. */
static const float SWIFT_WEIGHT = 0.3f, LARGE_WEIGHT = 1.7f;
/* Without a language the looks alone decide. They mostly err alike, so n of them weigh little more
 * than one: n to this power. Both are from a logistic fit. */
static const float LOOK_WEIGHT = 1.35f, INDEPENDENCE = 0.1f;
/* No candidate may be right where the looks find even their best unlikely, so the lead is lowered
 * by that probability to this power. It spends further looks best on drawn pages. */
static const float OPEN_POWER = 0.15f;

/* In nats, for each character that a listing's cells do not bear out. It is not fitted, since the
 * fit's pages seldom show it. */
static const float MISFIT_COST = 3;

static const float USUAL_DOUBT = 0.05f;             /* of a glyph */
static const float MIN_HEIGHT = 6, MAX_HEIGHT = 60; /* pixels: the lines that the vote has seen */

static void spell_glyphs(const rescore_ballot *b, size_t first, size_t count, uint32_t *text)
{
    for (size_t i = 0; i < count; i++)
        text[i] = model_character_of(b->recognizer, b->line->glyphs[first + i].class);
}

/* How many more cells of a listing have ink than its line would have characters with this text. */
static int shortfall(const rescore_ballot *b, const uint32_t *text, size_t length)
{
    int missing = b->line->crop.strip->inked_cells;
    if (missing == 0)
        return 0;
    for (size_t i = 0; i < b->line->count; i++)
        if (i < b->span.first || i >= b->span.end)
            missing -= !recognize_is_space(b->recognizer, b->line->glyphs[i].class);
    for (size_t i = 0; i < length; i++)
        missing -= text[i] != ' ';
    return missing;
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
    c->misfits = abs(shortfall(b, text, length));
    if (b->recognizer->language.bytes)
        c->text = (vote_text){language_clues_of(b->recognizer->language, text, length),
                              language_stops_of(context, before + length + after),
                              cache_clues_of(b->cache, b->line, text, length)};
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

static float weight_of(const recognize_reading *look)
{
    return look->swift ? SWIFT_WEIGHT : look->large ? LARGE_WEIGHT : 1;
}

static vote_setting setting_of(const rescore_ballot *b)
{
    float best = 0, weights = 0;
    for (size_t look = 0; look < b->look_count; look++) {
        best += weight_of(&b->looks[look]) * b->beams[look].texts->score;
        weights += weight_of(&b->looks[look]);
    }
    const crop_geometry *crop = &b->line->crop;
    return (vote_setting){
        .best = best / weights,
        .looks = logf(weights),
        .page = logf(1 + (float)b->cache->glyphs),
        .doubt = logf((USUAL_DOUBT + b->cache->doubted) / (1 + (float)b->cache->glyphs)),
        .english = logf((1 + (float)b->cache->english_runs) / (2 + (float)b->cache->runs)),
        .length = logf((float)(b->span.end - b->span.first)),
        .height = logf(OCR_CLAMP(ocr_strip_height(crop->strip), MIN_HEIGHT, MAX_HEIGHT)),
        .listed = crop->strip->source == OCR_STRIP_LISTING,
    };
}

static vote_opinions opinions_of(const rescore_ballot *b, const rescore_candidate *c)
{
    vote_opinions o = {.highest = -MAX_OBJECTION};
    float weights = 0;
    for (size_t look = 0; look < b->look_count; look++) {
        float opinion = opinion_of(b, c, look) - b->beams[look].texts->score;
        o.mean += weight_of(&b->looks[look]) * opinion;
        weights += weight_of(&b->looks[look]);
        o.highest = OCR_MAX(o.highest, opinion);
        o.first = look ? o.first : opinion;
    }
    o.mean /= weights;
    return o;
}

static vote_clues clues_of(const rescore_ballot *b, const rescore_candidate *c, vote_setting s)
{
    vote_clues clues = {.opinions = opinions_of(b, c), .setting = s, .text = c->text};
    const vote_clues first = {.text = b->candidates->text};
    for (size_t i = 0; i < VOTE_CLUES; i++)
        clues.values[i] -= first.values[i];
    return clues;
}

vote_clues rescore_clues_of(const rescore_ballot *ballot, const rescore_candidate *candidate)
{
    return clues_of(ballot, candidate, setting_of(ballot));
}

static float total_of(const rescore_ballot *b, const rescore_candidate *c, vote_setting setting)
{
    if (b->marked || !b->recognizer->language.bytes)
        return LOOK_WEIGHT * expf(INDEPENDENCE * setting.looks) * opinions_of(b, c).mean;
    vote_clues clues = clues_of(b, c, setting);
    return vote_score(&clues) - MISFIT_COST * (float)c->misfits;
}

static const rescore_candidate *leader_of(const rescore_ballot *b, vote_setting setting,
                                          float *probability)
{
    float totals[OCR_COUNT(b->candidates)], sum = 0;
    size_t best = 0;
    for (size_t i = 0; i < b->count; i++) {
        totals[i] = total_of(b, &b->candidates[i], setting);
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
    vote_setting setting = setting_of(ballot);
    leader_of(ballot, setting, &probability);
    return probability * expf(OPEN_POWER * setting.best);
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
    const rescore_candidate *c = leader_of(b, setting_of(b), &probability);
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
