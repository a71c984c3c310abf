/* Where a line of text lies: a straight axis, and the line's bend and height along it. */
#ifndef OCR_BASE_STRIP_H
#define OCR_BASE_STRIP_H

#include "base/homography.h"

#include <stdbool.h>
#include <stddef.h>

enum { OCR_KNOTS = 13 };

/* What found a strip. */
typedef enum {
    OCR_STRIP_DETECTOR,
    OCR_STRIP_ROW,     /* ink in the rows and columns of sure text */
    OCR_STRIP_LISTING, /* the grid of monospaced text */
    OCR_STRIP_INITIAL, /* the indent that a drop capital makes */
    OCR_STRIP_STAMP,   /* the detector, in the coloured ink alone */
} ocr_strip_source;

typedef struct {
    ocr_point origin;    /* on the axis, where the ink starts */
    ocr_point direction; /* unit; the reading direction */
    float length;
    /* At even steps from 0 to `length`: how far the middle lies below the axis, and the height from
     * the ascenders to the descenders. */
    float drop[OCR_KNOTS], height[OCR_KNOTS];
    /* How a view from aside deforms the letters, which a crop undoes: how far a stem moves along
     * the axis for each step down, and by what share they must be widened. */
    float slant, widening;
    float score;   /* how sure the detector is of a line here, 0 to 1 */
    float forward; /* from 1, surely read in `direction`, over 0 to -1, surely against it */
    ocr_strip_source source;
    int inked_cells; /* where a listing's grid has counted them, else 0 */
} ocr_strip;

typedef struct {
    ocr_strip *items;
    size_t count, capacity;
} ocr_strips;

/* A cut across a strip. */
typedef struct {
    ocr_point middle, down; /* `down` is as long as the line is high */
} ocr_section;

ocr_strip ocr_strip_straight(ocr_point centre, ocr_point direction, float length, float height);
/* `along` may lie past either end. */
ocr_section ocr_strip_section(const ocr_strip *strip, float along);
/* Those at `from` + i * `step`, for steps of a few pixels. Only every eighth is exact. */
void ocr_strip_sections(const ocr_strip *strip, float from, float step, int count,
                        ocr_section *out);
static inline ocr_point ocr_strip_centre(const ocr_strip *strip)
{
    return ocr_strip_section(strip, strip->length / 2).middle;
}

/* How far along the axis a point lies, which may be past either end. */
static inline float ocr_strip_along(const ocr_strip *strip, ocr_point p)
{
    return ocr_dot(ocr_minus(p, strip->origin), strip->direction);
}

/* The straight box around the part between two places. */
ocr_quad ocr_strip_quad(const ocr_strip *strip, float from, float to);
/* The same line between two places, which may lie past either end. */
ocr_strip ocr_strip_part(const ocr_strip *strip, float from, float to);
/* Its part under a quad, which may read either way. */
static inline ocr_strip ocr_strip_under(const ocr_strip *strip, const ocr_quad *quad)
{
    float from = ocr_strip_along(strip, quad->p[0]), to = ocr_strip_along(strip, quad->p[1]);
    return ocr_strip_part(strip, fminf(from, to), fmaxf(from, to));
}
float ocr_strip_height(const ocr_strip *strip); /* the mean */
static inline float ocr_strip_area(const ocr_strip *strip)
{
    return strip->length * ocr_strip_height(strip);
}
static inline float ocr_strip_aspect(const ocr_strip *strip)
{
    return strip->length / ocr_strip_height(strip);
}

/* To the image from a view of this size around a strip's middle, in which the strip is level and
 * has no slant. `step` is the height of the view's pixels. */
ocr_homography ocr_strip_view(const ocr_strip *strip, float step, int width, int height);
/* A strip that has upright stems in such a view, as it lies in the image. */
ocr_strip ocr_strip_mapped(const ocr_strip *strip, const ocr_homography *view);

void ocr_strip_reverse(ocr_strip *strip);
void ocr_strip_scale(ocr_strip *strip, float factor);

bool ocr_strips_add(ocr_strips *strips, const ocr_strip *strip); /* false without memory */
void ocr_strips_clear(ocr_strips *strips);

#endif
