/* A table's columns part at upright rules, and at the valleys in the count of chunks over each x. A
 * valley need not be empty, since a header may span it. */
#include "layout/table.h"
#include "layout/words.h"

#include <string.h>

/* In text heights. Rules closer than this have no column between them. */
static const float MIN_COLUMN = 0.8f;
/* In the same unit, between headers below the first row: a monospaced space is narrower. */
static const float MIN_LATER_GAP = 1.2f;
/* In text heights: how far a chunk may poke into the next column and still keep to its own. */
static const float OVERHANG = 0.4f;
/* Of the table's height: what the rule of a column covers, despite headers that span it. */
static const float MIN_RULED = 0.4f;
/* Of the rows in a ruled column: how many must leave a valley open for it to part that column. */
static const float MIN_OPEN_ROWS = 0.7f;
/* In text heights: the padding of two cells of a spreadsheet. */
static const float MAX_FLUSH_GAP = 0.5f;
/* An empty column that only parts two others: in text heights, and of the narrower of those. */
static const float MAX_SPACING = 2, MAX_SPACING_SHARE = 0.7f;

enum { MAX_HEADER_LINES = 3 };

typedef struct {
    float x, width; /* of the valley */
    bool ruled;
} divider;

typedef struct {
    const layout_table *table;
    divider items[LAYOUT_MAX_COLUMNS];
    int count;
} dividers;

typedef struct {
    float x;
    int change;
} event;

static float edge(const dividers *d, int i)
{
    return i < 0 ? d->table->rect.left : i >= d->count ? d->table->rect.right : d->items[i].x;
}

/* The number of dividers to the left of x, which is the column that x lies in. */
static int column_at(const dividers *d, float x)
{
    int i = 0;
    while (i < d->count && d->items[i].x < x)
        i++;
    return i;
}

static void insert(dividers *d, divider item)
{
    int at = column_at(d, item.x);
    if (d->count + 1 == LAYOUT_MAX_COLUMNS)
        return;
    memmove(d->items + at + 1, d->items + at, (d->count++ - at) * sizeof item);
    d->items[at] = item;
}

typedef struct {
    int left, right, both, across; /* text rows with a chunk on that side, or across the divider */
    int markers;                   /* chunks on the left that only introduce the next */
    int left_chunks;
    bool headers; /* one of the first rows has words on both sides, set well apart */
} witnesses;

static witnesses count_witnesses(const layout_table *t, float from, float x, float to)
{
    witnesses w = {0};
    float slack = OVERHANG * t->height;
    for (const layout_text_row *row = t->text.items; row < t->text.items + t->text.count; row++) {
        const layout_chunk *left = NULL, *right = NULL;
        bool across = false;
        for (const layout_chunk *c = row->chunks; c < row->chunks + row->count; c++) {
            bool inside = c->box.left > from - slack && c->box.right < to + slack;
            if (c->box.left < x - slack && c->box.right > x + slack) {
                across = true;
            } else if (inside && layout_centre(c->box) >= x) {
                right = right ? right : c;
            } else if (inside) {
                left = c;
                w.left_chunks++;
                w.markers +=
                    c->word_count == 1 && (layout_is_currency(c->words->text) ||
                                           layout_marker_of(c->words->text) == LAYOUT_BULLET);
            }
        }
        w.headers |= row < t->text.items + MAX_HEADER_LINES && left && right && !across &&
                     !left->figure && !right->figure && !layout_marker_of(left->words->text) &&
                     right->box.left - left->box.right >
                         (row == t->text.items ? MIN_COLUMN : MIN_LATER_GAP) * t->height;
        w.left += left != NULL, w.right += right != NULL, w.both += left && right,
            w.across += across;
    }
    return w;
}

static void add_rules(dividers *d)
{
    const layout_table *t = d->table;
    float margin = MIN_COLUMN * t->height;
    layout_rules rules = layout_rules_between(t->drawing, LAYOUT_UPRIGHT, t->rect.left + margin,
                                              t->rect.right - margin);
    for (size_t i = 0; i < rules.count; i++) {
        layout_rule rule = rules.items[i];
        if (rule.to <= t->rect.top || rule.from >= t->rect.bottom ||
            rule.at - edge(d, d->count - 1) < margin)
            continue;
        if (layout_table_rule_at(t, LAYOUT_UPRIGHT, rule.at, t->rect.top, t->rect.bottom) >=
            MIN_RULED)
            insert(d, (divider){.x = rule.at, .ruled = true});
    }
}

static void try_valley(dividers *d, const dividers *ruled, divider valley)
{
    const layout_table *t = d->table;
    int column = column_at(ruled, valley.x);
    witnesses w = count_witnesses(t, edge(ruled, column - 1), valley.x, edge(ruled, column));
    if (w.both == 0 || (w.both < 2 * w.across && (w.both < 2 || w.both <= w.across)))
        return;
    /* Spaces line up by chance in a row or two. */
    if (w.both <= 2 && t->inner_rules == 0 && valley.width < MIN_COLUMN * t->height)
        return;
    /* Where rules part columns, white does so only between headers, or all the way down. */
    if (ruled->count > 0 &&
        (w.both < 2 ||
         (t->inner_rules > 2 ? !w.headers
                             : t->inner_rules > 0 &&
                                   w.both < MIN_OPEN_ROWS * (OCR_MIN(w.left, w.right) + w.across))))
        return;
    insert(d, valley);
}

static int by_x(const void *left, const void *right)
{
    const event *a = left, *b = right;
    return a->x != b->x ? OCR_ORDER(a->x, b->x) : OCR_ORDER(a->change, b->change);
}

static bool add_valleys(dividers *d)
{
    const layout_table *t = d->table;
    size_t count = 2 * t->chunk_count;
    event *events = calloc(count + 1, sizeof *events);
    if (!events)
        return false;
    for (size_t i = 0; i < t->chunk_count; i++) {
        events[2 * i] = (event){t->chunks[i].box.left, 1};
        events[2 * i + 1] = (event){t->chunks[i].box.right, -1};
    }
    qsort(events, count, sizeof *events, by_x);
    const dividers ruled = *d;
    for (size_t i = 0, depth = 0; i + 1 < count; i++) {
        depth += events[i].change;
        float from = events[i].x, to = events[i + 1].x;
        if (events[i].change < 0 && events[i + 1].change > 0 && 2 * depth < t->text.count &&
            column_at(&ruled, from) == column_at(&ruled, to))
            try_valley(d, &ruled, (divider){(from + to) / 2, to - from, false});
    }
    free(events);
    return true;
}

/* The room between two boxes, as of a form's fields. A puzzle's empty column is as wide as the
 * rest. */
static bool is_spacing(const dividers *d, int column)
{
    if (column == 0 || column == d->count)
        return false;
    const layout_table *t = d->table;
    float from = edge(d, column - 1), to = edge(d, column);
    float beside = fminf(from - edge(d, column - 2), edge(d, column + 1) - to);
    if (to - from > fminf(MAX_SPACING * t->height, MAX_SPACING_SHARE * beside))
        return false;
    for (const layout_chunk *c = t->chunks; c < t->chunks + t->chunk_count; c++)
        if (layout_centre(c->box) > from && layout_centre(c->box) < to)
            return false;
    return true;
}

/* Whether two columns are one: a header that is set off from its figures, the sign of a currency
 * and its amount, or the words of a justified line. */
static bool is_needless(const dividers *d, int i, witnesses w)
{
    const layout_table *t = d->table;
    if (d->items[i].ruled)
        return t->inner_rules == 0 ? w.left == 0 || w.right == 0 : is_spacing(d, i);
    bool introduces = w.markers > 0 && w.markers >= w.both && w.markers + 1 >= w.left_chunks;
    if (w.left == 0 || w.right == 0 || introduces)
        return true;
    /* Two columns that are never filled in one row are apart only if both are well filled. */
    if (w.both == 0)
        return OCR_MIN(w.left, w.right) < 3 || w.across > 0;
    return w.across > w.both;
}

/* The narrowest go first. But a spreadsheet's figures end just before the next column's header,
 * and further from their own. */
static float order_of(const dividers *d, int i, witnesses w)
{
    const layout_table *t = d->table;
    bool flush = !d->items[i].ruled && d->items[i].width < MAX_FLUSH_GAP * t->height &&
                 w.left > 1 && w.right == 1 && w.both == 0;
    return flush ? INFINITY : d->items[i].width;
}

static void remove_needless(dividers *d)
{
    for (;;) {
        int worst = -1;
        float least = INFINITY;
        for (int i = 0; i < d->count; i++) {
            if (worst >= 0 && d->items[i].width >= least)
                continue;
            witnesses w = count_witnesses(d->table, edge(d, i - 1), edge(d, i), edge(d, i + 1));
            if (!is_needless(d, i, w))
                continue;
            float order = order_of(d, i, w);
            if (worst < 0 || order < least)
                worst = i, least = order;
        }
        if (worst < 0)
            return;
        memmove(d->items + worst, d->items + worst + 1, (--d->count - worst) * sizeof *d->items);
    }
}

bool layout_table_columns(layout_table *t)
{
    dividers d = {.table = t};
    add_rules(&d);
    t->lattice = d.count > 0 && t->inner_rules > 0;
    if (!add_valleys(&d))
        return false;
    remove_needless(&d);
    t->columns = d.count + 1;
    for (int i = 0; i <= t->columns; i++)
        t->xs[i] = edge(&d, i - 1);
    for (layout_chunk *c = t->chunks; c < t->chunks + t->chunk_count; c++) {
        float slack = fminf(OVERHANG * t->height, layout_width(c->box) / 2);
        c->column = column_at(&d, c->box.left + slack);
        c->last_column = OCR_MAX(column_at(&d, c->box.right - slack), c->column);
    }
    return true;
}
