/* Lines to rows, blocks and reading order, by geometry alone. */
#ifndef OCR_LAYOUT_LAYOUT_H
#define OCR_LAYOUT_LAYOUT_H

#include "page/page.h"

#include <stdbool.h>

typedef struct {
    bool by_rows; /* read row by row across the page, whatever columns it has */
} layout_options;

/* Puts page->lines in reading order, and makes the blocks from them and the graphics. It works in
 * the frame that the page's rotation and skew set upright. A line that bridges two columns becomes
 * two lines. */
ocr_status layout_page(ocr_page *page, const layout_options *options, ocr_error *err);

/* Whether most letters are in lines that run from right to left. */
bool layout_runs_leftward(const ocr_line *lines, size_t count);

typedef struct {
    ocr_font font;
    int depth;     /* of its number: 2 for "3.1", and 0 where it has none */
    bool capitals; /* it has no small letters */
    int level;
} layout_heading;
layout_heading layout_describe_heading(const ocr_line *first, ocr_font font);
/* Sets the level of each heading, by how it stands among all of them. Sizes may be in any one unit.
 * False without memory. */
bool layout_rank_headings(layout_heading *headings, size_t count);

/* Words that stay together, at their place in a grid of equal characters. */
typedef struct {
    const ocr_word *words;
    size_t word_count;
    int row, column; /* from 0 */
    int width;       /* in columns, with one space between the words */
} layout_cell;

/* The page as a typewriter would set it. The caller frees *cells, which come row by row, left to
 * right, with at least one column between them. */
ocr_status layout_grid(const ocr_page *page, layout_cell **cells, size_t *count, ocr_error *err);

#endif
