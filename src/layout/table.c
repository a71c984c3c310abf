#include "layout/table.h"

#include "page/place.h"

#include <string.h>

/* In text heights: how far a rule may be from the edge of a slot, as on a page in perspective. */
static const float RULE_SLACK = 0.6f;
/* Of the table's width: a rule that parts its rows, and does not only underline a total. */
static const float MIN_INNER_RULE = 0.5f;

float layout_table_rule_at(const layout_table *t, layout_axis axis, float at, float from, float to)
{
    float slack = RULE_SLACK * t->height;
    return layout_rules_cover(layout_rules_between(t->drawing, axis, at - slack, at + slack), from,
                              to);
}

static void measure(layout_table *t)
{
    const layout_text_row *first = t->text.items, *last = first + t->text.count - 1;
    t->chunks = first->chunks;
    t->chunk_count = (size_t)(last->chunks + last->count - first->chunks);
    layout_box all = t->chunks->box;
    for (size_t i = 0; i < t->chunk_count; i++) {
        all = layout_join(all, t->chunks[i].box);
        t->rect = rect_union(t->rect, layout_rect_of(t->chunks[i].box));
    }
    t->height = all.height;
    layout_rules rules = layout_rules_between(t->drawing, LAYOUT_LEVEL, first->box.mid,
                                              fmaxf(last->box.mid, t->rect.bottom - t->height));
    float before = -INFINITY;
    for (size_t i = 0; i < rules.count; i++) {
        float y = rules.items[i].at;
        if (y - before > t->height && layout_table_rule_at(t, LAYOUT_LEVEL, y, t->rect.left,
                                                           t->rect.right) > MIN_INNER_RULE) {
            t->inner_rules++;
            before = y;
        }
    }
}

bool layout_table_build(layout_table *t)
{
    measure(t);
    if (!layout_table_columns(t) || !layout_table_rows(t))
        return false;
    if ((size_t)t->rows * t->columns > LAYOUT_MAX_SLOTS)
        t->rows = 0;
    return t->rows == 0 || layout_table_spans(t);
}

void layout_table_free(layout_table *table)
{
    free(table->ys);
    free(table->owners);
}

static size_t owner_of(const layout_table *t, const layout_chunk *chunk)
{
    return t->owners[(size_t)chunk->row * t->columns + chunk->column];
}

float layout_table_fill(const layout_table *t)
{
    size_t filled = 0;
    for (size_t from = 0, to; from < t->chunk_count; from = to) {
        bool seen[LAYOUT_MAX_COLUMNS] = {0};
        for (to = from; to < t->chunk_count && t->chunks[to].row == t->chunks[from].row; to++) {
            for (int column = t->chunks[to].column; column <= t->chunks[to].last_column; column++) {
                filled += !seen[column];
                seen[column] = true;
            }
        }
    }
    return (float)filled / (float)OCR_MAX(t->rows * t->columns, 1);
}

/* A word that was broken after a hyphen keeps it, without a space. */
static bool append(char **text, const layout_chunk *chunk, const layout_piece *before)
{
    size_t size = strlen(*text), room = size + 1;
    for (size_t i = 0; i < chunk->word_count; i++)
        room += strlen(chunk->words[i].text) + 1;
    char *grown = realloc(*text, room);
    if (!grown)
        return false;
    bool hyphen = before && before->row != chunk->piece->row && size > 1 &&
                  grown[size - 1] == '-' && grown[size - 2] != ' ';
    char *end = grown + size;
    for (size_t i = 0; i < chunk->word_count; i++)
        end = stpcpy(stpcpy(end, i || (size && !hyphen) ? " " : ""), chunk->words[i].text);
    *text = grown;
    return true;
}

static bool add_cell(const layout_table *t, const ocr_page *page, size_t slot, ocr_block *block)
{
    ocr_cell *cell = &block->cells[block->cell_count++];
    *cell = (ocr_cell){.row = (int)(slot / t->columns),
                       .column = (int)(slot % t->columns),
                       .row_span = 1,
                       .column_span = 1,
                       .text = strdup("")};
    while (cell->column + cell->column_span < t->columns &&
           t->owners[slot + cell->column_span] == slot)
        cell->column_span++;
    while (cell->row + cell->row_span < t->rows &&
           t->owners[slot + (size_t)cell->row_span * t->columns] == slot)
        cell->row_span++;
    ocr_quad quad = layout_quad_of(t->sheet, (ocr_rect){t->xs[cell->column], t->ys[cell->row],
                                                        t->xs[cell->column + cell->column_span],
                                                        t->ys[cell->row + cell->row_span]});
    cell->box = ocr_place_box(page, &quad);
    block->box = ocr_box_unite(block->box, cell->box);
    return cell->text != NULL;
}

bool layout_table_cells(const layout_table *t, const ocr_page *page, ocr_block *block)
{
    size_t slots = (size_t)t->rows * t->columns;
    struct {
        ocr_cell *cell;
        const layout_piece *last;
    } *of = calloc(slots, sizeof *of);
    block->rows = t->rows;
    block->columns = t->columns;
    block->cells = calloc(slots, sizeof *block->cells);
    bool done = of && block->cells;
    for (size_t slot = 0; done && slot < slots; slot++) {
        of[slot].cell = &block->cells[block->cell_count];
        done = t->owners[slot] != slot || add_cell(t, page, slot, block);
    }
    for (const layout_chunk *c = t->chunks; done && c < t->chunks + t->chunk_count; c++) {
        size_t slot = owner_of(t, c);
        done = of[slot].cell && append(&of[slot].cell->text, c, of[slot].last);
        of[slot].last = c->piece;
    }
    free(of);
    return done;
}

/* While a table is ordered, a piece's `block` is its place in the reading. */
static int by_place(const void *left, const void *right)
{
    const layout_piece *a = left, *b = right;
    if (a->block != b->block)
        return OCR_ORDER(a->block, b->block);
    return a->row != b->row ? OCR_ORDER(a->row, b->row) : OCR_ORDER(a->box.left, b->box.left);
}

/* Whether the chunks of one row have paragraphs, which would be woven together if they were read
 * across. A line that runs through several cells, and figures, are read across. */
static bool has_paragraphs(const layout_chunk *chunks, size_t count)
{
    enum { MIN_WORDS = 8 };
    const layout_chunk *first[LAYOUT_MAX_COLUMNS] = {0};
    size_t words[LAYOUT_MAX_COLUMNS] = {0}, wrapped = 0, long_ones = 0;
    bool wraps[LAYOUT_MAX_COLUMNS] = {0};
    for (const layout_chunk *c = chunks; c < chunks + count; c++) {
        if (c > chunks && c->piece == c[-1].piece && c->column != c[-1].column)
            return false;
        if (first[c->column] && c->figure && first[c->column]->figure)
            return false;
        first[c->column] = first[c->column] ? first[c->column] : c;
        wraps[c->column] |= c->piece->row != first[c->column]->piece->row;
        words[c->column] += c->word_count;
    }
    for (int column = 0; column < LAYOUT_MAX_COLUMNS; column++) {
        wrapped += wraps[column];
        long_ones += wraps[column] && words[column] >= MIN_WORDS;
    }
    return wrapped >= 2 && long_ones >= 1;
}

void layout_table_order(const layout_table *t)
{
    int place = 0;
    for (size_t from = 0, to = 0; from < t->chunk_count; from = to, place += t->columns) {
        const layout_chunk *c = t->chunks;
        while (to < t->chunk_count &&
               (c[to].row == c[from].row || c[to].piece->row == c[to - 1].piece->row))
            to++;
        bool by_cell = has_paragraphs(c + from, to - from);
        for (size_t i = from; i < to; i++)
            c[i].piece->block = place + (by_cell ? c[i].column : 0);
    }
    const layout_text_row *last = &t->text.items[t->text.count - 1];
    layout_piece *pieces = t->text.items->pieces, before = {.row = -1};
    size_t count = (size_t)(last->pieces + last->piece_count - pieces);
    qsort(pieces, count, sizeof *pieces, by_place);
    int row = -1;
    for (size_t i = 0; i < count; i++) {
        row += pieces[i].row != before.row || pieces[i].block != before.block;
        before = pieces[i];
        pieces[i].row = row;
    }
}
