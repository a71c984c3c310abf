/* Regions are the parts of a sheet that its graphics set apart. Each is read as a whole, and takes
 * its place in the text around it. Functions that return a bool return false without memory. */
#ifndef OCR_LAYOUT_REGION_H
#define OCR_LAYOUT_REGION_H

#include "layout/drawing.h"

typedef enum {
    LAYOUT_TABLE,
    LAYOUT_TYPED_TABLE, /* ruled with characters */
    LAYOUT_FIGURE,
    LAYOUT_PANEL /* a frame or shade, laid out like a page of its own */
} layout_region_kind;

typedef struct {
    layout_region_kind kind;
    ocr_rect rect;
    int parent; /* the panel that it lies in */
} layout_region;

/* This bounds the work, since each region looks at all pieces. */
enum { LAYOUT_MAX_REGIONS = 200 };

/* A piece's `region` is an index into the items. The first is the panel of the whole sheet. */
typedef struct {
    layout_sheet *sheet;
    const layout_drawing *drawing;
    layout_region items[LAYOUT_MAX_REGIONS];
    int count;
} layout_regions;

bool layout_find_regions(layout_regions *regions);

/* Adds to the upright sheet the sideways lines in its tables and figures: the headers of narrow
 * columns, and the labels of axes. */
void layout_adopt_sideways(layout_regions *regions, ocr_page *page);

/* Whether the piece is in no region yet, and has its middle in the rectangle. */
bool layout_is_free_in(const layout_piece *piece, ocr_rect rect);
/* Adds a region that takes the free pieces in the rectangle, and returns it; 0 if there is none. */
int layout_add_region(layout_regions *regions, layout_region_kind kind, ocr_rect rect);

/* The steps of layout_find_regions(), in order. `art` and `frames` have room for the most regions.
 */
bool layout_find_typed_tables(layout_regions *regions);
void layout_find_art(const layout_regions *regions, layout_rects *art);
bool layout_find_lattices(layout_regions *regions, layout_rects *art, layout_rects *frames);
void layout_find_figures(layout_regions *regions, const layout_rects *art);
bool layout_find_ruled_tables(layout_regions *regions);
bool layout_find_headed_tables(layout_regions *regions);

/* Adds to the art, unless the rectangle has too much text in it. */
void layout_add_art(const layout_sheet *sheet, layout_rects *art, ocr_rect rect);

#endif
