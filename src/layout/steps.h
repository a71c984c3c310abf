/* The steps of layout_page(), in order. Those that return a bool return false without memory. */
#ifndef OCR_LAYOUT_STEPS_H
#define OCR_LAYOUT_STEPS_H

#include "layout/piece.h"

/* Splits the upright lines that run across a gutter. */
bool layout_split_bridges(ocr_page *page);

/* Sets each piece's zone. Inside a zone, text is read row by row. */
bool layout_find_zones(layout_sheet *sheet);

/* Sorts the pieces into rows, top to bottom and left to right, numbered on from *next_row. */
bool layout_find_rows(layout_piece *pieces, size_t count, int *next_row);

/* Groups the rows of one zone into paragraphs, numbered on from *next_block. */
bool layout_find_blocks(layout_piece *pieces, size_t count, int *next_block);

#endif
