#include "detect/rect.h"

#include "base/util.h"

#include <float.h>
#include <stdlib.h>

static int by_row(const void *left, const void *right)
{
    const ocr_point *a = left, *b = right;
    return a->y != b->y ? OCR_ORDER(a->y, b->y) : OCR_ORDER(a->x, b->x);
}

/* Appends a point to a convex chain, which keeps at least its first `fixed` points. */
static size_t extend_chain(ocr_point *chain, size_t count, size_t fixed, ocr_point point)
{
    while (count > fixed && ocr_dot(ocr_across(ocr_minus(chain[count - 1], chain[count - 2])),
                                    ocr_minus(point, chain[count - 1])) <= 0)
        count--;
    chain[count] = point;
    return count + 1;
}

/* Andrew's monotone chain. `hull` has room for twice the points, and ends where it starts. */
static size_t convex_hull(ocr_point *points, size_t count, ocr_point *hull)
{
    qsort(points, count, sizeof *points, by_row);
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size = extend_chain(hull, size, 1, points[i]);
    for (size_t i = count - 1, one_side = size; i-- > 0;)
        size = extend_chain(hull, size, one_side, points[i]);
    return size;
}

static detect_rect bounds_along(ocr_point direction, const ocr_point *points, size_t count)
{
    ocr_point across = ocr_across(direction), low = {FLT_MAX, FLT_MAX}, high = {-FLT_MAX, -FLT_MAX};
    for (size_t i = 0; i < count; i++) {
        float u = ocr_dot(points[i], direction), v = ocr_dot(points[i], across);
        low = (ocr_point){OCR_MIN(low.x, u), OCR_MIN(low.y, v)};
        high = (ocr_point){OCR_MAX(high.x, u), OCR_MAX(high.y, v)};
    }
    ocr_point centre = ocr_step((ocr_point){0, 0}, direction, (low.x + high.x) / 2);
    centre = ocr_step(centre, across, (low.y + high.y) / 2);
    return (detect_rect){centre, direction, high.x - low.x, high.y - low.y};
}

bool detect_rect_around(detect_rect *out, ocr_point *points, size_t count)
{
    ocr_point *hull = malloc(2 * count * sizeof *hull);
    if (!hull)
        return false;
    size_t size = convex_hull(points, count, hull);
    /* The smallest rectangle has a side on an edge of the hull. */
    *out = bounds_along((ocr_point){1, 0}, hull, size);
    for (size_t i = 1; i < size; i++) {
        ocr_point edge = ocr_minus(hull[i], hull[i - 1]);
        if (fabsf(edge.y) > fabsf(edge.x))
            edge = ocr_across(edge);
        float length = copysignf(hypotf(edge.x, edge.y), edge.x);
        if (length == 0)
            continue;
        detect_rect rect = bounds_along((ocr_point){edge.x / length, edge.y / length}, hull, size);
        if (rect.length * rect.height < out->length * out->height)
            *out = rect;
    }
    free(hull);
    return true;
}

bool detect_rect_of_component(detect_rect *out, const detect_components *components, size_t index)
{
    const detect_run *run = components->runs + components->first[index];
    const detect_run *end = components->runs + components->first[index + 1];
    ocr_point *corners = malloc(4 * (size_t)(end - run) * sizeof *corners);
    if (!corners)
        return false;
    size_t count = 0;
    for (; run < end; run++) {
        float left = run->left, top = run->y;
        while (run + 1 < end && run[1].y == run->y)
            run++;
        corners[count++] = (ocr_point){left, top};
        corners[count++] = (ocr_point){run->right, top};
        corners[count++] = (ocr_point){left, top + 1};
        corners[count++] = (ocr_point){run->right, top + 1};
    }
    bool done = count > 0 && detect_rect_around(out, corners, count);
    free(corners);
    return done;
}

float detect_rect_mean(const detect_rect *rect, const float *map, int width, int height,
                       size_t stride)
{
    int columns = OCR_MAX((int)lroundf(rect->length), 1);
    int rows = OCR_MAX((int)lroundf(rect->height), 1);
    double sum = 0;
    for (int row = 0; row < rows; row++) {
        ocr_point middle =
            ocr_step(rect->centre, ocr_across(rect->direction), row - (rows - 1) / 2.0f);
        for (int column = 0; column < columns; column++) {
            ocr_point at = ocr_step(middle, rect->direction, column - (columns - 1) / 2.0f);
            sum += map[OCR_CLAMP((int)at.y, 0, height - 1) * stride +
                       OCR_CLAMP((int)at.x, 0, width - 1)];
        }
    }
    return (float)(sum / ((double)rows * columns));
}
