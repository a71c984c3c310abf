/* Merges a table's slots into cells: under text that spans columns, where a lattice lacks a rule,
 * and in a header of several rows. A cell always stays a rectangle. */
#include "layout/table.h"

/* Of a slot's side. With less rule it is open, and with more it is closed. */
static const float MIN_RULED = 0.45f;
/* In text heights: how far a spanning header may be from the middle of its columns. */
static const float MAX_OFF_CENTRE = 1.5f;
/* In the same unit, from middle to middle: the lines of one cell are closer. */
static const float MIN_ENTRY_PITCH = 1.7f;
enum { MAX_HEADER_ROWS = 3 };

typedef struct {
    int row, column, end_row, end_column;
} span;

typedef struct {
    layout_table *table;
    const layout_chunk **texts; /* for each slot, the first chunk that starts in it */
} merger;

static size_t slot(const layout_table *t, int row, int column)
{
    return (size_t)row * t->columns + column;
}

static span span_at(const layout_table *t, int row, int column)
{
    size_t owner = t->owners[slot(t, row, column)];
    span s = {(int)(owner / t->columns), (int)(owner % t->columns), row + 1, column + 1};
    while (s.end_row < t->rows && t->owners[slot(t, s.end_row, column)] == owner)
        s.end_row++;
    while (s.end_column < t->columns && t->owners[slot(t, row, s.end_column)] == owner)
        s.end_column++;
    return s;
}

static const layout_chunk *text_at(const merger *m, int row, int column)
{
    return m->texts[m->table->owners[slot(m->table, row, column)]];
}

/* Merges the cell at a slot with the one before it or above it, if they make a rectangle. */
static void merge(merger *m, int row, int column, layout_axis border)
{
    layout_table *t = m->table;
    bool level = border == LAYOUT_LEVEL;
    span a = span_at(t, row - level, column - !level), b = span_at(t, row, column);
    if (level ? a.column != b.column || a.end_column != b.end_column
              : a.row != b.row || a.end_row != b.end_row)
        return;
    size_t owner = slot(t, a.row, a.column);
    if (!m->texts[owner])
        m->texts[owner] = text_at(m, row, column);
    for (int r = b.row; r < b.end_row; r++) {
        for (int c = b.column; c < b.end_column; c++)
            t->owners[slot(t, r, c)] = owner;
    }
}

static bool is_ruled_before(const layout_table *t, int row, int column)
{
    return layout_table_rule_at(t, LAYOUT_UPRIGHT, t->xs[column], t->ys[row], t->ys[row + 1]) >
           MIN_RULED;
}

static bool is_ruled_above(const layout_table *t, int row, int column)
{
    return layout_table_rule_at(t, LAYOUT_LEVEL, t->ys[row], t->xs[column], t->xs[column + 1]) >
           MIN_RULED;
}

/* A gap in a drawn rule says that cells are merged. One between shades need not. */
static bool is_drawn(const layout_table *t, layout_axis axis, float at)
{
    layout_rules rules =
        layout_rules_between(t->drawing, axis, at - t->height / 2, at + t->height / 2);
    return axis == LAYOUT_LEVEL ? layout_rules_stroked(rules, t->rect.left, t->rect.right)
                                : layout_rules_stroked(rules, t->rect.top, t->rect.bottom);
}

static void merge_open_columns(merger *m)
{
    const layout_table *t = m->table;
    for (int column = 1; column < t->columns; column++) {
        int ruled = 0;
        for (int row = 0; row < t->rows; row++)
            ruled += is_ruled_before(t, row, column);
        int rows = is_drawn(t, LAYOUT_UPRIGHT, t->xs[column]) && 2 * ruled >= t->rows ? t->rows : 0;
        for (int row = 0; row < rows; row++) {
            if (!is_ruled_before(t, row, column) &&
                !(text_at(m, row, column - 1) && text_at(m, row, column)))
                merge(m, row, column, LAYOUT_UPRIGHT);
        }
    }
}

/* Whether a text stands on a row with other cells, and too far below the last to carry that on. */
static bool is_own_entry(const layout_table *t, const layout_chunk *text)
{
    bool beside = false;
    for (const layout_chunk *c = t->chunks; c < t->chunks + t->chunk_count; c++) {
        float pitch = text->box.mid - c->box.mid;
        if (c->column == text->column && c->row < text->row && pitch < MIN_ENTRY_PITCH * t->height)
            return false;
        beside |= c->column != text->column && c->piece->row == text->piece->row;
    }
    return beside;
}

/* Two figures are never one cell, and without a drawn lattice no two texts are. */
static void merge_open_rows(merger *m)
{
    const layout_table *t = m->table;
    for (int row = 1; row < t->rows; row++) {
        int ruled = 0;
        for (int column = 0; column < t->columns; column++)
            ruled += is_ruled_above(t, row, column);
        bool lattice = t->lattice && is_drawn(t, LAYOUT_LEVEL, t->ys[row]);
        bool parted = lattice ? ruled > 0 : 2 * ruled >= t->columns;
        for (int column = 0; parted && column < t->columns; column++) {
            const layout_chunk *above = text_at(m, row - 1, column), *own = text_at(m, row, column);
            bool both = above && own && (!lattice || above->figure || own->figure);
            bool stub = lattice || row < MAX_HEADER_ROWS || (above && !above->figure);
            if (!both && stub && !is_ruled_above(t, row, column) &&
                !(above && own && is_own_entry(t, own)))
                merge(m, row, column, LAYOUT_LEVEL);
        }
    }
}

/* A rule under a header, and shorter than the table, is as wide as the header's columns. */
static bool merge_underlined(merger *m, int row, int first, int end, float centre)
{
    const layout_table *t = m->table;
    layout_rules rules = layout_rules_between(
        t->drawing, LAYOUT_LEVEL, t->ys[row + 1] - t->height / 2, t->ys[row + 1] + t->height / 2);
    for (size_t i = 0; i < rules.count; i++) {
        layout_rule rule = rules.items[i];
        int from = 0, to = t->columns;
        while (from < to && (t->xs[from] + t->xs[from + 1]) / 2 < rule.from)
            from++;
        while (from < to && (t->xs[to - 1] + t->xs[to]) / 2 > rule.to)
            to--;
        if (centre < rule.from || centre > rule.to || from < first || to > end)
            continue;
        for (int c = from + 1; c < to; c++)
            merge(m, row, c, LAYOUT_UPRIGHT);
        return true;
    }
    return false;
}

/* A header that is narrower than the columns under it still lies in their middle. */
static void widen_header(merger *m, int row, int column)
{
    const layout_table *t = m->table;
    const layout_chunk *text = text_at(m, row, column);
    span own = span_at(t, row, column), best = own;
    int first = own.column, end = own.end_column;
    while (first > 1 && !text_at(m, row, first - 1) && !is_ruled_before(t, row, first))
        first--;
    while (end < t->columns && !text_at(m, row, end) && !is_ruled_before(t, row, end))
        end++;
    float centre = layout_centre(text->box), reach = INFINITY;
    if (merge_underlined(m, row, first, end, centre))
        return;
    for (int c = end; c < t->columns && isinf(reach); c++) {
        if (text_at(m, row, c))
            reach = (layout_centre(text_at(m, row, c)->box) - centre) / 2 + 2 * t->height;
    }
    for (int from = first; from <= own.column; from++) {
        for (int to = own.end_column; to <= end; to++) {
            float offset = fabsf((t->xs[from] + t->xs[to]) / 2 - centre);
            if (offset < MAX_OFF_CENTRE * t->height && t->xs[to] - centre < reach &&
                to - from > best.end_column - best.column)
                best.column = from, best.end_column = to;
        }
    }
    for (int c = best.column + 1; c < best.end_column; c++)
        merge(m, row, c, LAYOUT_UPRIGHT);
}

/* An upper row of the header has fewer texts than the next. */
static void merge_header(merger *m)
{
    const layout_table *t = m->table;
    int row = 0;
    for (; row < MAX_HEADER_ROWS - 1 && row + 2 < t->rows; row++) {
        int own = 0, below = 0, spans = 0;
        for (int c = 1; c < t->columns; c++) {
            own += m->texts[slot(t, row, c)] && t->owners[slot(t, row, c)] == slot(t, row, c);
            below += text_at(m, row + 1, c) != NULL;
        }
        for (int c = 1; own < below && c < t->columns; c++) {
            if (text_at(m, row, c) && span_at(t, row, c).column == c)
                widen_header(m, row, c);
        }
        for (int c = 1; c < t->columns; c++)
            spans += t->owners[slot(t, row, c)] == t->owners[slot(t, row, c - 1)];
        if (spans == 0 || own == 0)
            break;
    }
    for (int r = 1; r <= row; r++) {
        for (int c = 0; c < t->columns; c++) {
            if (!(text_at(m, r - 1, c) && text_at(m, r, c)) && !is_ruled_above(t, r, c))
                merge(m, r, c, LAYOUT_LEVEL);
        }
    }
}

bool layout_table_spans(layout_table *t)
{
    size_t count = slot(t, t->rows, 0);
    merger m = {t, (const layout_chunk **)calloc(count + 1, sizeof *m.texts)};
    t->owners = calloc(count + 1, sizeof *t->owners);
    if (!m.texts || !t->owners) {
        free((void *)m.texts);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        t->owners[i] = i;
    for (size_t i = t->chunk_count; i-- > 0;)
        m.texts[slot(t, t->chunks[i].row, t->chunks[i].column)] = &t->chunks[i];
    for (const layout_chunk *c = t->chunks; c < t->chunks + t->chunk_count; c++) {
        for (int column = c->column + 1; column <= c->last_column; column++) {
            if (!text_at(&m, c->row, column))
                merge(&m, c->row, column, LAYOUT_UPRIGHT);
        }
    }
    if (t->lattice)
        merge_open_columns(&m);
    merge_header(&m);
    merge_open_rows(&m);
    free((void *)m.texts);
    return true;
}
