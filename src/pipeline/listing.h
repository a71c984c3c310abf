/* A listing is a block of crisp monospaced text: source code, or a terminal. Its characters stand
 * on one grid, which says where the detector cut a line short or missed one, and where the spaces
 * are.
 */
#ifndef OCR_PIPELINE_LISTING_H
#define OCR_PIPELINE_LISTING_H

#include "detect/pitch.h"
#include "pipeline/lineup.h"

/* In the pixels of a lineup. */
typedef struct {
    detect_grid grid;
    float height;      /* of every line */
    float left, right; /* of the lines that were read */
    float top;         /* the middle of the first of them */
    float leading;     /* from one row to the next */
    int rows;          /* from the first of them to the last */
    float x_height;    /* in heights; of capitals, if there are no others */
    float contrast;    /* of a usual character, in grey levels */
} listing;

/* Looks for a listing around one box, which must have been read. *found says whether there is one.
 * Sets tried[i] for each box that need not be asked about again. False without memory. */
bool listing_find(listing *out, bool *found, const page_job *job, const lineup *l, size_t seed,
                  bool *tried);

/* The marks along a box that may be characters, with their places in the lineup's pixels. The
 * pieces of one character are joined. The caller frees out->items. False without memory. */
bool listing_marks(detect_marks *out, const ocr_image *image, const lineup *l,
                   const lineup_box *box);

#define LISTING_MIN_LETTER 0.4f /* in heights: a lower mark is punctuation */

/* In heights: how far below their row's baseline most of these marks stand. 0 if they stand on it,
 * or on no one line. */
float listing_baseline_error(const detect_marks *marks);

/* The ink in one cell of a row. */
typedef struct {
    float top, bottom; /* in heights below the middle */
    float width;       /* in cells; 0 for a blank one */
    int pieces;        /* 0 where the ink runs on into the next cell, and may be another's */
    bool hollow;
    bool peak; /* of ink that runs on, the highest part is here */
} listing_cell;

int listing_count_inked(const listing_cell *cells, int count);

bool listing_is_rule(const listing *shape, const detect_marks *marks, const detect_mark *mark);
/* Whether an underline, a squiggle or a frame hides the shapes of some of these marks. */
bool listing_is_decorated(const listing *shape, const detect_mark *first, const detect_mark *end);
/* Keeps the marks that are characters, and enters them in a row's cells, which start blank. */
void listing_fill_cells(const listing *shape, detect_marks *marks, int first_cell, int columns,
                        listing_cell *cells);

/* Corrects the spaces of a line, and its runs of one mark, by the cells that it was read from.
 * `strip` covers exactly those. False without memory. */
bool listing_respell(const listing *shape, ocr_line *line, const ocr_strip *strip,
                     const listing_cell *cells, int count);
/* Gives an empty line one word, if each cell holds a point, a stroke or a bar, which need no
 * reading. False without memory. */
bool listing_spell_plain(ocr_line *line, const ocr_strip *strip, const listing_cell *cells,
                         int count);

static inline bool listing_is_curly_quote(uint32_t c)
{
    return c == 0x201C || c == 0x201D;
}

bool listing_are_level(listing_cell a, listing_cell b); /* their ink has one top and bottom */
bool listing_are_alike(listing_cell a, listing_cell b); /* and one width */
/* Whether there are three cells or more, and all have ink of one size. */
bool listing_repeats(const listing_cell *cells, int count);
/* The mark that each of these cells holds, by their shape and what was read from them; or 0. */
uint32_t listing_repeated_mark(const listing_cell *cells, int count, const uint32_t *read,
                               size_t read_count);
/* Respells a line, after reading again the parts of its cells that it has left out. */
ocr_status listing_settle_line(const page_job *job, const listing *shape, const ocr_strip *strip,
                               const listing_cell *cells, int count, ocr_line *line,
                               ocr_error *err);

/* Tells `l` from `1` and the like, in the words of all of a page's listings, by their twins
 * elsewhere in them. False without memory. */
bool listing_match_twins(page_job *job);

bool listing_is_double_quote(listing_cell cell);
bool listing_floats(listing_cell cell); /* its ink ends above the baseline */
/* The underscore or hyphen that a cell shows by its shape alone, or 0. */
uint32_t listing_stroke(listing_cell cell);
/* Likewise a quotation mark, or a comma that listing_correct() may make a full stop. */
uint32_t listing_small_mark(listing_cell cell);
/* Likewise one of "_.~", of which the network passes over a row. */
uint32_t listing_faint_mark(listing_cell cell);
/* Likewise one of "-=+|:", from which tables and dividers are typed. */
uint32_t listing_ruler_mark(listing_cell cell);
bool listing_is_dash(listing_cell cell); /* "-" or "=" */
/* "^" or "*" for a letter or star that stands above the baseline, as they do. Else the same. */
uint32_t listing_plain_mark(uint32_t c, listing_cell cell);
/* The character that was read from a cell, or the one like it that the cell's shape demands. `left`
 * and `right` were read beside it; 0 for a space. */
uint32_t listing_correct(const listing *shape, uint32_t c, listing_cell cell, uint32_t left,
                         uint32_t right);

#endif
