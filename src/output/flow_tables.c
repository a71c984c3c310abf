/* The tables of a flow. One that goes on on the next page, under the same header or under none, is
 * one table. */
#include "base/util.h"
#include "layout/words.h"
#include "output/escape.h"
#include "output/flow.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* In text heights: the gap between the fields of a row of text. */
static const float MIN_FIELD_GAP = 1.5f;
/* Between the two parts of a table: a letterhead, a page number, "carried forward". */
enum { MAX_BYTES_BETWEEN = 300 };

static bool add_cell(ocr_block *table, ocr_cell cell)
{
    /* The room doubles whenever the count reaches a power of two. */
    size_t count = table->cell_count;
    if ((count & (count - 1)) == 0) {
        ocr_cell *cells = reallocarray(table->cells, 2 * count + 1, sizeof *cells);
        if (!cells)
            return false;
        table->cells = cells;
    }
    if (!(cell.text = output_plain(cell.text)))
        return false;
    table->cells[table->cell_count++] = cell;
    table->rows = OCR_MAX(table->rows, cell.row + cell.row_span);
    table->columns = OCR_MAX(table->columns, cell.column + cell.column_span);
    return true;
}

int output_header_rows(const ocr_block *table)
{
    int rows = 1;
    for (size_t i = 0; i < table->cell_count && table->cells[i].row < rows; i++)
        rows = OCR_MAX(rows, table->cells[i].row + table->cells[i].row_span);
    return rows;
}

/* One cell in four may have been read another way. */
static bool have_same_header(const ocr_block *a, const ocr_block *b)
{
    int rows = output_header_rows(b), texts = 0, same = 0;
    if (a->columns != b->columns || output_header_rows(a) != rows)
        return false;
    for (size_t i = 0; i < a->cell_count && i < b->cell_count && b->cells[i].row < rows; i++) {
        const char *text = b->cells[i].text;
        bool equal = strcasecmp(a->cells[i].text, text) == 0;
        /* Other years or amounts make another table, and rows of data are no header. */
        if (!equal && strpbrk(text, "0123456789"))
            return false;
        texts += *text != '\0';
        same += *text && equal;
    }
    return same > 0 && 4 * same >= 3 * texts;
}

typedef enum { EMPTY, WORDS, FIGURE } content;

static int by_place(const void *left, const void *right)
{
    const ocr_cell *a = left, *b = right;
    return a->row != b->row ? OCR_ORDER(a->row, b->row) : OCR_ORDER(a->column, b->column);
}

static content content_of(const ocr_block *table, int row, int column)
{
    const ocr_cell *cell = bsearch(&(ocr_cell){.row = row, .column = column}, table->cells,
                                   table->cell_count, sizeof *cell, by_place);
    if (!cell || !*cell->text)
        return EMPTY;
    return layout_is_figure(&(ocr_word){.text = cell->text}, 1) ? FIGURE : WORDS;
}

/* Whether the first row of `b` is like the last of `a`, with a figure where its header has words.
 */
static bool goes_on_without_header(const ocr_block *a, const ocr_block *b)
{
    bool figures = false;
    for (int column = 0; a->columns == b->columns && column < a->columns; column++) {
        content last = content_of(a, a->rows - 1, column), next = content_of(b, 0, column);
        if (last != EMPTY && next != EMPTY && last != next)
            return false;
        figures |= last == FIGURE && next == FIGURE && content_of(a, 0, column) == WORDS;
    }
    return figures;
}

static output_item *unfinished_table(output_flow *flow, int page, const ocr_block *next)
{
    size_t bytes = 0;
    for (size_t i = flow->count; i-- > 0 && bytes <= MAX_BYTES_BETWEEN;) {
        output_item *item = &flow->items[i];
        ocr_block_kind kind = item->block.kind;
        if (kind == OCR_BLOCK_TABLE) {
            bool goes_on = have_same_header(&item->block, next) ||
                           (bytes == 0 && goes_on_without_header(&item->block, next));
            return item->page + 1 == page && goes_on ? item : NULL;
        }
        if ((kind == OCR_BLOCK_HEADING || kind == OCR_BLOCK_CAPTION) &&
            !strcasestr(item->text, "cont")) {
            /* A title that every page repeats is a running head. */
            size_t earlier = 0;
            while (earlier < i && !(flow->items[earlier].text &&
                                    strcmp(flow->items[earlier].text, item->text) == 0))
                earlier++;
            if (earlier == i)
                return NULL;
        }
        if (kind != OCR_BLOCK_HEADER && kind != OCR_BLOCK_FOOTER && kind != OCR_BLOCK_FOOTNOTE)
            bytes += strlen(item->text);
    }
    return NULL;
}

bool output_flow_add_table(output_flow *flow, const ocr_page *page, const ocr_block *table)
{
    output_item *item = unfinished_table(flow, page->number, table);
    int skipped = item && have_same_header(&item->block, table) ? output_header_rows(table) : 0;
    if (!item && !(item = output_flow_append(flow, page, table)))
        return false;
    int first = item->block.rows - skipped;
    item->page = page->number;
    flow->tables++;
    for (size_t i = 0; i < table->cell_count; i++) {
        ocr_cell cell = table->cells[i];
        cell.row += first;
        if (table->cells[i].row >= skipped && !add_cell(&item->block, cell))
            return false;
    }
    return true;
}

static bool starts_field(const ocr_line *line)
{
    const ocr_point *own = line->quad.p, *before = line[-1].quad.p;
    float gap = fminf(ocr_distance(before[1], own[0]), ocr_distance(before[0], own[1]));
    return gap > MIN_FIELD_GAP * ocr_distance(own[0], own[3]);
}

bool output_flow_add_rows(output_flow *flow, const ocr_page *page)
{
    ocr_block *table = &flow->rows;
    for (size_t i = 0; i < page->line_count; i++) {
        const ocr_line *line = &page->lines[i];
        ocr_cell cell = {.row = table->rows, .row_span = 1, .column_span = 1, .text = line->text};
        char *joined = NULL;
        if (i > 0 && line->row == line[-1].row) {
            ocr_cell *last = &table->cells[table->cell_count - 1];
            cell.row = last->row;
            cell.column = last->column + 1;
            if (!starts_field(line)) {
                if (asprintf(&joined, "%s %s", last->text, line->text) < 0)
                    return false;
                free(last->text);
                table->cell_count--;
                cell.column--;
                cell.text = joined;
            }
        }
        bool done = add_cell(table, cell);
        free(joined);
        if (!done)
            return false;
    }
    return true;
}

const ocr_block *output_flow_table(const output_flow *flow, size_t *at)
{
    if (flow->tables == 0)
        return (*at)++ == 0 && flow->rows.cell_count > 0 ? &flow->rows : NULL;
    while (*at < flow->count) {
        const ocr_block *block = &flow->items[(*at)++].block;
        if (block->kind == OCR_BLOCK_TABLE)
            return block;
    }
    return NULL;
}
