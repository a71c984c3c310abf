/* A part of a page may be upside down on its own, as one of two receipts on a scanner is. Words
 * show that by themselves. Figures often read well either way, as 900 and 006 do, so they lie as
 * the nearest words do. */
#include "pipeline/job.h"

#include "base/util.h"
#include "page/script.h"
#include "pipeline/evidence.h"

#include <stdlib.h>

static const float RATHER_BACKWARD = -0.3f; /* of a strip's `forward` */
static const float ALONG = 0.6f;            /* a cosine with the page's direction */
/* A line is tried from this many heights on. It is turned if it then reads surely or, being long,
 * is worth half of what clean print is for each height. */
static const float MIN_ASPECT = 2.6f, MIN_LONG_ASPECT = 6, MIN_WORTH = 0.4f;
static const float MIN_EITHER_WAY =
    0.9f;                 /* the confidence of figures that stay as they were read */
enum { MIN_LETTERS = 5 }; /* fewer may be figures upside down, or a word like NOON */

static bool is_along(const page_job *job, size_t index)
{
    return ocr_dot(job->strips.items[index].direction, job->direction) > ALONG;
}

bool pipeline_shows_its_way(const ocr_line *line)
{
    return pipeline_is_sure(line) && ocr_script_letters(line->text) >= MIN_LETTERS;
}

static bool may_be_inverted(const page_job *job, size_t index)
{
    const ocr_strip *strip = &job->strips.items[index];
    const ocr_line *line = &job->lines[index];
    return ocr_strip_aspect(strip) > MIN_ASPECT && !pipeline_is_sure(line) &&
           (strip->forward < RATHER_BACKWARD || pipeline_text_worth(line) <= 0);
}

static bool is_plainly_inverted(const page_job *job, size_t index, const ocr_line *turned)
{
    float aspect = ocr_strip_aspect(&job->strips.items[index]);
    bool either_way =
        job->lines[index].confidence >= MIN_EITHER_WAY && !pipeline_shows_its_way(turned);
    return !either_way && !evidence_has_marker(turned) &&
           pipeline_is_better(turned, &job->lines[index]) &&
           (pipeline_is_sure(turned) ||
            (aspect > MIN_LONG_ASPECT && pipeline_text_worth(turned) > MIN_WORTH * aspect));
}

static bool shows_no_way(const page_job *job, size_t index)
{
    return !pipeline_shows_its_way(&job->lines[index]);
}

static float distance_to(const ocr_strip *strip, ocr_point p)
{
    float along = ocr_strip_along(strip, p);
    return ocr_distance(p, ocr_strip_section(strip, OCR_CLAMP(along, 0, strip->length)).middle);
}

static bool follows_its_neighbour(const page_job *job, size_t index, const ocr_line *turned)
{
    const ocr_strip *strips = job->strips.items;
    float nearest = INFINITY;
    bool inverted = false;
    for (size_t i = 0; i < job->strips.count; i++) {
        float distance = distance_to(&strips[i], ocr_strip_centre(&strips[index]));
        if (distance < nearest && pipeline_shows_its_way(&job->lines[i]))
            nearest = distance, inverted = ocr_dot(strips[i].direction, job->direction) < -ALONG;
    }
    if (!inverted)
        return !pipeline_is_sure(&job->lines[index]) && is_plainly_inverted(job, index, turned);
    return turned->word_count > 0 && !pipeline_is_better(&job->lines[index], turned);
}

/* Reads some of the strips that run with the page backwards too, and turns those that pass. */
static ocr_status turn(page_job *job, bool (*is_tried)(const page_job *, size_t),
                       bool (*passes)(const page_job *, size_t, const ocr_line *), ocr_error *err)
{
    ocr_strip *turned = calloc(job->strips.count + 1, sizeof *turned);
    if (!turned)
        return ocr_no_memory(err);
    for (size_t i = 0; i < job->strips.count; i++) {
        if (is_along(job, i) && is_tried(job, i)) {
            turned[i] = job->strips.items[i];
            ocr_strip_reverse(&turned[i]);
        }
    }
    ocr_line *lines;
    ocr_status status = pipeline_read_some(job, turned, &lines, err);
    for (size_t i = 0; status == OCR_OK && i < job->strips.count; i++)
        if (turned[i].length > 0 && passes(job, i, &lines[i]))
            pipeline_swap(job, i, &turned[i], &lines[i]);
    pipeline_free_lines(job, lines);
    free(turned);
    return status;
}

ocr_status pipeline_turn_inverted(page_job *job, ocr_error *err)
{
    ocr_status status = turn(job, may_be_inverted, is_plainly_inverted, err);
    for (size_t i = 0; status == OCR_OK && i < job->strips.count; i++)
        if (ocr_dot(job->strips.items[i].direction, job->direction) < -ALONG &&
            pipeline_shows_its_way(&job->lines[i]))
            return turn(job, shows_no_way, follows_its_neighbour, err);
    return status;
}
