/* A pencil: all the lines through one vanishing point, which may be infinitely far away. */
#ifndef OCR_PIPELINE_PENCIL_H
#define OCR_PIPELINE_PENCIL_H

#include "base/geometry.h"

/* For lines that run roughly along one axis. The one that crosses the other axis at t has the slope
 * tilt - convergence * t. */
typedef struct {
    float tilt, convergence;
} pencil;

/* A line that was measured. */
typedef struct {
    float crossing, tilt, weight;
} pencil_ray;

/* Fits a pencil to rays whose tilts usually have this error, and some of which are wholly wrong.
 * Returns the share of their weight that agrees with it. */
float pencil_fit(const pencil_ray *rays, size_t count, float error, pencil *out);

/* Points, many of which share an upright line with others of their kind. */
typedef struct {
    const ocr_point *points; /* kind by kind, within 2 of the origin */
    size_t kinds, count;     /* of each kind */
    float error;             /* of their places */
} pencil_marks;

/* Moves a pencil of upright lines by up to about `reach`, to where the marks line up best. Returns
 * roughly how many pairs then do. */
float pencil_align(const pencil_marks *marks, float reach, pencil *p);

#endif
