/* What tells the kind of a block. Each step gives its kind to blocks that are still paragraphs. */
#ifndef OCR_LAYOUT_KINDS_H
#define OCR_LAYOUT_KINDS_H

#include "layout/drawing.h"
#include "layout/words.h"

typedef struct {
    ocr_block *block;
    layout_piece *first, *last;
    ocr_rect rect;
    layout_census census;
    int rows, words;
    bool has_cells; /* a row has a gap wider than any between words */
} layout_part;

typedef struct {
    const layout_sheet *sheet;
    const layout_drawing *drawing;
    ocr_font body; /* of the paragraphs */
    layout_part *parts;
    size_t count;
} layout_parts;

static inline bool layout_is_paragraph(const layout_part *part)
{
    return part->block->kind == OCR_BLOCK_PARAGRAPH;
}

/* In this order. Those that return a bool return false without memory. */
bool layout_find_code(const layout_parts *page);
void layout_find_margins(const layout_parts *page);
void layout_find_footnotes(const layout_parts *page);
bool layout_find_headings(const layout_parts *page);

#endif
