/* Matrices. Unless a name says otherwise, places are in the page's own frame: pixels
 * at 300 dpi from the top left of the crop box, as a viewer turns it. */
#ifndef OCR_INPUT_PDF_GEOMETRY_H
#define OCR_INPUT_PDF_GEOMETRY_H

#include "base/rect.h"

#define PDF_DPI 300
#define PDF_POINT (PDF_DPI / 72.0f) /* in pixels */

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
static inline ocr_rect pdf_apply_box(pdf_matrix m, const double box[4])
{
    ocr_rect r = OCR_NO_RECT;
    for (int i = 0; i < 4; i++)
        r = rect_extend(r, pdf_apply(m, box[i & 2], box[1 + 2 * (i & 1)]));
    return r;
}

/* Whether it keeps horizontal and vertical lines on the axes. */
static inline bool pdf_is_upright(pdf_matrix m)
{
    double straight = fabs(m.a) + fabs(m.d), turned = fabs(m.b) + fabs(m.c);
    return OCR_MIN(straight, turned) <= 1e-4 * OCR_MAX(straight, turned);
}

#endif
