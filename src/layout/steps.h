/* The steps of layout_page(), in order. Those that return a bool return false without memory. */
#ifndef OCR_LAYOUT_STEPS_H
#define OCR_LAYOUT_STEPS_H

#include "layout/drawing.h"

/* Sets the fonts of a sheet's pieces, and its height, space and body. */
bool layout_measure_type(layout_sheet *sheet);

/* These change the page's lines, so the sheet must be taken again after each. They take false
 * spaces out of monospaced text; join drop capitals to their words, and stacked letters to each
 * other; and split the lines that run across a gutter or a rule. */
bool layout_close_spaces(ocr_page *page, const layout_sheet *sheet);
bool layout_join_letters(ocr_page *page, const layout_sheet *sheet);
bool layout_split_bridges(ocr_page *page, const layout_sheet *sheet, const layout_drawing *drawing);

/* Marks the pieces that have one of the drawing's bullets before them. */
void layout_place_bullets(layout_sheet *sheet, const layout_drawing *drawing);

/* Sets each piece's zone. Inside a zone, text is read row by row. */
bool layout_find_zones(layout_sheet *sheet, const layout_drawing *drawing);

/* Sorts the pieces into rows, top to bottom and left to right, numbered on from *next_row. */
bool layout_find_rows(layout_piece *pieces, size_t count, int *next_row);

/* Groups rows into paragraphs, numbered from 0, and marks the pieces that wrap. */
bool layout_find_blocks(const layout_sheet *sheet, const layout_drawing *drawing,
                        layout_piece *pieces, size_t count);

/* The text of a page as far as it has been read. Both arrays have room for all of its lines. */
typedef struct {
    ocr_page *page;
    bool upright;         /* the sheet at hand */
    layout_piece *pieces; /* a block's lines are a run of these */
    size_t count;
    ocr_block *blocks;
    size_t block_count;
    int rows, zones;
} layout_reading;

/* Adds the sheet's pieces in reading order, as tables, figures and paragraphs. */
bool layout_read_sheet(layout_sheet *sheet, const layout_drawing *drawing, bool by_rows,
                       layout_reading *reading);

/* Gives the paragraphs of the upright sheet, which are all blocks so far, their kinds. */
bool layout_find_kinds(const layout_sheet *sheet, const layout_drawing *drawing,
                       layout_reading *reading);

#endif
