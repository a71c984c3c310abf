/* Tables without a lattice that a stack of level rules of one width announces, or a bold header. */
#include "layout/candidate.h"
#include "layout/words.h"

/* In text heights: the most white in a band of a table, between rows and after the last. */
static const float MAX_BAND_WHITE = 3, MAX_LAST_WHITE = 7;
/* Of a table's width: a line of prose, unless it is alone as the table's title. */
static const float MIN_PROSE_WIDTH = 0.7f;

typedef enum { BAND_OTHER, BAND_LABEL, BAND_CELLS } band_kind;

/* What lies between two rules of a stack. */
static band_kind judge_band(layout_text_rows rows, ocr_rect band, float height)
{
    size_t from = layout_rows_above(rows, band.top), to = layout_rows_above(rows, band.bottom),
           cells = 0;
    float bottom = band.top;
    for (const layout_text_row *row = rows.items + from; row < rows.items + to; row++) {
        bool prose = row->count == 1 && to - from > 1 &&
                     layout_width(row->box) > MIN_PROSE_WIDTH * (band.right - band.left);
        if (prose || layout_sticks_out(row, band) || layout_starts_caption(row->pieces->line) ||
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

static bool try_bands(layout_regions *r, const layout_strip *s, ocr_rect rect)
{
    for (int i = 1; i < r->count; i++) {
        if (rect_touch(rect_grow(rect, -r->sheet->height / 2), r->items[i].rect))
            return true;
    }
    layout_table t;
    bool done = layout_build_in(r, s, rect, &t);
    if (done && layout_is_table(&t) && !layout_goes_on_beside(r, &t))
        layout_add_region(r, LAYOUT_TABLE, t.rect);
    layout_table_free(&t);
    return done;
}

/* Goes down the rules that are as wide as the one at `first`, and marks them as used. */
static bool try_stack(layout_regions *r, size_t first, bool *used)
{
    layout_rules rules = r->drawing->rules[LAYOUT_LEVEL];
    float height = r->sheet->height, slack = LAYOUT_MAX_END_OFFSET * height;
    ocr_rect band = layout_rule_rect(rules.items[first], LAYOUT_LEVEL), run = band;
    band_kind best = BAND_OTHER;
    layout_strip s = {0};
    bool done = true;
    for (size_t i = first + 1; done && i < rules.count; i++) {
        layout_rule rule = rules.items[i];
        if (fabsf(rule.from - band.left) > slack || fabsf(rule.to - band.right) > slack)
            continue;
        used[i] = true;
        if (!s.pieces && !(done = layout_take_strip(r, layout_whole_height(band), &s)))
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
    layout_strip_free(&s);
    return done;
}

bool layout_find_ruled_tables(layout_regions *r)
{
    layout_rules rules = r->drawing->rules[LAYOUT_LEVEL];
    bool *used = calloc(rules.count + 1, sizeof *used), done = used != NULL;
    /* The widest first, since a table's inner rules may be shorter than its outer ones. */
    for (size_t tries = 0; done && tries < layout_max_tries(r); tries++) {
        float widest = LAYOUT_MIN_TABLE_WIDTH * r->sheet->height;
        size_t best = rules.count;
        for (size_t i = 0; i < rules.count; i++) {
            float width = rules.items[i].to - rules.items[i].from;
            if (!used[i] && width > widest) {
                widest = width + 2 * LAYOUT_MAX_END_OFFSET * r->sheet->height;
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
    layout_strip s;
    bool done = layout_take_strip(r, (ocr_rect){-INFINITY, -INFINITY, INFINITY, INFINITY}, &s);
    for (size_t i = 0, first = 0; done && i < s.rows.count; i++) {
        size_t from = i, to = i + 1;
        if (!is_header(r->sheet, &s.rows.items[i]))
            continue;
        layout_extend_run(s.rows, first, &from, &to);
        layout_table t = {.sheet = r->sheet,
                          .drawing = r->drawing,
                          .text = {s.rows.items + from, to - from},
                          .rect = OCR_NO_RECT};
        done = layout_table_build(&t);
        if (done && from == i && t.rows >= MIN_ROWS && t.columns == (int)s.rows.items[i].gaps + 1 &&
            layout_is_table(&t))
            layout_add_region(r, LAYOUT_TABLE, t.rect);
        layout_table_free(&t);
        first = to;
        i = to - 1;
    }
    layout_strip_free(&s);
    return done;
}
