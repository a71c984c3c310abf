/* The fixed-point resampler against a plain one. */
#include "base/util.h"
#include "check.h"
#include "image/colour.h"
#include "image/resize.h"

#include <stdlib.h>

/* The share of output pixel `at` that input pixel i gives. The edge pixels go on for ever. */
static double weight(int at, int i, int inputs, double scale)
{
    double window = fmax(1, 1 / scale), start = (at + 0.5) / scale - window / 2;
    double from = i == 0 ? start : fmax(start, i);
    double to = i == inputs - 1 ? start + window : fmin(start + window, i + 1);
    return fmax(to - from, 0) / window;
}

static double plain(const ocr_image *image, ocr_box box, ocr_point scale, int x, int y, int channel)
{
    double sum = 0;
    for (int j = 0; j < box.bottom - box.top; j++) {
        double down = weight(y, j, box.bottom - box.top, scale.y);
        for (int i = 0; down > 0 && i < box.right - box.left; i++)
            sum += down * weight(x, i, box.right - box.left, scale.x) *
                   ocr_pixel(image, box.left + i, box.top + j)[channel];
    }
    return sum;
}

static void check_case(uint64_t *seed, int channels)
{
    enum { SIDE = 48 };
    uint8_t pixels[SIDE * SIDE * 3];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)check_random(seed, 0, 256);
    ocr_image image = {pixels, SIDE, SIDE, channels, 0, 0}, out;
    ocr_box box = {(int)check_random(seed, 0, 9), (int)check_random(seed, 0, 9),
                   (int)check_random(seed, 9, SIDE + 1), (int)check_random(seed, 9, SIDE + 1)};
    ocr_point scale = {expf(check_random(seed, -2.5f, 1)), expf(check_random(seed, -2.5f, 1))};
    if (!ocr_resize(&out, &image, box, scale, NULL))
        abort();
    double worst = 0;
    for (int y = 0; y < out.height; y++)
        for (int i = 0; i < out.width * channels; i++)
            worst = fmax(worst, fabs(ocr_pixel(&out, 0, y)[i] -
                                     plain(&image, box, scale, i / channels, y, i % channels)));
    CHECK(worst < 2.5, "off by %g at scale %g x %g", worst, scale.x, scale.y);
    CHECK(fabsf((float)out.width - fmaxf((float)(box.right - box.left) * scale.x, 1)) <= 0.5f,
          "width %d", out.width);
    free(out.pixels);
}

int main(void)
{
    uint64_t seed = 1;
    for (int i = 0; i < 100; i++)
        check_case(&seed, i % 2 ? 3 : 1);
    return check_report("resize");
}
