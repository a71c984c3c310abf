/* The page: the plain data that passes between the stages. Lengths are in the pixels of its image.
 */
#ifndef OCR_PAGE_PAGE_H
#define OCR_PAGE_PAGE_H

#include "base/homography.h"
#include "page/image.h"

#include <stdbool.h>

/* How a word is set. All zero where nothing is known. */
typedef struct {
    float size; /* of the em */
    int weight; /* as in CSS: 400 is regular and 700 bold */
    bool italic, monospace;
} ocr_font;

typedef struct ocr_word {
    char *text; /* UTF-8, NFC, without spaces, never empty */
    float confidence;
    ocr_quad quad;
    ocr_font font;
    bool after_leader; /* dots that are not in the text lead to it */
} ocr_word;

/* An ISO 15924 code such as "Latn". */
typedef struct {
    char code[5];
} ocr_script;

/* One run of text. Its quad reaches from the ascenders to the descenders of its type, whichever
 * letters it holds. Quads may reach a little outside the image: writers clamp them. */
typedef struct ocr_line {
    char *text; /* the words, with a space between them */
    float confidence;
    float text_probability; /* the same with look-alikes such as 0 and O counted together */
    ocr_quad quad;
    ocr_word *words; /* at least one, in logical order */
    size_t word_count;
    ocr_line_source source;
    ocr_script script; /* of most of its letters; the page's for a line that has none */
    bool right_to_left;
    bool wraps;     /* it ends a row that was broken for want of room; set by layout */
    int block, row; /* from 0, counted over the page; set by layout */
} ocr_line;

/* The share of a line's height that lies above its baseline. */
#define OCR_BASELINE 0.78f

typedef struct ocr_cell {
    int row, column; /* of its top left, from 0 */
    int row_span, column_span;
    char *text; /* "" for an empty cell */
    ocr_box box;
} ocr_cell;

typedef struct ocr_block {
    ocr_block_kind kind;
    ocr_box box;
    size_t first_line, line_count; /* its run of the page's lines */
    int level;                     /* of a heading or list item, from 1 */
    int rows, columns;             /* of a table */
    ocr_cell *cells;               /* row by row; together they cover the table */
    size_t cell_count;
    ocr_font font; /* of most of its text */
    bool indented; /* its first row starts further in than the next */
    bool fills;    /* its last row reaches the margin, as if it went on elsewhere */
    bool new_zone; /* it is the first of a column or another part of the page */
} ocr_block;

/* Text that no present model reads. */
typedef struct ocr_unread {
    ocr_script script;
    ocr_quad quad;
} ocr_unread;

typedef enum {
    OCR_GRAPHIC_RULE,
    OCR_GRAPHIC_SHADE,
    OCR_GRAPHIC_PICTURE,
    OCR_GRAPHIC_BULLET
} ocr_graphic_kind;

/* What a page shows beside its text. A frame is four rules. A bullet is one that was not read. */
typedef struct {
    ocr_graphic_kind kind;
    ocr_quad quad; /* of a rule, as wide as its stroke */
} ocr_graphic;

typedef enum {
    OCR_STAGE_DECODE,
    OCR_STAGE_DETECT,
    OCR_STAGE_RECOGNIZE,
    OCR_STAGE_LAYOUT,
    OCR_STAGE_COUNT
} ocr_stage;

/* The front view of a page that was photographed at an angle; see front.h. */
typedef struct {
    ocr_image image; /* of no width where there is none; it has pixels until they are surveyed */
    ocr_homography to_page;
    float scale; /* the page's pixels for one of the view's, in the middle of the text */
    float skew;  /* what is left of it in the view */
} ocr_front;

typedef struct ocr_page {
    int number;      /* from 1 */
    ocr_image image; /* its pixels are NULL once nothing needs them */
    int rotation;    /* the clockwise turn that sets the page upright: 0, 90, 180 or 270 */
    float rotation_confidence; /* 0 to 1; 0 without text */
    float skew;                /* radians that the lines still slope clockwise after that turn */
    ocr_front front;
    ocr_line *lines; /* in reading order, after layout */
    size_t line_count;
    ocr_block *blocks; /* indexed by a line's `block` */
    size_t block_count;
    ocr_unread *unread;
    size_t unread_count;
    ocr_graphic *graphics;
    size_t graphic_count;
    ocr_error error; /* its code is OCR_OK when the page was read */
    double seconds[OCR_STAGE_COUNT];
} ocr_page;

/* As JSON spells it: "paragraph", "list_item" and so on. */
const char *ocr_block_kind_text(ocr_block_kind kind);

/* Sets the line's text from its words. False without memory. */
bool ocr_line_join_words(ocr_line *line);
/* Frees the words from `first` up to `end`, and closes the gap. The line's text and quad stay. */
void ocr_line_remove_words(ocr_line *line, size_t first, size_t end);

/* Scales every place on the page, then moves it by `offset`. For a page that has no blocks yet. */
void ocr_page_transform(ocr_page *page, ocr_point scale, ocr_point offset);
void ocr_line_transform(ocr_line *line, ocr_point scale, ocr_point offset);

/* Moves lines and unread text from an upright copy to the page as it lies, of this size. */
void ocr_page_turn_back(ocr_page *page, ocr_point size);
/* The same for one point, or with a size of 0 for a direction. */
ocr_point ocr_point_turn_back(ocr_point p, int rotation, ocr_point size);

/* Exchanges the lines, blocks, unread text and graphics of two pages. */
void ocr_page_swap_contents(ocr_page *a, ocr_page *b);

/* Takes the error of a part or a copy of the page, and adds the times of its stages. */
void ocr_page_take_report(ocr_page *page, const ocr_page *from);

/* These free what the struct owns (all of it from malloc) and leave it empty. */
void ocr_line_clear(ocr_line *line);
void ocr_page_clear(ocr_page *page);
/* The same for all that was found on a page: its number, image, error and times stay. */
void ocr_page_clear_contents(ocr_page *page);

/* `script` is a code of four letters. False without memory. */
bool ocr_page_add_unread(ocr_page *page, const char *script, ocr_quad quad);

#endif
