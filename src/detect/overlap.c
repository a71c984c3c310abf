#include "detect/overlap.h"

#include "base/util.h"
#include "nn/nn.h"

#include <stdlib.h>

float detect_overlap(const ocr_strip *a, const ocr_strip *b, detect_measure measure)
{
    enum { COLUMNS = 16, ROWS = 8 };
    float area_a = ocr_strip_area(a), area_b = ocr_strip_area(b);
    const ocr_strip *small = area_a < area_b ? a : b, *large = area_a < area_b ? b : a;
    int inside = 0;
    for (int i = 0; i < COLUMNS; i++) {
        ocr_section own = ocr_strip_section(small, small->length * ((float)i + 0.5f) / COLUMNS);
        float along = ocr_strip_along(large, own.middle);
        if (along < 0 || along > large->length)
            continue;
        ocr_section other = ocr_strip_section(large, along);
        for (int j = 0; j < ROWS; j++) {
            ocr_point p = ocr_step(own.middle, own.down, ((float)j + 0.5f) / ROWS - 0.5f);
            inside += 2 * fabsf(ocr_dot(ocr_minus(p, other.middle), other.down)) <=
                      ocr_dot(other.down, other.down);
        }
    }
    float share = (float)inside / (COLUMNS * ROWS), shared = share * OCR_MIN(area_a, area_b);
    return measure == DETECT_OF_SMALLER ? share : shared / (area_a + area_b - shared);
}

typedef struct {
    ocr_point low, high;
    size_t index;
} bounds;

static bounds bounds_of(const ocr_strip *strip, size_t index)
{
    bounds b = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, index};
    for (int i = 0; i <= 2; i++) {
        ocr_section s = ocr_strip_section(strip, strip->length * (float)i / 2);
        ocr_point half = {fabsf(s.down.x) / 2, fabsf(s.down.y) / 2};
        b.low =
            (ocr_point){fminf(b.low.x, s.middle.x - half.x), fminf(b.low.y, s.middle.y - half.y)};
        b.high =
            (ocr_point){fmaxf(b.high.x, s.middle.x + half.x), fmaxf(b.high.y, s.middle.y + half.y)};
    }
    return b;
}

static int by_top(const void *left, const void *right)
{
    const bounds *a = left, *b = right;
    return a->low.y != b->low.y ? OCR_ORDER(a->low.y, b->low.y) : OCR_ORDER(a->index, b->index);
}

typedef struct {
    const ocr_strip *strips;
    const detect_exemption *exempt;
    const bounds *boxes;
    detect_measure measure;
} group;

static float overlap_in_group(const void *context, size_t kept, size_t candidate)
{
    const group *g = context;
    const bounds *a = &g->boxes[kept], *b = &g->boxes[candidate];
    if (a->high.y < b->low.y || b->high.y < a->low.y || a->high.x < b->low.x ||
        b->high.x < a->low.x ||
        (g->exempt && g->exempt->holds(g->exempt->context, a->index, b->index)))
        return 0;
    return detect_overlap(&g->strips[a->index], &g->strips[b->index], g->measure);
}

bool detect_suppress(const ocr_strips *strips, const float *ranks, const detect_exemption *exempt,
                     detect_measure measure, float threshold, bool *kept)
{
    size_t count = strips->count;
    bounds *boxes = calloc(count + 1, sizeof *boxes);
    float *sorted = calloc(count + 1, sizeof *sorted);
    size_t *winners = calloc(count + 1, sizeof *winners);
    bool done = boxes && sorted && winners;
    for (size_t i = 0; done && i < count; i++) {
        boxes[i] = bounds_of(&strips->items[i], i);
        kept[i] = false;
    }
    if (done)
        qsort(boxes, count, sizeof *boxes, by_top);
    /* Groups that a horizontal line parts are taken on their own, which keeps a long page quick. */
    for (size_t first = 0, end; done && first < count; first = end) {
        float bottom = boxes[first].low.y;
        for (end = first; end == first || (end < count && boxes[end].low.y <= bottom); end++) {
            bottom = fmaxf(bottom, boxes[end].high.y);
            sorted[end - first] = ranks[boxes[end].index];
        }
        group g = {strips->items, exempt, boxes + first, measure};
        size_t size = end - first, won = 0;
        done = nn_suppress(sorted, size, overlap_in_group, &g, threshold, size, winners, &won);
        for (size_t i = 0; i < won; i++)
            kept[boxes[first + winners[i]].index] = true;
    }
    free(boxes);
    free(sorted);
    free(winners);
    return done;
}
