#include "layout/region.h"

/* In text heights: how far text may reach out of a panel. */
static const float PANEL_SLACK = 0.5f;
/* In text heights: the least height of a panel's text. A band behind one row is no panel. */
static const float MIN_PANEL_TEXT = 1.8f;

/* In text heights: how far from a chart the title of its axis is. */
static const float MAX_AXIS_GAP = 3;

bool layout_is_free_in(const layout_piece *piece, ocr_rect rect)
{
    float x = layout_centre(piece->box), y = piece->box.mid;
    return piece->region == 0 && rect_contains(rect, (ocr_rect){x, y, x, y});
}

int layout_add_region(layout_regions *r, layout_region_kind kind, ocr_rect rect)
{
    size_t taken = 0;
    for (size_t i = 0; r->count < LAYOUT_MAX_REGIONS && i < r->sheet->count; i++) {
        if (layout_is_free_in(&r->sheet->pieces[i], rect)) {
            r->sheet->pieces[i].region = r->count;
            taken++;
        }
    }
    if (taken == 0)
        return 0;
    r->items[r->count] = (layout_region){kind, rect, 0};
    return r->count++;
}

static bool is_panel(const layout_regions *r, ocr_rect rect)
{
    const layout_sheet *sheet = r->sheet;
    ocr_rect text = OCR_NO_RECT, loose = rect_grow(rect, PANEL_SLACK * sheet->height);
    size_t words = 0;
    for (const layout_piece *p = sheet->pieces; p < sheet->pieces + sheet->count; p++) {
        ocr_rect own = layout_rect_of(p->box);
        if (layout_is_free_in(p, rect)) {
            text = rect_union(text, own);
            words = OCR_MAX(words, p->line->word_count);
        }
    }
    for (int i = 1; i < r->count; i++) {
        if (rect_touch(rect_grow(rect, -sheet->height), r->items[i].rect) &&
            !rect_contains(loose, r->items[i].rect))
            return false;
    }
    /* A shaded column of figures, or an editor's margin, belongs to the rows beside it. */
    return words > 1 && text.bottom - text.top > MIN_PANEL_TEXT * sheet->height &&
           rect_contains(loose, text);
}

static int by_area(const void *left, const void *right)
{
    const ocr_rect *a = left, *b = right;
    if (rect_area(*a) != rect_area(*b))
        return OCR_ORDER(rect_area(*a), rect_area(*b));
    return a->top != b->top ? OCR_ORDER(a->top, b->top) : OCR_ORDER(a->left, b->left);
}

/* The smallest first, so that each takes in those inside it. */
static void find_panels(layout_regions *r, layout_rects *frames)
{
    const layout_rects *shades = &r->drawing->shades;
    for (size_t i = 0; i < shades->count && frames->count < LAYOUT_MAX_REGIONS; i++) {
        if (shades->items[i].bottom - shades->items[i].top > MIN_PANEL_TEXT * r->sheet->height)
            frames->items[frames->count++] = shades->items[i];
    }
    qsort(frames->items, frames->count, sizeof *frames->items, by_area);
    for (size_t i = 0; i < frames->count; i++) {
        ocr_rect rect = frames->items[i];
        int panel = is_panel(r, rect) ? layout_add_region(r, LAYOUT_PANEL, rect) : 0;
        for (int inner = 1; inner < panel; inner++) {
            if (r->items[inner].parent == 0 &&
                rect_contains(rect_grow(rect, r->sheet->height), r->items[inner].rect))
                r->items[inner].parent = panel;
        }
    }
}

/* The text may nearly touch a running head or foot at the paper's edge. */
static void set_apart_edge(layout_regions *r, bool at_foot)
{
    const layout_sheet *sheet = r->sheet;
    ocr_rect row = OCR_NO_RECT;
    size_t count = 0;
    for (const layout_piece *p = sheet->pieces; p < sheet->pieces + sheet->count; p++) {
        if (layout_is_at_edge(sheet, p, at_foot))
            row = rect_union(row, layout_rect_of(p->box)), count++;
    }
    if (count > 0 && count < sheet->count && row.bottom - row.top < MIN_PANEL_TEXT * sheet->height)
        layout_add_region(r, LAYOUT_PANEL, row);
}

bool layout_find_regions(layout_regions *r)
{
    ocr_rect room[2][LAYOUT_MAX_REGIONS];
    layout_rects art = {room[0], 0}, frames = {room[1], 0};
    set_apart_edge(r, false);
    set_apart_edge(r, true);
    if (!layout_find_typed_tables(r))
        return false;
    layout_find_art(r, &art);
    if (!layout_find_lattices(r, &art, &frames))
        return false;
    layout_find_figures(r, &art);
    if (!layout_find_ruled_tables(r) || !layout_find_headed_tables(r))
        return false;
    find_panels(r, &frames);
    return true;
}

static int by_middle(const void *left, const void *right)
{
    const layout_piece *a = left, *b = right;
    return a->box.mid != b->box.mid ? OCR_ORDER(a->box.mid, b->box.mid)
                                    : OCR_ORDER(a->line, b->line);
}

void layout_adopt_sideways(layout_regions *r, ocr_page *page)
{
    layout_sheet *sheet = r->sheet;
    size_t count = sheet->count;
    for (ocr_line *line = page->lines; line < page->lines + page->line_count; line++) {
        if (!layout_turns_from(sheet, line))
            continue;
        ocr_rect own = layout_rect_in(sheet, &line->quad);
        layout_piece piece = {
            .box = {own.left, own.right + 1, own.bottom - sheet->height / 2, sheet->height},
            .line = line,
            .font = sheet->body};
        for (int i = 1; i < r->count && line->row != LAYOUT_ADOPTED; i++) {
            float reach = r->items[i].kind == LAYOUT_FIGURE ? MAX_AXIS_GAP * sheet->height : 0;
            if (r->items[i].kind == LAYOUT_PANEL ||
                !layout_is_free_in(&piece, rect_grow(r->items[i].rect, reach)))
                continue;
            piece.region = i;
            sheet->pieces[count++] = piece;
            line->row = LAYOUT_ADOPTED;
        }
    }
    sheet->count = count;
    qsort(sheet->pieces, count, sizeof *sheet->pieces, by_middle);
}
