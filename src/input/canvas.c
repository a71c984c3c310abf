#include "input/canvas.h"

#include "base/util.h"
#include "image/flatten.h"
#include "image/orient.h"
#include "image/rows.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* How far red and blue may lie from green in a pixel that counts as grey. It covers tinted paper
 * and a scanner's colour noise; text that differs from its ground by no more is hardly visible. */
#define FAINT_TINT 32

/* Files hold placeholders such as 1 dpi, which must neither stretch a page nor size a PDF. */
static const float MIN_DPI = 20, MAX_DPI = 20000;
/* Of a pixel's sides. A fax of 408 by 98 dpi has the longest pixels in use. */
static const float MAX_ASPECT = 4.5f;
/* In dpi. Half a dot per metre is 0.013, and tenths of a dot per centimetre err by a little more.
 */
static const float MAX_ROUNDING = 0.03f;

ocr_status ocr_check_size(const ocr_decode_options *options, uint64_t width, uint64_t height,
                          ocr_error *err)
{
    uint64_t limit = options->max_pixels ? options->max_pixels : OCR_DEFAULT_MAX_PIXELS;
    if (width == 0 || height == 0)
        return ocr_fail(err, OCR_ERR_CORRUPT, "the image has no pixels");
    if (width > OCR_MAX_SIDE || height > OCR_MAX_SIDE)
        return ocr_fail(err, OCR_ERR_LIMIT,
                        "the image is %" PRIu64 "x%" PRIu64 "; the limit is %d pixels a side",
                        width, height, OCR_MAX_SIDE);
    if (width * height > limit)
        return ocr_fail(err, OCR_ERR_LIMIT,
                        "the image is %" PRIu64 "x%" PRIu64 "; the limit is %" PRIu64 " pixels",
                        width, height, limit);
    return OCR_OK;
}

ocr_status ocr_canvas_begin(ocr_canvas *canvas, uint64_t width, uint64_t height, ocr_error *err)
{
    ocr_status status = ocr_check_size(&canvas->options, width, height, err);
    if (status != OCR_OK)
        return status;
    ocr_image *image = &canvas->result.image;
    image->width = (int)width;
    image->height = (int)height;
    image->channels = 1;
    image->pixels = width * height <= SIZE_MAX / 8 ? ocr_allocate_pixels(width * height) : NULL;
    return image->pixels ? OCR_OK : ocr_no_memory(err);
}

uint8_t *ocr_canvas_grey_row(ocr_canvas *canvas)
{
    const ocr_image *image = &canvas->result.image;
    return image->pixels + (size_t)canvas->rows++ * (size_t)image->width;
}

static ocr_status turn_to_colour(ocr_canvas *canvas, ocr_error *err)
{
    ocr_image *image = &canvas->result.image;
    size_t width = (size_t)image->width;
    uint8_t *rgb = ocr_allocate_pixels(width * (size_t)image->height * 3);
    if (!rgb)
        return ocr_no_memory(err);
    ocr_row_to_rgb(rgb, image->pixels, width * (size_t)canvas->rows, 1);
    free(image->pixels);
    image->pixels = rgb;
    image->channels = 3;
    return OCR_OK;
}

static ocr_status put_alpha(ocr_canvas *canvas, const uint8_t *row, int channels, ocr_error *err)
{
    const ocr_image *image = &canvas->result.image;
    size_t width = (size_t)image->width, at = width * (size_t)canvas->rows;
    if (!canvas->alpha) {
        if (ocr_row_is_opaque(row, width, channels))
            return OCR_OK;
        canvas->alpha = ocr_allocate_pixels(width * (size_t)image->height);
        if (!canvas->alpha)
            return ocr_no_memory(err);
        memset(canvas->alpha, 255, at);
    }
    ocr_row_to_alpha(canvas->alpha + at, row, width, channels);
    return OCR_OK;
}

ocr_status ocr_canvas_put(ocr_canvas *canvas, const uint8_t *row, int channels, ocr_error *err)
{
    ocr_image *image = &canvas->result.image;
    size_t width = (size_t)image->width, at = width * (size_t)canvas->rows;
    if (channels % 2 == 0 && put_alpha(canvas, row, channels, err) != OCR_OK)
        return OCR_ERR_MEMORY;
    if (image->channels == 1) {
        int tint = ocr_row_to_grey(image->pixels + at, row, width, channels);
        if (tint <= (canvas->options.keep_tints ? 0 : FAINT_TINT))
            canvas->result.lost_tints |= tint > 0;
        else if (turn_to_colour(canvas, err) != OCR_OK)
            return OCR_ERR_MEMORY;
    }
    if (image->channels == 3)
        ocr_row_to_rgb(image->pixels + 3 * at, row, width, channels);
    canvas->rows++;
    return OCR_OK;
}

ocr_status ocr_canvas_put_all(ocr_canvas *canvas, const uint8_t *pixels, size_t stride,
                              int channels, ocr_error *err)
{
    ocr_status status = OCR_OK;
    for (int y = 0; y < canvas->result.image.height && status == OCR_OK; y++)
        status = ocr_canvas_put(canvas, pixels + (size_t)y * stride, channels, err);
    return status;
}

void ocr_canvas_narrow(ocr_canvas *canvas, uint8_t *row, int channels)
{
    static const ocr_sample_format deep = {.bits = 16, .big_endian = true};
    size_t width = (size_t)canvas->result.image.width, step = (size_t)channels;
    /* Each result replaces the first byte of its own sample, and then they close ranks. */
    for (size_t c = 0; c < step; c++)
        ocr_samples_to_bytes(row + 2 * c, 2 * step, (ocr_samples){row, c, step, width}, &deep,
                             step % 2 == 0 && c == step - 1 ? &canvas->alpha_levels
                                                            : &canvas->colour_levels);
    for (size_t i = 0; i < width * step; i++)
        row[i] = row[2 * i];
}

bool ocr_canvas_fit_levels(ocr_canvas *canvas)
{
    bool colour = ocr_levels_fit(&canvas->colour_levels);
    if (!ocr_levels_fit(&canvas->alpha_levels) && !colour)
        return false;
    ocr_canvas_clear(canvas);
    return true;
}

static bool plausible_resolution(float x, float y)
{
    return x >= MIN_DPI && y >= MIN_DPI && x <= MAX_DPI && y <= MAX_DPI && x <= MAX_ASPECT * y &&
           y <= MAX_ASPECT * x;
}

/* Dots per metre or centimetre only come near the whole number of dots per inch that was meant. */
static float tidy_resolution(float dpi)
{
    return fabsf(dpi - roundf(dpi)) < MAX_ROUNDING ? roundf(dpi) : dpi;
}

ocr_status ocr_canvas_finish(ocr_canvas *canvas, ocr_error *err)
{
    ocr_decoded *result = &canvas->result;
    ocr_image *image = &result->image;
    if (canvas->alpha && ocr_flatten(image, canvas->alpha, err) != OCR_OK)
        return OCR_ERR_MEMORY;
    free(canvas->alpha);
    canvas->alpha = NULL;

    bool known = plausible_resolution(image->dpi_x, image->dpi_y);
    image->dpi_x = known ? tidy_resolution(image->dpi_x) : 0;
    image->dpi_y = known ? tidy_resolution(image->dpi_y) : 0;

    if (canvas->options.ignore_orientation || result->orientation < 1 || result->orientation > 8)
        result->orientation = 1;
    return ocr_orient(image, result->orientation, err);
}

void ocr_canvas_clear(ocr_canvas *canvas)
{
    free(canvas->result.image.pixels);
    free(canvas->alpha);
    canvas->result = (ocr_decoded){0};
    canvas->alpha = NULL;
    canvas->rows = 0;
}
