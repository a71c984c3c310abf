/* A table's rows part at level rules. Between two rules, or where there are none, a text row starts
 * a row of the table unless it carries on the cells above it. */
#include "layout/table.h"
#include "layout/words.h"

#include <string.h>

/* In text heights. Rules closer than this have no row between them. */
static const float MIN_ROW = 0.75f;
/* From middle to middle, in text heights: lines closer than the first are staggered cells of one
 * row, and lines further apart than the second never share a cell. */
static const float MAX_STAGGER = 0.8f, MAX_LEADING = 1.9f;
/* In the same unit: lines of a header that are closer are cells centred beside each other. */
static const float MIN_SUBHEADER = 0.95f;
/* Rows that are this much further apart than the closest lines have padding between them. */
static const float MIN_PADDED = 1.22f;
/* Of a column's width: what a rule between two of its cells covers. */
static const float MIN_RULED = 0.6f;
/* In text heights: how near a cell's side its rule ends. */
static const float MAX_JOINT = 0.3f;
enum { MAX_HEADER_LINES = 4, MAX_SPARSE_RULES = 2 };

/* The last chunk of each column in the row that is being gathered. */
typedef struct {
    const layout_chunk *of[LAYOUT_MAX_COLUMNS];
} open_cells;

/* How a text row stands to the open cells. All count its chunks. */
typedef struct {
    int fresh;     /* in an empty cell */
    int clashes;   /* a figure under a figure */
    int lowercase; /* it starts so, under text that does not or that wraps */
    int wrapped;   /* under a line with no room for its first word */
    int spanned;   /* under a chunk that spans other columns */
    int ended;     /* open cells after the first that it does not carry on */
    int open;      /* the open cells that have text */
} relation;

typedef struct {
    layout_table *table;
    float widths[LAYOUT_MAX_COLUMNS]; /* of each column's widest chunk */
    float tight;                      /* the distance between its closest lines */
    bool padded;                      /* many are further apart than that */
} row_finder;

static float pitch_above(const layout_table *t, size_t i)
{
    return t->text.items[i].box.mid - t->text.items[i - 1].box.mid;
}

static void take_row(open_cells *cells, const layout_text_row *row)
{
    for (const layout_chunk *c = row->chunks; c < row->chunks + row->count; c++) {
        for (int column = c->column; column <= c->last_column; column++)
            cells->of[column] = c;
    }
}

static relation relate(const row_finder *f, const open_cells *cells, const layout_text_row *row)
{
    relation r = {0};
    open_cells own = {0};
    take_row(&own, row);
    for (int column = 0; column < f->table->columns; column++) {
        r.open += cells->of[column] != NULL;
        r.ended += column > 0 && cells->of[column] && !own.of[column];
    }
    for (const layout_chunk *c = row->chunks; c < row->chunks + row->count; c++) {
        const layout_chunk *above = cells->of[c->column];
        if (!above) {
            r.fresh++;
            continue;
        }
        float word = layout_width(layout_measure(&f->table->sheet->frame, &c->words->quad));
        bool wraps = !above->figure &&
                     layout_width(above->box) + word + c->box.height / 2 > f->widths[c->column];
        r.clashes += c->figure && above->figure;
        r.wrapped += wraps;
        r.lowercase += layout_starts_lowercase(c->words->text) &&
                       (!layout_starts_lowercase(above->words->text) || above->word_count > 2);
        r.spanned += above->last_column > above->column && c->column > above->column;
    }
    return r;
}

static bool starts_row(const row_finder *f, relation r, size_t i)
{
    const layout_table *t = f->table;
    const layout_text_row *row = &t->text.items[i];
    float pitch = pitch_above(t, i);
    int count = (int)row->count;
    if (r.clashes || r.spanned)
        return true;
    if (pitch < MAX_STAGGER * t->height)
        return false;
    if (pitch > MAX_LEADING * t->height || (f->padded && pitch > MIN_PADDED * f->tight))
        return true;
    bool has_first = row->chunks->column == 0;
    if (r.fresh) /* a label may wrap before its figures come */
        return has_first ? r.lowercase == 0 : r.fresh < count || r.open > 1;
    if (r.lowercase == count ||
        (r.lowercase && has_first && layout_starts_lowercase(row->chunks->words->text) &&
         2 * r.lowercase > count))
        return false;
    if (!has_first)
        return !f->padded && r.lowercase == 0 && r.wrapped < count && count > 1;
    return count >= r.open || !f->padded || r.wrapped < count;
}

/* Whether the text rows between two rules are records of their own, and not lines of one. */
static bool holds_records(const row_finder *f, size_t from, size_t to)
{
    const layout_table *t = f->table;
    if (!t->lattice && t->inner_rules <= MAX_SPARSE_RULES)
        return true;
    open_cells cells = {0};
    size_t records = 0, clashes = 0;
    for (size_t i = from; i < to; i++) {
        const layout_text_row *row = &t->text.items[i];
        relation r = relate(f, &cells, row);
        clashes += r.clashes;
        /* A new label with a new amount. */
        if (!t->lattice && r.clashes && r.lowercase == 0 && !row->chunks->figure &&
            row->chunks[row->count - 1].figure)
            return true;
        records += i > from && row->count > 1 && row->chunks->column == 0 && r.lowercase == 0;
        take_row(&cells, row);
    }
    return (records >= 2 && 2 * records >= to - from) || (clashes >= 2 && records > 0);
}

/* The text rows above the first figure, if they are few: the lines of a header without a rule. */
static size_t header_lines(const layout_table *t)
{
    for (size_t i = 0; i < t->text.count && i <= MAX_HEADER_LINES; i++) {
        const layout_text_row *row = &t->text.items[i];
        size_t figures = 0;
        for (size_t j = 0; j < row->count; j++)
            figures += row->chunks[j].figure && row->chunks[j].column > 0;
        if (figures > 0 || (i > 0 && row->count == 1 && row->chunks->column == 0))
            return i;
    }
    return 0;
}

/* The lines of a header's cells start or end together, so a text with nothing under it, above new
 * ones beside it, heads a group of columns. */
static bool starts_subheader(const layout_table *t, relation r, size_t i)
{
    return r.spanned || (i > 0 && r.ended > 0 && r.fresh > r.ended &&
                         pitch_above(t, i) > MIN_SUBHEADER * t->height);
}

static void part_band(const row_finder *f, size_t from, size_t to)
{
    layout_table *t = f->table;
    bool header = from == 0 && to <= MAX_HEADER_LINES && 2 * to <= t->text.count;
    bool records = !header && holds_records(f, from, to);
    size_t unruled_header = from == 0 ? header_lines(t) : 0;
    open_cells cells = {0};
    for (size_t i = from; i < to; i++) {
        const layout_text_row *row = &t->text.items[i];
        relation r = relate(f, &cells, row);
        bool starts = header && (starts_subheader(t, r, i) || r.clashes > 1);
        if (records && i < unruled_header)
            starts = starts_subheader(t, r, i) ||
                     pitch_above(t, OCR_MAX(i, 1)) > MAX_LEADING * t->height;
        else if (records)
            starts = i > from && starts_row(f, r, i);
        if (i > from && starts) {
            t->ys[++t->rows] = row->box.mid - pitch_above(t, i) / 2;
            cells = (open_cells){0};
        }
        take_row(&cells, row);
    }
}

/* An underline may be nearly as wide as its cell, but stops short of the cell's sides. */
static bool parts_rows(const layout_table *t, layout_rule rule)
{
    for (int column = 0; column < t->columns; column++) {
        float from = t->xs[column], to = t->xs[column + 1], slack = MAX_JOINT * t->height;
        bool joined = rule.from < from + slack && rule.to > to - slack;
        bool beyond = rule.from < from - t->height || rule.to > to + t->height;
        if (layout_rules_cover((layout_rules){&rule, 1}, from, to) > MIN_RULED &&
            (joined || beyond || (!t->lattice && t->inner_rules <= MAX_SPARSE_RULES)))
            return true;
    }
    return false;
}

static bool measure(row_finder *f)
{
    const layout_table *t = f->table;
    float *pitches = calloc(t->text.count + 1, sizeof *pitches);
    size_t count = 0;
    if (!pitches)
        return false;
    for (const layout_chunk *c = t->chunks; c < t->chunks + t->chunk_count; c++) {
        if (c->column == c->last_column)
            f->widths[c->column] = fmaxf(f->widths[c->column], layout_width(c->box));
    }
    for (size_t i = 1; i < t->text.count; i++) {
        if (pitch_above(t, i) >= MAX_STAGGER * t->height)
            pitches[count++] = pitch_above(t, i);
    }
    f->tight = ocr_quantile(pitches, count, 0.05f);
    f->padded = ocr_quantile(pitches, count, 0.75f) > MIN_PADDED * f->tight;
    free(pitches);
    return true;
}

bool layout_table_rows(layout_table *t)
{
    row_finder f = {.table = t};
    float margin = MIN_ROW * t->height;
    layout_rules rules = layout_rules_between(t->drawing, LAYOUT_LEVEL, t->rect.top + margin,
                                              t->rect.bottom - margin);
    t->ys = calloc(rules.count + t->text.count + 2, sizeof *t->ys);
    if (!t->ys || !measure(&f))
        return false;
    t->ys[0] = t->rect.top;
    for (size_t i = 0, from = 0; i <= rules.count; i++) {
        float y = i < rules.count ? rules.items[i].at : t->rect.bottom;
        size_t to = from;
        while (to < t->text.count && (t->text.items[to].box.mid < y || i == rules.count))
            to++;
        /* Only a lattice has empty rows, and they have room for text. */
        bool empty = to == from ? !t->lattice || y - t->ys[t->rows] < t->height
                                : i < rules.count && to == t->text.count && !t->lattice;
        if (empty || (i < rules.count && !parts_rows(t, rules.items[i])))
            continue;
        part_band(&f, from, to);
        t->ys[++t->rows] = y;
        from = to;
    }
    int row = 0;
    for (layout_chunk *c = t->chunks; c < t->chunks + t->chunk_count; c++) {
        while (row > 0 && c->box.mid < t->ys[row])
            row--;
        while (row + 1 < t->rows && c->box.mid >= t->ys[row + 1])
            row++;
        c->row = row;
    }
    return true;
}
