/* Lines as upright boxes, in a frame where text runs to the right and down. Lengths in this folder
 * are in text heights, so that nothing depends on resolution or type size. */
#ifndef OCR_LAYOUT_PIECE_H
#define OCR_LAYOUT_PIECE_H

#include "base/quantile.h"
#include "page/page.h"

#include <stdbool.h>

typedef struct {
    float left, right;
    float mid, height; /* the middle from top to bottom, and the height of the type */
} layout_box;

static inline float layout_width(layout_box b)
{
    return b.right - b.left;
}

static inline float layout_centre(layout_box b)
{
    return (b.left + b.right) / 2;
}

static inline float layout_top(layout_box b)
{
    return b.mid - b.height / 2;
}

static inline float layout_bottom(layout_box b)
{
    return b.mid + b.height / 2;
}

/* The length that two boxes share from left to right; negative for a gap. */
static inline float layout_overlap(layout_box a, layout_box b)
{
    return fminf(a.right, b.right) - fmaxf(a.left, b.left);
}

/* The larger height over the smaller. */
static inline float layout_size_ratio(layout_box a, layout_box b)
{
    return fmaxf(a.height, b.height) / fminf(a.height, b.height);
}

/* The box around both, with a middle and height in which each counts by its width. */
layout_box layout_join(layout_box a, layout_box b);

typedef struct {
    ocr_point along, down; /* a point's dot products with these are its coordinates */
    float stretch;         /* makes pixels square when it multiplies their y */
} layout_frame;

layout_box layout_measure(const layout_frame *frame, const ocr_quad *quad);

typedef struct {
    layout_box box;
    const ocr_line *line;
    float slope;
    float first_word; /* its width */
    int zone;         /* the column or other part of the page, numbered in reading order */
    int row, block;
} layout_piece;

/* The lines of a page that run one way. A label up the margin is on another sheet than the body. */
typedef struct {
    layout_frame frame;
    layout_piece *pieces; /* top to bottom at first */
    size_t count;
} layout_sheet;

enum { LAYOUT_SHEETS = 4 };

/* Fills the sheet of the lines that are turned by `turns` quarters from the upright page. Its
 * `pieces` must have room for all lines. */
bool layout_take_sheet(const ocr_page *page, int turns, layout_sheet *sheet);

#endif
