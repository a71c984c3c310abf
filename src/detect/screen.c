/* A screen repeats across and down, so it matches itself a period on and not half a period on.
 * Text, however dense, matches itself less and less. */
#include "detect/screen.h"

#include "base/util.h"
#include "image/colour.h"

#include <stdlib.h>

enum { MIN_PERIOD = 3, MAX_PERIOD = 10, SAMPLES = 1024 };
/* In grey levels, at half a period: a screen of a fifth's ink over half the image has as much. */
enum { MIN_DIFFERENCE = 48 };

int detect_screen_period(const ocr_image *image)
{
    int width = image->width - MAX_PERIOD, height = image->height - MAX_PERIOD;
    int differences[MAX_PERIOD + 1] = {0};
    for (int i = 0; i < SAMPLES && width > 0 && height > 0; i++) {
        /* The golden ratio spreads the places, in step with no screen. */
        double turns = i * 0.618034;
        int x = (int)((turns - (int)turns) * width), y = (int)((int64_t)i * height / SAMPLES);
        int own = *ocr_pixel(image, x, y);
        for (int shift = 1; shift <= MAX_PERIOD; shift++)
            differences[shift] += abs(*ocr_pixel(image, x + shift, y) - own) +
                                  abs(*ocr_pixel(image, x, y + shift) - own);
    }
    for (int period = MIN_PERIOD; period <= MAX_PERIOD; period++)
        if (differences[period / 2] > 2 * SAMPLES * MIN_DIFFERENCE &&
            2 * differences[period] < differences[period / 2])
            return period;
    return 0;
}
