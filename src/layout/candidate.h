/* A rectangle that may hold a table, and the text that it is judged by. Tables that rules or a
 * header announce are found before the columns of the page, which their own would be taken for. */
#ifndef OCR_LAYOUT_CANDIDATE_H
#define OCR_LAYOUT_CANDIDATE_H

#include "layout/region.h"
#include "layout/table.h"

/* In text heights: rules this near each other touch, as at a round corner. */
#define LAYOUT_MAX_JOINT 0.7f
/* In text heights: how far the ends of a table's rules and rows may differ, and its least width. */
#define LAYOUT_MAX_END_OFFSET 1.2f
#define LAYOUT_MIN_TABLE_WIDTH 6
/* Of a side of a frame: what its rule covers. */
#define LAYOUT_MIN_SIDE 0.75f

/* How many candidates of each kind are tried. Each costs a pass over the pieces. */
static inline size_t layout_max_tries(const layout_regions *r)
{
    const size_t budget = 400000; /* pieces, over all passes */
    return OCR_MIN((size_t)2 * LAYOUT_MAX_REGIONS, budget / r->sheet->count + 1);
}

/* The free pieces above, in and below a candidate. */
typedef struct {
    layout_piece *pieces;
    layout_text_rows rows;
} layout_strip;

static inline ocr_rect layout_whole_height(ocr_rect rect)
{
    return (ocr_rect){rect.left, -INFINITY, rect.right, INFINITY};
}

/* False without memory. The strip must be freed even then. */
bool layout_take_strip(const layout_regions *r, ocr_rect rect, layout_strip *s);
void layout_strip_free(layout_strip *s);

size_t layout_rows_above(layout_text_rows rows, float y);
bool layout_sticks_out(const layout_text_row *row, ocr_rect rect);
/* It has four sides. Those of a drawn one are more than the edges of shades. */
bool layout_is_frame(const layout_regions *r, ocr_rect f);
bool layout_is_drawn_frame(const layout_regions *r, ocr_rect f);

/* Builds the table of the rows in `rect` and, unless that is a closed lattice, of those around it
 * that keep its columns. It has no rows where there is no text. False without memory. */
bool layout_build_in(const layout_regions *r, const layout_strip *s, ocr_rect rect,
                     layout_table *t);
/* Whether rows go on beside the rules, which then only underline some columns of a wider table. */
bool layout_goes_on_beside(const layout_regions *r, const layout_table *t);

#endif
