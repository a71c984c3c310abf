#include "layout/candidate.h"

#include "layout/steps.h"
#include "layout/words.h"

bool layout_take_strip(const layout_regions *r, ocr_rect rect, layout_strip *s)
{
    const layout_sheet *sheet = r->sheet;
    size_t count = 0;
    int rows = 0;
    *s = (layout_strip){.pieces = calloc(sheet->count + 1, sizeof *s->pieces)};
    for (size_t i = 0; s->pieces && i < sheet->count; i++) {
        ocr_rect own = layout_rect_of(sheet->pieces[i].box);
        if (sheet->pieces[i].region == 0 && rect_touch(own, rect))
            s->pieces[count++] = sheet->pieces[i];
    }
    return s->pieces && layout_find_rows(s->pieces, count, &rows) &&
           layout_take_text_rows(sheet, s->pieces, count, &s->rows);
}

void layout_strip_free(layout_strip *s)
{
    layout_text_rows_free(&s->rows);
    free(s->pieces);
}

size_t layout_rows_above(layout_text_rows rows, float y)
{
    size_t count = 0;
    while (count < rows.count && rows.items[count].box.mid < y)
        count++;
    return count;
}

bool layout_sticks_out(const layout_text_row *row, ocr_rect rect)
{
    float slack = LAYOUT_MAX_END_OFFSET * row->box.height;
    return row->box.left < rect.left - slack || row->box.right > rect.right + slack;
}

bool layout_goes_on_beside(const layout_regions *r, const layout_table *t)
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
    float slack = 2 * LAYOUT_MAX_JOINT * r->sheet->height;
    return layout_rules_cover(layout_rules_between(r->drawing, axis, at - slack, at + slack), from,
                              to) > LAYOUT_MIN_SIDE;
}

bool layout_is_frame(const layout_regions *r, ocr_rect f)
{
    return has_side(r, LAYOUT_LEVEL, f.top, f.left, f.right) &&
           has_side(r, LAYOUT_LEVEL, f.bottom, f.left, f.right) &&
           has_side(r, LAYOUT_UPRIGHT, f.left, f.top, f.bottom) &&
           has_side(r, LAYOUT_UPRIGHT, f.right, f.top, f.bottom);
}

bool layout_is_drawn_frame(const layout_regions *r, ocr_rect f)
{
    float slack = LAYOUT_MAX_JOINT * r->sheet->height;
    layout_rules left =
        layout_rules_between(r->drawing, LAYOUT_UPRIGHT, f.left - slack, f.left + slack);
    return layout_is_frame(r, f) && layout_rules_stroked(left, f.top, f.bottom);
}

bool layout_build_in(const layout_regions *r, const layout_strip *s, ocr_rect rect, layout_table *t)
{
    size_t from = layout_rows_above(s->rows, rect.top),
           to = layout_rows_above(s->rows, rect.bottom);
    layout_table given = {.sheet = r->sheet, .drawing = r->drawing, .rect = rect};
    *t = given;
    if (from == to)
        return true;
    t->text = (layout_text_rows){s->rows.items + from, to - from};
    if (!layout_table_build(t))
        return false;
    if (t->inner_rules > 0 && layout_is_drawn_frame(r, rect))
        return true;
    size_t first = from, end = to;
    while (first > 0 && !layout_sticks_out(&s->rows.items[first - 1], rect))
        first--;
    while (end < s->rows.count && !layout_sticks_out(&s->rows.items[end], rect))
        end++;
    layout_extend_run((layout_text_rows){s->rows.items, end}, first, &from, &to);
    if (to - from == t->text.count)
        return true;
    layout_table_free(t);
    *t = given;
    t->text = (layout_text_rows){s->rows.items + from, to - from};
    return layout_table_build(t);
}
