/* Upright rectangles in a sheet's frame. */
#ifndef OCR_LAYOUT_RECT_H
#define OCR_LAYOUT_RECT_H

#include <math.h>
#include <stdbool.h>

typedef struct {
    float left, top, right, bottom;
} layout_rect;

/* Uniting it with another gives the other. */
#define LAYOUT_NO_RECT ((layout_rect){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline layout_rect layout_unite(layout_rect a, layout_rect b)
{
    return (layout_rect){fminf(a.left, b.left), fminf(a.top, b.top), fmaxf(a.right, b.right),
                         fmaxf(a.bottom, b.bottom)};
}

static inline layout_rect layout_intersect(layout_rect a, layout_rect b)
{
    return (layout_rect){fmaxf(a.left, b.left), fmaxf(a.top, b.top), fminf(a.right, b.right),
                         fminf(a.bottom, b.bottom)};
}

static inline layout_rect layout_grow(layout_rect r, float margin)
{
    return (layout_rect){r.left - margin, r.top - margin, r.right + margin, r.bottom + margin};
}

static inline float layout_area(layout_rect r)
{
    return fmaxf(r.right - r.left, 0) * fmaxf(r.bottom - r.top, 0);
}

static inline bool layout_touches(layout_rect a, layout_rect b)
{
    return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

static inline bool layout_encloses(layout_rect outer, layout_rect inner)
{
    return outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right &&
           outer.bottom >= inner.bottom;
}

#endif
