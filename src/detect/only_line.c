/* The one line of an image, from the profile of its ink. */
#include "detect/detect.h"

#include "base/util.h"
#include "image/colour.h"
#include "image/resize.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ROWS = 96, MAX_COLUMNS = 8192, FAINTEST = 10, SLOPES = 12 };
/* A line's box in units of its ascent, as in the training data. */
static const float HEIGHT = 1.4f, CENTRE = 0.39f;
static const float INK_SHARE = 0.45f;  /* of the usual ink's contrast: the middle of its edge */
static const float LEVEL_BIAS = 1.02f; /* a slope must be this much sharper than the level */
static const float MAX_FALL = 0.6f;    /* in the image's heights: a steeper line would not fit it */
/* Of a usual row's ink: ascenders have more than the first, and descenders less than the second. */
static const float MIN_ROW_INK = 0.04f, MAX_DESCENDER_INK = 0.42f;

/* Replaces the pixels by one channel that tells ink (1) from background. False if all is blank. */
static bool find_ink(ocr_image *image)
{
    ocr_colour ground = ocr_colour_around(image);
    size_t count = (size_t)image->width * (size_t)image->height, channels = (size_t)image->channels;
    float sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        int most = 0;
        for (size_t c = 0; c < channels; c++)
            most = OCR_MAX(most, abs(image->pixels[i * channels + c] - ground.value[c]));
        image->pixels[i] = (uint8_t)most;
        float strength = most < FAINTEST ? 0 : (float)(most * most);
        sum += strength;
        squares += strength * (float)most;
    }
    image->channels = 1;
    for (size_t i = 0; i < count; i++)
        image->pixels[i] = (float)image->pixels[i] * sum > INK_SHARE * squares;
    return sum > 0;
}

/* Counts the ink along parallel lines that fall by `fall` rows over the image. Row y of the middle
 * column is profile[y + height]. Returns how sharp the profile is. */
static float take_profile(const ocr_image *ink, float fall, float *profile)
{
    memset(profile, 0, sizeof *profile * 3 * MAX_ROWS);
    for (int x = 0; x < ink->width; x++) {
        int shift = ink->height - (int)lrintf(fall * ((float)x / (float)ink->width - 0.5f));
        for (int y = 0; y < ink->height; y++)
            profile[y + shift] += *ocr_pixel(ink, x, y);
    }
    float sharpness = 0;
    for (int y = 0; y < 3 * MAX_ROWS; y++)
        sharpness += profile[y] * profile[y];
    return sharpness;
}

static float find_fall(const ocr_image *ink, float *profile)
{
    float best = 0, sharpest = LEVEL_BIAS * take_profile(ink, 0, profile);
    for (int i = -SLOPES; i <= SLOPES && ink->width > 4 * ink->height; i++) {
        float fall = MAX_FALL * (float)(ink->height * i) / SLOPES;
        float sharpness = take_profile(ink, fall, profile);
        if (sharpness > sharpest)
            best = fall, sharpest = sharpness;
    }
    take_profile(ink, best, profile);
    return best;
}

/* The rows around the heaviest run of rows that hold more than `least`. */
static void find_rows(const float *profile, float least, int *top, int *bottom)
{
    float heaviest = 0, weight = 0;
    for (int y = 0, start = 0; y < 3 * MAX_ROWS; y++) {
        weight = profile[y] > least ? weight + profile[y] : 0;
        start = weight > 0 ? start : y + 1;
        if (weight > heaviest)
            heaviest = weight, *top = start, *bottom = y + 1;
    }
}

static ocr_strip fit_ink(const ocr_image *ink)
{
    float profile[3 * MAX_ROWS], fall = find_fall(ink, profile), sum = 1e-6f, squares = 0;
    int top = 0, bottom = 1, left = ink->width, right = 0;
    find_rows(profile, 0, &top, &bottom);
    for (int y = top; y < bottom; y++)
        sum += profile[y], squares += profile[y] * profile[y];
    float usual = squares / sum;
    find_rows(profile, MIN_ROW_INK * usual, &top, &bottom);
    /* Descenders hold little ink, and take at most a quarter of the height. */
    int baseline = bottom;
    while (profile[baseline - 1] < MAX_DESCENDER_INK * usual &&
           10 * (bottom - baseline) < 3 * (bottom - top))
        baseline--;
    for (int y = 0; y < ink->height; y++)
        for (int x = 0; x < ink->width; x++)
            if (*ocr_pixel(ink, x, y))
                left = OCR_MIN(left, x), right = OCR_MAX(right, x + 1);
    /* A rule or a lone dash is no measure of the type's size. */
    float ascent = OCR_MAX((float)(baseline - top), 4), slope = fall / (float)ink->width;
    ocr_point centre = {(float)(left + right) / 2,
                        (float)(baseline - ink->height) - CENTRE * ascent};
    centre.y += slope * (centre.x - (float)ink->width / 2);
    float size = hypotf(1, slope);
    ocr_strip strip = ocr_strip_straight(centre, (ocr_point){1 / size, slope / size},
                                         (float)OCR_MAX(right - left, 1) * size, HEIGHT * ascent);
    strip.forward = 1;
    return strip;
}

ocr_status detect_only_line(const ocr_image *image, ocr_strips *lines, ocr_error *err)
{
    float scale = fminf(MAX_ROWS / (float)image->height, MAX_COLUMNS / (float)image->width);
    scale = fminf(scale, 1);
    ocr_image ink;
    ocr_box whole = {0, 0, image->width, image->height};
    bool done = ocr_resize(&ink, image, whole, (ocr_point){scale, scale}, NULL);
    if (done && find_ink(&ink)) {
        ocr_strip strip = fit_ink(&ink);
        ocr_strip_scale(&strip, 1 / scale);
        done = ocr_strips_add(lines, &strip);
    }
    free(ink.pixels);
    return done ? OCR_OK : ocr_no_memory(err);
}
