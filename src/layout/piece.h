/* Lines as upright boxes, in a frame where text runs to the right and down. Lengths in this folder
 * are in text heights, so that nothing depends on resolution or type size. */
#ifndef OCR_LAYOUT_PIECE_H
#define OCR_LAYOUT_PIECE_H

#include "base/quantile.h"
#include "base/rect.h"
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

static inline ocr_rect layout_rect_of(layout_box b)
{
    return (ocr_rect){b.left, layout_top(b), b.right, layout_bottom(b)};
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

/* Bold stems are about half as wide again as regular ones, and measured ones vary by a tenth. */
static inline bool layout_is_bolder(ocr_font a, ocr_font b)
{
    return b.weight > 0 && a.weight >= 1.28f * b.weight;
}

typedef struct {
    ocr_point along, down; /* a point's dot products with these are its coordinates */
    float stretch;         /* makes pixels square when it multiplies their y */
} layout_frame;

/* From the middle of the quad's left side to the middle of its right side, in the frame. */
ocr_point layout_axis_of(const layout_frame *frame, const ocr_quad *quad);
layout_box layout_measure(const layout_frame *frame, const ocr_quad *quad);

typedef struct {
    layout_box box;
    const ocr_line *line; /* NULL for a stand-in for a region */
    ocr_font font;        /* the size of most of its words, and the weight that nearly all have */
    bool bulleted;        /* by a bullet that was not read */
    bool wraps;           /* as for a line */
    int region;
    float slope; /* its own, until the sheet is straightened; then that of the lines around it */
    float first_word; /* its width */
    int zone;         /* the column or other part of the page, numbered in reading order */
    int row, block;
} layout_piece;

/* The lines of a page that run one way. A label up the margin is on another sheet than the body. */
typedef struct {
    layout_frame frame;
    layout_piece *pieces; /* top to bottom at first */
    size_t count;
    ocr_rect page;
    float centre; /* of its text, from left to right */
    float height; /* of most of its lines */
    float space;  /* the usual white between words, in heights */
    ocr_font body;
} layout_sheet;

/* Four sheets are turned by quarters from the upright page. The last has a watermark or stamp. */
enum { LAYOUT_WATERMARK = 4, LAYOUT_SHEETS };
/* As a line's row: it runs sideways, but was read with an upright table or figure. */
enum { LAYOUT_ADOPTED = -1 };

/* Fills one of them. Its `pieces` must have room for all lines. */
bool layout_take_sheet(const ocr_page *page, int index, layout_sheet *sheet);
/* Whether the line runs another way than the sheet. */
bool layout_turns_from(const layout_sheet *sheet, const ocr_line *line);

/* Whether a bullet stands before the piece, read or only seen. */
bool layout_has_bullet(const layout_piece *piece);

/* Whether a piece is a PDF's own text in the outermost centimetre of the paper, where a browser
 * prints the date, title and address. */
bool layout_is_at_edge(const layout_sheet *sheet, const layout_piece *piece, bool at_foot);

/* The font of most of the characters in the pieces. False without memory. */
bool layout_usual_font(const layout_piece *pieces, size_t count, ocr_font *font);

/* From the page's image to the sheet, for what is no text, and back. */
ocr_rect layout_rect_in(const layout_sheet *sheet, const ocr_quad *quad);
ocr_quad layout_quad_of(const layout_sheet *sheet, ocr_rect rect);

#endif
