/* The detector's work grows with the square of its scale, so a cheap first look measures the text,
 * and the next is only as fine as the smaller lines need. */
#include "pipeline/job.h"

#include "base/util.h"
#include "detect/detect.h"
#include "detect/overlap.h"

#include <stdlib.h>

typedef struct {
    float first_area;  /* pixels of the first look */
    float sparse_area; /* an image with little text may hide more: it gets at least this many */
    float height;      /* in pixels, for the smaller lines */
    float most_scale;
} policy;

enum { MAX_LOOKS = 5 };
static const float MAX_AREA = 160e6f;
static const float DENSE = 150;        /* this many square pieces of line make a document */
static const float SMALL_SHARE = 0.1f; /* of the text may be lower than the policy's height */
static const float TWINS = 0.75f;
static const float TINY =
    6.5f; /* in the image's pixels: lower lines are no reason to look closer */

static policy policy_for(model_map map)
{
    if (map == MODEL_BANDS)
        return (policy){0.2e6f, 1e6f, 13, 2.5f};
    return (policy){0.5e6f, 1e6f, 20, 3};
}

typedef struct {
    float scale;
    size_t first, end; /* its strips */
    float amount;      /* of text, in square pieces */
    float low, high;   /* the height of the smaller lines and of the highest, in the image */
} look;

static void measure(const ocr_strips *strips, look *l)
{
    enum { STEPS = 12, BINS = 16 * STEPS }; /* steps for each doubling of the height */
    float amounts[BINS] = {0};
    for (size_t i = l->first; i < l->end; i++) {
        const ocr_strip *strip = &strips->items[i];
        float height = ocr_strip_height(strip), amount = strip->length / height;
        if (height < TINY)
            continue;
        amounts[(int)OCR_CLAMP(log2f(height) * STEPS, 0, BINS - 1)] += amount;
        l->amount += amount;
        l->high = OCR_MAX(l->high, height);
    }
    float below = 0;
    for (int bin = 0; bin < BINS && below < SMALL_SHARE * l->amount; bin++) {
        below += amounts[bin];
        l->low = exp2f(((float)bin + 0.5f) / STEPS);
    }
}

static ocr_status take_look(page_job *job, float scale, look *l, ocr_error *err)
{
    *l = (look){.scale = fabsf(scale - 1) < 0.08f ? 1 : scale, .first = job->strips.count};
    ocr_status status = detect_lines(job->detector, job->network, job->image, l->scale, job->pool,
                                     &job->strips, err);
    l->end = job->strips.count;
    measure(&job->strips, l);
    return status;
}

/* The scale of the next look, or 0 if this one was fine enough. */
static float finer_scale(const policy *p, const look *l, float area, bool first)
{
    float wanted = l->amount > 0 ? p->height / l->low : 0;
    if (l->amount < DENSE) {
        wanted = fminf(wanted, sqrtf(2 * p->sparse_area / area));
        wanted = fmaxf(wanted, fminf(sqrtf(p->sparse_area / area), 1));
    }
    /* Print too small to be seen yet, on a very large sheet. */
    if (l->amount < DENSE && l->scale < 0.22f)
        wanted = fmaxf(wanted, fminf(l->scale * 3, 0.3f));
    wanted = fminf(wanted, fminf(p->most_scale, sqrtf(MAX_AREA / area)));
    return wanted > l->scale * (first ? 1.2f : 1.45f) ? wanted : 0;
}

/* Keeps the strips that their look saw well, and of twins the one that was seen best. */
static bool merge(ocr_strips *strips, const policy *p, const look *looks, size_t count,
                  const look *finest)
{
    float *ranks = calloc(strips->count + 1, sizeof *ranks);
    bool *kept = calloc(strips->count + 1, sizeof *kept);
    bool done = ranks && kept;
    size_t end = 0;
    for (const look *l = looks; done && l < looks + count; l++) {
        float least = l == finest ? 0 : p->height * (finest->amount < DENSE ? 0.6f : 1.1f);
        for (size_t i = l->first; i < l->end; i++) {
            float height = ocr_strip_height(&strips->items[i]) * l->scale;
            ranks[end] = strips->items[i].score - 0.2f * fabsf(logf(height / (2 * p->height)));
            strips->items[end] = strips->items[i];
            end += height >= fmaxf(least, 0.7f * TINY * l->scale);
        }
    }
    strips->count = end;
    done = done && detect_suppress(strips, ranks, DETECT_OF_UNION, TWINS, kept);
    strips->count = 0;
    for (size_t i = 0; done && i < end; i++)
        if (kept[i])
            strips->items[strips->count++] = strips->items[i];
    free(ranks);
    free(kept);
    return done;
}

ocr_status pipeline_find(page_job *job, ocr_error *err)
{
    const policy p = policy_for(job->detector->map);
    float area = (float)job->image->width * (float)job->image->height;
    float side = (float)OCR_MIN(job->image->width, job->image->height);
    look looks[MAX_LOOKS + 1] = {{0}};
    size_t count = 0;
    ocr_status status = OCR_OK;
    for (float scale = fminf(sqrtf(p.first_area / area), 1);
         scale > 0 && count < MAX_LOOKS && status == OCR_OK; count++) {
        status = take_look(job, scale, &looks[count], err);
        scale = finer_scale(&p, &looks[count], area, count == 0);
    }
    const look *finest = &looks[count - 1];
    /* Letters as large as the image may have been missed, or seen in pieces. */
    bool large = finest->amount < DENSE || looks->high * looks->scale > 4 * p.height;
    if (status == OCR_OK && large && side * looks->scale > 6 * p.height)
        status = take_look(job, looks->scale / 2.8f, &looks[count++], err);
    if (status == OCR_OK && !merge(&job->strips, &p, looks, count, finest))
        status = ocr_no_memory(err);
    return status;
}
