#include "recognize/ctc.h"

#include "base/select.h"
#include "base/util.h"

/* A blank this likely needs no look at the other classes. */
static const float SURE = 0.98f;

/* One frame of the network's output. */
typedef struct {
    const recognize_scores *scores;
    const float *values;
    float shift, scale; /* bring the allowed classes to a sum of 1 */
} row;

static bool is_allowed(const row *r, size_t class)
{
    return !r->scores->allowed || class == 0 || r->scores->allowed[class];
}

static float probability_in(const row *r, size_t class)
{
    float value = r->values[class];
    value = r->scale * (r->scores->kind == MODEL_SOFTMAX ? value : expf(value - r->shift));
    return value > 0 ? OCR_MIN(value, 1) : 0;
}

static size_t best_in(const row *r)
{
    size_t best = 0;
    for (size_t c = 1; c < r->scores->classes; c++)
        best = r->values[c] > r->values[best] && is_allowed(r, c) ? c : best;
    return best;
}

static row row_at(const recognize_scores *scores, size_t index)
{
    row r = {scores, scores->values + index * scores->classes, 0, 1};
    if (scores->kind != MODEL_LOGITS && !scores->allowed)
        return r;
    r.shift = r.values[best_in(&r)];
    float sum = 0;
    for (size_t c = 0; c < scores->classes; c++)
        sum += is_allowed(&r, c) ? probability_in(&r, c) : 0;
    r.scale = 1 / sum;
    return r;
}

static void rank(recognize_frame *frame, recognize_rival rival)
{
    for (size_t i = 0; i < OCR_COUNT(frame->top); i++) {
        recognize_rival held = frame->top[i];
        if (rival.probability > held.probability)
            frame->top[i] = rival, rival = held;
    }
}

OCR_WIDE void recognize_summarize(const recognize_scores *scores, recognize_frame *frames)
{
    for (size_t t = 0; t < scores->frames; t++) {
        row r = row_at(scores, t);
        frames[t] = (recognize_frame){.blank = probability_in(&r, 0)};
        float left = 1 - frames[t].blank, least = RECOGNIZE_MIN_RIVAL / r.scale;
        least = scores->kind == MODEL_SOFTMAX ? least : logf(least) + r.shift;
        for (size_t first = 1; first < scores->classes && left >= RECOGNIZE_MIN_RIVAL;
             first += OCR_MASK_BITS) {
            uint32_t bits = ocr_mask_above(r.values + first, scores->classes - first, least);
            for (; bits; bits &= bits - 1) {
                size_t c = first + (size_t)__builtin_ctz(bits);
                if (!is_allowed(&r, c))
                    continue;
                recognize_rival rival = {(uint32_t)c, probability_in(&r, c)};
                rank(&frames[t], rival);
                left -= rival.probability;
            }
        }
    }
}

float recognize_remove_class(recognize_frame *frames, size_t count, size_t class)
{
    float most = 0;
    for (recognize_frame *frame = frames; frame < frames + count; frame++) {
        size_t kept = 0;
        for (size_t i = 0; i < OCR_COUNT(frame->top) && frame->top[i].class; i++) {
            recognize_rival rival = frame->top[i];
            frame->top[i] = (recognize_rival){0};
            if (rival.class == class)
                most = OCR_MAX(most, rival.probability);
            else
                frame->top[kept++] = rival;
        }
    }
    return most;
}

static float probability_of(const recognize_frame *frame, size_t class)
{
    for (size_t i = 0; i < OCR_COUNT(frame->top) && frame->top[i].class; i++)
        if (frame->top[i].class == class)
            return frame->top[i].probability;
    return 0;
}

static size_t best_of(const recognize_frame *frame)
{
    return frame->top->probability > frame->blank ? frame->top->class : 0;
}

recognize_glyph recognize_glyph_at(const recognize_frame *frames, size_t count, size_t at,
                                   size_t class)
{
    const recognize_frame *frame = &frames[at];
    recognize_glyph glyph = {class, (float)at + 0.5f, probability_of(frame, class), .gap = 1};
    for (size_t i = 0, kept = 0; i < OCR_COUNT(frame->top) && kept < RECOGNIZE_RIVALS; i++)
        if (frame->top[i].class != class)
            glyph.rivals[kept++] = frame->top[i];
    /* A glyph's weight may be spread over two frames. */
    for (size_t near = at ? at - 1 : 1; near <= at + 1 && near < count; near += 2)
        if (glyph.probability <= SURE && best_of(&frames[near]) == 0)
            glyph.probability += fminf(probability_of(&frames[near], class),
                                       fminf(frame->blank, 1 - glyph.probability));
    return glyph;
}

/* Blank frames that lean to neither glyph beside them may hide one that was missed. Between
 * two like glyphs they must be blank, or the two are one. */
static void weigh_gap(const recognize_frame *frames, size_t first, size_t end,
                      recognize_glyph *before, recognize_glyph *after)
{
    float nothing = 1, joined = before && after && before->class == after->class;
    for (size_t t = first; t < end; t++) {
        float probability = frames[t].blank;
        joined = joined > 0 ? joined * probability_of(&frames[t], after->class) : 0;
        if (probability > SURE)
            continue;
        if (before && t == first)
            probability += probability_of(&frames[t], before->class);
        if (after && t + 1 == end)
            probability += probability_of(&frames[t], after->class);
        nothing = OCR_MIN(nothing, probability);
    }
    nothing = OCR_MIN(nothing, 1 - joined);
    if (before)
        before->gap = OCR_MIN(before->gap, nothing);
    if (after)
        after->gap = nothing;
}

size_t recognize_decode(const recognize_frame *frames, size_t count, recognize_glyph *glyphs)
{
    recognize_glyph *last = NULL;
    size_t made = 0, blank_from = 0;
    for (size_t t = 0; t < count; t++) {
        size_t best = best_of(&frames[t]);
        if (best == 0)
            continue;
        recognize_glyph glyph = recognize_glyph_at(frames, count, t, best);
        if (last && blank_from == t && last->class == best) {
            /* A blank inside a run would make two glyphs of it. */
            if (t >= 2 && best_of(&frames[t - 2]) == best)
                last->gap = OCR_MIN(last->gap, 1 - frames[t - 1].blank);
            glyph.place = last->place += 0.5f;
            glyph.gap = last->gap;
            if (glyph.probability > last->probability)
                *last = glyph;
        } else {
            weigh_gap(frames, blank_from, t, last, &glyph);
            last = &glyphs[made++];
            *last = glyph;
        }
        blank_from = t + 1;
    }
    if (last)
        weigh_gap(frames, blank_from, count, last, NULL);
    return made;
}
