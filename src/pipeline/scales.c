/* The detector's work grows with the square of its scale, so a cheap first pass measures the text,
 * and the next is only as fine as the smaller lines need. */
#include "pipeline/job.h"

#include "base/util.h"
#include "detect/detect.h"
#include "detect/overlap.h"
#include "detect/screen.h"
#include "image/smooth.h"
#include "pipeline/small_print.h"

#include <stdlib.h>

typedef struct {
    float first_area;   /* pixels of the first pass */
    float sparse_area;  /* an image with little text may hide more: it gets at least this many */
    float height;       /* in pixels of a pass, at which the detector sees a line well */
    float dense_height; /* the same among many lines, which are plainer than a lone sign */
    float max_scale;
} policy;

enum {
    MAX_FINER_PASSES = 5,
    MAX_COARSE_PASSES = 2,
    MAX_PASSES = MAX_FINER_PASSES + MAX_COARSE_PASSES + 2
};
static const float MAX_AREA = 160e6f;  /* pixels of one pass, whose maps then take 400 MB */
static const float SMALL_SHARE = 0.1f; /* of the text may be lower than the policy's height */
/* In the image's pixels. Lower lines are no reason for a finer pass, and far lower ones are
 * texture.
 */
static const float MIN_LEGIBLE = 6.5f, MIN_HEIGHT = 0.7f * MIN_LEGIBLE;
static const float NEAR_ONE =
    0.08f; /* such a change of scale is not worth the blur of resampling */
/* How much finer a pass must be to pay for itself. The first is cheap and measures roughly. */
static const float MIN_FIRST_STEP = 1.2f, MIN_STEP = 1.45f;
/* A sparse sheet is seen at least at a scale that shows 8-point type at 300 dpi, in steps. */
static const float MIN_SPARSE_SCALE = 0.22f, SPARSE_SCALE = 0.3f, MAX_SPARSE_STEP = 3;
/* A pass for large letters is this much coarser than the one before it. */
static const float COARSE_STEP = 2.8f;
/* The best reading sees a sparse image this much finer as well. On drawn street scenes that gains
 * nearly two points of word F1, for twice the time. */
static const float CLOSER_STEP = 1.5f;
/* In the policy's heights, as a pass sees them. */
static const float BEST_SEEN = 2;            /* strips are most exact */
static const float MIN_LARGE = 4;            /* letters begin to fall into pieces */
static const float MIN_COARSE_SIDE = 6;      /* a smaller image has no room for such letters */
static const float MIN_SEEN = 0.6f;          /* below this, lines are missed or cut */
static const float MIN_SEEN_ON_DENSE = 1.1f; /* the finest pass has seen anything lower better */
/* What a strip's rank loses, against its score, for each e-fold that it was seen off BEST_SEEN. */
static const float SIZE_PENALTY = 0.2f;
static const float NMS_IOU = 0.75f; /* strips that differ more are both read */
/* A strip with a lower score may be the blur of smaller print, and explains no detail. So may a
 * shorter one, unless it was seen at its best: a small word's first half passes for one letter. On
 * a dense page it need only be about as high as the rest, like a table's figures. */
static const float MIN_KNOWN_SCORE = 0.7f, MIN_KNOWN_ASPECT = 2, MIN_KNOWN_ON_DENSE = 0.75f;
/* Pixels that the search for small print may probe in vain: a twentieth of a dense page's time, and
 * half of the least that a sparse image gets. */
static const float DENSE_BUDGET = 0.05e6f, SPARSE_BUDGET = 0.5e6f;
/* In periods of a halftone screen: the blur that leaves a twentieth of its dots. Dots that are
 * closer than this, in a pass's pixels, are evened out by its scaling. */
static const float SCREEN_BLUR = 0.4f, MIN_SEEN_PERIOD = 2;
static const float MAX_BLIND_SCALE = 0.8f; /* a finer pass sees all that can be read */

static policy policy_for(model_map map)
{
    if (map == MODEL_BANDS)
        return (policy){.first_area = 0.2e6f,
                        .sparse_area = 1e6f,
                        .height = 13,
                        .dense_height = 11,
                        .max_scale = 2.5f};
    return (policy){.first_area = 0.5e6f,
                    .sparse_area = 1e6f,
                    .height = 20,
                    .dense_height = 20,
                    .max_scale = 3};
}

typedef struct {
    float scale;
    size_t first, end; /* its strips */
    float amount;      /* of text: see PIPELINE_MIN_DENSE */
    float low, high;   /* the height of the smaller lines and of the highest, in the image */
} scale_pass;

static void measure(const ocr_strips *strips, scale_pass *pass)
{
    enum { STEPS = 12, BINS = 16 * STEPS }; /* steps for each doubling of the height */
    float amounts[BINS] = {0};
    for (size_t i = pass->first; i < pass->end; i++) {
        const ocr_strip *strip = &strips->items[i];
        float height = ocr_strip_height(strip), amount = strip->length / height;
        if (height < MIN_LEGIBLE)
            continue;
        amounts[(int)OCR_CLAMP(log2f(height) * STEPS, 0, BINS - 1)] += amount;
        pass->amount += amount;
        pass->high = OCR_MAX(pass->high, height);
    }
    float below = 0;
    for (int bin = 0; bin < BINS && below < SMALL_SHARE * pass->amount; bin++) {
        below += amounts[bin];
        pass->low = exp2f(((float)bin + 0.5f) / STEPS);
    }
}

static ocr_status run_pass(page_job *job, float scale, scale_pass *pass, ocr_error *err)
{
    *pass =
        (scale_pass){.scale = fabsf(scale - 1) < NEAR_ONE ? 1 : scale, .first = job->strips.count};
    ocr_box whole = {0, 0, job->image->width, job->image->height};
    ocr_status status = pipeline_check_cancel(job->options, err);
    if (status == OCR_OK)
        status = detect_lines(job->detector, job->network, job->image, whole, pass->scale,
                              job->pool, &job->strips, err);
    pass->end = job->strips.count;
    measure(&job->strips, pass);
    return status;
}

static float first_scale(const page_job *job, float area)
{
    return fminf(sqrtf(policy_for(job->detector->map).first_area / area), 1);
}

static float max_scale(const policy *p, float area)
{
    return fminf(p->max_scale, sqrtf(MAX_AREA / area));
}

/* The scale of the next pass, or 0 if this one was fine enough. */
static float finer_scale(const policy *p, const scale_pass *pass, float area, bool first)
{
    float height = pass->amount < PIPELINE_MIN_DENSE ? p->height : p->dense_height;
    float wanted = pass->amount > 0 ? height / pass->low : 0;
    if (pass->amount < PIPELINE_MIN_DENSE) {
        wanted = fminf(wanted, sqrtf(2 * p->sparse_area / area));
        wanted = fmaxf(wanted, fminf(sqrtf(p->sparse_area / area), 1));
        if (pass->scale < MIN_SPARSE_SCALE)
            wanted = fmaxf(wanted, fminf(pass->scale * MAX_SPARSE_STEP, SPARSE_SCALE));
    }
    wanted = fminf(wanted, max_scale(p, area));
    return wanted > pass->scale * (first ? MIN_FIRST_STEP : MIN_STEP) ? wanted : 0;
}

/* Adds a pass at full resolution over what the others have not explained. */
static ocr_status run_small_print_pass(page_job *job, const policy *p, scale_pass *passes,
                                       size_t count, const scale_pass *finest, ocr_error *err)
{
    ocr_strips known = {0};
    bool done = true, dense = finest->amount >= PIPELINE_MIN_DENSE;
    float min_short = dense ? MIN_KNOWN_ON_DENSE : BEST_SEEN;
    for (const scale_pass *pass = passes; pass < passes + count; pass++)
        for (size_t i = pass->first; done && i < pass->end; i++) {
            const ocr_strip *strip = &job->strips.items[i];
            float min_seen = ocr_strip_aspect(strip) < MIN_KNOWN_ASPECT ? min_short : MIN_SEEN;
            if (strip->score >= MIN_KNOWN_SCORE &&
                ocr_strip_height(strip) * pass->scale >= min_seen * p->height)
                done = ocr_strips_add(&known, strip);
        }
    small_print_policy limits = {p->height / finest->scale, dense ? DENSE_BUDGET : SPARSE_BUDGET,
                                 dense ? finest->low : 0};
    passes[count] = (scale_pass){.scale = 1, .first = job->strips.count};
    ocr_status status = done ? pipeline_find_small_print(job, &limits, &known, &job->strips, err)
                             : ocr_no_memory(err);
    passes[count].end = job->strips.count;
    ocr_strips_clear(&known);
    return status;
}

/* Keeps the strips that their pass saw well, and of duplicates the one that was seen best. */
static bool merge(ocr_strips *strips, const policy *p, const scale_pass *passes, size_t count,
                  const scale_pass *finest)
{
    float *ranks = calloc(strips->count + 1, sizeof *ranks);
    bool *kept = calloc(strips->count + 1, sizeof *kept);
    bool done = ranks && kept;
    size_t end = 0;
    for (const scale_pass *pass = passes; done && pass < passes + count; pass++) {
        float min_seen = finest->amount < PIPELINE_MIN_DENSE ? MIN_SEEN : MIN_SEEN_ON_DENSE;
        for (size_t i = pass->first; i < pass->end; i++) {
            float height = ocr_strip_height(&strips->items[i]);
            float seen = height * pass->scale / p->height;
            ranks[end] = strips->items[i].score - SIZE_PENALTY * fabsf(logf(seen / BEST_SEEN));
            strips->items[end] = strips->items[i];
            end += height >= MIN_HEIGHT && (seen >= min_seen || pass->scale >= finest->scale);
        }
    }
    strips->count = end;
    done = done && detect_suppress(strips, ranks, NULL, DETECT_OF_UNION, NMS_IOU, kept);
    strips->count = 0;
    for (size_t i = 0; done && i < end; i++)
        if (kept[i])
            strips->items[strips->count++] = strips->items[i];
    free(ranks);
    free(kept);
    return done;
}

static ocr_status run_passes(page_job *job, ocr_error *err)
{
    const policy p = policy_for(job->detector->map);
    float area = (float)job->image->width * (float)job->image->height;
    float side = (float)OCR_MIN(job->image->width, job->image->height);
    scale_pass passes[MAX_PASSES] = {{0}};
    size_t count = 0;
    ocr_status status = OCR_OK;
    for (float scale = first_scale(job, area);
         scale > 0 && count < MAX_FINER_PASSES && status == OCR_OK; count++) {
        status = run_pass(job, scale, &passes[count], err);
        scale = finer_scale(&p, &passes[count], area, count == 0);
    }
    const scale_pass *first = passes, *finest = &passes[count - 1];
    float closer = finest->scale * CLOSER_STEP;
    if (status == OCR_OK && job->options->best && finest->amount < PIPELINE_MIN_DENSE &&
        closer < max_scale(&p, area))
        status = run_pass(job, closer, &passes[count++], err);
    /* Letters as large as the image may have been missed, or seen in pieces. */
    bool large =
        finest->amount < PIPELINE_MIN_DENSE || first->high * first->scale > MIN_LARGE * p.height;
    float coarse = first->scale;
    for (int i = 0; i < MAX_COARSE_PASSES && status == OCR_OK && large &&
                    side * coarse > MIN_COARSE_SIDE * p.height;
         i++) {
        coarse /= COARSE_STEP;
        status = run_pass(job, coarse, &passes[count++], err);
        large = finest->amount < PIPELINE_MIN_DENSE;
    }
    /* A network of one input size would spend a whole tile on each probe. */
    if (status == OCR_OK && finest->scale < MAX_BLIND_SCALE && job->detector->width == 0)
        status = run_small_print_pass(job, &p, passes, count++, finest, err);
    if (status == OCR_OK && !merge(&job->strips, &p, passes, count, finest))
        status = ocr_no_memory(err);
    if (status == OCR_OK && !detect_split_long(job->image, &job->strips))
        status = ocr_no_memory(err);
    return status;
}

/* Dots that the first pass resolves break its lines into pieces, so they are blurred away. */
ocr_status pipeline_find(page_job *job, ocr_error *err)
{
    const ocr_image *image = job->image;
    float area = (float)image->width * (float)image->height;
    float period = (float)detect_screen_period(image);
    float blur = period * first_scale(job, area) >= MIN_SEEN_PERIOD ? SCREEN_BLUR * period : 0;
    ocr_image smooth = {0};
    if (blur > 0 && !ocr_smooth(&smooth, image, blur))
        return ocr_no_memory(err);
    job->image = blur > 0 ? &smooth : image;
    ocr_status status = run_passes(job, err);
    job->image = image;
    free(smooth.pixels);
    return status;
}
