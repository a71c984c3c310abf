/* Rules that touch make a lattice: a table, a frame, several framed pages, or a diagram. */
#include "base/sets.h"
#include "layout/candidate.h"
#include "layout/words.h"

/* Of a lattice's area, and of its slots: with so much art it is a chart, unless it is that full. */
static const float MIN_CHART_ART = 0.2f, MIN_ILLUSTRATED_FILL = 0.6f;
enum {
    MIN_PAGE_ROWS = 10,    /* the least height and width of a framed page, in text heights */
    MIN_DIAGRAM_RULES = 4, /* each way, in a chart or a diagram */
    MIN_BOXES = 3          /* rules between the rows of a table of one column */
};

static void add_frame(layout_rects *frames, ocr_rect rect)
{
    if (frames->count < LAYOUT_MAX_REGIONS)
        frames->items[frames->count++] = rect;
}

static float art_in(const layout_rects *art, ocr_rect rect)
{
    float area = 0;
    for (size_t i = 0; i < art->count; i++)
        area += rect_area(rect_intersection(art->items[i], rect));
    return area / rect_area(rect);
}

/* A sheet with several pages on it has frames that share their sides. */
static bool add_pages(layout_regions *r, ocr_rect rect)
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
                                                   ends[!a]) < LAYOUT_MIN_SIDE)
                continue;
            if (step < margin || ends[a] - at < margin || parts[a] == 2)
                return false;
            edges[a][++parts[a]] = at;
        }
        edges[a][++parts[a]] = ends[a];
    }
    if (parts[LAYOUT_UPRIGHT] < 2 || (parts[LAYOUT_LEVEL] < 2 && !layout_is_frame(r, rect)))
        return false;
    for (int i = 0; i < parts[0] * parts[1]; i++) {
        const float *y = &edges[0][i / parts[1]], *x = &edges[1][i % parts[1]];
        layout_add_region(r, LAYOUT_PANEL, (ocr_rect){x[0], y[0], x[1], y[1]});
    }
    return true;
}

/* Leaves out what a frame holds above and below the upright rules, but for a title or a total. */
static ocr_rect trim(const layout_regions *r, layout_text_rows rows, ocr_rect rect)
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
        return layout_is_drawn_frame(r, rect)
                   ? rect
                   : (ocr_rect){rect.left, rect.top, rect.right, rect.top};
    size_t first = layout_rows_above(rows, rect.top), above = layout_rows_above(rows, top);
    size_t last = layout_rows_above(rows, bottom), below = layout_rows_above(rows, rect.bottom);
    if (above > first &&
        (above > first + 2 || layout_starts_caption(rows.items[first].pieces->line)))
        rect.top = top;
    if (below > last && (below > last + 2 || layout_starts_caption(rows.items[last].pieces->line)))
        rect.bottom = bottom;
    return rect;
}

/* The side at `at`, or the edge next to it if no rule closes that side. */
static float closed_side(const layout_regions *r, layout_axis axis, float at, float next,
                         ocr_rect rect)
{
    float slack = fminf(2 * LAYOUT_MAX_JOINT * r->sheet->height, fabsf(next - at) / 2);
    layout_rules rules = layout_rules_between(r->drawing, axis, at - slack, at + slack);
    bool closed = axis == LAYOUT_LEVEL ? layout_rules_stroked(rules, rect.left, rect.right)
                                       : layout_rules_stroked(rules, rect.top, rect.bottom);
    return closed ? at : next;
}

/* Leaves out an empty row or column at the edge that no rule closes: a line or a highlighter's
 * stroke that runs on beyond the table made it. */
static ocr_rect without_overhangs(const layout_regions *r, const layout_table *t)
{
    ocr_rect rect = t->rect, own = rect;
    bool top = false, bottom = false, left = false, right = false; /* have text */
    for (const layout_chunk *c = t->chunks; c < t->chunks + t->chunk_count; c++) {
        top |= c->row == 0, bottom |= c->row == t->rows - 1;
        left |= c->column == 0, right |= c->last_column == t->columns - 1;
    }
    if (!top)
        rect.top = closed_side(r, LAYOUT_LEVEL, own.top, t->ys[1], own);
    if (!bottom)
        rect.bottom = closed_side(r, LAYOUT_LEVEL, own.bottom, t->ys[t->rows - 1], own);
    if (!left)
        rect.left = closed_side(r, LAYOUT_UPRIGHT, own.left, t->xs[1], own);
    if (!right)
        rect.right = closed_side(r, LAYOUT_UPRIGHT, own.right, t->xs[t->columns - 1], own);
    return rect;
}

static bool build_lattice(const layout_regions *r, const layout_strip *s, ocr_rect rect,
                          layout_table *t)
{
    if (!layout_build_in(r, s, trim(r, s->rows, rect), t))
        return false;
    rect = t->lattice && t->rows > 0 ? without_overhangs(r, t) : t->rect;
    if (rect_contains(rect, t->rect))
        return true;
    layout_table_free(t);
    return layout_build_in(r, s, rect, t);
}

/* Of the kind that there are fewer of. */
static size_t count_rules(const layout_regions *r, ocr_rect rect)
{
    size_t counts[2] = {0};
    for (layout_axis axis = LAYOUT_LEVEL; axis <= LAYOUT_UPRIGHT; axis++) {
        for (size_t i = 0; i < r->drawing->rules[axis].count; i++)
            counts[axis] +=
                rect_contains(rect, layout_rule_rect(r->drawing->rules[axis].items[i], axis));
    }
    return OCR_MIN(counts[0], counts[1]);
}

static bool try_lattice(layout_regions *r, ocr_rect rect, layout_rects *art, layout_rects *frames)
{
    if (add_pages(r, rect))
        return true;
    layout_strip s;
    layout_table t = {0};
    bool done =
        layout_take_strip(r, layout_whole_height(rect), &s) && build_lattice(r, &s, rect, &t);
    bool framed = layout_is_frame(r, rect), drawn = layout_is_drawn_frame(r, rect);
    /* Boxes on top of each other are a table of one column. */
    bool boxes = t.columns == 1 && t.inner_rules >= MIN_BOXES &&
                 t.text.count <= 2 * (size_t)t.rows && t.inner_rules + 1 >= t.rows && drawn &&
                 layout_rules_stroked(
                     layout_rules_between(r->drawing, LAYOUT_LEVEL, t.ys[1], t.ys[t.rows - 1]),
                     rect.left, rect.right);
    if (done && (boxes || (t.lattice && layout_is_table(&t))) &&
        (drawn || !layout_goes_on_beside(r, &t)) &&
        (art_in(art, rect) < MIN_CHART_ART || layout_table_fill(&t) > MIN_ILLUSTRATED_FILL))
        layout_add_region(r, LAYOUT_TABLE, t.rect);
    else if (count_rules(r, rect) >= MIN_DIAGRAM_RULES &&
             !(t.lattice && layout_goes_on_beside(r, &t) &&
               layout_table_fill(&t) > MIN_ILLUSTRATED_FILL))
        layout_add_art(r->sheet, art, rect);
    if (framed)
        add_frame(frames, rect);
    layout_table_free(&t);
    layout_strip_free(&s);
    return done;
}

bool layout_find_lattices(layout_regions *r, layout_rects *art, layout_rects *frames)
{
    layout_rules level = r->drawing->rules[LAYOUT_LEVEL],
                 upright = r->drawing->rules[LAYOUT_UPRIGHT];
    size_t count = level.count + upright.count, *sets = calloc(count + 1, sizeof *sets);
    ocr_rect *rects = calloc(count + 1, sizeof *rects);
    float height = r->sheet->height;
    bool done = sets && rects;
    for (size_t i = 0; done && i < count; i++) {
        sets[i] = i;
        rects[i] = i < level.count
                       ? layout_rule_rect(level.items[i], LAYOUT_LEVEL)
                       : layout_rule_rect(upright.items[i - level.count], LAYOUT_UPRIGHT);
        for (size_t j = 0; i >= level.count && j < level.count; j++) {
            if (rect_touch(rect_grow(rects[i], LAYOUT_MAX_JOINT * height), rects[j]))
                ocr_sets_join(sets, i, j);
        }
    }
    for (size_t i = 0; done && i < count; i++) {
        ocr_rect *root = &rects[ocr_sets_root(sets, i)];
        *root = rect_union(*root, rects[i]);
    }
    for (size_t i = 0, tries = 0; done && i < level.count && tries < layout_max_tries(r); i++) {
        if (sets[i] == i && rects[i].bottom - rects[i].top > 2 * height &&
            rects[i].right - rects[i].left > LAYOUT_MIN_TABLE_WIDTH * height) {
            done = try_lattice(r, rects[i], art, frames);
            tries++;
        }
    }
    free(sets);
    free(rects);
    return done;
}
