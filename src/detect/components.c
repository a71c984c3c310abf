#include "detect/components.h"

#include "base/select.h"
#include "base/sets.h"
#include "base/util.h"

#include <stdint.h>
#include <stdlib.h>

typedef struct {
    detect_run *runs;
    size_t count, capacity;
} run_list;

/* One of `floats` and `bytes` is NULL. */
typedef struct {
    const float *floats;
    const uint8_t *bytes, *thresholds;
    float threshold;
    size_t stride;
    int width, height;
} map;

static uint32_t mask_at(const map *m, int x, int y)
{
    size_t at = (size_t)y * m->stride + (size_t)x, count = (size_t)(m->width - x);
    return m->floats ? ocr_mask_above(m->floats + at, count, m->threshold)
                     : ocr_mask_bytes_above(m->bytes + at, m->thresholds + x, count);
}

OCR_WIDE static bool append_row(run_list *list, const map *m, int y)
{
    size_t most = list->count + (size_t)m->width / 2 + 1;
    if (!list->runs || most > list->capacity) {
        detect_run *grown = realloc(list->runs, 2 * most * sizeof *grown);
        if (!grown)
            return false;
        list->runs = grown;
        list->capacity = 2 * most;
    }
    int left = -1; /* of the open run */
    uint32_t before = 0;
    for (int x = 0; x <= m->width; x += OCR_MASK_BITS) {
        uint32_t bits = mask_at(m, x, y);
        for (uint32_t edges = bits ^ (bits << 1 | before); edges; edges &= edges - 1) {
            int at = x + __builtin_ctz(edges);
            if (left >= 0)
                list->runs[list->count++] = (detect_run){y, left, at};
            left = left < 0 ? at : -1;
        }
        before = bits >> (OCR_MASK_BITS - 1);
    }
    return true;
}

static void link_runs(const run_list *list, size_t *parent)
{
    size_t above = 0;
    for (size_t i = 0; i < list->count; i++) {
        const detect_run *run = &list->runs[i];
        parent[i] = i;
        while (list->runs[above].y < run->y - 1 ||
               (list->runs[above].y < run->y && list->runs[above].right <= run->left))
            above++;
        for (size_t j = above; j < i && list->runs[j].y < run->y && list->runs[j].left < run->right;
             j++)
            ocr_sets_join(parent, i, j);
    }
}

/* A counting sort of the runs by their set. */
static void group_runs(detect_components *out, const run_list *list, size_t *label)
{
    out->count = ocr_sets_number(label, list->count);
    for (size_t i = 0; i < list->count; i++)
        out->first[label[i] + 2]++;
    for (size_t i = 2; i <= out->count; i++)
        out->first[i] += out->first[i - 1];
    for (size_t i = 0; i < list->count; i++)
        out->runs[out->first[label[i] + 1]++] = list->runs[i];
}

static bool find(detect_components *out, const map *m)
{
    run_list list = {0};
    bool ok = true;
    for (int y = 0; ok && y < m->height; y++)
        ok = append_row(&list, m, y);
    size_t *parent = malloc((list.count + 1) * sizeof *parent);
    *out = (detect_components){malloc((list.count + 1) * sizeof *out->runs),
                               calloc(list.count + 2, sizeof *out->first), 0};
    ok = ok && parent && out->runs && out->first;
    if (ok) {
        link_runs(&list, parent);
        group_runs(out, &list, parent);
    } else {
        detect_components_free(out);
    }
    free(parent);
    free(list.runs);
    return ok;
}

bool detect_components_find(detect_components *out, const float *values, int width, int height,
                            size_t stride, float threshold)
{
    return find(out, &(map){values, NULL, NULL, threshold, stride, width, height});
}

bool detect_components_of_bytes(detect_components *out, const uint8_t *values, int width,
                                int height, const uint8_t *thresholds)
{
    return find(out, &(map){NULL, values, thresholds, 0, (size_t)width, width, height});
}

void detect_components_free(detect_components *components)
{
    free(components->runs);
    free(components->first);
    *components = (detect_components){0};
}
