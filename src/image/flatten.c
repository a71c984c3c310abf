#include "image/flatten.h"

#include "base/util.h"
#include "image/rows.h"

#include <stdlib.h>

enum {
    VISIBLE = 32,     /* the least alpha of a stroke */
    DARK = 85,        /* below this a stroke is lost on black */
    LIGHT = 170,      /* above this it is lost on white */
    FRINGE_STEP = 48, /* a change of brightness that marks a stroke's rim */
    MINORITY = 30,    /* fewer than one stroke in so many are strays */
};

typedef struct {
    size_t dark, light;
} votes;

static int brightness(const ocr_image *image, size_t at)
{
    const uint8_t *pixel = image->pixels + at * (size_t)image->channels;
    return image->channels == 1 ? pixel[0] : ocr_luma(pixel[0], pixel[1], pixel[2]);
}

/* Text that was smoothed against white before the white was cut out has a light rim, which says
 * nothing of the text. */
static bool is_rim(const ocr_image *image, const uint8_t *alpha, size_t at)
{
    size_t width = (size_t)image->width, count = width * (size_t)image->height;
    int own = brightness(image, at);
    const size_t around[] = {at - width, at + width, at - 1, at + 1};
    for (size_t i = 0; i < OCR_COUNT(around); i++)
        if (around[i] < count && alpha[around[i]] >= VISIBLE &&
            abs(brightness(image, around[i]) - own) > FRINGE_STEP)
            return true;
    return false;
}

/* Each run of visible pixels in a row votes with its middle. A long run is a panel, which carries
 * its text on a background of its own. */
static void count_row(const ocr_image *image, const uint8_t *alpha, size_t y, votes *count)
{
    size_t width = (size_t)image->width, end = (y + 1) * width;
    for (size_t at = y * width; at < end; at++) {
        size_t start = at;
        while (at < end && alpha[at] >= VISIBLE)
            at++;
        size_t middle = (start + at) / 2;
        if (at == start || (at - start > width / 2 && at - start > 32) ||
            is_rim(image, alpha, middle))
            continue;
        int value = brightness(image, middle);
        count->dark += value < DARK;
        count->light += value > LIGHT;
    }
}

static int choose_background(const ocr_image *image, const uint8_t *alpha)
{
    votes count = {0, 0};
    for (size_t y = 0; y < (size_t)image->height; y++)
        count_row(image, alpha, y, &count);
    if (count.light * MINORITY <= count.dark)
        return 255;
    return count.dark * MINORITY <= count.light ? 0 : 128;
}

static inline uint8_t blend(uint8_t value, uint8_t alpha, uint8_t background)
{
    return (uint8_t)((uint16_t)(value * alpha + background * (255 - alpha) + 127) / 255);
}

void ocr_flatten(ocr_image *image, const uint8_t *alpha)
{
    uint8_t background = (uint8_t)choose_background(image, alpha), *pixels = image->pixels;
    size_t count = (size_t)image->width * (size_t)image->height;
    if (image->channels == 1) {
        for (size_t i = 0; i < count; i++)
            pixels[i] = blend(pixels[i], alpha[i], background);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (alpha[i] != 255)
            for (size_t c = 3 * i; c < 3 * i + 3; c++)
                pixels[c] = blend(pixels[c], alpha[i], background);
}
