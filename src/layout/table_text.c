/* Text rows and their chunks, and the runs of them that keep the same columns. */
#include "layout/table.h"
#include "layout/words.h"

/* In text heights: the least white between cells, between two figures, and where it could not be a
 * space of justified prose. */
static const float MIN_CELL_GAP = 0.46f, MIN_FIGURE_GAP = 0.4f, MIN_SURE_GAP = 0.9f;
/* In the page's usual spaces, which are wide in monospaced type. */
static const float MIN_CELL_SPACES = 1.75f;
/* In text heights: the most white between two rows of a table. */
static const float MAX_ROW_WHITE = 2.4f;
/* From middle to middle, in text heights: lines this close may share a cell. */
static const float MAX_CELL_LEADING = 1.45f;
/* The same for the rows of a header, which may have a rule between them. */
static const float MAX_HEADER_LEADING = 1.8f;
/* Between the sizes of a table's rows, and of a header and its rows. Larger type is a heading. */
static const float MAX_SIZE_RATIO = 1.3f, MAX_HEADER_RATIO = 1.6f;
/* Rows without a gap that may lie between two with one: a label, or a cell of several lines. */
enum { MAX_PLAIN_ROWS = 6 };
/* In text heights, and in words: a line of prose, even in a newspaper's column. */
static const float MIN_PROSE_WIDTH = 9;
enum { MIN_PROSE_WORDS = 4 };

bool layout_is_prose(const layout_chunk *chunk)
{
    return chunk->word_count >= MIN_PROSE_WORDS && !chunk->figure &&
           layout_width(chunk->box) > MIN_PROSE_WIDTH * chunk->box.height;
}

static bool are_apart(const layout_sheet *sheet, const layout_chunk *chunk, const ocr_word *word,
                      layout_box box)
{
    float gap = -layout_overlap(chunk->box, box) / box.height;
    if (word->font.monospace)
        return gap > MIN_SURE_GAP;
    if (gap > fmaxf(MIN_CELL_GAP, MIN_CELL_SPACES * sheet->space))
        return true;
    return gap > MIN_FIGURE_GAP && sheet->space < MIN_FIGURE_GAP && layout_is_figure(word, 1) &&
           layout_is_figure(word - 1, 1);
}

static void add_chunks(const layout_sheet *sheet, layout_piece *piece, layout_text_row *row)
{
    layout_chunk *chunk = NULL;
    for (size_t i = 0; i < piece->line->word_count; i++) {
        const ocr_word *word = &piece->line->words[i];
        layout_box box = layout_measure(&sheet->frame, &word->quad);
        box.mid = piece->box.mid;
        box.height = piece->box.height;
        if (!chunk || are_apart(sheet, chunk, word, box)) {
            chunk = &row->chunks[row->count++];
            *chunk = (layout_chunk){.box = box, .piece = piece, .words = word};
        }
        chunk->box = layout_join(chunk->box, box);
        chunk->word_count++;
    }
}

static void add_part(const layout_sheet *sheet, const layout_chunk *whole, size_t from, size_t to,
                     layout_text_row *row)
{
    layout_chunk *part = &row->chunks[row->count++];
    *part = *whole;
    part->flush = from > 0;
    part->words += from;
    part->word_count = to - from;
    if (from > 0)
        part->box.left = layout_measure(&sheet->frame, &part->words->quad).left;
    if (to < whole->word_count)
        part->box.right = layout_measure(&sheet->frame, &whole->words[to - 1].quad).right;
}

static bool part_flush_cells(const layout_sheet *sheet, layout_text_rows *rows, size_t words)
{
    layout_text_rows parted = {calloc(rows->count + 1, sizeof *parted.items), rows->count};
    layout_chunk *next = parted.items ? calloc(words, sizeof *next) : NULL;
    if (!next) {
        free(parted.items);
        return false;
    }
    parted.items->chunks = next;
    for (size_t i = 0; i < rows->count; next += parted.items[i++].count) {
        const layout_text_row *old = &rows->items[i];
        layout_text_row *row = &parted.items[i];
        *row = *old;
        row->chunks = next, row->count = 0;
        for (const layout_chunk *c = old->chunks; c < old->chunks + old->count; c++)
            for (size_t from = 0, to = 1; to <= c->word_count; to++)
                if (to == c->word_count || layout_starts_flush_cell(sheet, *rows, i, c, to)) {
                    add_part(sheet, c, from, to, row);
                    from = to;
                }
    }
    layout_text_rows_free(rows);
    *rows = parted;
    return true;
}

static bool has_gap_before(const layout_text_row *row, size_t i)
{
    layout_box a = row->chunks[i - 1].box, b = row->chunks[i].box;
    return row->chunks[i].flush || b.left - a.right >= MIN_SURE_GAP * fminf(a.height, b.height);
}

bool layout_take_text_rows(const layout_sheet *sheet, layout_piece *pieces, size_t count,
                           layout_text_rows *rows)
{
    size_t words = 1;
    for (size_t i = 0; i < count; i++)
        words += pieces[i].line->word_count;
    *rows = (layout_text_rows){calloc(count + 1, sizeof *rows->items), 0};
    if (!rows->items || !(rows->items->chunks = calloc(words, sizeof(layout_chunk))))
        return false;
    layout_text_row *row = rows->items;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || pieces[i].row != pieces[i - 1].row) {
            layout_chunk *chunks = row->chunks + row->count;
            row = &rows->items[rows->count++];
            *row = (layout_text_row){.box = pieces[i].box, .chunks = chunks, .pieces = pieces + i};
        }
        row->box = layout_join(row->box, pieces[i].box);
        row->piece_count++;
        add_chunks(sheet, &pieces[i], row);
    }
    if (!part_flush_cells(sheet, rows, words))
        return false;
    for (row = rows->items; row < rows->items + rows->count; row++) {
        for (size_t i = 0; i < row->count; i++) {
            row->chunks[i].figure =
                layout_is_figure(row->chunks[i].words, row->chunks[i].word_count);
            row->gaps += i > 0 && has_gap_before(row, i);
        }
    }
    return true;
}

void layout_text_rows_free(layout_text_rows *rows)
{
    if (rows->items)
        free(rows->items->chunks);
    free(rows->items);
}

/* How many gaps of `row` the text of `other` closes. */
static size_t count_closed(const layout_text_row *row, const layout_text_row *other)
{
    size_t closed = 0;
    for (size_t i = 1, j = 0; i < row->count; i++) {
        float from = row->chunks[i - 1].box.right, to = row->chunks[i].box.left;
        while (j + 1 < other->count && other->chunks[j].box.right < to)
            j++;
        layout_box box = other->gaps ? other->chunks[j].box : other->box;
        closed += has_gap_before(row, i) && box.left <= from && box.right >= to;
    }
    return closed;
}

/* One may have spanning cells, so it is enough that the other leaves its gaps open. */
static bool share_columns(const layout_text_row *a, const layout_text_row *b)
{
    const layout_text_row *few = a->gaps <= b->gaps ? a : b, *many = few == a ? b : a;
    return layout_overlap(a->box, b->box) > -layout_width(many->box) &&
           3 * count_closed(few, many) <= few->gaps && count_closed(many, few) < many->gaps;
}

/* A row without gaps that keeps to a column, or is a short label above further rows. */
static bool may_lie_inside(const layout_text_row *row, const layout_text_row *model)
{
    const float max_label = 0.6f; /* of the table's width */
    return count_closed(model, row) == 0 ||
           (model->gaps > 1 && layout_width(row->box) < max_label * layout_width(model->box));
}

/* Whether a row without gaps is a further line of a cell of the row beside it. */
static bool is_part_of_cell(const layout_text_row *row, const layout_text_row *beside,
                            const layout_text_row *model)
{
    bool in_first_column = row->box.left < model->chunks[0].box.right;
    return fabsf(row->box.mid - beside->box.mid) < MAX_CELL_LEADING * row->box.height &&
           count_closed(model, row) == 0 &&
           (!in_first_column ||
            (row > beside && layout_starts_lowercase(row->chunks->words->text)));
}

/* Whether a row without gaps spans some columns above the header. A title is over all of them. */
static bool is_top_header(const layout_text_row *row, const layout_text_row *below)
{
    float height = row->box.height;
    return row < below && below->gaps > 0 &&
           below->box.mid - row->box.mid < MAX_HEADER_LEADING * height &&
           row->box.left > below->chunks[0].box.right &&
           row->box.right < below->box.right + height &&
           layout_centre(row->box) > layout_centre(below->box) + 2 * height && row->count == 1;
}

/* Whether a row runs across the page's columns of prose, not across the table's. */
static bool is_in_prose(const layout_text_row *row, const layout_text_row *model)
{
    bool runs_on = false;
    for (const layout_chunk *c = row->chunks; c < row->chunks + row->count; c++) {
        if (!layout_is_prose(c))
            return false;
        runs_on |= layout_starts_lowercase(c->words->text);
    }
    return runs_on && count_closed(model, row) > 0;
}

/* The one gap of a list's item, or of a numbered heading, is not that of a wider table. */
static bool is_item(const layout_text_row *row, const layout_text_row *model)
{
    const layout_chunk *label = row->chunks;
    if (row->count != 2 || model->gaps < 2 || label->word_count > 1 || label[1].figure)
        return false;
    layout_marker marker = layout_marker_of(label->words->text);
    bool in_column =
        fabsf(label[1].box.left - model->chunks[1].box.left) < MIN_SURE_GAP * row->box.height &&
        layout_overlap(label->box, model->chunks->box) > 0;
    return (marker || layout_section_depth(label->words->text) > 1) && !in_column;
}

/* Walks from the row at `start` by `step`, and returns the last row that belongs with it. */
static size_t walk(layout_text_rows rows, size_t start, const layout_text_row *model, int step,
                   size_t limit)
{
    size_t last = start, plain = 0;
    size_t sure = start; /* those after it have few gaps, as a paragraph's short lines have too */
    float widest = 0;    /* of the white that has been crossed */
    for (size_t at = start; at != limit;) {
        const layout_text_row *before = &rows.items[at], *row = &rows.items[at += step];
        float height = fmaxf(fminf(row->box.height, before->box.height), model->box.height);
        float white = fabsf(row->box.mid - before->box.mid) / height - 1;
        if (white > fmaxf(MAX_ROW_WHITE, 1.2f * widest) ||
            (row->gaps ? layout_size_ratio(row->box, model->box) > MAX_HEADER_RATIO
                       : row->box.height > MAX_SIZE_RATIO * model->box.height) ||
            layout_starts_caption(row->pieces->line))
            break;
        if (is_item(row, model) || is_item(model, row))
            break;
        if (row->gaps > 0) {
            if (is_in_prose(row, model))
                return sure;
            /* A label with white above it and a new header below it parts two tables. */
            if (!share_columns(row, model) ||
                (plain > 0 && row->gaps != model->gaps && white > 1.5f))
                break;
            model = row->gaps >= model->gaps ? row : model;
            widest = fmaxf(widest, white);
            sure = 2 * row->gaps > model->gaps ? at : sure;
            last = at;
            plain = 0;
        } else if (&rows.items[last] == before &&
                   (is_part_of_cell(row, before, model) || is_top_header(row, before))) {
            sure = sure == last ? at : sure;
            last = at;
        } else if (++plain > MAX_PLAIN_ROWS || !may_lie_inside(row, model)) {
            break;
        }
    }
    return last;
}

void layout_extend_run(layout_text_rows rows, size_t first, size_t *from, size_t *to)
{
    const layout_text_row *model = &rows.items[*from];
    for (size_t i = *from; i < *to; i++)
        model = rows.items[i].gaps >= model->gaps ? &rows.items[i] : model;
    if (model->gaps == 0)
        return;
    *to = walk(rows, *to - 1, model, 1, rows.count - 1) + 1;
    *from = walk(rows, *from, model, -1, first);
}
