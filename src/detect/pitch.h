/* The grid of equal cells on which monospaced type stands. */
#ifndef OCR_DETECT_PITCH_H
#define OCR_DETECT_PITCH_H

#include "detect/marks.h"

/* Cell i reaches from origin + i * pitch to the next, in the marks' pixels. */
typedef struct {
    float origin, pitch;
} detect_grid;

/* How well marks are centred in whole cells: 1 if exactly, and about 0 in proportional type. */
float detect_grid_agreement(detect_grid grid, const detect_mark *marks, size_t count);

/* The grid that agrees best, with a pitch within `tolerance` of the given one, as a share of it.
 * The marks may come from several rows; there is at least one. */
detect_grid detect_grid_fit(const detect_mark *marks, size_t count, float pitch, float tolerance);

/* The first cell that a mark fills, and how many. */
int detect_grid_cells(detect_grid grid, const detect_mark *mark, int *count);

#endif
