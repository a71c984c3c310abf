/* Which marks in a row of a listing are characters, and the cells that they fill. */
#include "pipeline/listing.h"

#include "base/quantile.h"
#include "base/util.h"

/* Of the listing's contrast. Comments have half; indent guides and dots for spaces have less. */
static const float MIN_CONTRAST = 0.25f;
static const float MAX_JOINED_CELLS = 4.5f; /* longer ink in one piece is a rule or a frame */
static const float MAX_OFF_EDGE = 0.2f;     /* in cells: a pixel and a half of small type */
/* In heights. */
static const float MAX_JOINED_HEIGHT = 0.85f; /* a frame or a highlight fills its row */
static const float MIN_SPECK = 0.09f;         /* a full stop is larger */
static const float MAX_FLAT = 0.25f, MIN_CARET = 0.9f, MAX_CARET_WIDTH = 0.25f;
static const float MAX_OFF_BASELINE = 0.08f; /* overshoot, and a pixel of rounding */
/* An underline or a frame joins several letters into one mark. Letters that merely touch are one
 * piece, and no higher than their line. */
static const float MIN_DECORATED_CELLS = 1.7f, MIN_FRAME = 1.1f;
static const float MIN_LETTER_CELLS = 0.55f; /* a semicolon is narrower */
enum { MIN_DECORATED_PIECES = 3 };

int listing_count_inked(const listing_cell *cells, int count)
{
    int inked = 0;
    for (int i = 0; i < count; i++)
        inked += cells[i].width > 0;
    return inked;
}

float listing_baseline_error(const detect_marks *marks)
{
    enum { MIN_LETTERS = 4, MAX_LETTERS = 64 };
    float errors[MAX_LETTERS];
    size_t count = 0, standing = 0;
    for (size_t i = 0; i < marks->count && count < MAX_LETTERS; i++)
        if (marks->items[i].bottom - marks->items[i].top > LISTING_MIN_LETTER)
            errors[count++] = marks->items[i].bottom - (OCR_BASELINE - 0.5f);
    if (count < MIN_LETTERS)
        return 0;
    float error = ocr_quantile(errors, count, 0.4f); /* below the median, for the descenders */
    for (size_t i = 0; i < count; i++)
        standing += fabsf(errors[i] - error) < MAX_OFF_BASELINE;
    return 2 * standing > count && fabsf(error) > MAX_OFF_BASELINE ? error : 0;
}

/* In small type, a run of "=" is two long strokes. */
static bool is_equals(const detect_mark *mark)
{
    return listing_ruler_mark((listing_cell){mark->top, mark->bottom, 1, .pieces = mark->pieces}) ==
           '=';
}

/* Underscores, "#" and "*" may touch. Unlike a rule, they begin and end with a cell. */
static bool is_joined_row(const listing *shape, const detect_marks *marks, const detect_mark *mark)
{
    detect_grid grid = shape->grid;
    float ends = fmaxf(fabsf(remainderf(mark->left - grid.origin, grid.pitch)),
                       fabsf(remainderf(mark->right - grid.origin, grid.pitch)));
    if (ends > MAX_OFF_EDGE * grid.pitch)
        return false;
    if (mark->bottom - mark->top >= MAX_FLAT)
        return mark->bottom - mark->top < MAX_JOINED_HEIGHT;
    for (const detect_mark *m = marks->items; m < marks->items + marks->count; m++)
        if (m->bottom - m->top >= MAX_FLAT && m->left < mark->right && m->right > mark->left)
            return false; /* it underlines that */
    return listing_stroke((listing_cell){mark->top, mark->bottom, 1, .pieces = 1}) == '_';
}

bool listing_is_rule(const listing *shape, const detect_marks *marks, const detect_mark *mark)
{
    return mark->right - mark->left > MAX_JOINED_CELLS * shape->grid.pitch && !is_equals(mark) &&
           !is_joined_row(shape, marks, mark);
}

bool listing_is_decorated(const listing *shape, const detect_mark *first, const detect_mark *end)
{
    int dotted = 0; /* letters in a row, each with a piece of ink below it */
    for (const detect_mark *m = first; m < end; m++) {
        float height = m->bottom - m->top, cells = (m->right - m->left) / shape->grid.pitch;
        bool low =
            m->bottom > OCR_BASELINE - 0.5f + MAX_OFF_BASELINE && height > LISTING_MIN_LETTER;
        dotted = low && m->pieces > 1 && cells > MIN_LETTER_CELLS ? dotted + 1 : 0;
        if (dotted >= MIN_DECORATED_PIECES ||
            (low && cells > MIN_DECORATED_CELLS &&
             (m->pieces >= MIN_DECORATED_PIECES || height > MIN_FRAME)))
            return true;
    }
    return false;
}

static bool is_character(const listing *shape, const detect_marks *marks, const detect_mark *mark)
{
    float width = (mark->right - mark->left) / shape->height, height = mark->bottom - mark->top;
    if (mark->contrast < MIN_CONTRAST * shape->contrast || fmaxf(width, height) < MIN_SPECK ||
        (height < MAX_FLAT && listing_is_rule(shape, marks, mark)))
        return false;
    /* A caret or an indent guide stands between two cells. */
    return height < MIN_CARET || width > MAX_CARET_WIDTH ||
           detect_grid_agreement(shape->grid, mark, 1) > 0;
}

/* The end of a long rule that reaches in from outside these cells. */
static bool is_stub(detect_grid grid, int first_cell, int columns, const detect_mark *mark)
{
    float left = (mark->left - grid.origin) / grid.pitch - (float)first_cell;
    float right = (mark->right - grid.origin) / grid.pitch - (float)first_cell;
    return mark->bottom - mark->top < MAX_FLAT &&
           fminf(left, (float)columns - right) < MAX_OFF_EDGE;
}

static listing_cell joined(listing_cell a, listing_cell b)
{
    return (listing_cell){fminf(a.top, b.top),  fmaxf(a.bottom, b.bottom),
                          a.width + b.width,    a.pieces && b.pieces ? a.pieces + b.pieces : 0,
                          a.hollow && b.hollow, a.top < b.top ? a.peak : b.peak};
}

void listing_fill_cells(const listing *shape, detect_marks *marks, int first_cell, int columns,
                        listing_cell *cells)
{
    size_t count = 0;
    for (const detect_mark *m = marks->items; m < marks->items + marks->count; m++) {
        if (!is_character(shape, marks, m) || is_stub(shape->grid, first_cell, columns, m))
            continue;
        int span, first = detect_grid_cells(shape->grid, m, &span) - first_cell;
        float width = (m->right - m->left) / shape->grid.pitch / (float)span;
        listing_cell ink = {m->top, m->bottom, width, span == 1 || is_equals(m) ? m->pieces : 0,
                            .hollow = m->hollow};
        int peak = (int)floorf((m->peak - shape->grid.origin) / shape->grid.pitch) - first_cell;
        for (int i = OCR_MAX(first, 0); i < OCR_MIN(first + span, columns); i++) {
            ink.peak = i == peak;
            cells[i] = cells[i].width > 0 ? joined(cells[i], ink) : ink;
        }
        marks->items[count++] = *m;
    }
    marks->count = count;
}
