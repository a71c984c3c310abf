#include "recognize/ctc.h"

#include "base/util.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A blank this likely needs no look at the other classes. */
static const float SURE = 0.98f;
/* Less likely classes cannot change a word's spelling. */
static const float MIN_RIVAL = 2e-4f;

typedef struct {
    const float *values;
    model_scores kind;
    size_t best;
    float shift, scale; /* bring the allowed classes to a sum of 1 */
} frame;

static float probability_of(const frame *f, size_t class)
{
    float value = f->kind == MODEL_SOFTMAX ? f->values[class] : expf(f->values[class] - f->shift);
    return value * f->scale > 0 ? OCR_MIN(value * f->scale, 1) : 0;
}

static frame frame_at(const recognize_scores *scores, size_t index)
{
    frame f = {scores->values + index * scores->classes, scores->kind, 0, 0, 1};
    bool sums_to_one = scores->kind != MODEL_LOGITS && !scores->allowed;
    if (sums_to_one && probability_of(&f, 0) > 0.5f)
        return f;
    float most = *f.values;
    for (size_t c = 1; c < scores->classes; c++)
        if (f.values[c] > most && (!scores->allowed || scores->allowed[c]))
            most = f.values[f.best = c];
    if (sums_to_one)
        return f;
    f.shift = most;
    float sum = 0;
    for (size_t c = 0; c < scores->classes; c++)
        sum += !scores->allowed || scores->allowed[c] ? probability_of(&f, c) : 0;
    f.scale = 1 / sum;
    return f;
}

static void find_rivals(const recognize_scores *scores, const frame *f, recognize_glyph *glyph)
{
    recognize_rival *rivals = glyph->rivals;
    memset(rivals, 0, sizeof glyph->rivals);
    if (probability_of(f, f->best) + probability_of(f, 0) > 1 - MIN_RIVAL)
        return;
    float least =
        f->kind == MODEL_SOFTMAX ? MIN_RIVAL / f->scale : logf(MIN_RIVAL / f->scale) + f->shift;
    for (size_t c = 1; c < scores->classes; c++) {
        if (f->values[c] < least || c == f->best || (scores->allowed && !scores->allowed[c]))
            continue;
        recognize_rival rival = {(uint32_t)c, probability_of(f, c)};
        for (size_t i = 0; i < RECOGNIZE_RIVALS; i++) {
            recognize_rival held = rivals[i];
            if (rival.probability > held.probability)
                rivals[i] = rival, rival = held;
        }
    }
}

/* Blank frames that lean to neither glyph beside them may hide one that was missed. */
static void weigh_gap(const recognize_scores *scores, size_t first, size_t end,
                      recognize_glyph *before, recognize_glyph *after)
{
    float nothing = 1;
    for (size_t t = first; t < end; t++) {
        frame f = frame_at(scores, t);
        float probability = probability_of(&f, 0);
        if (probability > SURE)
            continue;
        if (before && t == first)
            probability += probability_of(&f, before->class);
        if (after && t + 1 == end)
            probability += probability_of(&f, after->class);
        nothing = OCR_MIN(nothing, probability);
    }
    if (before)
        before->gap = OCR_MIN(before->gap, nothing);
    if (after)
        after->gap = nothing;
}

size_t recognize_decode(const recognize_scores *scores, recognize_glyph *glyphs)
{
    recognize_glyph *last = NULL;
    size_t count = 0, blank_from = 0;
    for (size_t t = 0; t < scores->frames; t++) {
        frame f = frame_at(scores, t);
        if (f.best == 0)
            continue;
        float probability = probability_of(&f, f.best);
        if (last && blank_from == t && last->class == f.best) {
            last->place += 0.5f;
            if (probability > last->probability)
                find_rivals(scores, &f, last);
            last->probability = OCR_MAX(last->probability, probability);
        } else {
            /* A glyph's weight may be spread over two frames. */
            for (size_t near = t ? t - 1 : t + 1; near <= t + 1 && near < scores->frames;
                 near += 2) {
                if (probability > SURE)
                    break;
                frame other = frame_at(scores, near);
                if (other.best == 0)
                    probability += OCR_MIN(probability_of(&other, f.best),
                                           OCR_MIN(probability_of(&f, 0), 1 - probability));
            }
            glyphs[count] = (recognize_glyph){
                .class = f.best, .place = (float)t + 0.5f, .probability = probability, .gap = 1};
            find_rivals(scores, &f, &glyphs[count]);
            weigh_gap(scores, blank_from, t, last, &glyphs[count]);
            last = &glyphs[count++];
        }
        blank_from = t + 1;
    }
    if (last)
        weigh_gap(scores, blank_from, scores->frames, last, NULL);
    return count;
}

float recognize_likelihood(const recognize_scores *scores, const recognize_glyph *glyphs,
                           size_t count)
{
    /* The paths that have spelt i glyphs, and end on the last of them or on a blank. */
    struct {
        double glyph, blank;
    } *paths = calloc(count + 1, sizeof *paths);
    if (!paths)
        return NAN;
    paths[0].blank = 1;
    for (size_t t = 0; t < scores->frames; t++) {
        frame f = frame_at(scores, t);
        float blank = probability_of(&f, 0);
        for (size_t i = count; i > 0; i--) {
            bool repeats = i > 1 && glyphs[i - 2].class == glyphs[i - 1].class;
            double arriving =
                paths[i].glyph + paths[i - 1].blank + (repeats ? 0 : paths[i - 1].glyph);
            paths[i].blank = (paths[i].blank + paths[i].glyph) * blank;
            bool known = glyphs[i - 1].class < scores->classes;
            paths[i].glyph =
                known && arriving > 1e-30 ? arriving * probability_of(&f, glyphs[i - 1].class) : 0;
        }
        paths[0].blank *= blank;
    }
    float likelihood = (float)log(paths[count].glyph + paths[count].blank + 1e-30);
    free(paths);
    return likelihood;
}
