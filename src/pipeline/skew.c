/* Short lines show their slope only roughly, yet a price may stand far from its item. Where a page
 * has no long line, the pairs of lines that seem to share a row vote on its direction. */
#include "pipeline/job.h"

#include "base/util.h"

enum { MAX_VOTERS = 200, STEPS = 40 /* to either side */ };
static const float MAX_SLOPE = 0.05f; /* by which the short lines' own direction may be off */
/* In heights. */
static const float MIN_LONG = 14;         /* such a line shows its slope well */
static const float MIN_DISTANCE = 6;      /* a nearer pair shows no more than its lines do */
static const float ROW_TOLERANCE = 0.15f; /* the error of a strip's middle */
static const float MAX_HEIGHT_RATIO = 1.35f;
static const float MIN_VOTES = 1.5f; /* one pair may line up by chance */
/* A price also lines up with the item of the next row, at a slope further from the lines' own. So
 * votes lose this share at MAX_SLOPE. */
static const float SLOPE_PENALTY = 0.3f;

static void vote(float *votes, const ocr_strip *a, const ocr_strip *b, ocr_point direction)
{
    ocr_point between = ocr_minus(ocr_strip_centre(b), ocr_strip_centre(a));
    float along = ocr_dot(between, direction), drop = ocr_dot(between, ocr_across(direction));
    float height = ocr_strip_height(a), ratio = ocr_strip_height(b) / height;
    if (fabsf(along) < MIN_DISTANCE * height || fabsf(drop) > MAX_SLOPE * fabsf(along) ||
        fmaxf(ratio, 1 / ratio) > MAX_HEIGHT_RATIO)
        return;
    for (int i = -STEPS; i <= STEPS; i++) {
        float off = (drop - along * MAX_SLOPE * (float)i / STEPS) / (ROW_TOLERANCE * height);
        votes[i + STEPS] += fmaxf(1 - off * off, 0);
    }
}

ocr_point pipeline_align_rows(const ocr_strips *strips, ocr_point direction)
{
    for (size_t i = 0; i < strips->count; i++)
        if (ocr_strip_aspect(&strips->items[i]) > MIN_LONG)
            return direction;
    float votes[2 * STEPS + 1] = {0}, most = MIN_VOTES, slope = 0;
    for (size_t i = 1; i < OCR_MIN(strips->count, MAX_VOTERS); i++)
        for (size_t j = 0; j < i; j++)
            vote(votes, &strips->items[j], &strips->items[i], direction);
    for (int i = -STEPS; i <= STEPS; i++) {
        float share = (float)i / STEPS;
        float weight = votes[i + STEPS] * (1 - SLOPE_PENALTY * share * share);
        if (weight > most)
            most = weight, slope = MAX_SLOPE * share;
    }
    ocr_point turned = ocr_step(direction, ocr_across(direction), slope);
    return (ocr_point){turned.x / hypotf(1, slope), turned.y / hypotf(1, slope)};
}
