/* Sets a page in a grid of equal characters. Cells that line up on the page share a column, even
 * where narrow type needs more columns than its width would give it. */
#include "base/util.h"
#include "layout/layout.h"
#include "layout/pitch.h"
#include "layout/steps.h"

#include <stdlib.h>

enum { MAX_BLANK_ROWS = 3, CELL_GAP = 2 };

/* In characters. More than one space lies between monospaced words with so much extra white and
 * so much extra distance from middle to middle. */
static const float MIN_EXTRA_WHITE = 0.5f, MIN_EXTRA_STEP = 0.6f;
static const float MAX_BEARING = 0.4f; /* in characters: the white beside a monospaced dot */
/* In text heights: the same for other type, wider than the spaces of justified prose. */
static const float MIN_CELL_WHITE = 1.1f;
/* In characters: edges line up if each is this near the one before it, and all the first. */
static const float MAX_EDGE_STEP = 0.4f, MAX_EDGE_SPREAD = 0.8f;
/* In text heights, from row to row: where too few rows tell, and the most that is no blank row. */
static const float USUAL_LEADING = 1.4f, MAX_LEADING = 3;
/* Well below the median, since a listing may have many blank rows. */
static const float LEADING_QUANTILE = 0.3f;
/* In rows: a distance of a row and a half is not yet a blank one. */
static const float BLANK_SLACK = 0.55f;

typedef struct {
    layout_cell *cell;
    float edges[2];   /* left and right, in characters */
    size_t shared[2]; /* how many cells line up with each edge */
    int gap;          /* the fewest spaces before it */
    bool by_right;    /* which edge is its anchor */
    float key;        /* what the list is sorted by */
} placing;

typedef struct {
    layout_cell *cells;
    placing *placings; /* of the sheet at hand */
    size_t count, placing_count;
    int next_row;
} grid;

/* Whether more than one space lies between two words of a line. */
static bool are_apart(const layout_pitch *pitch, layout_box a, layout_box b, float columns)
{
    float extra_white = (-layout_overlap(a, b) - pitch->space) / pitch->width;
    float extra_step = fabsf(layout_centre(b) - layout_centre(a)) / pitch->width - columns;
    if (pitch->monospace)
        return extra_white > MIN_EXTRA_WHITE && extra_step > MIN_EXTRA_STEP;
    return -layout_overlap(a, b) > MIN_CELL_WHITE * a.height;
}

/* Monospaced text is placed by the centres of its words, since a bracket or a dot leaves much of
 * its own cell empty. A word with a character too many must not reach into the next cell. */
static float word_edge(const layout_pitch *pitch, layout_box box, int columns, float side)
{
    float width = layout_width(box) / pitch->width;
    if (pitch->monospace)
        width = fminf((float)columns, width + 2 * MAX_BEARING);
    return layout_centre(box) / pitch->width + side * width / 2;
}

static void add_line(grid *g, const layout_sheet *sheet, const layout_pitch *pitch,
                     const layout_piece *piece, layout_box before)
{
    placing *p = NULL;
    int columns_before = 0;
    for (size_t i = 0; i < piece->line->word_count; i++) {
        const ocr_word *word = &piece->line->words[i];
        layout_box box = layout_measure(&sheet->frame, &word->quad);
        int columns = layout_columns(word->text);
        if (!p || are_apart(pitch, before, box, (float)(columns_before + columns) / 2 + 1)) {
            /* The white beside a narrow bracket says nothing; on a grid, places count spaces. */
            bool close = (pitch->monospace && !p) ||
                         -layout_overlap(before, box) < pitch->space + pitch->width / 2;
            p = &g->placings[g->placing_count++];
            *p = (placing){.cell = &g->cells[g->count++],
                           .edges = {INFINITY, -INFINITY},
                           .gap = close ? 1 : CELL_GAP};
            *p->cell = (layout_cell){.words = word, .row = g->next_row - 1, .width = -1};
        }
        p->cell->word_count++;
        p->cell->width += columns + 1;
        p->edges[0] = fminf(p->edges[0], word_edge(pitch, box, columns, -1));
        p->edges[1] = fmaxf(p->edges[1], word_edge(pitch, box, columns, 1));
        before = box;
        columns_before = columns;
    }
}

/* The distance between rows that no blank row parts. */
static float row_pitch(const layout_sheet *sheet, float *values)
{
    const layout_piece *pieces = sheet->pieces, *first = pieces;
    size_t count = 0;
    for (size_t i = 1; i < sheet->count; i++) {
        if (pieces[i].row == first->row)
            continue;
        float height = (pieces[i].box.height + first->box.height) / 2;
        values[count++] = OCR_CLAMP((pieces[i].box.mid - first->box.mid) / height, 1, MAX_LEADING);
        first = &pieces[i];
    }
    return count > 1 ? ocr_quantile(values, count, LEADING_QUANTILE) : USUAL_LEADING;
}

static void add_rows(grid *g, const layout_sheet *sheet, const layout_pitch *pitch, float leading)
{
    const layout_piece *first = NULL;
    for (const layout_piece *piece = sheet->pieces; piece < sheet->pieces + sheet->count; piece++) {
        if (first && piece->row == first->row) {
            add_line(g, sheet, pitch, piece, piece[-1].box);
            continue;
        }
        if (first) {
            float height = (piece->box.height + first->box.height) / 2;
            float rows = (piece->box.mid - first->box.mid) / (leading * height);
            g->next_row += (int)OCR_CLAMP(rows - BLANK_SLACK, 0, MAX_BLANK_ROWS);
        }
        g->next_row++;
        first = piece;
        add_line(g, sheet, pitch, piece, piece->box);
    }
}

static int by_key(const void *left, const void *right)
{
    const placing *a = left, *b = right;
    return a->key != b->key ? OCR_ORDER(a->key, b->key) : OCR_ORDER(a->cell, b->cell);
}

/* The end of the run of sorted placings that line up with the one at `from`. */
static size_t lined_up_end(const grid *g, size_t from)
{
    const placing *p = g->placings;
    size_t to = from + 1;
    while (to < g->placing_count && p[to].key - p[to - 1].key < MAX_EDGE_STEP &&
           p[to].key - p[from].key < MAX_EDGE_SPREAD)
        to++;
    return to;
}

static void count_shared(grid *g, int side)
{
    placing *p = g->placings;
    for (size_t i = 0; i < g->placing_count; i++)
        p[i].key = p[i].edges[side];
    qsort(p, g->placing_count, sizeof *p, by_key);
    for (size_t from = 0, to; from < g->placing_count; from = to) {
        to = lined_up_end(g, from);
        for (size_t i = from; i < to; i++)
            p[i].shared[side] = to - from;
    }
}

static const layout_cell *cell_before(const grid *g, const layout_cell *cell)
{
    return cell > g->cells && cell[-1].row == cell->row ? cell - 1 : NULL;
}

static int first_free_column(const grid *g, const placing *p)
{
    const layout_cell *before = cell_before(g, p->cell);
    return before ? before->column + before->width + p->gap : 0;
}

/* Numbers are often flush right. Sorts the placings by the edge that each is to keep. */
static void choose_anchors(grid *g, bool monospace)
{
    count_shared(g, 0);
    count_shared(g, 1);
    for (placing *p = g->placings; p < g->placings + g->placing_count; p++) {
        p->by_right = !monospace && p->shared[1] > p->shared[0] && p->cell->word_count <= 2 &&
                      cell_before(g, p->cell);
        p->key = p->edges[p->by_right];
    }
    qsort(g->placings, g->placing_count, sizeof *g->placings, by_key);
}

/* Goes from left to right. A cell that does not fit pushes all those further right along. */
static void place_cells(grid *g)
{
    placing *p = g->placings;
    float origin = p[(lined_up_end(g, 0) - 1) / 2].key;
    for (size_t from = 0, to; from < g->placing_count; from = to) {
        to = lined_up_end(g, from);
        int wanted = (int)lroundf(p[(from + to - 1) / 2].key - origin), column = wanted;
        for (size_t i = from; i < to; i++)
            column =
                OCR_MAX(column, first_free_column(g, &p[i]) + p[i].by_right * p[i].cell->width);
        for (size_t i = from; i < to; i++)
            p[i].cell->column = column - p[i].by_right * p[i].cell->width;
        origin -= (float)(column - wanted);
    }
}

/* Overlapping lines can be placed out of turn. */
static void part_cells(grid *g, size_t first)
{
    for (layout_cell *cell = g->cells + first; cell < g->cells + g->count; cell++) {
        const layout_cell *before = cell_before(g, cell);
        if (before)
            cell->column = OCR_MAX(cell->column, before->column + before->width + 1);
    }
}

static bool add_sheet(grid *g, layout_sheet *sheet, float *values)
{
    layout_pitch pitch;
    int rows = 0;
    size_t first = g->count;
    if (sheet->count == 0)
        return true;
    if (!layout_find_rows(sheet->pieces, sheet->count, &rows) || !layout_find_pitch(sheet, &pitch))
        return false;
    g->placing_count = 0;
    g->next_row += first > 0;
    add_rows(g, sheet, &pitch, row_pitch(sheet, values));
    choose_anchors(g, pitch.monospace);
    place_cells(g);
    part_cells(g, first);
    return true;
}

ocr_status layout_grid(const ocr_page *page, layout_cell **cells, size_t *count, ocr_error *err)
{
    size_t words = 1;
    for (size_t i = 0; i < page->line_count; i++)
        words += page->lines[i].word_count;
    grid g = {.cells = calloc(words, sizeof *g.cells),
              .placings = calloc(words, sizeof *g.placings)};
    layout_sheet sheet = {.pieces = calloc(page->line_count + 1, sizeof *sheet.pieces)};
    float *values = calloc(page->line_count + 1, sizeof *values);
    bool done = g.cells && g.placings && sheet.pieces && values;
    for (int index = 0; done && index < LAYOUT_SHEETS; index++)
        done = layout_take_sheet(page, index, &sheet) && add_sheet(&g, &sheet, values);
    free(g.placings);
    free(sheet.pieces);
    free(values);
    if (!done) {
        free(g.cells);
        return ocr_no_memory(err);
    }
    *cells = g.cells;
    *count = g.count;
    return OCR_OK;
}
