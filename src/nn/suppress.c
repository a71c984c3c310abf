#include "nn/tensor.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    float score;
    size_t index;
} candidate;

static int by_falling_score(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    return a->score != b->score ? OCR_ORDER(b->score, a->score) : OCR_ORDER(a->index, b->index);
}

bool nn_suppress(const float *scores, size_t count, nn_overlap overlap, const void *context,
                 float threshold, size_t limit, size_t *kept, size_t *kept_count)
{
    *kept_count = 0;
    candidate *order = calloc(count + 1, sizeof *order);
    if (!order)
        return false;
    for (size_t i = 0; i < count; i++)
        order[i] = (candidate){isnan(scores[i]) ? -INFINITY : scores[i], i};
    qsort(order, count, sizeof *order, by_falling_score);
    for (size_t i = 0; i < count && *kept_count < limit; i++) {
        size_t k = 0;
        while (k < *kept_count && !(overlap(context, kept[k], order[i].index) > threshold))
            k++;
        if (k == *kept_count)
            kept[(*kept_count)++] = order[i].index;
    }
    free(order);
    return true;
}
