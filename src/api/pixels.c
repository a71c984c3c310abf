/* The caller's pixels go over the same canvas as a file's, and so read the same. */
#include "api/arguments.h"
#include "api/page.h"
#include "base/c_locale.h"
#include "base/util.h"
#include "input/canvas.h"
#include "pipeline/read.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const uint8_t *top;
    int width, height, channels;
    ptrdiff_t stride;
    bool blue_first;
} bitmap;

static void swap_red_and_blue(uint8_t *row, size_t size, int channels)
{
    for (size_t at = 0; at < size; at += (size_t)channels) {
        uint8_t blue = row[at];
        row[at] = row[at + 2];
        row[at + 2] = blue;
    }
}

static ocr_status draw_rows(ocr_canvas *canvas, const bitmap *from, ocr_error *err)
{
    size_t size = (size_t)from->width * (size_t)from->channels;
    uint8_t *row = malloc(size);
    ocr_status status = row ? OCR_OK : ocr_no_memory(err);
    for (int y = 0; y < from->height && status == OCR_OK; y++) {
        memcpy(row, from->top + y * from->stride, size);
        if (from->blue_first)
            swap_red_and_blue(row, size, from->channels);
        status = ocr_canvas_put(canvas, row, from->channels, err);
    }
    free(row);
    return status;
}

/* Replaces the page's image. Returns whether keep_tints would give another. */
static bool draw(ocr_page *page, const bitmap *from, ocr_decode_options options)
{
    double start = ocr_now();
    ocr_canvas canvas = {.options = options};
    free(page->image.pixels);
    if (ocr_canvas_begin(&canvas, (uint64_t)from->width, (uint64_t)from->height, &page->error) ||
        draw_rows(&canvas, from, &page->error) || ocr_canvas_finish(&canvas, &page->error))
        ocr_canvas_clear(&canvas);
    page->image = canvas.result.image;
    page->seconds[OCR_STAGE_DECODE] += ocr_now() - start;
    return canvas.result.lost_tints;
}

static void read_bitmap(ocr_page *page, const bitmap *from, const api_reading *reading)
{
    const read_options *options = &reading->options;
    ocr_decode_options decoding = options->decode;
    bool lost_tints = draw(page, from, decoding);
    if (page->error.code == OCR_OK && pipeline_check_cancel(options, &page->error) == OCR_OK)
        pipeline_read_image(reading->reader, options, page);
    if (page->error.code || !options->keep_pixels) {
        free(page->image.pixels);
        page->image.pixels = NULL;
    } else if (lost_tints) {
        decoding.keep_tints = true;
        draw(page, from, decoding);
    }
}

ocr_status ocr_read_pixels(ocr_engine *engine, const void *pixels, int width, int height,
                           ptrdiff_t stride, ocr_pixel_format format,
                           const ocr_read_options *options, ocr_page **out, ocr_error *err)
{
    static const int channels[] = {
        [OCR_PIXELS_GREY] = 1, [OCR_PIXELS_GREY_ALPHA] = 2, [OCR_PIXELS_RGB] = 3,
        [OCR_PIXELS_RGBA] = 4, [OCR_PIXELS_BGR] = 3,        [OCR_PIXELS_BGRA] = 4};
    if (!out)
        return api_null_argument(err, "out");
    *out = NULL;
    if (width < 1 || height < 1)
        return api_bad_argument(err, "an image cannot be %d x %d", width, height);
    if (!pixels)
        return api_null_argument(err, "pixels");
    if (format < OCR_PIXELS_GREY || format > OCR_PIXELS_BGRA)
        return api_bad_argument(err, "%d is no pixel format", (int)format);
    int64_t row = (int64_t)width * channels[format];
    if (stride != 0 && stride < row && stride > -row)
        return api_bad_argument(err, "the stride is %td bytes, and a row has %lld", stride,
                                (long long)row);
    bitmap from = {.top = pixels,
                   .width = width,
                   .height = height,
                   .channels = channels[format],
                   .stride = stride ? stride : (ptrdiff_t)row,
                   .blue_first = format == OCR_PIXELS_BGR || format == OCR_PIXELS_BGRA};
    locale_t host = ocr_c_locale_enter();
    api_reading reading;
    api_page *page;
    ocr_status status = api_page_new(&page, &reading, engine, options, NULL, 1, err);
    if (status == OCR_OK) {
        page->info.pages = 1;
        read_bitmap(&page->page, &from, &reading);
        api_page_finish(page, &reading);
        status = api_page_hand_over(page, out, err);
    }
    ocr_c_locale_leave(host);
    return status;
}
