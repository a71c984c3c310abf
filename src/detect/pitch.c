#include "detect/pitch.h"

#include "base/util.h"

/* In cells. A letter is at most this much wider than its cell, with the blur around it. */
static const float OVERHANG = 0.4f;
static const float MAX_DRIFT = 0.08f; /* over the marks' extent, from one pitch tried to the next */

static float cells_of(const detect_mark *mark, float pitch)
{
    float cells = ceilf((mark->right - mark->left) / pitch - OVERHANG);
    return OCR_MAX(cells, 1);
}

/* Where the mark's first cell begins, if it is centred in its cells. */
static float start_of(const detect_mark *mark, float pitch)
{
    return (mark->left + mark->right - cells_of(mark, pitch) * pitch) / 2;
}

/* The sine of so many whole turns, to 0.001: a parabola, and a share of its square. */
static float sine_of_turns(float turns)
{
    float x = turns - rintf(turns), parabola = 8 * x * (1 - 2 * fabsf(x));
    return parabola * (0.775f + 0.225f * fabsf(parabola));
}

/* The mean of the marks' phases on the grid, as points of the unit circle. */
static ocr_point mean_phase(detect_grid grid, const detect_mark *marks, size_t count)
{
    ocr_point mean = {0, 0};
    for (size_t i = 0; i < count; i++) {
        float cells = (start_of(&marks[i], grid.pitch) - grid.origin) / grid.pitch;
        ocr_point phase = {sine_of_turns(cells + 0.25f), sine_of_turns(cells)};
        mean = ocr_step(mean, phase, 1 / (float)count);
    }
    return mean;
}

float detect_grid_agreement(detect_grid grid, const detect_mark *marks, size_t count)
{
    return mean_phase(grid, marks, count).x;
}

detect_grid detect_grid_fit(const detect_mark *marks, size_t count, float pitch, float tolerance)
{
    float left = marks->left, right = marks->right, most = -1;
    for (size_t i = 0; i < count; i++) {
        left = fminf(left, marks[i].left);
        right = fmaxf(right, marks[i].right);
    }
    int steps = (int)(tolerance * (right - left) / pitch / MAX_DRIFT) + 1;
    detect_grid best = {left, pitch};
    for (int i = -steps; i <= steps; i++) {
        detect_grid grid = {left, pitch * (1 + tolerance * (float)i / (float)steps)};
        ocr_point mean = mean_phase(grid, marks, count);
        if (ocr_dot(mean, mean) > most) {
            most = ocr_dot(mean, mean);
            grid.origin += grid.pitch * atan2f(mean.y, mean.x) / (2 * OCR_PI);
            best = grid;
        }
    }
    return best;
}

int detect_grid_cells(detect_grid grid, const detect_mark *mark, int *count)
{
    *count = (int)cells_of(mark, grid.pitch);
    return (int)lrintf((start_of(mark, grid.pitch) - grid.origin) / grid.pitch);
}
