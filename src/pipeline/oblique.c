/* A sign that is seen from aside has leaning, narrow letters, which the networks read badly. On a
 * picture with little text, each unsure strip is read again with its stems set upright, and then
 * widened. The large recogniser does that, and the better reading stays. */
#include "pipeline/job.h"

#include "base/failure.h"
#include "detect/detect.h"
#include "detect/overlap.h"
#include "detect/slant.h"
#include "image/warp.h"
#include "pipeline/evidence.h"

#include <stdlib.h>

/* The figures were chosen on the walls and streets of `validate --write`. */
static const float MIN_SLANT = 0.15f, WIDENING = 0.5f;
/* Widening other strips gains next to nothing. */
static const float MIN_SCORE = 0.55f, MIN_NARROW_ASPECT = 0.8f, MAX_NARROW_CONFIDENCE = 0.7f;
static const float MIN_MEASURED_ASPECT = 2; /* a shorter strip may have no stem, as "A7" has none */
static const float BESIDE = 1.5f, ABOVE = 1; /* the ground in a close-up, in heights */
static const float MIN_LEVEL = 0.8f;         /* a cosine, of a line in its close-up */
static const float MIN_PLUMB = 0.5f; /* a cosine: the stems of a steeper line are not plumb */

typedef struct {
    const page_job *job;
    ocr_strip *rivals; /* for each of its strips; one of no length for none */
    ocr_failure failure;
} views;

/* Sets the strip's slant. On a wall, stems stay plumb while the line slopes. */
static bool find_slant(const ocr_image *image, ocr_strip *strip)
{
    if (ocr_strip_aspect(strip) >= MIN_MEASURED_ASPECT)
        return detect_slant(image, strip);
    ocr_point d = strip->direction;
    strip->slant = d.x > MIN_PLUMB ? d.y / d.x : 0;
    return true;
}

/* The detector's strip for the same line in a close-up without the slant, if it finds one. */
static ocr_status detect_upright(const page_job *job, const ocr_strip *leaning, ocr_strip *out,
                                 ocr_error *err)
{
    float height = ocr_strip_height(leaning), step = 1 / pipeline_close_up_scale(height);
    ocr_image view = {.width = (int)ceilf((leaning->length + 2 * BESIDE * height) / step),
                      .height = (int)ceilf((1 + 2 * ABOVE) * height / step)};
    ocr_homography map = ocr_strip_view(leaning, step, view.width, view.height);
    if (!ocr_warp(&view, job->image, &map, NULL))
        return ocr_no_memory(err);
    ocr_strips found = {0};
    ocr_status status =
        detect_lines(job->detector, job->network, &view, (ocr_box){0, 0, view.width, view.height},
                     1, job->pool, &found, err);
    float most = PIPELINE_SAME_LINE;
    for (ocr_strip *strip = found.items; strip < found.items + found.count; strip++) {
        if (strip->direction.x < 0)
            ocr_strip_reverse(strip);
        ocr_strip back = ocr_strip_mapped(strip, &map);
        float overlap = detect_overlap(leaning, &back, DETECT_OF_UNION);
        if (strip->direction.x > MIN_LEVEL && overlap > most)
            *out = back, most = overlap;
    }
    ocr_strips_clear(&found);
    free(view.pixels);
    return status;
}

/* Leaves the slant in the rival, as one of no length where the detector has found none. */
static void set_upright(void *context, size_t index)
{
    views *all = context;
    const page_job *job = all->job;
    if (pipeline_is_settled(&job->lines[index]))
        return;
    ocr_strip strip = job->strips.items[index], *rival = &all->rivals[index];
    ocr_error err;
    ocr_status status = pipeline_check_cancel(job->options, &err);
    if (status == OCR_OK && !find_slant(job->image, &strip))
        status = ocr_no_memory(&err);
    rival->slant = strip.slant;
    if (status == OCR_OK && fabsf(strip.slant) >= MIN_SLANT)
        status = detect_upright(job, &strip, rival, &err);
    if (status)
        ocr_failure_note(&all->failure, &err);
}

static bool may_be_narrow(const ocr_strip *strip, const ocr_line *line)
{
    return !pipeline_is_settled(line) && strip->score >= MIN_SCORE &&
           ocr_strip_aspect(strip) >= MIN_NARROW_ASPECT &&
           (fabsf(strip->slant) >= MIN_SLANT || line->word_count == 0 ||
            pipeline_word_confidence(line) < MAX_NARROW_CONFIDENCE);
}

/* Replaces the rivals of the first round, which hold the slants. */
static void widen(const page_job *job, ocr_strip *rivals)
{
    for (size_t i = 0; i < job->strips.count; i++) {
        ocr_strip wide = job->strips.items[i];
        wide.slant = wide.slant != 0 ? wide.slant : rivals[i].slant;
        wide.widening = WIDENING;
        rivals[i] = may_be_narrow(&wide, &job->lines[i]) ? wide : (ocr_strip){0};
    }
}

/* Clutter that is bent into shape may pass for another script, so no such rival wins. */
static bool wins(const ocr_line *rival, const ocr_line *line)
{
    return pipeline_is_better(rival, line) && !evidence_has_marker(rival);
}

static ocr_status read_rivals(page_job *job, const ocr_strip *rivals, ocr_error *err)
{
    job->recognizer->best = true;
    ocr_status status = pipeline_read_rivals(job, rivals, wins, err);
    job->recognizer->best = job->options->best;
    return status;
}

ocr_status pipeline_read_oblique(page_job *job, ocr_error *err)
{
    if (!job->recognizer->sparse)
        return OCR_OK;
    views all = {.job = job, .rivals = calloc(job->strips.count + 1, sizeof *all.rivals)};
    if (!all.rivals)
        return ocr_no_memory(err);
    ocr_pool_for(job->pool, job->strips.count, set_upright, &all);
    ocr_status status = ocr_failure_report(&all.failure, err);
    if (status == OCR_OK)
        status = read_rivals(job, all.rivals, err);
    widen(job, all.rivals);
    if (status == OCR_OK)
        status = read_rivals(job, all.rivals, err);
    free(all.rivals);
    return status;
}
