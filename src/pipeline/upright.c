/* Which way is up. The detector's guess comes free; the recogniser has the last word, and is asked
 * to read both ways only where that guess is weak or reads badly. */
#include "pipeline/job.h"

#include "base/util.h"

#include <stdlib.h>

enum { SAMPLE = 6 };
static const float SHORT = 1.3f;  /* in heights: such a mark does not show its direction */
static const float MIN_MERIT = 4; /* fewer sure characters do not turn a page */
static const ocr_point QUARTERS[4] = {{1, 0}, {0, -1}, {-1, 0}, {0, 1}}; /* by rotation / 90 */

static float pieces_of(const ocr_strip *strip)
{
    return strip->length / ocr_strip_height(strip);
}

/* The mean axis of the lines that are nearest to a direction, pointing its way. */
static ocr_point mean_axis(const ocr_strips *strips, ocr_point near, float least_cosine)
{
    ocr_point sum = {near.x / 100, near.y / 100};
    for (const ocr_strip *s = strips->items; s < strips->items + strips->count; s++) {
        float cosine = ocr_dot(s->direction, near), pieces = pieces_of(s);
        if (fabsf(cosine) > least_cosine && pieces > SHORT)
            sum = ocr_step(sum, s->direction, copysignf(pieces * pieces, cosine));
    }
    float size = hypotf(sum.x, sum.y);
    return (ocr_point){sum.x / size, sum.y / size};
}

/* The direction in which most of the text seems to run. */
static ocr_point guess_direction(const ocr_strips *strips)
{
    ocr_point doubled = {SHORT, 0};
    for (const ocr_strip *s = strips->items; s < strips->items + strips->count; s++) {
        ocr_point d = s->direction, twice = {d.x * d.x - d.y * d.y, 2 * d.x * d.y};
        doubled = ocr_step(doubled, twice, fmaxf(pieces_of(s) - SHORT, 0));
    }
    float angle = atan2f(doubled.y, doubled.x) / 2;
    ocr_point axis = mean_axis(strips, (ocr_point){cosf(angle), sinf(angle)}, 0.8f);
    axis = mean_axis(strips, axis, 0.99f);
    float votes = fabsf(axis.x) > fabsf(axis.y) ? 2 : 0;
    for (const ocr_strip *s = strips->items; s < strips->items + strips->count; s++)
        votes += s->forward * ocr_dot(s->direction, axis) * pieces_of(s);
    return votes < 0 ? (ocr_point){-axis.x, -axis.y} : axis;
}

static ocr_strip reversed(ocr_strip strip)
{
    ocr_strip_reverse(&strip);
    return strip;
}

/* Points the strips along the page's direction. Those that may run another way are added in that
 * way too, and the better reading will win. */
static bool align(ocr_strips *strips, ocr_point direction)
{
    bool done = true;
    for (size_t i = 0, count = strips->count; done && i < count; i++) {
        ocr_strip *s = &strips->items[i];
        if (ocr_dot(s->direction, direction) < 0)
            ocr_strip_reverse(s);
        bool across = ocr_dot(s->direction, direction) < 0.6f;
        ocr_strip other = reversed(*s);
        if (across && pieces_of(s) < SHORT) {
            float height = ocr_strip_height(s);
            *s = ocr_strip_straight(ocr_strip_centre(s), direction, 0.7f * height,
                                    fmaxf(height, 1.3f * s->length));
            s->score = other.score;
        } else if (across || (s->forward < -0.3f && pieces_of(s) > 2 * SHORT)) {
            done = ocr_strips_add(strips, &other);
        }
    }
    return done;
}

static void drop_lines(page_job *job)
{
    for (size_t i = 0; job->lines && i < job->strips.count; i++)
        ocr_line_clear(&job->lines[i]);
    free(job->lines);
    job->lines = NULL;
}

/* Reads the first `count` strips, and what align() adds to them. */
static ocr_status read_along(page_job *job, size_t count, ocr_point direction, ocr_error *err)
{
    drop_lines(job);
    job->strips.count = count;
    if (align(&job->strips, direction))
        job->lines = calloc(job->strips.count + 1, sizeof *job->lines);
    if (!job->lines)
        return ocr_no_memory(err);
    return recognize_lines(job->recognizer, job->image, job->strips.items, job->strips.count,
                           job->pool, job->lines, err);
}

/* The longest strips that run along the direction. Returns how many. */
static size_t pick_sample(const ocr_strips *strips, ocr_point direction, size_t picked[SAMPLE + 1])
{
    size_t count = 0;
    for (size_t i = 0; i < strips->count; i++) {
        const ocr_strip *s = &strips->items[i];
        if (ocr_dot(s->direction, direction) < 0.8f)
            continue;
        size_t at = count;
        for (; at > 0 && pieces_of(&strips->items[picked[at - 1]]) < pieces_of(s); at--)
            picked[at] = picked[at - 1];
        picked[at] = i;
        count = OCR_MIN(count + 1, SAMPLE);
    }
    return count;
}

/* The merit of a sample of lines as they were read, and, unless that is clearly right, backwards.
 */
static ocr_status weigh_both_ways(const page_job *job, ocr_point direction, float merits[2],
                                  ocr_error *err)
{
    size_t picked[SAMPLE + 1], count = pick_sample(&job->strips, direction, picked);
    ocr_strip backwards[SAMPLE] = {0};
    float pieces = 0, votes = 0;
    merits[0] = merits[1] = 0;
    for (size_t i = 0; i < count; i++) {
        const ocr_strip *s = &job->strips.items[picked[i]];
        backwards[i] = reversed(*s);
        merits[0] += pipeline_merit(&job->lines[picked[i]]);
        pieces += pieces_of(s);
        votes += s->forward * pieces_of(s);
    }
    bool level = direction.x > fabsf(direction.y);
    if (level && merits[0] >= (votes > 0.5f * pieces ? 0.5f : 1.2f) * pieces)
        return OCR_OK;
    ocr_line lines[SAMPLE] = {{0}};
    ocr_status status =
        recognize_lines(job->recognizer, job->image, backwards, count, job->pool, lines, err);
    for (size_t i = 0; i < count; i++) {
        merits[1] += pipeline_merit(&lines[i]);
        ocr_line_clear(&lines[i]);
    }
    return status;
}

static int quarter_of(ocr_point direction)
{
    int best = 0;
    for (int i = 1; i < 4; i++) /* 45 degrees, and a little more, is still upright */
        if (ocr_dot(direction, QUARTERS[i]) >
            ocr_dot(direction, QUARTERS[best]) + (best ? 0 : 0.03f))
            best = i;
    return best;
}

ocr_status pipeline_read_upright(page_job *job, ocr_error *err)
{
    size_t count = job->strips.count;
    ocr_point direction = guess_direction(&job->strips);
    float merits[2] = {0};
    ocr_status status = read_along(job, count, direction, err);
    if (status == OCR_OK)
        status = weigh_both_ways(job, direction, merits, err);
    /* Upright wins unless the other way reads much better. */
    float bias = quarter_of(direction) == 0 ? 2 : quarter_of(direction) == 2 ? 0.5f : 1;
    bool back = merits[1] > bias * merits[0];
    ocr_point best = back ? (ocr_point){-direction.x, -direction.y} : direction;
    if (quarter_of(best) != 0 && merits[back] < MIN_MERIT)
        best = quarter_of(direction) == 0 ? direction : mean_axis(&job->strips, QUARTERS[0], 0.8f);
    if (status == OCR_OK && (best.x != direction.x || best.y != direction.y))
        status = read_along(job, count, best, err);

    int quarter = quarter_of(best);
    best = pipeline_align_rows(&job->strips, best);
    job->page->rotation = 90 * quarter;
    job->page->skew =
        atan2f(ocr_dot(best, ocr_across(QUARTERS[quarter])), ocr_dot(best, QUARTERS[quarter]));
    job->page->rotation_confidence =
        fabsf(merits[0] - merits[1]) / (merits[0] + merits[1] + MIN_MERIT);
    return status;
}
