#include "recognize/beam.h"

#include "base/select.h"
#include "base/util.h"
#include "recognize/language.h"
#include "recognize/words.h"

#include <stdlib.h>
#include <string.h>

/* Of the best text's probability. On spoilt pages, keeping less likely texts mends no more words.
 */
static const float MIN_SHARE = 5e-3f;

/* The paths that spell one text so far, and end on its last glyph or on a blank. */
typedef struct {
    beam_node last;
    uint32_t node;    /* 0 for the empty text, and while `last` is new */
    bool after_space; /* or at the start, where a space is a blank too */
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

/* Joins `p` to the one of the first `known` that has its text, or else adds it. */
static void merge(prefixes *all, size_t known, const prefix *p)
{
    for (prefix *same = all->items; same < all->items + known; same++)
        if (same->last.hash == p->last.hash) {
            float glyph = same->glyph + p->glyph, blank = same->blank + p->blank;
            if (p->lead > same->lead)
                *same = *p;
            same->glyph = glyph, same->blank = blank;
            return;
        }
    all->items[all->count++] = *p;
}

/* A text that stays as it is can only be the same as one that grows, so those come first. */
static void extend(const model_recognizer *recognizer, const prefixes *now,
                   const recognize_frame *frame, size_t at, prefixes *next)
{
    const float least = MIN_SHARE / 10 * OCR_MAX(frame->top->probability, frame->blank);
    size_t classes = 0;
    bool spaces[OCR_COUNT(frame->top)];
    for (; classes < OCR_COUNT(frame->top) && frame->top[classes].class; classes++)
        spaces[classes] = recognize_is_space(recognizer, frame->top[classes].class);
    next->count = 0;
    for (const prefix *p = now->items; p < now->items + now->count; p++) {
        float glyph = 0, blank = total_of(p) * frame->blank;
        for (size_t i = 0; i < classes; i++)
            if (spaces[i] && p->after_space)
                blank += total_of(p) * frame->top[i].probability;
            else if (frame->top[i].class == p->last.class)
                glyph += p->glyph * frame->top[i].probability;
        if (glyph + blank > least)
            next->items[next->count++] =
                (prefix){p->last, p->node, p->after_space, glyph, blank, glyph + blank};
    }
    size_t known = next->count;
    for (const prefix *p = now->items; p < now->items + now->count; p++)
        for (size_t i = 0; i < classes; i++) {
            recognize_rival c = frame->top[i];
            float longer = (c.class == p->last.class ? p->blank : total_of(p)) * c.probability;
            if (!(longer > least) || (spaces[i] && p->after_space))
                continue;
            beam_node last = {language_hash(p->last.hash, c.class), p->node, p->last.length + 1,
                              c.class, (uint32_t)at};
            merge(next, known, &(prefix){last, 0, spaces[i], .glyph = longer, .lead = longer});
        }
}

/* Takes the best in order, scaled so that the first has a probability of 1. Returns the scale. */
static float prune(const prefixes *all, prefixes *kept)
{
    float best = 1e-30f;
    for (size_t i = 0; i < all->count; i++)
        best = OCR_MAX(best, total_of(&all->items[i]));
    ocr_ranked order[BEAM_WIDTH];
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++)
        if (total_of(&all->items[i]) >= MIN_SHARE * best)
            count =
                ocr_keep_best(order, count, BEAM_WIDTH, (ocr_ranked){i, total_of(&all->items[i])});
    for (size_t i = 0; i < count; i++) {
        prefix *p = memcpy(&kept->items[i], &all->items[order[i].index], sizeof *p);
        p->glyph /= best, p->blank /= best;
    }
    kept->count = count ? count : kept->count; /* scores that are no numbers change nothing */
    return best;
}

bool beam_search(beam *b, const model_recognizer *recognizer, const recognize_frame *frames,
                 size_t first, size_t end)
{
    *b = (beam){.nodes = malloc(((end - first) * BEAM_WIDTH + 1) * sizeof *b->nodes)};
    if (!b->nodes)
        return false;
    prefixes now, next;
    *now.items = (prefix){*b->nodes = (beam_node){.hash = 1}, .after_space = true, .blank = 1};
    now.count = 1;
    uint32_t used = 1;
    float scale = 0;
    for (size_t t = first; t < end; t++) {
        if (frames[t].top->class == 0) { /* most frames are plainly blank */
            for (prefix *p = now.items; p < now.items + now.count; p++)
                p->blank = total_of(p), p->glyph = 0;
            continue;
        }
        extend(recognizer, &now, &frames[t], t, &next);
        scale += logf(prune(&next, &now));
        for (prefix *p = now.items; p < now.items + now.count; p++)
            if (p->node == 0 && p->last.length > 0)
                b->nodes[p->node = used++] = p->last;
    }
    next.count = 0;
    for (prefix *p = now.items; p < now.items + now.count; p++) {
        if (p->node && p->after_space)
            p->last = b->nodes[p->node = p->last.before];
        p->lead = total_of(p);
        merge(&next, next.count, p);
    }
    scale += logf(prune(&next, &now));
    for (prefix *p = now.items; p < now.items + now.count; p++)
        b->texts[b->count++] = (beam_text){p->node, scale + logf(total_of(p) + 1e-30f)};
    return true;
}
