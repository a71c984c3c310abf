/* An image of one line. The profile of its ink places a clean one at almost no cost. But a crop
 * often shows parts of its neighbours, a frame or a busy ground, and then the detector is asked. */
#include "pipeline/job.h"

#include "base/util.h"

#include <stdlib.h>

static const float MIN_ALONG = 0.8f; /* the cosine of 37 degrees: a steeper strip is no row */
static const float MAX_OFF_ROW = 0.4f, MAX_OFF_EDGE = 0.1f; /* in heights */
/* In sure characters, by which the detector's line must read better than the profile's. */
static const float MIN_GAIN = 0.5f;

/* From the image's middle down to the strip's, in the strip's heights. */
static float off_middle(const ocr_image *image, const ocr_strip *strip)
{
    return fabsf(ocr_strip_centre(strip).y - (float)image->height / 2) / ocr_strip_height(strip);
}

/* A line that lies off the middle and at the image's edge belongs to the crop above or below. */
static bool is_neighbour(const ocr_image *image, const ocr_strip *strip)
{
    float off = off_middle(image, strip);
    return off > 0.5f &&
           off + 0.5f + MAX_OFF_EDGE > (float)image->height / 2 / ocr_strip_height(strip);
}

/* The largest sure strip, where those count less that lie toward the top or the bottom. */
static const ocr_strip *main_strip(const ocr_image *image, const ocr_strips *found)
{
    const ocr_strip *best = NULL;
    float heaviest = 0;
    for (const ocr_strip *s = found->items; s < found->items + found->count; s++) {
        float off = off_middle(image, s);
        float weight = s->score * s->length * ocr_strip_height(s) / (1 + 8 * off * off);
        if (fabsf(s->direction.x) >= MIN_ALONG && weight > heaviest)
            best = s, heaviest = weight;
    }
    return best;
}

/* Lengthened over the other strips of its row. */
static ocr_strip whole_row(ocr_strip row, const ocr_strips *found)
{
    if (row.direction.x < 0)
        ocr_strip_reverse(&row);
    float from = 0, to = row.length, height = ocr_strip_height(&row);
    for (const ocr_strip *s = found->items; s < found->items + found->count; s++) {
        ocr_point centre = ocr_strip_centre(s);
        float along = ocr_strip_along(&row, centre);
        if (ocr_distance(centre, ocr_strip_section(&row, along).middle) < MAX_OFF_ROW * height) {
            from = fminf(from, along - s->length / 2);
            to = fmaxf(to, along + s->length / 2);
        }
    }
    return ocr_strip_part(&row, from, to);
}

/* Replaces the job's strip and line, if the detector's row is the better one. */
static ocr_status ask_detector(page_job *job, ocr_error *err)
{
    page_job search = *job;
    search.strips = (ocr_strips){0};
    ocr_status status = pipeline_find(&search, err);
    const ocr_strip *main = status ? NULL : main_strip(job->image, &search.strips);
    if (main) {
        ocr_strip row = whole_row(*main, &search.strips);
        ocr_line line = {0};
        status = pipeline_read_strips(job, &row, 1, &line, err);
        bool astray = is_neighbour(job->image, job->strips.items) &&
                      !is_neighbour(job->image, &row) && pipeline_is_sure(&line);
        float bar = astray ? 0 : pipeline_text_score(job->lines, 1) + MIN_GAIN;
        if (status == OCR_OK && pipeline_text_score(&line, 1) > bar)
            pipeline_swap(job, 0, &row, &line);
        ocr_line_clear(&line);
    }
    ocr_strips_clear(&search.strips);
    return status;
}

ocr_status pipeline_read_only_line(page_job *job, ocr_error *err)
{
    job->lines = calloc(1, sizeof *job->lines);
    if (!job->lines)
        return ocr_no_memory(err);
    ocr_status status = pipeline_read_strips(job, job->strips.items, 1, job->lines, err);
    if (status || (pipeline_is_sure(job->lines) && !is_neighbour(job->image, job->strips.items)))
        return status;
    status = ask_detector(job, err);
    return status || job->detector->map != MODEL_BANDS ? status : pipeline_read_oblique(job, err);
}
