/* Single pixels, and the colour that stands for a set of them. */
#ifndef OCR_IMAGE_COLOUR_H
#define OCR_IMAGE_COLOUR_H

#include "base/strip.h"
#include "base/util.h"
#include "page/image.h"

#include <stdlib.h>

/* A grey has three equal values. */
typedef struct {
    uint8_t value[3];
} ocr_colour;

static inline const uint8_t *ocr_pixel(const ocr_image *image, int x, int y)
{
    return image->pixels + ((size_t)y * (size_t)image->width + (size_t)x) * (size_t)image->channels;
}

static inline bool ocr_image_has(const ocr_image *image, ocr_point p)
{
    return p.x >= 0 && p.y >= 0 && p.x < (float)image->width && p.y < (float)image->height;
}

/* The pixels under a rectangle that are in the image, and one at least. */
static inline ocr_box ocr_box_in(const ocr_image *image, ocr_rect r)
{
    float right = (float)image->width - 1, bottom = (float)image->height - 1;
    return (ocr_box){(int)OCR_CLAMP(r.left, 0, right), (int)OCR_CLAMP(r.top, 0, bottom),
                     (int)OCR_CLAMP(fmaxf(r.left, r.right), 0, right) + 1,
                     (int)OCR_CLAMP(r.bottom, 0, bottom) + 1};
}

static inline ocr_colour ocr_colour_at(const ocr_image *image, int x, int y)
{
    const uint8_t *p = ocr_pixel(image, x, y);
    return image->channels == 1 ? (ocr_colour){{*p, *p, *p}} : (ocr_colour){{p[0], p[1], p[2]}};
}

static inline int ocr_grey_of(const uint8_t *pixel, int channels)
{
    return channels == 1 ? *pixel : (pixel[0] + 2 * pixel[1] + pixel[2]) >> 2;
}

static inline uint8_t ocr_brightest(const uint8_t rgb[3])
{
    return OCR_MAX(rgb[0], OCR_MAX(rgb[1], rgb[2]));
}

/* A line is walked in narrow chunks, across more rows than the processor follows by itself. This
 * fetches the next chunk's part of a row: so many pixels to the right of one in the image. */
static inline void ocr_prefetch_right(const ocr_image *image, int x, int y, int count)
{
    enum { CACHE_LINE = 64 };
    const uint8_t *pixel = ocr_pixel(image, x, y);
    for (int at = OCR_MIN(count, image->width - 1 - x) * image->channels; at > 0; at -= CACHE_LINE)
        __builtin_prefetch(pixel + at);
}

/* The edge of the image goes on beyond it. */
static inline const uint8_t *ocr_pixel_near(const ocr_image *image, ocr_point p)
{
    return ocr_pixel(image, (int)OCR_CLAMP(p.x, 0, (float)image->width - 1),
                     (int)OCR_CLAMP(p.y, 0, (float)image->height - 1));
}

static inline int ocr_grey_at(const ocr_image *image, ocr_point p)
{
    return ocr_grey_of(ocr_pixel_near(image, p), image->channels);
}

/* How far the grey there is from the ground's, so that light and dark ink count alike. */
static inline int ocr_ink_at(const ocr_image *image, ocr_point place, int ground)
{
    return abs(ocr_grey_at(image, place) - ground);
}

/* An even sample of a strip. Returns how many there are. */
size_t ocr_colours_along(const ocr_image *image, const ocr_strip *strip, ocr_colour *colours,
                         size_t room);

/* Of each channel on its own. White for no colours. */
ocr_colour ocr_colour_median(const ocr_colour *colours, size_t count);

/* The grey of what a strip is printed on. */
int ocr_ground_along(const ocr_image *image, const ocr_strip *strip);

/* What most of the image's edge shows, which is taken to go on beyond it. */
ocr_colour ocr_colour_around(const ocr_image *image);

/* Weights for a grey that keeps the contrast within each of `count` pairs of colours, even if they
 * are equally bright: the principal axis of their differences. The weights' sizes sum to 1. */
void ocr_colour_contrast(const ocr_colour *pairs, size_t count, float weights[3]);

#endif
