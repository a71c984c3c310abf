/* Finds the boxes near a place without looking at the rest of the page. */
#ifndef OCR_LAYOUT_INDEX_H
#define OCR_LAYOUT_INDEX_H

#include "layout/piece.h"

typedef struct {
    layout_box box;
    size_t id;
    float band;  /* a whole number: which strip across the page holds the box's middle */
    float reach; /* the largest `right` in the band up to here */
} layout_entry;

typedef struct {
    layout_entry *entries; /* by band, then from the left; the caller frees them */
    size_t count;
    layout_box all;
} layout_index;

/* Indexes `count` structs, `stride` bytes apart, that begin with a box. Ids are their positions. */
bool layout_index_build(layout_index *index, const void *items, size_t count, size_t stride);

typedef struct {
    const layout_index *index;
    float left, right, top, bottom;
    size_t at;
} layout_search;

/* The boxes that reach between `left` and `right`, with their middles from `top` to `bottom`. */
layout_search layout_find(const layout_index *index, float left, float right, float top,
                          float bottom);
const layout_entry *layout_next(layout_search *search); /* NULL at the end */

typedef enum { LAYOUT_LEFT, LAYOUT_RIGHT } layout_side;

/* How well `right` follows `left` in a row: lower is better, and INFINITY is not at all. */
float layout_row_cost(layout_box left, layout_box right);
/* The best neighbour in the box's row by that measure, or NULL. A neighbour much taller than the
 * box may be missed, but finds the box when it looks back. */
const layout_entry *layout_beside(const layout_index *index, layout_box box, layout_side side);

#endif
