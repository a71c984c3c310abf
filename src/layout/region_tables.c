/* Finds the tables that rules announce: a lattice of rules that touch, or a stack of level rules of
 * one width. They are found before the columns of the page, which their own would be taken for. */
#include "base/sets.h"
#include "layout/region.h"
#include "layout/steps.h"
#include "layout/table.h"
#include "layout/words.h"

/* In text heights: rules this near each other touch, as at a round corner. */
static const float MAX_JOINT = 0.7f;
/* In text heights: how far the ends of a stack's rules may differ, and its least width. */
static const float MAX_END_OFFSET = 1.2f, MIN_TABLE_WIDTH = 6;
/* In text heights: the most white in a band of a table, between rows and after the last. */
static const float MAX_BAND_WHITE = 3, MAX_LAST_WHITE = 7;
/* Of a lattice's area, and of its slots: with so much art it is a chart, unless it is that full. */
static const float MIN_CHART_ART = 0.2f, MIN_ILLUSTRATED_FILL = 0.6f;
/* Of a side of a frame. */
static const float MIN_SIDE = 0.75f;
/* Of a table's width: a line of prose, unless it is alone as the table's title. */
static const float MIN_PROSE_WIDTH = 0.7f;
/* Text rows in each cell of a lattice that frames whole pages. */
enum { MIN_PAGE_ROWS = 10, MAX_TRIES = 2 * LAYOUT_MAX_REGIONS };

/* Each way: a lattice with so many that is no table is a chart or a diagram. */
enum { MIN_DIAGRAM_RULES = 4 };
enum { MIN_BOXES = 3 };

/* The free pieces above, in and below a candidate. */
typedef struct {
    layout_piece *pieces;
    layout_text_rows rows;
} strip;

static bool take_strip(const layout_regions *r, layout_rect rect, strip *s)
{
    const layout_sheet *sheet = r->sheet;
    size_t count = 0;
    int rows = 0;
    *s = (strip){.pieces = calloc(sheet->count + 1, sizeof *s->pieces)};
    for (size_t i = 0; s->pieces && i < sheet->count; i++) {
        layout_rect own = layout_rect_of(sheet->pieces[i].box);
        if (sheet->pieces[i].region == 0 && layout_touches(own, rect))
            s->pieces[count++] = sheet->pieces[i];
    }
    return s->pieces && layout_find_rows(s->pieces, count, &rows) &&
           layout_take_text_rows(sheet, s->pieces, count, &s->rows);
}

static void free_strip(strip *s)
{
    layout_text_rows_free(&s->rows);
    free(s->pieces);
}

static size_t rows_above(layout_text_rows rows, float y)
{
    size_t count = 0;
    while (count < rows.count && rows.items[count].box.mid < y)
        count++;
    return count;
}

static bool sticks_out(const layout_text_row *row, layout_rect rect)
{
    float slack = MAX_END_OFFSET * row->box.height;
    return row->box.left < rect.left - slack || row->box.right > rect.right + slack;
}

/* Whether rows go on beside the rules, which then only underline some columns of a wider table. */
static bool goes_on_beside(const layout_regions *r, const layout_table *t)
{
    size_t labels = 0, figures = 0, own_figures = 0;
    for (const layout_text_row *row = t->text.items; row < t->text.items + t->text.count; row++) {
        bool left = false, right = false;
        for (const layout_piece *p = r->sheet->pieces; p < r->sheet->pieces + r->sheet->count;
             p++) {
            if (p->region != 0 || fabsf(p->box.mid - row->box.mid) > t->height / 4)
                continue;
            left |= p->box.right < t->rect.left;
            right |= p->box.left > t->rect.right &&
                     layout_is_figure(p->line->words, p->line->word_count);
        }
        labels += left, figures += right, own_figures += row->chunks->figure;
    }
    size_t most = 3 * t->text.count / 4;
    return figures > most || (labels > most && 2 * own_figures > t->text.count);
}

static bool has_side(const layout_regions *r, layout_axis axis, float at, float from, float to)
{
    float slack = 2 * MAX_JOINT * r->sheet->height;
    return layout_rules_cover(layout_rules_between(r->drawing, axis, at - slack, at + slack), from,
                              to) > MIN_SIDE;
}

static bool is_frame(const layout_regions *r, layout_rect f)
{
    return has_side(r, LAYOUT_LEVEL, f.top, f.left, f.right) &&
           has_side(r, LAYOUT_LEVEL, f.bottom, f.left, f.right) &&
           has_side(r, LAYOUT_UPRIGHT, f.left, f.top, f.bottom) &&
           has_side(r, LAYOUT_UPRIGHT, f.right, f.top, f.bottom);
}

static bool is_drawn_frame(const layout_regions *r, layout_rect f)
{
    float slack = MAX_JOINT * r->sheet->height;
    layout_rules left =
        layout_rules_between(r->drawing, LAYOUT_UPRIGHT, f.left - slack, f.left + slack);
    return is_frame(r, f) && layout_rules_stroked(left, f.top, f.bottom);
}

static void add_frame(layout_rects *frames, layout_rect rect)
{
    if (frames->count < LAYOUT_MAX_REGIONS)
        frames->items[frames->count++] = rect;
}

/* Builds the table of the rows in `rect` and, unless that is a closed lattice, of those around it
 * that keep its columns. It has no rows where there is no text. */
static bool build(const layout_regions *r, const strip *s, layout_rect rect, layout_table *t)
{
    size_t from = rows_above(s->rows, rect.top), to = rows_above(s->rows, rect.bottom);
    layout_table given = {.sheet = r->sheet, .drawing = r->drawing, .rect = rect};
    *t = given;
    if (from == to)
        return true;
    t->text = (layout_text_rows){s->rows.items + from, to - from};
    if (!layout_table_build(t))
        return false;
    if (t->inner_rules > 0 && is_drawn_frame(r, rect))
        return true;
    size_t first = from, end = to;
    while (first > 0 && !sticks_out(&s->rows.items[first - 1], rect))
        first--;
    while (end < s->rows.count && !sticks_out(&s->rows.items[end], rect))
        end++;
    layout_extend_run((layout_text_rows){s->rows.items, end}, first, &from, &to);
    if (to - from == t->text.count)
        return true;
    layout_table_free(t);
    *t = given;
    t->text = (layout_text_rows){s->rows.items + from, to - from};
    return layout_table_build(t);
}

static layout_rect whole_height(layout_rect rect)
{
    return (layout_rect){rect.left, -INFINITY, rect.right, INFINITY};
}

static float art_in(const layout_rects *art, layout_rect rect)
{
    float area = 0;
    for (size_t i = 0; i < art->count; i++)
        area += layout_area(layout_intersect(art->items[i], rect));
    return area / layout_area(rect);
}

/* A sheet with several pages on it has frames that share their sides. */
static bool add_pages(layout_regions *r, layout_rect rect)
{
    float margin = MIN_PAGE_ROWS * r->sheet->height, edges[2][4] = {{rect.top}, {rect.left}};
    const float ends[2] = {rect.bottom, rect.right};
    int parts[2] = {0};
    for (layout_axis a = LAYOUT_LEVEL; a <= LAYOUT_UPRIGHT; a++) {
        float slack = 2 * r->sheet->height;
        layout_rules rules =
            layout_rules_between(r->drawing, a, edges[a][0] + slack, ends[a] - slack);
        for (size_t i = 0; i < rules.count; i++) {
            float at = rules.items[i].at, step = at - edges[a][parts[a]];
            if (step < slack || layout_rules_cover((layout_rules){&rules.items[i], 1}, edges[!a][0],
                                                   ends[!a]) < MIN_SIDE)
                continue;
            if (step < margin || ends[a] - at < margin || parts[a] == 2)
                return false;
            edges[a][++parts[a]] = at;
        }
        edges[a][++parts[a]] = ends[a];
    }
    if (parts[LAYOUT_UPRIGHT] < 2 || (parts[LAYOUT_LEVEL] < 2 && !is_frame(r, rect)))
        return false;
    for (int i = 0; i < parts[0] * parts[1]; i++) {
        const float *y = &edges[0][i / parts[1]], *x = &edges[1][i % parts[1]];
        layout_add_region(r, LAYOUT_PANEL, (layout_rect){x[0], y[0], x[1], y[1]});
    }
    return true;
}

/* Leaves out what a frame holds above and below the upright rules, but for a title or a total. */
static layout_rect trim(const layout_regions *r, layout_text_rows rows, layout_rect rect)
{
    float margin = r->sheet->height, top = INFINITY, bottom = -INFINITY;
    layout_rules rules =
        layout_rules_between(r->drawing, LAYOUT_UPRIGHT, rect.left + margin, rect.right - margin);
    for (size_t i = 0; i < rules.count; i++) {
        if (rules.items[i].from < rect.bottom && rules.items[i].to > rect.top) {
            top = fminf(top, rules.items[i].from);
            bottom = fmaxf(bottom, rules.items[i].to);
        }
    }
    if (top > bottom)
        return is_drawn_frame(r, rect) ? rect
                                       : (layout_rect){rect.left, rect.top, rect.right, rect.top};
    size_t first = rows_above(rows, rect.top), above = rows_above(rows, top);
    size_t last = rows_above(rows, bottom), below = rows_above(rows, rect.bottom);
    if (above > first &&
        (above > first + 2 || layout_starts_caption(rows.items[first].pieces->line)))
        rect.top = top;
    if (below > last && (below > last + 2 || layout_starts_caption(rows.items[last].pieces->line)))
        rect.bottom = bottom;
    return rect;
}

/* Of the kind that there are fewer of. */
static size_t count_rules(const layout_regions *r, layout_rect rect)
{
    size_t counts[2] = {0};
    for (layout_axis axis = LAYOUT_LEVEL; axis <= LAYOUT_UPRIGHT; axis++) {
        for (size_t i = 0; i < r->drawing->rules[axis].count; i++)
            counts[axis] +=
                layout_encloses(rect, layout_rule_rect(r->drawing->rules[axis].items[i], axis));
    }
    return OCR_MIN(counts[0], counts[1]);
}

static bool try_lattice(layout_regions *r, layout_rect rect, layout_rects *art,
                        layout_rects *frames)
{
    if (add_pages(r, rect))
        return true;
    strip s;
    layout_table t = {0};
    bool done = take_strip(r, whole_height(rect), &s) && build(r, &s, trim(r, s.rows, rect), &t);
    bool framed = is_frame(r, rect);
    /* Boxes on top of each other are a table of one column. */
    bool boxes = t.columns == 1 && t.inner_rules >= MIN_BOXES &&
                 t.text.count <= 2 * (size_t)t.rows && t.inner_rules + 1 >= t.rows &&
                 is_drawn_frame(r, rect);
    if (done && (boxes || (t.lattice && layout_is_table(&t))) &&
        (framed || !goes_on_beside(r, &t)) &&
        (art_in(art, rect) < MIN_CHART_ART || layout_table_fill(&t) > MIN_ILLUSTRATED_FILL))
        layout_add_region(r, LAYOUT_TABLE, t.rect);
    else if (count_rules(r, rect) >= MIN_DIAGRAM_RULES &&
             !(t.lattice && goes_on_beside(r, &t) && layout_table_fill(&t) > MIN_ILLUSTRATED_FILL))
        layout_add_art(r->sheet, art, rect);
    if (framed)
        add_frame(frames, rect);
    layout_table_free(&t);
    free_strip(&s);
    return done;
}

bool layout_find_lattices(layout_regions *r, layout_rects *art, layout_rects *frames)
{
    layout_rules level = r->drawing->rules[LAYOUT_LEVEL],
                 upright = r->drawing->rules[LAYOUT_UPRIGHT];
    size_t count = level.count + upright.count, *sets = calloc(count + 1, sizeof *sets);
    layout_rect *rects = calloc(count + 1, sizeof *rects);
    float height = r->sheet->height;
    bool done = sets && rects;
    for (size_t i = 0; done && i < count; i++) {
        sets[i] = i;
        rects[i] = i < level.count
                       ? layout_rule_rect(level.items[i], LAYOUT_LEVEL)
                       : layout_rule_rect(upright.items[i - level.count], LAYOUT_UPRIGHT);
        for (size_t j = 0; i >= level.count && j < level.count; j++) {
            if (layout_touches(layout_grow(rects[i], MAX_JOINT * height), rects[j]))
                ocr_sets_join(sets, i, j);
        }
    }
    for (size_t i = 0; done && i < count; i++) {
        layout_rect *root = &rects[ocr_sets_root(sets, i)];
        *root = layout_unite(*root, rects[i]);
    }
    for (size_t i = 0, tries = 0; done && i < level.count && tries < MAX_TRIES; i++) {
        if (sets[i] == i && rects[i].bottom - rects[i].top > 2 * height &&
            rects[i].right - rects[i].left > MIN_TABLE_WIDTH * height) {
            done = try_lattice(r, rects[i], art, frames);
            tries++;
        }
    }
    free(sets);
    free(rects);
    return done;
}

typedef enum { BAND_OTHER, BAND_LABEL, BAND_CELLS } band_kind;

/* What lies between two rules of a stack. */
static band_kind judge_band(layout_text_rows rows, layout_rect band, float height)
{
    size_t from = rows_above(rows, band.top), to = rows_above(rows, band.bottom), cells = 0;
    float bottom = band.top;
    for (const layout_text_row *row = rows.items + from; row < rows.items + to; row++) {
        bool prose = row->count == 1 && to - from > 1 &&
                     layout_width(row->box) > MIN_PROSE_WIDTH * (band.right - band.left);
        if (prose || sticks_out(row, band) || layout_starts_caption(row->pieces->line) ||
            layout_top(row->box) - bottom > MAX_BAND_WHITE * height)
            return BAND_OTHER;
        cells += row->count > 1;
        bottom = layout_bottom(row->box);
    }
    if (cells > 0)
        return band.bottom - bottom < MAX_LAST_WHITE * height ? BAND_CELLS : BAND_OTHER;
    float white = band.bottom - band.top - (float)(to - from) * height;
    return to - from <= 2 && white < (to > from ? 2 : 1.5f) * height ? BAND_LABEL : BAND_OTHER;
}

static bool try_bands(layout_regions *r, const strip *s, layout_rect rect)
{
    for (int i = 1; i < r->count; i++) {
        if (layout_touches(layout_grow(rect, -r->sheet->height / 2), r->items[i].rect))
            return true;
    }
    layout_table t;
    bool done = build(r, s, rect, &t);
    if (done && layout_is_table(&t) && !goes_on_beside(r, &t))
        layout_add_region(r, LAYOUT_TABLE, t.rect);
    layout_table_free(&t);
    return done;
}

/* Goes down the rules that are as wide as the one at `first`, and marks them as used. */
static bool try_stack(layout_regions *r, size_t first, bool *used)
{
    layout_rules rules = r->drawing->rules[LAYOUT_LEVEL];
    float height = r->sheet->height, slack = MAX_END_OFFSET * height;
    layout_rect band = layout_rule_rect(rules.items[first], LAYOUT_LEVEL), run = band;
    band_kind best = BAND_OTHER;
    strip s = {0};
    bool done = true;
    for (size_t i = first + 1; done && i < rules.count; i++) {
        layout_rule rule = rules.items[i];
        if (fabsf(rule.from - band.left) > slack || fabsf(rule.to - band.right) > slack)
            continue;
        used[i] = true;
        if (!s.pieces && !(done = take_strip(r, whole_height(band), &s)))
            break;
        band.top = band.bottom;
        band.bottom = rule.at;
        band_kind kind = judge_band(s.rows, band, height);
        if (kind == BAND_OTHER) {
            done = best == BAND_OTHER || try_bands(r, &s, run);
            run.top = run.bottom = rule.at;
        } else if (kind == BAND_CELLS || best != BAND_CELLS) {
            run.bottom = rule.at;
        }
        best = kind == BAND_OTHER ? kind : OCR_MAX(best, kind);
    }
    done = done && (best == BAND_OTHER || try_bands(r, &s, run));
    free_strip(&s);
    return done;
}

bool layout_find_ruled_tables(layout_regions *r)
{
    layout_rules rules = r->drawing->rules[LAYOUT_LEVEL];
    bool *used = calloc(rules.count + 1, sizeof *used), done = used != NULL;
    /* The widest first, since a table's inner rules may be shorter than its outer ones. */
    for (int tries = 0; done && tries < MAX_TRIES; tries++) {
        float widest = MIN_TABLE_WIDTH * r->sheet->height;
        size_t best = rules.count;
        for (size_t i = 0; i < rules.count; i++) {
            float width = rules.items[i].to - rules.items[i].from;
            if (!used[i] && width > widest) {
                widest = width + 2 * MAX_END_OFFSET * r->sheet->height;
                best = i;
            }
        }
        if (best == rules.count)
            break;
        used[best] = true;
        done = try_stack(r, best, used);
    }
    free(used);
    return done;
}

static bool is_header(const layout_sheet *sheet, const layout_text_row *row)
{
    enum { MIN_GAPS = 2, MAX_WORDS = 5 };
    for (const layout_chunk *c = row->chunks; c < row->chunks + row->count; c++) {
        if (c->figure || c->word_count > MAX_WORDS ||
            (c->piece->font.weight > 0 && !layout_is_bolder(c->piece->font, sheet->body)))
            return false;
    }
    return row->gaps >= MIN_GAPS;
}

bool layout_find_headed_tables(layout_regions *r)
{
    enum { MIN_ROWS = 4 };
    strip s;
    bool done = take_strip(r, (layout_rect){-INFINITY, -INFINITY, INFINITY, INFINITY}, &s);
    for (size_t i = 0, first = 0; done && i < s.rows.count; i++) {
        size_t from = i, to = i + 1;
        if (!is_header(r->sheet, &s.rows.items[i]))
            continue;
        layout_extend_run(s.rows, first, &from, &to);
        layout_table t = {.sheet = r->sheet,
                          .drawing = r->drawing,
                          .text = {s.rows.items + from, to - from},
                          .rect = LAYOUT_NO_RECT};
        done = layout_table_build(&t);
        if (done && from == i && t.rows >= MIN_ROWS && t.columns == (int)s.rows.items[i].gaps + 1 &&
            layout_is_table(&t))
            layout_add_region(r, LAYOUT_TABLE, t.rect);
        layout_table_free(&t);
        first = to;
        i = to - 1;
    }
    free_strip(&s);
    return done;
}
