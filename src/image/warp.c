#include "image/warp.h"

#include "image/colour.h"
#include "image/resize.h"

enum { ROWS_PER_TASK = 32 };
static const float MAX_STEP = 1.5f; /* in pixels; linear sampling still sees every one */

typedef struct {
    ocr_image source, *out;
    ocr_homography map;
    ocr_colour outside;
} job;

static inline void sample(uint8_t *out, const ocr_image *image, ocr_point p, size_t channels)
{
    float x = OCR_CLAMP(p.x - 0.5f, 0, (float)image->width - 1);
    float y = OCR_CLAMP(p.y - 0.5f, 0, (float)image->height - 1);
    int column = (int)x, row = (int)y;
    float across = x - (float)column, down = y - (float)row;
    size_t right = column + 1 < image->width ? channels : 0;
    size_t below = row + 1 < image->height ? (size_t)image->width * channels : 0;
    const uint8_t *in = ocr_pixel(image, column, row);
    for (size_t c = 0; c < channels; c++, in++) {
        float top = (float)in[0] + across * (float)(in[right] - in[0]);
        float foot = (float)in[below] + across * (float)(in[below + right] - in[below]);
        out[c] = (uint8_t)(top + down * (foot - top) + 0.5f);
    }
}

static void warp_rows(void *context, size_t index)
{
    const job j = *(const job *)context;
    int first = (int)index * ROWS_PER_TASK, width = j.out->width;
    size_t channels = (size_t)j.source.channels;
    uint8_t *at = j.out->pixels + (size_t)first * (size_t)width * channels;
    for (int y = first; y < OCR_MIN(first + ROWS_PER_TASK, j.out->height); y++)
        for (int x = 0; x < width; x++, at += channels) {
            ocr_point p = ocr_map_point(&j.map, (ocr_point){(float)x + 0.5f, (float)y + 0.5f});
            if (ocr_image_has(&j.source, p))
                sample(at, &j.source, p, channels);
            else
                for (size_t c = 0; c < channels; c++)
                    at[c] = j.outside.value[c];
        }
}

static ocr_colour ground_of(const job *j)
{
    enum { SIDE = 12 };
    ocr_colour colours[SIDE * SIDE];
    size_t count = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            ocr_point p = {((float)x + 0.5f) * (float)j->out->width / SIDE,
                           ((float)y + 0.5f) * (float)j->out->height / SIDE};
            if (ocr_image_has(&j->source, p = ocr_map_point(&j->map, p)))
                colours[count++] = ocr_colour_at(&j->source, (int)p.x, (int)p.y);
        }
    return ocr_colour_median(colours, count);
}

/* Replaces the source by the part that is seen, with pixels of `step`. */
static bool shrink(job *j, ocr_rect view, float step, ocr_pool *pool)
{
    const ocr_image image = j->source;
    ocr_box box = ocr_box_in(&image, ocr_map_bounds(&j->map, view));
    ocr_point scale = {1 / step, 1 / step};
    ocr_point offset = {(float)-box.left / step, (float)-box.top / step};
    j->map = ocr_map_chain(j->map, ocr_scaling(scale, offset));
    return ocr_resize(&j->source, &image, box, scale, pool);
}

bool ocr_warp(ocr_image *out, const ocr_image *image, const ocr_homography *to_image,
              ocr_pool *pool)
{
    job j = {*image, out, *to_image, {{0}}};
    ocr_rect view = {0, 0, (float)out->width, (float)out->height};
    ocr_point right = ocr_map_step(to_image, rect_centre(view), (ocr_point){1, 0});
    ocr_point down = ocr_map_step(to_image, rect_centre(view), (ocr_point){0, 1});
    float step = fminf(hypotf(right.x, right.y), hypotf(down.x, down.y));
    out->channels = image->channels;
    out->pixels = NULL;
    if (step > MAX_STEP && !shrink(&j, view, step, pool))
        return false;
    j.outside = ground_of(&j);
    out->pixels = malloc((size_t)out->width * (size_t)out->height * (size_t)out->channels);
    if (out->pixels)
        ocr_pool_for(pool, ((size_t)out->height - 1) / ROWS_PER_TASK + 1, warp_rows, &j);
    if (j.source.pixels != image->pixels)
        free(j.source.pixels);
    return out->pixels != NULL;
}
