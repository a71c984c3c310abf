#include "layout/watermark.h"

/* In radians, 10 to 60 degrees. A line that crosses another at less is a second reading of it, and
 * a steeper one is on a sheet of its own anyway. */
static const float MIN_ANGLE = 0.175f, MAX_ANGLE = 1.04f;
/* In its own heights. The detector ends a pale line where it runs under the body. */
static const float REACH = 1;
enum { MAX_TRIED = 50 }; /* slanted lines, each of which is held against all others */
/* Ratios of heights: of a level one to the lines in front of it, and among its own lines. */
static const float MIN_SIZE = 2, MAX_SPREAD = 1.1f;

static float angle_of(const layout_frame *frame, const ocr_quad *quad)
{
    ocr_point axis = layout_axis_of(frame, quad);
    return atan2f(axis.y, axis.x);
}

static bool is_level(const layout_frame *frame, const ocr_line *line)
{
    ocr_point axis = layout_axis_of(frame, &line->quad);
    return fabsf(axis.y) < MIN_ANGLE / 2 * axis.x;
}

static ocr_point centre_of(const ocr_quad *quad)
{
    return ocr_step(quad->p[0], ocr_minus(quad->p[2], quad->p[0]), 0.5f);
}

/* Whether the first, lengthened by `reach` at either end, crosses the second's endless axis. */
static bool straddles(const ocr_quad *a, const ocr_quad *b, float reach)
{
    ocr_point along = ocr_minus(a->p[1], a->p[0]), down = ocr_across(ocr_minus(b->p[1], b->p[0]));
    float half = 0.5f + reach / fmaxf(ocr_distance(a->p[0], a->p[1]), 1);
    return fabsf(ocr_dot(ocr_minus(centre_of(a), centre_of(b)), down)) <
           half * fabsf(ocr_dot(along, down));
}

/* The angle of a straight line that slants across a level one, or 0. */
static float crossing_angle(const ocr_page *page, const layout_frame *upright)
{
    const ocr_line *end = page->lines + page->line_count;
    size_t tried = 0;
    for (const ocr_line *line = page->lines; line < end && tried < MAX_TRIED; line++) {
        float angle = is_level(upright, line) ? 0 : angle_of(upright, &line->quad);
        if (fabsf(angle) < MIN_ANGLE || fabsf(angle) > MAX_ANGLE ||
            fabsf(angle - angle_of(upright, &line->words->quad)) > MIN_ANGLE / 2)
            continue;
        tried++;
        float reach = REACH * ocr_distance(line->quad.p[0], line->quad.p[3]);
        for (const ocr_line *other = page->lines; other < end; other++)
            if (is_level(upright, other) && straddles(&line->quad, &other->quad, reach) &&
                straddles(&other->quad, &line->quad, 0))
                return angle;
    }
    return 0;
}

/* The height of the highest level line if it lies behind two rows of smaller ones, or 0. */
static float covering_height(const ocr_page *page, const layout_frame *upright)
{
    const ocr_line *end = page->lines + page->line_count;
    layout_box high = {0};
    for (const ocr_line *line = page->lines; line < end; line++) {
        layout_box box = layout_measure(upright, &line->quad);
        high = box.height > high.height && is_level(upright, line) ? box : high;
    }
    float first_bottom = INFINITY, last_middle = -INFINITY;
    for (const ocr_line *line = page->lines; line < end; line++) {
        layout_box box = layout_measure(upright, &line->quad);
        if (high.height > MIN_SIZE * box.height && layout_overlap(high, box) > high.height &&
            fabsf(box.mid - high.mid) < high.height / 2) {
            first_bottom = fminf(first_bottom, layout_bottom(box));
            last_middle = fmaxf(last_middle, box.mid);
        }
    }
    return first_bottom < last_middle ? high.height : 0;
}

layout_watermark layout_find_watermark(const ocr_page *page, const layout_frame *upright)
{
    float angle = crossing_angle(page, upright);
    return (layout_watermark){angle, angle == 0 ? covering_height(page, upright) : 0};
}

bool layout_is_watermark(layout_watermark mark, const layout_frame *upright, const ocr_line *line)
{
    if (mark.angle != 0)
        return fabsf(angle_of(upright, &line->quad) - mark.angle) < fabsf(mark.angle) / 2;
    return mark.height > 0 && is_level(upright, line) &&
           MAX_SPREAD * layout_measure(upright, &line->quad).height > mark.height;
}
