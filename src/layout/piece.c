#include "layout/piece.h"

#include "base/util.h"
#include "layout/layout.h"
#include "layout/steps.h"
#include "layout/watermark.h"
#include "layout/words.h"

#include <stdlib.h>

/* The tangent of 60 degrees. Lines that slant less stay with the body. */
static const float MAX_SLANT = 1.7f;
/* A steeper line is a stamp or a sign, not the paper's doing. */
static const float MAX_CURL = 0.15f;
/* In text heights: the lines that tell how the paper bends at a place. */
static const float CURL_REACH = 5;

layout_box layout_join(layout_box a, layout_box b)
{
    float share = layout_width(b) / (layout_width(a) + layout_width(b));
    return (layout_box){fminf(a.left, b.left), fmaxf(a.right, b.right),
                        a.mid + share * (b.mid - a.mid), a.height + share * (b.height - a.height)};
}

bool layout_runs_leftward(const ocr_line *lines, size_t count)
{
    long letters = 0;
    for (const ocr_line *line = lines; line < lines + count; line++)
        letters +=
            (line->right_to_left ? 1L : -1L) * layout_count(line->words, line->word_count).letters;
    return letters > 0;
}

static ocr_point place(const layout_frame *frame, ocr_point p)
{
    p.y *= frame->stretch;
    return (ocr_point){ocr_dot(p, frame->along), ocr_dot(p, frame->down)};
}

ocr_point layout_axis_of(const layout_frame *frame, const ocr_quad *quad)
{
    const ocr_point *p = quad->p;
    return place(frame, (ocr_point){(p[1].x + p[2].x - p[0].x - p[3].x) / 2,
                                    (p[1].y + p[2].y - p[0].y - p[3].y) / 2});
}

layout_box layout_measure(const layout_frame *frame, const ocr_quad *quad)
{
    ocr_point p[4], centre = {0, 0};
    for (int i = 0; i < 4; i++) {
        p[i] = place(frame, quad->p[i]);
        centre = ocr_step(centre, p[i], 0.25f);
    }
    float half = fmaxf(fabsf(layout_axis_of(frame, quad).x), 1) / 2;
    float height = (ocr_distance(p[0], p[3]) + ocr_distance(p[1], p[2])) / 2;
    return (layout_box){centre.x - half, centre.x + half, centre.y, fmaxf(height, 1)};
}

/* Turned by an angle from the upright page. */
static layout_frame frame_of(const ocr_page *page, float angle)
{
    angle += page->skew - (float)page->rotation * OCR_PI / 180;
    ocr_point along = {cosf(angle), sinf(angle)};
    const ocr_image *image = &page->image;
    bool known = image->dpi_x > 0 && image->dpi_y > 0;
    return (layout_frame){along, ocr_across(along), known ? image->dpi_x / image->dpi_y : 1};
}

static int sheet_of(const layout_frame *upright, layout_watermark mark, const ocr_line *line)
{
    if (layout_is_watermark(mark, upright, line))
        return LAYOUT_WATERMARK;
    ocr_point axis = layout_axis_of(upright, &line->quad);
    if (MAX_SLANT * fabsf(axis.x) >= fabsf(axis.y))
        return axis.x >= 0 ? 0 : 2;
    return axis.y > 0 ? 1 : 3;
}

bool layout_turns_from(const layout_sheet *sheet, const ocr_line *line)
{
    ocr_point axis = layout_axis_of(&sheet->frame, &line->quad);
    return MAX_SLANT * fabsf(axis.x) < fabsf(axis.y);
}

static int top_down(const void *left, const void *right)
{
    const layout_piece *a = left, *b = right;
    if (a->box.mid != b->box.mid)
        return OCR_ORDER(a->box.mid, b->box.mid);
    if (a->box.left != b->box.left)
        return OCR_ORDER(a->box.left, b->box.left);
    return OCR_ORDER(a->line, b->line);
}

/* Long lines know their slope best. */
static double slope_weight(const layout_piece *piece)
{
    double length = layout_width(piece->box) / piece->box.height;
    return fabsf(piece->slope) < MAX_CURL ? length * length : 0;
}

/* On curled paper or in perspective the slope changes down the page. Each piece moves to where its
 * row, at the slope of the lines around it, meets the page's centre line. */
static bool straighten(layout_sheet *sheet)
{
    layout_piece *pieces = sheet->pieces;
    size_t count = sheet->count;
    const double level_weight = 50; /* a few short lines do not outvote the page's own skew */
    struct {
        double weight, slope;
        float mid;
    } *sums = calloc(count + 1, sizeof *sums);
    if (!sums)
        return false;
    layout_box all = pieces[0].box;
    for (size_t i = 0; i < count; i++) {
        all = layout_join(all, pieces[i].box);
        sums[i].mid = pieces[i].box.mid;
        sums[i + 1].weight = sums[i].weight + slope_weight(&pieces[i]);
        sums[i + 1].slope = sums[i].slope + slope_weight(&pieces[i]) * pieces[i].slope;
    }
    sheet->centre = layout_centre(all);
    float reach = CURL_REACH * all.height;
    for (size_t i = 0, from = 0, to = 0; i < count; i++) {
        while (sums[from].mid < sums[i].mid - reach)
            from++;
        while (to < count && sums[to].mid <= sums[i].mid + reach)
            to++;
        double slope = (sums[to].slope - sums[from].slope) /
                       (sums[to].weight - sums[from].weight + level_weight);
        pieces[i].slope = (float)slope;
        pieces[i].box.mid -= pieces[i].slope * (layout_centre(pieces[i].box) - sheet->centre);
    }
    free(sums);
    return true;
}

static ocr_rect bounds(const layout_frame *frame, const ocr_quad *quad)
{
    ocr_rect rect = OCR_NO_RECT;
    for (int i = 0; i < 4; i++) {
        ocr_point p = place(frame, quad->p[i]);
        rect = rect_union(rect, (ocr_rect){p.x, p.y, p.x, p.y});
    }
    return rect;
}

/* How far straightening has moved the text near a place upwards. */
static float lift_at(const layout_sheet *sheet, ocr_rect rect)
{
    size_t from = 0;
    for (size_t to = sheet->count - 1; from < to;) {
        size_t middle = from + (to - from) / 2;
        if (sheet->pieces[middle].box.mid < (rect.top + rect.bottom) / 2)
            from = middle + 1;
        else
            to = middle;
    }
    return sheet->pieces[from].slope * ((rect.left + rect.right) / 2 - sheet->centre);
}

ocr_rect layout_rect_in(const layout_sheet *sheet, const ocr_quad *quad)
{
    ocr_rect rect = bounds(&sheet->frame, quad);
    float lift = lift_at(sheet, rect);
    return (ocr_rect){rect.left, rect.top - lift, rect.right, rect.bottom - lift};
}

ocr_quad layout_quad_of(const layout_sheet *sheet, ocr_rect r)
{
    const layout_frame *frame = &sheet->frame;
    ocr_quad quad = {{{r.left, r.top}, {r.right, r.top}, {r.right, r.bottom}, {r.left, r.bottom}}};
    float lift = lift_at(sheet, r);
    for (ocr_point *p = quad.p; p < quad.p + 4; p++) {
        *p = ocr_step(ocr_step((ocr_point){0, 0}, frame->along, p->x), frame->down, p->y + lift);
        p->y /= frame->stretch;
    }
    return quad;
}

bool layout_take_sheet(const ocr_page *page, int index, layout_sheet *sheet)
{
    layout_frame upright = frame_of(page, 0), *frame = &sheet->frame;
    layout_watermark mark = layout_find_watermark(page, &upright);
    *frame = frame_of(page, index == LAYOUT_WATERMARK ? mark.angle : (float)index * OCR_PI / 2);
    if (layout_runs_leftward(page->lines, page->line_count))
        frame->along = (ocr_point){-frame->along.x, -frame->along.y};

    float width = page->image.width, height = page->image.height;
    sheet->page = bounds(frame, &(ocr_quad){{{0, 0}, {width, 0}, {width, height}, {0, height}}});
    sheet->count = 0;
    for (size_t i = 0; i < page->line_count; i++) {
        const ocr_line *line = &page->lines[i];
        if (sheet_of(&upright, mark, line) != index || line->row == LAYOUT_ADOPTED)
            continue;
        ocr_point axis = layout_axis_of(frame, &line->quad);
        sheet->pieces[sheet->count++] = (layout_piece){
            .box = layout_measure(frame, &line->quad),
            .line = line,
            .slope = axis.x != 0 ? axis.y / axis.x : 0,
            .first_word = layout_width(layout_measure(frame, &line->words[0].quad)),
        };
    }
    if (sheet->count == 0)
        return true;
    qsort(sheet->pieces, sheet->count, sizeof *sheet->pieces, top_down);
    if (!straighten(sheet) || !layout_measure_type(sheet))
        return false;
    qsort(sheet->pieces, sheet->count, sizeof *sheet->pieces, top_down);
    return true;
}

bool layout_has_bullet(const layout_piece *piece)
{
    return piece->bulleted || layout_marker_of(piece->line->words->text) == LAYOUT_BULLET;
}

bool layout_is_at_edge(const layout_sheet *sheet, const layout_piece *piece, bool at_foot)
{
    /* Of the paper's length. Nearer text is on a page that was cropped to it, as is a small page.
     */
    const float min_depth = 0.012f, max_depth = 0.035f, min_side = 30 * sheet->height;
    ocr_rect page = sheet->page, own = layout_rect_of(piece->box);
    float length = fmaxf(rect_width(page), rect_height(page));
    float depth = at_foot ? page.bottom - own.bottom : own.top - page.top;
    return piece->line->source != OCR_SOURCE_OCR && depth > min_depth * length &&
           depth + piece->box.height < max_depth * length &&
           fminf(rect_width(page), rect_height(page)) > min_side;
}
