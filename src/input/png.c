/* PNG, through libpng. */
#include "image/rows.h"
#include "input/decoders.h"
#include "input/exif.h"
#include "input/png_fast.h"

#include <png.h>
#include <stdlib.h>

typedef struct {
    ocr_bytes file;
    size_t at;
    png_structp png;
    png_infop info;
    uint8_t *buffer;
    ocr_error *err;
} decoder;

static void on_error(png_structp png, png_const_charp message)
{
    decoder *d = png_get_error_ptr(png);
    ocr_set_error(d->err, OCR_ERR_CORRUPT, "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep to, size_t size)
{
    decoder *d = png_get_io_ptr(png);
    if (!ocr_bytes_hold(d->file, d->at, size)) {
        ocr_set_error(d->err, OCR_ERR_CORRUPT, "PNG data ends early");
        png_longjmp(png, 1);
    }
    memcpy(to, d->file.data + d->at, size);
    d->at += size;
}

/* Straight from the file, since these chunks may also follow the pixels. */
static void read_metadata(ocr_bytes file, ocr_decoded *into)
{
    const float metres_per_inch = 0.0254f;
    ocr_bytes body;
    size_t at = 0;
    if (ocr_png_next_chunk(file, &at, "pHYs", &body) &&
        ocr_bytes_be(body, 8, 1) == PNG_RESOLUTION_METER) {
        into->image.dpi_x = (float)ocr_bytes_be(body, 0, 4) * metres_per_inch;
        into->image.dpi_y = (float)ocr_bytes_be(body, 4, 4) * metres_per_inch;
    }
    at = 0;
    if (ocr_png_next_chunk(file, &at, "eXIf", &body))
        ocr_exif_read(body, into);
}

static ocr_status draw_bilevel(decoder *d, ocr_canvas *canvas)
{
    const ocr_image *image = &canvas->result.image;
    d->buffer = malloc(png_get_rowbytes(d->png, d->info));
    if (!d->buffer)
        return ocr_no_memory(d->err);
    for (int y = 0; y < image->height; y++) {
        png_read_row(d->png, d->buffer, NULL);
        ocr_row_from_bits(ocr_canvas_grey_row(canvas), d->buffer, (size_t)image->width, false);
    }
    return OCR_OK;
}

static ocr_status draw_any(decoder *d, ocr_canvas *canvas)
{
    png_set_expand(d->png);
    int passes = png_set_interlace_handling(d->png);
    png_read_update_info(d->png, d->info);
    int channels = png_get_channels(d->png, d->info);
    size_t size = png_get_rowbytes(d->png, d->info), height = (size_t)canvas->result.image.height;
    /* Without interlacing, one row's room serves for all. */
    size_t stride = passes > 1 ? size : 0;
    d->buffer = ocr_allocate_pixels(size + stride * (height - 1));
    if (!d->buffer)
        return ocr_no_memory(d->err);
    ocr_status status = OCR_OK;
    for (int pass = 1; pass <= passes; pass++)
        for (size_t y = 0; y < height && status == OCR_OK; y++) {
            uint8_t *row = d->buffer + y * stride;
            png_read_row(d->png, row, NULL);
            if (pass < passes)
                continue;
            if (png_get_bit_depth(d->png, d->info) == 16)
                ocr_canvas_narrow(canvas, row, channels);
            status = ocr_canvas_put(canvas, row, channels, d->err);
        }
    return status;
}

static ocr_status decode(decoder *d, ocr_canvas *canvas)
{
    png_set_read_fn(d->png, d, on_read);
    png_set_user_limits(d->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Profiles and comments are skipped unread: they cost time and may inflate to any size. */
    png_set_keep_unknown_chunks(d->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(d->png, d->info);
    ocr_status status = ocr_canvas_begin(canvas, png_get_image_width(d->png, d->info),
                                         png_get_image_height(d->png, d->info), d->err);
    if (status != OCR_OK)
        return status;
    read_metadata(d->file, &canvas->result);

    int depth = png_get_bit_depth(d->png, d->info);
    bool plain = png_get_interlace_type(d->png, d->info) == PNG_INTERLACE_NONE &&
                 png_get_color_type(d->png, d->info) != PNG_COLOR_TYPE_PALETTE &&
                 !png_get_valid(d->png, d->info, PNG_INFO_tRNS);
    if (plain && depth == 1)
        return draw_bilevel(d, canvas);
    bool declined = true;
    if (plain && depth == 8)
        status = ocr_png_draw_fast(d->file, png_get_channels(d->png, d->info), canvas, &declined,
                                   d->err);
    return declined ? draw_any(d, canvas) : status;
}

static ocr_status decode_guarded(decoder *d, ocr_canvas *canvas)
{
    if (setjmp(png_jmpbuf(d->png)))
        return OCR_ERR_CORRUPT;
    return decode(d, canvas);
}

ocr_status ocr_decode_png(ocr_bytes file, ocr_canvas *canvas, ocr_error *err)
{
    if (OCR_BYTES_MATCH(file, 12, "CgBI"))
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "Apple's CgBI variant of PNG is not supported; save it as a standard PNG");
    decoder d = {.file = file, .err = err};
    d.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &d, on_error, on_warning);
    d.info = png_create_info_struct(d.png);
    ocr_status status = d.info ? decode_guarded(&d, canvas) : ocr_no_memory(err);
    png_destroy_read_struct(&d.png, &d.info, NULL);
    free(d.buffer);
    return status;
}
