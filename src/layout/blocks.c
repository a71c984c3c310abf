/* Groups rows into paragraphs by their spacing, type size, indents and short last lines. */
#include "base/util.h"
#include "layout/steps.h"

#include <stdlib.h>

enum { CONTEXT = 4 }; /* the rows before and after a row that show its margins */

typedef struct {
    layout_box box;
    float first_word;
    bool has_cells; /* a gap wider than any between words */
} row;

static size_t gather(const layout_piece *pieces, size_t count, row *rows)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || pieces[i].row != pieces[i - 1].row) {
            rows[total++] = (row){pieces[i].box, pieces[i].first_word, false};
            continue;
        }
        row *r = &rows[total - 1];
        r->has_cells |= pieces[i].box.left - r->box.right > 3 * r->box.height;
        r->box = layout_join(r->box, pieces[i].box);
    }
    return total;
}

/* The distance from the row before; INFINITY where there is no such pair. */
static float pitch(const row *rows, size_t count, size_t i)
{
    return i >= 1 && i < count ? rows[i].box.mid - rows[i - 1].box.mid : INFINITY;
}

static bool is_set_apart(const row *rows, size_t count, size_t i)
{
    float height = (rows[i - 1].box.height + rows[i].box.height) / 2;
    float own = pitch(rows, count, i), usual = INFINITY;
    for (size_t near = i > 2 ? i - 2 : 1; near <= i + 2; near++) {
        /* Rows that overlap are staggered cells, and prose says nothing of a table's spacing. */
        bool alike =
            near < count && (!rows[i].has_cells || !rows[i - 1].has_cells || rows[near].has_cells);
        if (near != i && alike && pitch(rows, count, near) > 0.8f * height)
            usual = fminf(usual, pitch(rows, count, near));
    }
    if (own > 3.2f * height || (isinf(usual) && own > 2 * height && !rows[i].has_cells))
        return true;
    return own > 1.25f * usual + 0.1f * height && own > 1.35f * height;
}

static bool is_long(const row *r)
{
    return !r->has_cells && layout_width(r->box) >= 10 * r->box.height;
}

/* Finds the margins around row i. False unless several rows fill them, as prose does and lists,
 * verse and source code do not. */
static bool find_margins(const row *rows, size_t count, size_t i, layout_box *margins)
{
    size_t from = i > CONTEXT ? i - CONTEXT : 0, to = OCR_MIN(i + CONTEXT, count);
    *margins = (layout_box){INFINITY, -INFINITY, 0, rows[i].box.height};
    for (size_t near = from; near < to; near++) {
        if (is_long(&rows[near])) {
            margins->left = fminf(margins->left, rows[near].box.left);
            margins->right = fmaxf(margins->right, rows[near].box.right);
        }
    }
    int full = 0;
    for (size_t near = from; near < to; near++)
        full +=
            is_long(&rows[near]) && layout_width(rows[near].box) > 0.88f * layout_width(*margins);
    return full >= 4;
}

static bool starts_paragraph(const row *rows, size_t count, size_t i)
{
    layout_box margins, before = rows[i - 1].box, own = rows[i].box;
    if (rows[i - 1].has_cells || rows[i].has_cells || !find_margins(rows, count, i, &margins))
        return false;
    float height = own.height, room = margins.right - before.right;
    /* Lines that end together short of the margin are making way for a picture. */
    if (fabsf(own.right - before.right) < height)
        room = fminf(room, 0);
    if (room > rows[i].first_word + 2 * height && room > 0.2f * layout_width(margins))
        return true;
    /* A first line is indented against both of its neighbours, and is full unless it is alone. A
     * hanging indent has a short line there. */
    float indent = own.left - before.left;
    if (indent < 0.6f * height || indent > 6 * height)
        return false;
    bool full = margins.right - own.right < 0.12f * layout_width(margins);
    bool next_at_margin = i + 1 == count || own.left - rows[i + 1].box.left > 0.5f * height;
    return (full && next_at_margin && room > -height) || room > rows[i].first_word + height;
}

static bool starts_block(const row *rows, size_t count, size_t i)
{
    const row *before = &rows[i - 1], *own = &rows[i];
    bool resized = layout_size_ratio(before->box, own->box) > 1.4f;
    return is_set_apart(rows, count, i) || (resized && !before->has_cells && !own->has_cells) ||
           starts_paragraph(rows, count, i);
}

bool layout_find_blocks(layout_piece *pieces, size_t count, int *next_block)
{
    row *rows = calloc(count + 1, sizeof *rows);
    if (!rows)
        return false;
    size_t row_count = gather(pieces, count, rows);
    for (size_t i = 0; i < count; i++) {
        size_t at = (size_t)(pieces[i].row - pieces[0].row);
        if (i == 0 || (pieces[i].row != pieces[i - 1].row && starts_block(rows, row_count, at)))
            ++*next_block;
        pieces[i].block = *next_block - 1;
    }
    free(rows);
    return true;
}
