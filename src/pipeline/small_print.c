/* A pass over the whole of a large image is too coarse for small print. So the detail that it left
 * unexplained is probed at full resolution, window by window, the likeliest first. A window with
 * text earns its region a pass, and one without uses up a budget. */
#include "pipeline/small_print.h"

#include "base/failure.h"
#include "base/util.h"
#include "detect/detail.h"
#include "detect/detect.h"
#include "detect/tiles.h"

#include <stdlib.h>
#include <string.h>

enum { ROUND = 8 }; /* probes at a time, whatever the threads: the result must not depend on them */
static const float MIN_HIT_SCORE = 0.66f; /* print scores 0.7 to 0.9, and texture seldom 0.6 */
/* A word alone on plain ground, whose window is all of its region, may score less. So may a page
 * number, which has at least this share of the height of the page's type; specks have less. */
static const float MIN_LONE_SCORE = 0.45f, MIN_WORD_ASPECT = 1.5f, MIN_TYPE_SHARE = 0.65f;
/* In pixels of the image. Nothing lower can be read, and halftone dots pass for such lines. */
static const float MIN_HIT_HEIGHT = 7;
/* The dashes of a typed rule pass for lines up to this height, and this share of the page's type.
 */
static const float MAX_DASHES = 10, MAX_DASHES_SHARE = 0.25f;
static const float AMPLE_HEIGHT = 18; /* in pixels of a pass: a finer one sees no more */

/* One run of the detector. */
typedef struct {
    size_t region;
    ocr_box box;
    float scale;
    ocr_strips strips;
} probe;

typedef struct {
    const page_job *job;
    const small_print_policy *policy;
    detect_detail detail;
    bool *settled; /* for each region: it has had its pass */
    probe probes[ROUND];
    size_t count;
    ocr_failure failure;
} search;

static void run_probe(void *context, size_t index)
{
    search *s = context;
    probe *p = &s->probes[index];
    const page_job *job = s->job;
    ocr_error err;
    p->strips.count = 0;
    if (detect_lines(job->detector, job->network, job->image, p->box, p->scale, job->pool,
                     &p->strips, &err))
        ocr_failure_note(&s->failure, &err);
}

static ocr_status run_probes(search *s, ocr_error *err)
{
    ocr_status status = pipeline_check_cancel(s->job->options, err);
    if (status)
        return status;
    ocr_pool_for(s->job->pool, s->count, run_probe, s);
    return ocr_failure_report(&s->failure, err);
}

/* Whether the passes over the whole image could not have seen the strip well. */
static bool is_new(const search *s, const ocr_strip *strip)
{
    float height = ocr_strip_height(strip);
    float least = OCR_CLAMP(MAX_DASHES_SHARE * s->policy->type_height, MIN_HIT_HEIGHT, MAX_DASHES);
    return height >= least && height < s->policy->max_height &&
           !detect_detail_explains(&s->detail, strip);
}

static bool is_whole_region(const search *s, size_t region, ocr_box box)
{
    return memcmp(&s->detail.regions[region], &box, sizeof box) == 0;
}

/* The height of the lowest sure line that a probe has newly found; infinite without any. */
static float lowest_hit(const search *s, const probe *p)
{
    float lowest = INFINITY;
    for (const ocr_strip *t = p->strips.items; t < p->strips.items + p->strips.count; t++) {
        float type = s->policy->type_height;
        bool lone_word = is_whole_region(s, p->region, p->box) &&
                         (ocr_strip_aspect(t) >= MIN_WORD_ASPECT ||
                          (type > 0 && ocr_strip_height(t) >= MIN_TYPE_SHARE * type));
        if (t->score >= (lone_word ? MIN_LONE_SCORE : MIN_HIT_SCORE) && is_new(s, t))
            lowest = fminf(lowest, ocr_strip_height(t));
    }
    return lowest;
}

static bool keep_strips(const search *s, const probe *p, ocr_strips *found)
{
    bool done = true;
    for (size_t i = 0; done && i < p->strips.count; i++)
        done = !is_new(s, &p->strips.items[i]) || ocr_strips_add(found, &p->strips.items[i]);
    return done;
}

static float cost_of(ocr_box box)
{
    return (float)(box.right - box.left + 2 * DETECT_BORDER) *
           (float)(box.bottom - box.top + 2 * DETECT_BORDER);
}

/* Runs the waiting probes, then the passes that they earn. Hits refund what misses have cost. */
static ocr_status run_round(search *s, float *budget, ocr_strips *found, ocr_error *err)
{
    ocr_status status = run_probes(s, err);
    size_t passes = 0;
    for (size_t i = 0; status == OCR_OK && i < s->count; i++) {
        const probe p = s->probes[i];
        float lowest = lowest_hit(s, &p);
        *budget += isinf(lowest) ? -cost_of(p.box) : cost_of(p.box);
        if (isinf(lowest) || s->settled[p.region])
            continue;
        s->settled[p.region] = true;
        if (is_whole_region(s, p.region, p.box)) {
            status = keep_strips(s, &p, found) ? OCR_OK : ocr_no_memory(err);
            continue;
        }
        probe *pass = &s->probes[passes++];
        *pass = (probe){p.region, s->detail.regions[p.region], fminf(AMPLE_HEIGHT / lowest, 1),
                        pass->strips};
    }
    s->count = passes;
    if (status == OCR_OK && passes)
        status = run_probes(s, err);
    for (size_t i = 0; status == OCR_OK && i < passes; i++)
        status = keep_strips(s, &s->probes[i], found) ? OCR_OK : ocr_no_memory(err);
    return status;
}

static void add_probe(search *s, const detect_window *window)
{
    probe *p = &s->probes[s->count++];
    *p = (probe){window->region, window->box, 1, p->strips};
}

/* A page number has few edges, so it comes late, and a chart may have used up the budget by then.
 */
static void choose_head_and_foot(search *s, size_t next)
{
    const detect_window *head = NULL, *foot = NULL;
    for (; next < s->detail.window_count; next++) {
        const detect_window *w = &s->detail.windows[next];
        if (!is_whole_region(s, w->region, w->box))
            continue;
        head = !head || w->box.top < head->box.top ? w : head;
        foot = !foot || w->box.bottom > foot->box.bottom ? w : foot;
    }
    s->count = 0;
    if (head)
        add_probe(s, head);
    if (foot && foot != head)
        add_probe(s, foot);
}

ocr_status pipeline_find_small_print(const page_job *job, const small_print_policy *policy,
                                     const ocr_strips *known, ocr_strips *found, ocr_error *err)
{
    search s = {.job = job, .policy = policy};
    if (detect_detail_find(&s.detail, job->image, known))
        s.settled = calloc(s.detail.region_count + 1, sizeof *s.settled);
    ocr_status status = s.settled ? OCR_OK : ocr_no_memory(err);
    float budget = policy->budget;
    size_t next = 0;
    while (s.settled && !status && budget > 0 && next < s.detail.window_count) {
        for (s.count = 0; s.count < ROUND && next < s.detail.window_count; next++) {
            if (!s.settled[s.detail.windows[next].region])
                add_probe(&s, &s.detail.windows[next]);
        }
        status = run_round(&s, &budget, found, err);
    }
    if (s.settled && !status && policy->type_height > 0) {
        choose_head_and_foot(&s, next);
        status = run_round(&s, &budget, found, err);
    }
    for (size_t i = 0; i < ROUND; i++)
        ocr_strips_clear(&s.probes[i].strips);
    detect_detail_clear(&s.detail);
    free(s.settled);
    return status;
}
