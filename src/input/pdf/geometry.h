/* Rectangles and matrices. Unless a name says otherwise, places are in the page's own frame: pixels
 * at 300 dpi from the top left of the crop box, as a viewer turns it. */
#ifndef OCR_INPUT_PDF_GEOMETRY_H
#define OCR_INPUT_PDF_GEOMETRY_H

#include "base/geometry.h"
#include "base/util.h"

#define PDF_DPI 300
#define PDF_POINT (PDF_DPI / 72.0f) /* in pixels */

typedef struct {
    float left, top, right, bottom;
} pdf_rect;

/* The rectangle that any point extends. */
#define PDF_NO_RECT ((pdf_rect){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline float pdf_width(pdf_rect r)
{
    return r.right - r.left;
}

static inline float pdf_height(pdf_rect r)
{
    return r.bottom - r.top;
}

static inline float pdf_area(pdf_rect r)
{
    return r.right > r.left && r.bottom > r.top ? pdf_width(r) * pdf_height(r) : 0;
}

static inline ocr_point pdf_centre(pdf_rect r)
{
    return (ocr_point){(r.left + r.right) / 2, (r.top + r.bottom) / 2};
}

static inline pdf_rect pdf_union(pdf_rect a, pdf_rect b)
{
    return (pdf_rect){OCR_MIN(a.left, b.left), OCR_MIN(a.top, b.top), OCR_MAX(a.right, b.right),
                      OCR_MAX(a.bottom, b.bottom)};
}

static inline pdf_rect pdf_intersection(pdf_rect a, pdf_rect b)
{
    return (pdf_rect){OCR_MAX(a.left, b.left), OCR_MAX(a.top, b.top), OCR_MIN(a.right, b.right),
                      OCR_MIN(a.bottom, b.bottom)};
}

static inline pdf_rect pdf_extend(pdf_rect r, ocr_point p)
{
    return pdf_union(r, (pdf_rect){p.x, p.y, p.x, p.y});
}

static inline pdf_rect pdf_grow(pdf_rect r, float margin)
{
    return (pdf_rect){r.left - margin, r.top - margin, r.right + margin, r.bottom + margin};
}

static inline bool pdf_touch(pdf_rect a, pdf_rect b)
{
    return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

static inline bool pdf_holds(pdf_rect r, ocr_point p)
{
    return p.x >= r.left && p.x <= r.right && p.y >= r.top && p.y <= r.bottom;
}

static inline bool pdf_contains(pdf_rect outer, pdf_rect r)
{
    return r.left >= outer.left && r.right <= outer.right && r.top >= outer.top &&
           r.bottom <= outer.bottom;
}

static inline pdf_rect pdf_around(const ocr_quad *quad)
{
    pdf_rect r = PDF_NO_RECT;
    for (int i = 0; i < 4; i++)
        r = pdf_extend(r, quad->p[i]);
    return r;
}

static inline ocr_quad pdf_corners(pdf_rect r)
{
    return (ocr_quad){{{r.left, r.top}, {r.right, r.top}, {r.right, r.bottom}, {r.left, r.bottom}}};
}

/* As in PDF: (x, y) goes to (a x + c y + e, b x + d y + f). */
typedef struct {
    double a, b, c, d, e, f;
} pdf_matrix;

#define PDF_IDENTITY ((pdf_matrix){1, 0, 0, 1, 0, 0})

/* First `m`, then `n`. */
static inline pdf_matrix pdf_concat(pdf_matrix m, pdf_matrix n)
{
    return (pdf_matrix){m.a * n.a + m.b * n.c,       m.a * n.b + m.b * n.d,
                        m.c * n.a + m.d * n.c,       m.c * n.b + m.d * n.d,
                        m.e * n.a + m.f * n.c + n.e, m.e * n.b + m.f * n.d + n.f};
}

static inline pdf_matrix pdf_invert(pdf_matrix m)
{
    double k = 1 / (m.a * m.d - m.b * m.c);
    return (pdf_matrix){k * m.d,
                        -k * m.b,
                        -k * m.c,
                        k * m.a,
                        k * (m.c * m.f - m.d * m.e),
                        k * (m.b * m.e - m.a * m.f)};
}

/* The result is finite, and small enough for an int, whatever the file holds. */
static inline ocr_point pdf_apply(pdf_matrix m, double x, double y)
{
    const double far = 1e8;
    double to_x = m.a * x + m.c * y + m.e, to_y = m.b * x + m.d * y + m.f;
    return (ocr_point){(float)OCR_CLAMP(to_x, -far, far), (float)OCR_CLAMP(to_y, -far, far)};
}

/* The rectangle around a transformed one, given as two opposite corners. */
static inline pdf_rect pdf_apply_box(pdf_matrix m, const double box[4])
{
    pdf_rect r = PDF_NO_RECT;
    for (int i = 0; i < 4; i++)
        r = pdf_extend(r, pdf_apply(m, box[i & 2], box[1 + 2 * (i & 1)]));
    return r;
}

/* Whether it keeps horizontal and vertical lines on the axes. */
static inline bool pdf_is_upright(pdf_matrix m)
{
    double straight = fabs(m.a) + fabs(m.d), turned = fabs(m.b) + fabs(m.c);
    return OCR_MIN(straight, turned) <= 1e-4 * OCR_MAX(straight, turned);
}

#endif
