#include "layout/index.h"

#include "base/util.h"

#include <stdlib.h>

/* In text heights: what two boxes of a row share from top to bottom, and so how far their middles
 * are apart at most; and the most that being out of line adds to the cost of a gap. */
static const float MIN_SHARED = 0.4f, MAX_OFFSET = 0.7f, MAX_OFFSET_COST = 1.5f;
/* Of the size of the text beside it. */
static const float MIN_DROP_CAPITAL = 1.8f;

static float band_of(const layout_index *index, float y)
{
    return floorf(y / index->all.height);
}

static int by_band(const void *left, const void *right)
{
    const layout_entry *a = left, *b = right;
    if (a->band != b->band)
        return OCR_ORDER(a->band, b->band);
    if (a->box.left != b->box.left)
        return OCR_ORDER(a->box.left, b->box.left);
    return OCR_ORDER(a->id, b->id);
}

bool layout_index_build(layout_index *index, const void *items, size_t count, size_t stride)
{
    layout_entry *entries = calloc(count + 1, sizeof *entries);
    *index = (layout_index){entries, count, {INFINITY, -INFINITY, 0, 1}};
    if (!entries)
        return false;
    /* The harmonic mean, so that a few huge letters do not crowd the small ones into one band. */
    double inverse_heights = 0;
    for (size_t i = 0; i < count; i++) {
        layout_box box = *(const layout_box *)((const char *)items + i * stride);
        entries[i] = (layout_entry){.box = box, .id = i};
        index->all.left = fminf(index->all.left, box.left);
        index->all.right = fmaxf(index->all.right, box.right);
        inverse_heights += 1 / box.height;
    }
    if (inverse_heights > 0)
        index->all.height = (float)((double)count / inverse_heights);
    for (size_t i = 0; i < count; i++)
        entries[i].band = band_of(index, entries[i].box.mid);
    qsort(entries, count, sizeof *entries, by_band);
    for (size_t i = 0; i < count; i++) {
        bool same_band = i > 0 && entries[i - 1].band == entries[i].band;
        entries[i].reach =
            fmaxf(entries[i].box.right, same_band ? entries[i - 1].reach : -INFINITY);
    }
    return true;
}

/* The first entry from `from` on that is past `band`, or in it and reaches `left`. */
static size_t seek(const layout_index *index, size_t from, float band, float left)
{
    for (size_t to = index->count; from < to;) {
        size_t middle = from + (to - from) / 2;
        const layout_entry *entry = &index->entries[middle];
        if (entry->band < band || (entry->band == band && entry->reach < left))
            from = middle + 1;
        else
            to = middle;
    }
    return from;
}

layout_search layout_find(const layout_index *index, float left, float right, float top,
                          float bottom)
{
    size_t at = seek(index, 0, band_of(index, top), left);
    return (layout_search){index, left, right, top, bottom, at};
}

const layout_entry *layout_next(layout_search *s)
{
    float last_band = band_of(s->index, s->bottom);
    while (s->at < s->index->count) {
        const layout_entry *entry = &s->index->entries[s->at++];
        if (entry->band > last_band)
            break;
        if (entry->reach < s->left)
            s->at = seek(s->index, s->at, entry->band, s->left);
        else if (entry->box.left > s->right)
            s->at = seek(s->index, s->at, entry->band, INFINITY);
        else if (entry->box.right >= s->left && entry->box.mid >= s->top &&
                 entry->box.mid <= s->bottom)
            return entry;
    }
    return NULL;
}

float layout_row_cost(layout_box left, layout_box right)
{
    float height = fminf(left.height, right.height), gap = right.left - left.right;
    float shared = fminf(layout_bottom(left), layout_bottom(right)) -
                   fmaxf(layout_top(left), layout_top(right));
    if (shared < MIN_SHARED * height || layout_centre(left) >= layout_centre(right) ||
        -gap > fminf(layout_width(left), layout_width(right)) / 2)
        return INFINITY;
    /* A drop capital belongs to the first of the lines beside it. */
    bool by_tops = layout_size_ratio(left, right) > MIN_DROP_CAPITAL;
    float offset = by_tops ? layout_top(left) - layout_top(right) : left.mid - right.mid;
    /* Capped, so that nothing beyond a box is preferred to the box itself. */
    return fmaxf(gap, 0) + fminf(2 * fabsf(offset), MAX_OFFSET_COST * height);
}

const layout_entry *layout_beside(const layout_index *index, layout_box box, layout_side side)
{
    const layout_entry *best = NULL;
    float best_cost = INFINITY, reach = 2 * box.height;
    do {
        reach *= 4;
        float from = side == LAYOUT_LEFT ? box.left - reach : layout_centre(box);
        float to = side == LAYOUT_LEFT ? layout_centre(box) : box.right + reach;
        layout_search search = layout_find(index, from, to, box.mid - MAX_OFFSET * box.height,
                                           box.mid + MAX_OFFSET * box.height);
        for (const layout_entry *entry; (entry = layout_next(&search));) {
            float cost = side == LAYOUT_LEFT ? layout_row_cost(entry->box, box)
                                             : layout_row_cost(box, entry->box);
            if (cost < best_cost) {
                best = entry;
                best_cost = cost;
            }
        }
    } while (best_cost > reach && reach < layout_width(index->all));
    return best;
}
