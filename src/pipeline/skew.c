/* Short lines show their slope only roughly, yet a price may stand far from its item. Where a page
 * has no long line, the pairs of lines that seem to share a row vote on its direction. */
#include "pipeline/job.h"

#include "base/util.h"

enum { MAX_VOTERS = 200, STEPS = 40 /* to either side */ };
static const float LONG = 14;     /* in heights: such a line shows its slope well */
static const float REACH = 0.05f; /* radians */

static void vote(float *votes, const ocr_strip *a, const ocr_strip *b, ocr_point direction)
{
    ocr_point between = ocr_minus(ocr_strip_centre(b), ocr_strip_centre(a));
    float along = ocr_dot(between, direction), drop = ocr_dot(between, ocr_across(direction));
    float height = ocr_strip_height(a), ratio = ocr_strip_height(b) / height;
    if (fabsf(along) < 6 * height || fabsf(drop) > REACH * fabsf(along) ||
        fabsf(logf(ratio)) > 0.3f)
        return;
    for (int i = -STEPS; i <= STEPS; i++) {
        float off = (drop - along * REACH * (float)i / STEPS) / (0.15f * height);
        votes[i + STEPS] += fmaxf(1 - off * off, 0);
    }
}

ocr_point pipeline_align_rows(const ocr_strips *strips, ocr_point direction)
{
    for (size_t i = 0; i < strips->count; i++)
        if (strips->items[i].length > LONG * ocr_strip_height(&strips->items[i]))
            return direction;
    float votes[2 * STEPS + 1] = {0}, most = 1.5f, slope = 0;
    for (size_t i = 1; i < OCR_MIN(strips->count, MAX_VOTERS); i++)
        for (size_t j = 0; j < i; j++)
            vote(votes, &strips->items[j], &strips->items[i], direction);
    /* A price also lines up with the item of the next row, at a slope further from the lines'. */
    for (int i = -STEPS; i <= STEPS; i++) {
        float share = (float)i / STEPS, weight = votes[i + STEPS] * (1 - 0.3f * share * share);
        if (weight > most)
            most = weight, slope = REACH * share;
    }
    ocr_point turned = ocr_step(direction, ocr_across(direction), slope);
    return (ocr_point){turned.x / hypotf(1, slope), turned.y / hypotf(1, slope)};
}
