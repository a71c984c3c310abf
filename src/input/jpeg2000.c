/* JPEG 2000, as a JP2 or JPX file or a bare codestream, through OpenJPEG. */
#include "base/library.h"
#include "base/util.h"
#include "image/rows.h"
#include "input/decoders.h"

#include <openjpeg.h>
#include <stdio.h>
#include <stdlib.h>

// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(opj_stream_create) X(opj_stream_destroy) X(opj_stream_set_user_data)                         \
    X(opj_stream_set_user_data_length) X(opj_stream_set_read_function)                             \
    X(opj_stream_set_skip_function) X(opj_stream_set_seek_function)                                \
    X(opj_create_decompress) X(opj_destroy_codec) X(opj_set_error_handler)                         \
    X(opj_set_default_decoder_parameters) X(opj_setup_decoder)                                     \
    X(opj_read_header) X(opj_decode) X(opj_image_destroy)
// clang-format on

enum {
    MAX_COMPONENTS = 8,
    MAX_CHANNELS = 5,       /* CMYK and alpha */
    STREAM_BUFFER = 1 << 16 /* bytes */
};

typedef struct {
    struct {
        FUNCTIONS(OCR_POINTER)
    } lib;
    ocr_bytes file;
    size_t at;
    opj_stream_t *stream;
    opj_codec_t *codec;
    opj_image_t *image;
    char problem[200]; /* OpenJPEG's first complaint */
} decoder;

static OPJ_SIZE_T on_read(void *to, OPJ_SIZE_T wanted, void *user)
{
    decoder *d = user;
    size_t size = OCR_MIN(wanted, d->file.size - d->at);
    memcpy(to, d->file.data + d->at, size);
    d->at += size;
    return size ? size : (OPJ_SIZE_T)-1;
}

static OPJ_BOOL on_seek(OPJ_OFF_T to, void *user)
{
    decoder *d = user;
    if (to < 0 || (uint64_t)to > d->file.size)
        return OPJ_FALSE;
    d->at = (size_t)to;
    return OPJ_TRUE;
}

static OPJ_OFF_T on_skip(OPJ_OFF_T count, void *user)
{
    const decoder *d = user;
    return on_seek((OPJ_OFF_T)(d->at + (uint64_t)count), user) ? count : -1;
}

static void on_error(const char *message, void *user)
{
    decoder *d = user;
    if (!d->problem[0])
        snprintf(d->problem, sizeof d->problem, "%.*s", (int)strcspn(message, "\n"), message);
}

static ocr_status damaged(const decoder *d, ocr_error *err)
{
    return ocr_fail(err, OCR_ERR_CORRUPT, "damaged JPEG 2000: %s",
                    d->problem[0] ? d->problem : "its data cannot be decoded");
}

/* The body of the first box of a type, as far as it is there; empty if there is none. */
static ocr_bytes find_box(ocr_bytes boxes, const char type[4])
{
    enum { HEADER = 8, LONG_HEADER = 16 };
    for (size_t at = 0, size; ocr_bytes_hold(boxes, at, LONG_HEADER); at += size) {
        size = ocr_bytes_be(boxes, at, 4);
        size_t header = size == 1 ? LONG_HEADER : HEADER;
        size = size == 1 ? ocr_bytes_be(boxes, at + 12, 4) : size;
        if (size < header || size > boxes.size - at)
            size = boxes.size - at;
        if (memcmp(boxes.data + at + 4, type, 4) == 0)
            return (ocr_bytes){boxes.data + at + header, size - header};
    }
    return (ocr_bytes){boxes.data, 0};
}

/* Dots per metre are a fraction and a power of ten; the vertical ones come first. */
static float dots_per_inch(ocr_bytes box, size_t axis)
{
    float divisor = (float)ocr_bytes_be(box, 4 * axis + 2, 2);
    float power = powf(10, (int8_t)ocr_bytes_be(box, 8 + axis, 1));
    return divisor > 0 ? (float)ocr_bytes_be(box, 4 * axis, 2) / divisor * power * 0.0254f : 0;
}

static void read_resolution(ocr_bytes file, ocr_image *image)
{
    ocr_bytes both = find_box(find_box(file, "jp2h"), "res "), captured = find_box(both, "resc");
    ocr_bytes box = captured.size ? captured : find_box(both, "resd");
    image->dpi_y = dots_per_inch(box, 0);
    image->dpi_x = dots_per_inch(box, 1);
}

/* OpenJPEG takes memory for each tile and component while it reads the header, so the limits are
 * checked here. It reads zeros as packets without detail, and passes over missing tiles; what
 * shows both is that the end marker is missing. */
static ocr_status check_codestream(ocr_bytes stream, const ocr_canvas *canvas, ocr_error *err)
{
    enum { RIGHT = 8, BOTTOM = 12, LEFT = 16, TOP = 20, COMPONENTS = 40, SIZE_END = 42 };
    if (!OCR_BYTES_MATCH(stream, 0, "\xff\x4f\xff\x51") || stream.size < SIZE_END)
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged JPEG 2000: its codestream is missing");
    uint32_t width = ocr_bytes_be(stream, RIGHT, 4) - ocr_bytes_be(stream, LEFT, 4);
    uint32_t height = ocr_bytes_be(stream, BOTTOM, 4) - ocr_bytes_be(stream, TOP, 4);
    ocr_status status = ocr_check_size(&canvas->options, width, height, err);
    if (status != OCR_OK)
        return status;
    if (ocr_bytes_be(stream, COMPONENTS, 2) > MAX_COMPONENTS)
        return ocr_fail(err, OCR_ERR_LIMIT, "the JPEG 2000 has %u components; the limit is %d",
                        ocr_bytes_be(stream, COMPONENTS, 2), MAX_COMPONENTS);
    /* Within the data, no byte after an 0xff is over the marker that starts it. */
    for (size_t at = stream.size - 2; !OCR_BYTES_MATCH(stream, at, "\xff\xd9"); at--)
        if (at == 0 || OCR_BYTES_MATCH(stream, at, "\xff\x93"))
            return ocr_fail(err, OCR_ERR_CORRUPT, "JPEG 2000 data ends early");
    return OCR_OK;
}

/* One row of a component, at the canvas's size, to every step-th place of `out`. */
static void convert(uint8_t *out, size_t step, const opj_image_comp_t *plane, size_t y,
                    const ocr_image *image, ocr_levels *levels)
{
    size_t width = (size_t)image->width, count = OCR_MIN(plane->w, width);
    size_t across = (width + count - 1) / count;
    size_t down = ((size_t)image->height + plane->h - 1) / plane->h;
    ocr_sample_format format = {.type = plane->sgnd ? OCR_SAMPLE_SIGNED : OCR_SAMPLE_UNSIGNED,
                                .bits = 32,
                                .big_endian = OCR_HOST_IS_BIG_ENDIAN,
                                .full = ldexpf(1, (int)OCR_CLAMP(plane->prec, 1, 32)) - 1};
    ocr_samples samples = {(const uint8_t *)(plane->data + y / down * plane->w), 0, 1, count};
    ocr_samples_to_bytes(out, step, samples, &format, levels);
    for (size_t x = width - 1; across > 1 && x > 0; x--)
        out[x * step] = out[x / across * step];
}

static ocr_status draw(const decoder *d, ocr_canvas *canvas, ocr_error *err)
{
    const opj_image_t *source = d->image;
    const opj_image_comp_t *planes = source->comps;
    for (size_t c = 0; c < source->numcomps; c++)
        if (!planes[c].data || planes[c].w == 0 || planes[c].h == 0)
            return damaged(d, err);
    bool cmyk = source->color_space == OPJ_CLRSPC_CMYK && source->numcomps >= 4;
    size_t colours = cmyk ? 4 : source->numcomps >= 3 ? 3 : 1;
    /* A bare codestream names no colour space and no alpha. */
    bool ycbcr = colours == 3 && (source->color_space == OPJ_CLRSPC_SYCC ||
                                  source->color_space == OPJ_CLRSPC_EYCC ||
                                  planes[1].dx > planes[0].dx || planes[1].dy > planes[0].dy);
    size_t channels = colours + (source->numcomps > colours &&
                                 (planes[colours].alpha || d->file.data[0] == 0xff));
    ocr_status status = ocr_canvas_begin(canvas, planes[0].w, planes[0].h, err);
    if (status != OCR_OK)
        return status;
    const ocr_image *image = &canvas->result.image;
    uint8_t *row = calloc(planes[0].w, MAX_CHANNELS);
    status = row ? OCR_OK : ocr_no_memory(err);
    for (size_t y = 0; y < planes[0].h && status == OCR_OK; y++) {
        for (size_t c = 0; c < channels; c++)
            convert(row + c, channels, &planes[c], y, image,
                    c < colours ? &canvas->colour_levels : &canvas->alpha_levels);
        if (ycbcr)
            ocr_row_from_ycbcr(row, planes[0].w, (int)channels);
        if (cmyk)
            ocr_row_from_cmyk(row, planes[0].w, (int)channels, false);
        status = ocr_canvas_put(canvas, row, (int)channels - cmyk, err);
    }
    free(row);
    return status;
}

static ocr_status decode(decoder *d, ocr_canvas *canvas, ocr_error *err)
{
    d->lib.opj_stream_set_user_data(d->stream, d, NULL);
    d->lib.opj_stream_set_user_data_length(d->stream, d->file.size);
    d->lib.opj_stream_set_read_function(d->stream, on_read);
    d->lib.opj_stream_set_skip_function(d->stream, on_skip);
    d->lib.opj_stream_set_seek_function(d->stream, on_seek);
    d->lib.opj_set_error_handler(d->codec, on_error, d);
    opj_dparameters_t parameters;
    d->lib.opj_set_default_decoder_parameters(&parameters);
    if (!d->lib.opj_setup_decoder(d->codec, &parameters) ||
        !d->lib.opj_read_header(d->stream, d->codec, &d->image))
        return damaged(d, err);
    ocr_status status = ocr_check_size(&canvas->options, d->image->x1 - d->image->x0,
                                       d->image->y1 - d->image->y0, err);
    if (status != OCR_OK)
        return status;
    if (!d->lib.opj_decode(d->codec, d->stream, d->image))
        return damaged(d, err);
    return draw(d, canvas, err);
}

ocr_status ocr_decode_jpeg2000(ocr_bytes file, ocr_canvas *canvas, ocr_error *err)
{
    static const ocr_library library = {
        {"libopenjp2.so.7"}, "JPEG 2000", "libopenjp2-7", FUNCTIONS(OCR_NAME)};
    bool bare = OCR_BYTES_MATCH(file, 0, "\xff");
    decoder d = {.file = file};
    ocr_status status = check_codestream(bare ? file : find_box(file, "jp2c"), canvas, err);
    if (status == OCR_OK)
        status = ocr_library_load(&library, &d.lib, err);
    if (status != OCR_OK)
        return status;
    if (!bare)
        read_resolution(file, &canvas->result.image);
    d.stream = d.lib.opj_stream_create(STREAM_BUFFER, OPJ_TRUE);
    d.codec = d.lib.opj_create_decompress(bare ? OPJ_CODEC_J2K : OPJ_CODEC_JP2);
    status = d.stream && d.codec ? decode(&d, canvas, err) : ocr_no_memory(err);
    d.lib.opj_image_destroy(d.image);
    d.lib.opj_destroy_codec(d.codec);
    d.lib.opj_stream_destroy(d.stream);
    return status;
}
