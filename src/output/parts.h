/* A page's blocks and rows as runs of its lines, and their places in whole pixels. */
#ifndef OCR_OUTPUT_PARTS_H
#define OCR_OUTPUT_PARTS_H

#include "page/place.h"

#include <stdbool.h>

typedef struct {
    const ocr_line *lines;
    size_t count;
} output_part;

static inline output_part output_whole_page(const ocr_page *page)
{
    return (output_part){page->lines, page->line_count};
}

/* These move the first block or row of `rest` into `part`; false when none is left. */
bool output_take_block(output_part *rest, output_part *part);
bool output_take_row(output_part *rest, output_part *part);

static inline ocr_quad output_quad(const ocr_page *page, const ocr_quad *quad)
{
    return ocr_place_quad(page, quad);
}

static inline ocr_box output_box(const ocr_page *page, const ocr_quad *quad)
{
    return ocr_place_box(page, quad);
}

static inline ocr_box output_part_box(const ocr_page *page, output_part part)
{
    return ocr_place_lines(page, part.lines, part.count);
}

/* The baseline of a row's longest line, drawn out to the row's ends, in reading direction. */
void output_baseline(output_part row, ocr_point *from, ocr_point *to);
/* The clockwise quarter turns, 0 to 3, nearest to a direction on the screen. */
int output_quarter_turns(ocr_point direction);

#endif
