/* Dots are counted along the top and the bottom of a strip, where letters of any script are few. */
#include "recognize/halftone.h"

#include "base/util.h"
#include "image/colour.h"

#include <math.h>

enum { WALKS = 12, MAX_STEPS = 128 };
enum { EDGE = 96 }; /* grey levels from a dot to the ground; a photograph's noise is less */
/* In a walk of one height. Ascenders, descenders and the next line's letters give 4 at most. */
static const float MIN_EDGES = 5;
/* In periods of the dots, of which it leaves a sixth; and the most, in heights, that letters bear.
 */
static const float BLUR = 0.3f, MAX_BLUR = 0.055f;

static int mirror(float at, int size)
{
    float last = (float)size - 1, inside = last - fabsf(last - fabsf(at));
    return (int)OCR_MAX(inside, 0);
}

static int count_edges(const ocr_image *image, ocr_point from, ocr_point way, int steps)
{
    int edges = 0, low = 255, high = 0, direction = 0;
    for (int i = 0; i < steps; i++) {
        ocr_point p = ocr_step(from, way, (float)i / (float)steps);
        /* Beyond its border, the image is taken to be mirrored. */
        int x = mirror(p.x, image->width), y = mirror(p.y, image->height);
        int value = ocr_colour_at(image, x, y).value[1];
        low = OCR_MIN(low, value), high = OCR_MAX(high, value);
        bool rises = direction <= 0 && value >= low + EDGE;
        if (rises || (direction >= 0 && value <= high - EDGE))
            edges++, direction = rises ? 1 : -1, low = high = value;
    }
    return edges;
}

/* The walks slope a little, so that they cannot stay between two rows of dots. */
static float mean_edges(const ocr_image *image, const ocr_strip *strip, float side)
{
    float height = ocr_strip_height(strip), room = fmaxf(strip->length - height, 0);
    int edges = 0;
    for (int i = 0; i < WALKS; i++) {
        float along = room * (float)i / (WALKS - 1);
        ocr_section a = ocr_strip_section(strip, along),
                    b = ocr_strip_section(strip, along + height);
        ocr_point from = ocr_step(a.middle, a.down, 0.42f * side);
        ocr_point way = ocr_minus(ocr_step(b.middle, b.down, 0.58f * side), from);
        edges += count_edges(image, from, way, (int)fminf(height, MAX_STEPS));
    }
    return (float)edges / WALKS;
}

float recognize_halftone_blur(const ocr_image *image, const ocr_strip *strip)
{
    float top = mean_edges(image, strip, -1);
    float edges = top < MIN_EDGES ? top : fminf(top, mean_edges(image, strip, 1));
    return edges < MIN_EDGES ? 0 : fminf(BLUR * 2 / edges, MAX_BLUR);
}
