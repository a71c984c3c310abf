/* The edges of stems add up when they are summed in the direction of those stems. */
#include "detect/slant.h"

#include "image/colour.h"
#include "image/warp.h"

/* The view, in which a line is HEIGHT high. It leaves out the rows that few stems reach. */
enum { HEIGHT = 24, ROWS = 16, MAX_COLUMNS = 8 * HEIGHT };
enum { STEPS = 14 /* to either side */, MAX_SHIFT = ROWS };
static const float STEP = 0.1f; /* so up to 54 degrees */

/* The change from left to right, between margins of zeros that any shift stays within. */
typedef struct {
    float values[ROWS][MAX_COLUMNS + 4 * MAX_SHIFT];
    int columns;
} edges;

static int change_at(const ocr_image *view, int x, int y, int channel)
{
    return ocr_pixel(view, x + 1, y)[channel] - ocr_pixel(view, x - 1, y)[channel];
}

/* In the channel that has the strongest. */
static void find_edges(edges *e, const ocr_image *view)
{
    int strengths[3] = {0}, best = 0;
    for (int c = 0; c < view->channels; c++) {
        for (int y = 0; y < ROWS; y += 4)
            for (int x = 1; x + 1 < view->width; x++)
                strengths[c] += abs(change_at(view, x, y, c));
        best = strengths[c] > strengths[best] ? c : best;
    }
    *e = (edges){.columns = view->width};
    for (int y = 0; y < ROWS; y++)
        for (int x = 1; x + 1 < view->width; x++)
            e->values[y][2 * MAX_SHIFT + x] = (float)change_at(view, x, y, best);
}

/* Of the sums of the edges along lines of this slant. */
OCR_WIDE static float energy(const edges *e, float slant)
{
    enum { LANES = 8 };
    float sums[MAX_COLUMNS + 2 * MAX_SHIFT] = {0}, lanes[LANES] = {0}, total = 0;
    const int count = (e->columns + 2 * MAX_SHIFT + LANES - 1) / LANES * LANES;
    for (int y = 0; y < ROWS; y++) {
        float shift = slant * ((float)y - (ROWS - 1) / 2.0f), whole = roundf(shift);
        const float *row = e->values[y] + MAX_SHIFT + (int)whole, off = shift - whole;
        /* A quadratic B-spline blurs every shift alike; a linear one would favour upright stems. */
        float before = (0.5f - off) * (0.5f - off) / 2, after = (0.5f + off) * (0.5f + off) / 2;
        for (int x = 0; x < count; x++)
            sums[x] += before * row[x - 1] + (1 - before - after) * row[x] + after * row[x + 1];
    }
    for (int x = 0; x < count; x += LANES)
        for (int i = 0; i < LANES; i++)
            lanes[i] += sums[x + i] * sums[x + i];
    for (int i = 0; i < LANES; i++)
        total += lanes[i];
    return total;
}

/* In double steps, then beside the best of those, then by a parabola through the best three. */
static float find_peak(const edges *e)
{
    float best = 0, most = energy(e, 0);
    for (int i = -STEPS; i <= STEPS; i += 2) {
        float trial = i ? energy(e, STEP * (float)i) : 0;
        if (trial > most)
            most = trial, best = STEP * (float)i;
    }
    float before = energy(e, best - STEP), after = energy(e, best + STEP);
    if (before > fmaxf(most, after))
        after = most, most = before, best -= STEP, before = energy(e, best - STEP);
    else if (after > most)
        before = most, most = after, best += STEP, after = energy(e, best + STEP);
    float bend = 2 * most - before - after;
    return best + (bend > 0 ? STEP * (after - before) / (2 * bend) : 0);
}

bool detect_slant(const ocr_image *image, ocr_strip *strip)
{
    float step = ocr_strip_height(strip) / HEIGHT;
    ocr_image view = {.width = (int)fminf(strip->length / step + HEIGHT / 2.0f, MAX_COLUMNS),
                      .height = ROWS};
    strip->slant = 0;
    ocr_homography map = ocr_strip_view(strip, step, view.width, view.height);
    if (!ocr_warp(&view, image, &map, NULL))
        return false;
    edges e;
    find_edges(&e, &view);
    free(view.pixels);
    strip->slant = find_peak(&e);
    return true;
}
