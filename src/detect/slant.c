/* The edges of stems add up when they are summed in the direction of those stems. */
#include "detect/slant.h"

#include "image/warp.h"

#include <stdlib.h>

/* The view, in which a line is HEIGHT high. It leaves out the rows where few stems reach. */
enum { HEIGHT = 24, ROWS = 16, MAX_COLUMNS = 12 * HEIGHT };
enum { STEPS = 14 /* to either side */, MAX_SHIFT = ROWS };
static const float STEP = 0.1f; /* so up to 54 degrees */

/* Of the sums of the edges along lines of this slant. */
static float sharpness(const float *edges, int size, int channels, float slant)
{
    float sums[3 * (MAX_COLUMNS + 2 * MAX_SHIFT)] = {0}, energy = 0;
    for (int y = 0; y < ROWS; y++, edges += size) {
        float shift = MAX_SHIFT - slant * ((float)y - (ROWS - 1) / 2.0f), whole = roundf(shift);
        float *to = sums + (ptrdiff_t)whole * channels, off = shift - whole;
        /* A quadratic B-spline blurs every shift alike; a linear one would favour upright stems. */
        float before = (0.5f + off) * (0.5f + off) / 2, after = (0.5f - off) * (0.5f - off) / 2;
        for (int x = channels; x < size - channels; x++)
            to[x] += before * edges[x - channels] + (1 - before - after) * edges[x] +
                     after * edges[x + channels];
    }
    for (int x = 0; x < size + 2 * MAX_SHIFT * channels; x++)
        energy += sums[x] * sums[x];
    return energy;
}

bool detect_slant(const ocr_image *image, ocr_strip *strip)
{
    float step = ocr_strip_height(strip) / HEIGHT;
    ocr_image view = {.width = (int)fminf(strip->length / step + HEIGHT / 2.0f, MAX_COLUMNS),
                      .height = ROWS};
    ocr_strip plain = *strip;
    plain.slant = 0;
    ocr_homography map = ocr_strip_view(&plain, step, view.width, view.height);
    if (!ocr_warp(&view, image, &map, NULL))
        return false;
    int channels = view.channels, size = (view.width - 2) * channels, best = STEPS;
    float edges[3 * MAX_COLUMNS * ROWS], energies[2 * STEPS + 1];
    for (int y = 0; y < ROWS; y++) {
        const uint8_t *row = view.pixels + (ptrdiff_t)y * view.width * channels;
        for (int x = 0; x < size; x++)
            edges[y * size + x] = (float)(row[x + 2 * channels] - row[x]);
    }
    free(view.pixels);
    for (int i = 0; i <= 2 * STEPS; i++)
        energies[i] = sharpness(edges, size, channels, STEP * (float)(i - STEPS));
    for (int i = 0; i <= 2 * STEPS; i++)
        best = energies[i] > energies[best] ? i : best;
    float before = energies[OCR_MAX(best - 1, 0)], after = energies[OCR_MIN(best + 1, 2 * STEPS)];
    float bend = 2 * energies[best] - before - after; /* of a parabola through the peak */
    strip->slant = STEP * ((float)(best - STEPS) + (bend > 0 ? (after - before) / (2 * bend) : 0));
    return true;
}
