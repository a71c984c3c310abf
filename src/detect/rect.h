/* The smallest turned rectangle around a set of points. */
#ifndef OCR_DETECT_RECT_H
#define OCR_DETECT_RECT_H

#include "base/geometry.h"
#include "detect/components.h"

typedef struct {
    ocr_point centre;
    ocr_point direction;  /* unit; of the side that is nearer to horizontal, to the right */
    float length, height; /* along and across the direction */
} detect_rect;

/* Sorts the points, of which there is at least one. False without memory. */
bool detect_rect_around(detect_rect *out, ocr_point *points, size_t count);

/* Around the whole pixels of one component. */
bool detect_rect_of_component(detect_rect *out, const detect_components *components, size_t index);

/* The mean of a map inside the rectangle. */
float detect_rect_mean(const detect_rect *rect, const float *map, int width, int height,
                       size_t stride);

#endif
