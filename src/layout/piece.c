#include "layout/piece.h"

#include "base/util.h"
#include "layout/layout.h"

#include <stdlib.h>

layout_box layout_join(layout_box a, layout_box b)
{
    float share = layout_width(b) / (layout_width(a) + layout_width(b));
    return (layout_box){fminf(a.left, b.left), fmaxf(a.right, b.right),
                        a.mid + share * (b.mid - a.mid), a.height + share * (b.height - a.height)};
}

/* Steps to the left less steps to the right. */
static long leftward_steps(const ocr_line *line)
{
    ocr_point direction = ocr_minus(line->quad.p[1], line->quad.p[0]);
    long steps = 0;
    for (size_t i = 1; i < line->word_count; i++) {
        ocr_point step = ocr_minus(line->words[i].quad.p[0], line->words[i - 1].quad.p[0]);
        steps += ocr_dot(step, direction) < 0 ? 1 : -1;
    }
    return steps;
}

bool layout_runs_leftward(const ocr_line *lines, size_t count)
{
    long steps = 0;
    for (size_t i = 0; i < count; i++)
        steps += leftward_steps(&lines[i]);
    return steps > 0;
}

static ocr_point place(const layout_frame *frame, ocr_point p)
{
    p.y *= frame->stretch;
    return (ocr_point){ocr_dot(p, frame->along), ocr_dot(p, frame->down)};
}

/* From the middle of the quad's left side to the middle of its right side, in the frame. */
static ocr_point axis_of(const layout_frame *frame, const ocr_quad *quad)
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
    float half = fmaxf(fabsf(axis_of(frame, quad).x), 1) / 2;
    float height = (ocr_distance(p[0], p[3]) + ocr_distance(p[1], p[2])) / 2;
    return (layout_box){centre.x - half, centre.x + half, centre.y, fmaxf(height, 1)};
}

static layout_frame frame_of(const ocr_page *page, int turns)
{
    float angle = page->skew + (float)(90 * turns - page->rotation) * OCR_PI / 180;
    ocr_point along = {cosf(angle), sinf(angle)};
    const ocr_image *image = &page->image;
    bool known = image->dpi_x > 0 && image->dpi_y > 0;
    return (layout_frame){along, ocr_across(along), known ? image->dpi_x / image->dpi_y : 1};
}

/* Slanted lines stay with the body up to some 60 degrees. */
static int turns_of(const layout_frame *upright, const ocr_line *line)
{
    ocr_point axis = axis_of(upright, &line->quad);
    if (1.7f * fabsf(axis.x) >= fabsf(axis.y))
        return axis.x >= 0 ? 0 : 2;
    return axis.y > 0 ? 1 : 3;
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

/* Long lines know their slope best. A steep one is a stamp or a sign, not the paper's doing. */
static double slope_weight(const layout_piece *piece)
{
    double length = layout_width(piece->box) / piece->box.height;
    return fabsf(piece->slope) < 0.15f ? length * length : 0;
}

/* On curled paper or in perspective the slope changes down the page. Each piece moves to where its
 * row, at the slope of the lines around it, meets the page's centre line. */
static bool straighten(layout_piece *pieces, size_t count)
{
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
    float reach = 5 * all.height;
    for (size_t i = 0, from = 0, to = 0; i < count; i++) {
        while (sums[from].mid < sums[i].mid - reach)
            from++;
        while (to < count && sums[to].mid <= sums[i].mid + reach)
            to++;
        double slope = (sums[to].slope - sums[from].slope) /
                       (sums[to].weight - sums[from].weight + level_weight);
        pieces[i].box.mid -= (float)slope * (layout_centre(pieces[i].box) - layout_centre(all));
    }
    free(sums);
    return true;
}

bool layout_take_sheet(const ocr_page *page, int turns, layout_sheet *sheet)
{
    layout_frame upright = frame_of(page, 0), *frame = &sheet->frame;
    *frame = frame_of(page, turns);
    if (layout_runs_leftward(page->lines, page->line_count))
        frame->along = (ocr_point){-frame->along.x, -frame->along.y};

    sheet->count = 0;
    for (size_t i = 0; i < page->line_count; i++) {
        const ocr_line *line = &page->lines[i];
        if (turns_of(&upright, line) != turns)
            continue;
        ocr_point axis = axis_of(frame, &line->quad);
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
    if (!straighten(sheet->pieces, sheet->count))
        return false;
    qsort(sheet->pieces, sheet->count, sizeof *sheet->pieces, top_down);
    return true;
}
