/* Arithmetic on points. Pixel (x, y) covers [x, x+1) x [y, y+1); y points down. */
#ifndef OCR_BASE_GEOMETRY_H
#define OCR_BASE_GEOMETRY_H

#include "ocr.h"

#include <math.h>

/* from + amount * direction */
static inline ocr_point ocr_step(ocr_point from, ocr_point direction, float amount)
{
    return (ocr_point){from.x + amount * direction.x, from.y + amount * direction.y};
}

static inline ocr_point ocr_minus(ocr_point a, ocr_point b)
{
    return (ocr_point){a.x - b.x, a.y - b.y};
}

static inline float ocr_dot(ocr_point a, ocr_point b)
{
    return a.x * b.x + a.y * b.y;
}

static inline float ocr_distance(ocr_point a, ocr_point b)
{
    return hypotf(a.x - b.x, a.y - b.y);
}

/* From the left side of one quad to the right side of another. */
static inline ocr_quad ocr_quad_between(const ocr_quad *left, const ocr_quad *right)
{
    return (ocr_quad){{left->p[0], right->p[1], right->p[2], left->p[3]}};
}

/* A quarter turn clockwise on the screen: from a line's reading direction to its "down". */
static inline ocr_point ocr_across(ocr_point direction)
{
    return (ocr_point){-direction.y, direction.x};
}

#endif
