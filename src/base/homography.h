/* The map from one view of a plane to another. */
#ifndef OCR_BASE_HOMOGRAPHY_H
#define OCR_BASE_HOMOGRAPHY_H

#include "base/rect.h"

/* It takes the column (x, y, 1) to (x w, y w, w). */
typedef struct {
    double m[3][3];
} ocr_homography;

/* Takes (0, 0) to `origin`, and one step along each axis to these steps. */
static inline ocr_homography ocr_affine(ocr_point right, ocr_point down, ocr_point origin)
{
    return (ocr_homography){{{right.x, down.x, origin.x}, {right.y, down.y, origin.y}, {0, 0, 1}}};
}

static inline ocr_homography ocr_scaling(ocr_point scale, ocr_point offset)
{
    return ocr_affine((ocr_point){scale.x, 0}, (ocr_point){0, scale.y}, offset);
}

/* The w of a point, which is 0 on the horizon and negative beyond it. */
static inline double ocr_map_depth(const ocr_homography *h, ocr_point p)
{
    return h->m[2][0] * p.x + h->m[2][1] * p.y + h->m[2][2];
}

/* A point at or beyond the horizon lands far away, but on its own side. */
static inline ocr_point ocr_map_point(const ocr_homography *h, ocr_point p)
{
    double share = 1 / OCR_MAX(ocr_map_depth(h, p), 1e-3);
    return (ocr_point){(float)((h->m[0][0] * p.x + h->m[0][1] * p.y + h->m[0][2]) * share),
                       (float)((h->m[1][0] * p.x + h->m[1][1] * p.y + h->m[1][2]) * share)};
}

/* Where a step from a point leads, counted from that point's image. */
static inline ocr_point ocr_map_step(const ocr_homography *h, ocr_point from, ocr_point step)
{
    return ocr_minus(ocr_map_point(h, ocr_step(from, step, 1)), ocr_map_point(h, from));
}

ocr_quad ocr_map_quad(const ocr_homography *h, ocr_quad quad);
ocr_rect ocr_map_bounds(const ocr_homography *h, ocr_rect rect);
/* `first`, and then `second`. */
ocr_homography ocr_map_chain(ocr_homography first, ocr_homography second);
ocr_homography ocr_map_inverse(const ocr_homography *h);

#endif
