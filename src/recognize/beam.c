#include "recognize/beam.h"

#include "base/util.h"
#include "recognize/language.h"
#include "recognize/words.h"

#include <stdlib.h>

/* Of the best text's probability. No other evidence brings back a text that is less likely. */
static const float MIN_SHARE = 5e-4f;

/* The paths that spell one text so far, and end on its last glyph or on a blank. */
typedef struct {
    beam_node last;
    uint32_t node; /* 0 for the empty text, and while `last` is new */
    float glyph, blank;
    float lead; /* the probability of the paths that put `last` in its frame */
} prefix;

typedef struct {
    prefix items[BEAM_WIDTH * (RECOGNIZE_RIVALS + 2)];
    size_t count;
} prefixes;

static float total_of(const prefix *p)
{
    return p->glyph + p->blank;
}

static void merge(prefixes *all, prefix p)
{
    prefix *same = all->items;
    while (same < all->items + all->count && same->last.hash != p.last.hash)
        same++;
    if (same == all->items + all->count) {
        all->items[all->count++] = p;
        return;
    }
    prefix sum = p.lead > same->lead ? p : *same;
    sum.glyph = same->glyph + p.glyph;
    sum.blank = same->blank + p.blank;
    *same = sum;
}

static void extend(const model_recognizer *recognizer, const prefix *p,
                   const recognize_frame *frame, size_t at, prefixes *next)
{
    bool after_space = p->node == 0 || recognize_is_space(recognizer, p->last.class);
    prefix same = {p->last, p->node, .blank = total_of(p) * frame->blank};
    for (size_t i = 0; i < OCR_COUNT(frame->top) && frame->top[i].class; i++) {
        recognize_rival c = frame->top[i];
        if (after_space && recognize_is_space(recognizer, c.class)) {
            same.blank += total_of(p) * c.probability;
            continue;
        }
        bool repeats = c.class == p->last.class;
        same.glyph += repeats ? p->glyph * c.probability : 0;
        float longer = (repeats ? p->blank : total_of(p)) * c.probability;
        beam_node last = {language_hash(p->last.hash, c.class), p->node, p->last.length + 1,
                          c.class, (uint32_t)at};
        if (longer > MIN_SHARE / 10 * OCR_MAX(frame->top->probability, frame->blank))
            merge(next, (prefix){last, .glyph = longer, .lead = longer});
    }
    same.lead = total_of(&same);
    merge(next, same);
}

/* Keeps the best in order, scaled so that the first has a probability of 1. Returns the scale's
 * log.
 */
static float prune(prefixes *all)
{
    float best = 1e-30f;
    for (size_t i = 0; i < all->count; i++)
        best = OCR_MAX(best, total_of(&all->items[i]));
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        prefix p = all->items[i];
        p.glyph /= best, p.blank /= best;
        if (kept > 0 && total_of(&p) < MIN_SHARE)
            continue;
        size_t at = kept;
        for (; at > 0 && total_of(&all->items[at - 1]) < total_of(&p); at--)
            if (at < BEAM_WIDTH)
                all->items[at] = all->items[at - 1];
        if (at < BEAM_WIDTH)
            all->items[at] = p;
        kept += kept < BEAM_WIDTH;
    }
    all->count = kept - (kept > 1 && total_of(&all->items[kept - 1]) < MIN_SHARE);
    return logf(best);
}

bool beam_search(beam *b, const model_recognizer *recognizer, const recognize_frame *frames,
                 size_t first, size_t end)
{
    *b = (beam){.nodes = malloc(((end - first) * BEAM_WIDTH + 1) * sizeof *b->nodes)};
    if (!b->nodes)
        return false;
    prefixes both[2], *now = both, *next = both + 1;
    *now->items = (prefix){*b->nodes = (beam_node){.hash = 1}, .blank = 1};
    now->count = 1;
    uint32_t used = 1;
    float scale = 0;
    for (size_t t = first; t < end; t++) {
        if (frames[t].top->class == 0) { /* most frames are plainly blank */
            for (prefix *p = now->items; p < now->items + now->count; p++)
                p->blank = total_of(p), p->glyph = 0;
            continue;
        }
        next->count = 0;
        for (size_t i = 0; i < now->count; i++)
            extend(recognizer, &now->items[i], &frames[t], t, next);
        scale += prune(next);
        for (prefix *p = next->items; p < next->items + next->count; p++)
            if (p->node == 0 && p->last.length > 0)
                b->nodes[p->node = used++] = p->last;
        prefixes *done = now;
        now = next, next = done;
    }
    next->count = 0;
    for (prefix *p = now->items; p < now->items + now->count; p++) {
        if (p->node && recognize_is_space(recognizer, p->last.class))
            p->last = b->nodes[p->node = p->last.before];
        p->lead = total_of(p);
        merge(next, *p);
    }
    scale += prune(next);
    for (prefix *p = next->items; p < next->items + next->count; p++)
        b->texts[b->count++] = (beam_text){p->node, scale + logf(total_of(p) + 1e-30f)};
    return true;
}
