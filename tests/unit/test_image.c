/* The decoders' tuned row loops against their plain formulas. */
#include "check.h"
#include "image/rows.h"
#include "input/png_fast.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 150, MARGIN = 4, ROOM = MARGIN + 4 * WIDTH };

/* Runs of one value with noise between them, as on a page, so that every shortcut is met. */
static void fill(uint8_t *bytes, size_t size, uint8_t usual, float noise, uint64_t *seed)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = check_random(seed, 0, 1) < noise ? (uint8_t)check_random(seed, 0, 256) : usual;
}

static int predict(int filter, int left, int above, int corner)
{
    int estimate = left + above - corner, best = left;
    if (abs(estimate - above) < abs(estimate - best))
        best = above;
    if (abs(estimate - corner) < abs(estimate - best))
        best = corner;
    return (int[]){0, left, above, (left + above) / 2, best}[filter];
}

static void test_unfilter(int filter, size_t step, size_t width, float noise, uint64_t *seed)
{
    uint8_t above[ROOM] = {0}, want[ROOM] = {0}, got[ROOM] = {0}, filtered[ROOM] = {0};
    size_t size = width * step;
    fill(above + MARGIN, size, 255, noise, seed);
    fill(want + MARGIN, size, width % 5 ? 255 : 40, noise, seed);
    for (size_t i = MARGIN; i < MARGIN + size; i++)
        filtered[i] =
            (uint8_t)(want[i] - predict(filter, want[i - step], above[i], above[i - step]));
    ocr_png_unfilter(filter, got + MARGIN, above + MARGIN, filtered + MARGIN, size, step);
    CHECK(memcmp(got, want, ROOM) == 0, "filter %d, step %zu, width %zu", filter, step, width);
}

static void test_conversions(int channels, size_t width, uint64_t *seed)
{
    uint8_t row[ROOM], grey[WIDTH], rgb[3 * WIDTH], alpha[WIDTH];
    fill(row, ROOM, 255, width % 2 ? 1 : 0.005f, seed);
    int tint = ocr_row_to_grey(grey, row, width, channels), strongest = 0;
    ocr_row_to_rgb(rgb, row, width, channels);
    bool same = true, opaque = true, has_alpha = channels % 2 == 0;
    if (has_alpha)
        ocr_row_to_alpha(alpha, row, width, channels);
    for (size_t x = 0; x < width; x++) {
        const uint8_t *p = row + x * (size_t)channels;
        uint8_t red = p[0], green = p[channels >= 3], blue = p[channels >= 3 ? 2 : 0];
        same &= fabs(grey[x] - (0.299 * red + 0.587 * green + 0.114 * blue)) < 1;
        same &= rgb[3 * x] == red && rgb[3 * x + 1] == green && rgb[3 * x + 2] == blue;
        same &= !has_alpha || alpha[x] == p[channels - 1];
        opaque &= p[channels - 1] == 255;
        strongest = (int)fmax(strongest, fmax(abs(red - green), abs(blue - green)));
    }
    CHECK(same && tint == strongest, "%d channels, width %zu", channels, width);
    CHECK(!has_alpha || ocr_row_is_opaque(row, width, channels) == opaque, "width %zu", width);
}

static void test_bits(size_t width, bool one_is_black, uint64_t *seed)
{
    uint8_t bits[WIDTH], grey[WIDTH + 1];
    fill(bits, WIDTH, 0, 1, seed);
    memset(grey, 7, sizeof grey);
    ocr_row_from_bits(grey, bits, width, one_is_black);
    bool same = grey[width] == 7;
    for (size_t x = 0; x < width; x++)
        same &= grey[x] == ((bits[x / 8] >> (7 - x % 8) & 1) == one_is_black ? 0 : 255);
    CHECK(same, "width %zu", width);
}

int main(void)
{
    uint64_t seed = 1;
    for (size_t width = 1; width <= WIDTH; width++) {
        for (int channels = 1; channels <= 4; channels++) {
            for (int filter = 0; filter < 5; filter++) {
                test_unfilter(filter, (size_t)channels, width, 0.01f, &seed);
                test_unfilter(filter, (size_t)channels, width, 1, &seed);
            }
            test_conversions(channels, width, &seed);
        }
        test_bits(width, width % 3 == 0, &seed);
    }
    return check_report("image");
}
