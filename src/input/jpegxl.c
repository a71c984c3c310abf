/* JPEG XL, through libjxl. Of an animation it reads the first frame. */
#include "base/library.h"
#include "base/util.h"
#include "image/rows.h"
#include "input/decoders.h"

#include <jxl/decode.h>
#include <jxl/encode.h>
#include <jxl/version.h>
#include <stdlib.h>

// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(JxlDecoderCreate) X(JxlDecoderDestroy) X(JxlDecoderSubscribeEvents)                          \
    X(JxlDecoderSetKeepOrientation) X(JxlDecoderSetInput) X(JxlDecoderProcessInput)                \
    X(JxlDecoderGetBasicInfo) X(JxlDecoderGetExtraChannelInfo) X(JxlDecoderSetImageOutBuffer)      \
    X(JxlColorEncodingSetToSRGB) X(JxlDecoderSetPreferredColorProfile)
// clang-format on

/* Until 1.0 each minor version has an interface of its own, so only that of the headers will do. */
#define QUOTE(value) #value
#define AS_TEXT(macro) QUOTE(macro)
#if JPEGXL_MAJOR_VERSION == 0
#define VERSION "0." AS_TEXT(JPEGXL_MINOR_VERSION)
#else
#define VERSION AS_TEXT(JPEGXL_MAJOR_VERSION)
#endif

typedef struct {
    struct {
        FUNCTIONS(OCR_POINTER)
    } lib;
    JxlDecoder *jxl;
    JxlBasicInfo info;
    JxlPixelFormat format;
    uint8_t *pixels;
    size_t stride;
} decoder;

static ocr_status explain(JxlDecoderStatus event, ocr_error *err)
{
    return ocr_fail(err, OCR_ERR_CORRUPT, "JPEG XL data %s",
                    event == JXL_DEC_NEED_MORE_INPUT ? "ends early" : "is damaged");
}

static ocr_status advance_to(const decoder *d, JxlDecoderStatus wanted, ocr_error *err)
{
    JxlDecoderStatus event = d->lib.JxlDecoderProcessInput(d->jxl);
    return event == wanted ? OCR_OK : explain(event, err);
}

/* libjxl leaves the black ink out of the colours, and the text with it. */
static bool is_cmyk(const decoder *d)
{
    JxlExtraChannelInfo channel;
    for (size_t i = 0; i < d->info.num_extra_channels; i++)
        if (d->lib.JxlDecoderGetExtraChannelInfo(d->jxl, i, &channel) == JXL_DEC_SUCCESS &&
            channel.type == JXL_CHANNEL_BLACK)
            return true;
    return false;
}

static ocr_status read_header(decoder *d, ocr_canvas *canvas, ocr_error *err)
{
    ocr_status status = advance_to(d, JXL_DEC_BASIC_INFO, err);
    if (status != OCR_OK)
        return status;
    d->lib.JxlDecoderGetBasicInfo(d->jxl, &d->info);
    if (is_cmyk(d))
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "JPEG XL in CMYK is not supported; convert it to RGB");
    status = ocr_canvas_begin(canvas, d->info.xsize, d->info.ysize, err);
    canvas->result.orientation = (int)d->info.orientation;
    if (status == OCR_OK)
        status = advance_to(d, JXL_DEC_COLOR_ENCODING, err);
    if (status == OCR_OK && !d->info.uses_original_profile) {
        /* Otherwise a lossy file with a colour profile comes out in linear light. */
        JxlColorEncoding srgb;
        d->lib.JxlColorEncodingSetToSRGB(&srgb, d->info.num_color_channels == 1);
        d->lib.JxlDecoderSetPreferredColorProfile(d->jxl, &srgb);
    }
    return status;
}

/* libjxl 0.7 aborts when an allocation fails, so the room is tried first. */
static bool has_room_to_decode(const JxlBasicInfo *info)
{
    enum { BYTES_PER_SAMPLE = 12 }; /* lossy and progressive files were seen to take up to 10 */
    size_t samples = 3 + (size_t)info->num_extra_channels, size;
    if (!ocr_mul_size((size_t)info->xsize * info->ysize, samples * BYTES_PER_SAMPLE, &size))
        return false;
    void *room = ocr_allocate_pixels(size);
    bool found = room != NULL;
    free(room);
    return found;
}

static ocr_status read_frame(decoder *d, ocr_error *err)
{
    bool deep = d->info.bits_per_sample > 8;
    d->format = (JxlPixelFormat){d->info.num_color_channels + (d->info.alpha_bits > 0),
                                 deep ? JXL_TYPE_UINT16 : JXL_TYPE_UINT8, JXL_BIG_ENDIAN, 0};
    d->stride = (size_t)d->info.xsize * d->format.num_channels * (deep ? 2 : 1);
    ocr_status status = advance_to(d, JXL_DEC_NEED_IMAGE_OUT_BUFFER, err);
    if (status != OCR_OK)
        return status;
    size_t size = d->stride * d->info.ysize;
    d->pixels = ocr_allocate_pixels(size);
    if (!d->pixels || !has_room_to_decode(&d->info))
        return ocr_no_memory(err);
    if (d->lib.JxlDecoderSetImageOutBuffer(d->jxl, &d->format, d->pixels, size) != JXL_DEC_SUCCESS)
        return explain(JXL_DEC_ERROR, err);
    return advance_to(d, JXL_DEC_FULL_IMAGE, err);
}

static ocr_status decode(decoder *d, ocr_bytes file, ocr_canvas *canvas, ocr_error *err)
{
    d->lib.JxlDecoderSubscribeEvents(d->jxl, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING |
                                                 JXL_DEC_FULL_IMAGE);
    d->lib.JxlDecoderSetKeepOrientation(d->jxl, JXL_TRUE);
    d->lib.JxlDecoderSetInput(d->jxl, file.data, file.size);
    ocr_status status = read_header(d, canvas, err);
    if (status == OCR_OK)
        status = read_frame(d, err);
    int channels = (int)d->format.num_channels;
    for (size_t y = 0; y < d->info.ysize && status == OCR_OK; y++) {
        uint8_t *row = d->pixels + y * d->stride;
        if (d->format.data_type == JXL_TYPE_UINT16)
            ocr_canvas_narrow(canvas, row, channels);
        if (d->info.alpha_bits && d->info.alpha_premultiplied)
            ocr_row_unpremultiply(row, d->info.xsize, channels);
        status = ocr_canvas_put(canvas, row, channels, err);
    }
    return status;
}

ocr_status ocr_decode_jpegxl(ocr_bytes file, ocr_canvas *canvas, ocr_error *err)
{
    static const ocr_library library = {
        {"libjxl.so." VERSION}, "JPEG XL", "libjxl" VERSION, FUNCTIONS(OCR_NAME)};
    decoder d = {0};
    ocr_status status = ocr_library_load(&library, &d.lib, err);
    if (status != OCR_OK)
        return status;
    d.jxl = d.lib.JxlDecoderCreate(NULL);
    if (!d.jxl)
        return ocr_no_memory(err);
    status = decode(&d, file, canvas, err);
    d.lib.JxlDecoderDestroy(d.jxl);
    free(d.pixels);
    return status;
}
