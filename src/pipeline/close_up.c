/* On a picture with little text, a strip that reads unsurely is often a little off, or no text at
 * all. The detector looks at it again, enlarged, and the better reading stays. */
#include "pipeline/job.h"

#include "base/failure.h"
#include "base/util.h"
#include "detect/detect.h"
#include "detect/overlap.h"

#include <stdlib.h>

/* The figures were chosen on the street scenes of `validate --write`. */
static const float SEEN_HEIGHT = 34 /* pixels of a close-up */, MAX_SCALE = 4;
static const float MARGIN = 1.5f; /* around the strip, in its heights */
/* A confidence, for each character. Close-ups of surer lines gain a tenth of a point of word F1. */
static const float MIN_SETTLED = 0.96f;

typedef struct {
    const page_job *job;
    ocr_strip *found; /* for each of its strips; one of no length for nothing */
    ocr_failure failure;
} close_ups;

ocr_rect pipeline_rect_of(const ocr_strip *strip)
{
    ocr_quad quad = ocr_strip_quad(strip, 0, strip->length);
    return rect_around(&quad);
}

bool pipeline_is_settled(const ocr_line *line)
{
    return pipeline_is_sure(line) ||
           (line->word_count > 0 && pipeline_word_confidence(line) >= MIN_SETTLED);
}

float pipeline_close_up_scale(float height)
{
    return fminf(SEEN_HEIGHT / height, MAX_SCALE);
}

ocr_status pipeline_detect_close(const page_job *job, ocr_box box, float height, ocr_strips *found,
                                 ocr_error *err)
{
    ocr_status status = pipeline_check_cancel(job->options, err);
    if (status)
        return status;
    return detect_lines(job->detector, job->network, job->image, box,
                        pipeline_close_up_scale(height), job->pool, found, err);
}

static void take_close_up(void *context, size_t index)
{
    close_ups *all = context;
    const page_job *job = all->job;
    if (pipeline_is_settled(&job->lines[index]))
        return;
    ocr_strip *old = &job->strips.items[index];
    float height = ocr_strip_height(old), most = PIPELINE_SAME_LINE;
    ocr_strips found = {0};
    ocr_error err;
    ocr_box box = ocr_box_in(job->image, rect_grow(pipeline_rect_of(old), MARGIN * height));
    if (pipeline_detect_close(job, box, height, &found, &err))
        ocr_failure_note(&all->failure, &err);
    for (ocr_strip *strip = found.items; strip < found.items + found.count; strip++) {
        if (ocr_dot(strip->direction, old->direction) < 0)
            ocr_strip_reverse(strip);
        float overlap = detect_overlap(old, strip, DETECT_OF_UNION);
        if (overlap > most)
            all->found[index] = *strip, most = overlap;
    }
    old->score = (old->score + all->found[index].score) / 2;
    ocr_strips_clear(&found);
}

ocr_status pipeline_read_close_ups(page_job *job, ocr_error *err)
{
    bool sure = true;
    for (size_t i = 0; i < job->strips.count; i++)
        sure &= pipeline_is_settled(&job->lines[i]);
    /* Pages of print gain nothing, at twice the time. */
    if (sure || pipeline_amount_of_text(job) >= PIPELINE_MIN_DENSE)
        return OCR_OK;
    close_ups all = {.job = job, .found = calloc(job->strips.count, sizeof *all.found)};
    if (!all.found)
        return ocr_no_memory(err);
    ocr_pool_for(job->pool, job->strips.count, take_close_up, &all);
    ocr_status status = ocr_failure_report(&all.failure, err);
    if (status == OCR_OK)
        status = pipeline_read_rivals(job, all.found, pipeline_is_better, err);
    free(all.found);
    return status;
}
