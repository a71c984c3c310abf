/* Upright rectangles with fractional edges. */
#ifndef OCR_BASE_RECT_H
#define OCR_BASE_RECT_H

#include "base/geometry.h"
#include "base/util.h"

typedef struct {
    float left, top, right, bottom;
} ocr_rect;

/* The rectangle that any point extends. */
#define OCR_NO_RECT ((ocr_rect){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline float rect_width(ocr_rect r)
{
    return r.right - r.left;
}

static inline float rect_height(ocr_rect r)
{
    return r.bottom - r.top;
}

static inline float rect_area(ocr_rect r)
{
    return r.right > r.left && r.bottom > r.top ? rect_width(r) * rect_height(r) : 0;
}

static inline ocr_point rect_centre(ocr_rect r)
{
    return (ocr_point){(r.left + r.right) / 2, (r.top + r.bottom) / 2};
}

static inline ocr_rect rect_union(ocr_rect a, ocr_rect b)
{
    return (ocr_rect){OCR_MIN(a.left, b.left), OCR_MIN(a.top, b.top), OCR_MAX(a.right, b.right),
                      OCR_MAX(a.bottom, b.bottom)};
}

static inline ocr_rect rect_intersection(ocr_rect a, ocr_rect b)
{
    return (ocr_rect){OCR_MAX(a.left, b.left), OCR_MAX(a.top, b.top), OCR_MIN(a.right, b.right),
                      OCR_MIN(a.bottom, b.bottom)};
}

static inline ocr_rect rect_extend(ocr_rect r, ocr_point p)
{
    return rect_union(r, (ocr_rect){p.x, p.y, p.x, p.y});
}

static inline ocr_rect rect_grow(ocr_rect r, float margin)
{
    return (ocr_rect){r.left - margin, r.top - margin, r.right + margin, r.bottom + margin};
}

static inline bool rect_touch(ocr_rect a, ocr_rect b)
{
    return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

static inline bool rect_holds(ocr_rect r, ocr_point p)
{
    return p.x >= r.left && p.x <= r.right && p.y >= r.top && p.y <= r.bottom;
}

static inline bool rect_contains(ocr_rect outer, ocr_rect r)
{
    return r.left >= outer.left && r.right <= outer.right && r.top >= outer.top &&
           r.bottom <= outer.bottom;
}

static inline ocr_rect rect_around(const ocr_quad *quad)
{
    ocr_rect r = OCR_NO_RECT;
    for (int i = 0; i < 4; i++)
        r = rect_extend(r, quad->p[i]);
    return r;
}

static inline ocr_quad rect_corners(ocr_rect r)
{
    return (ocr_quad){{{r.left, r.top}, {r.right, r.top}, {r.right, r.bottom}, {r.left, r.bottom}}};
}

#endif
