/* What an image's dictionary says of its data. */
#include "input/pdf/embedded.h"

#include "input/canvas.h"
#include "input/pdf/streams.h"

#include <stdio.h>

/* Image streams may carry a little padding, and a byte for each row's predictor. */
enum { SLACK_BYTES = 1 << 20, MAX_PALETTE_BYTES = 1 << 16, MAX_GLOBALS_BYTES = 64 << 20 };

/* 0 for a colour space whose samples are not grey, RGB or CMYK. */
static int channels_of(pdf_objects *o, qpdf_oh space)
{
    qpdf_oh family = pdf_each(o, space, 0);
    if (pdf_is(o, family, "/DeviceGray") || pdf_is(o, family, "/CalGray"))
        return 1;
    if (pdf_is(o, family, "/DeviceRGB") || pdf_is(o, family, "/CalRGB"))
        return 3;
    int count = pdf_is(o, family, "/DeviceCMYK") ? 4
                : pdf_is(o, family, "/ICCBased")
                    ? pdf_integer(o, pdf_key(o, pdf_item(o, space, 1), "/N"), 0)
                    : 0;
    return count == 1 || count == 3 || count == 4 ? count : 0;
}

/* The inversion goes into the palette. */
static bool read_palette(pdf_objects *o, qpdf_oh space, pdf_embedded *e)
{
    size_t channels = (size_t)channels_of(o, pdf_item(o, space, 1)), size = 0;
    if ((channels != 1 && channels != 3) || e->bits > 8)
        return false;
    qpdf_oh table = pdf_item(o, space, 3);
    pdf_buffer data = {0};
    const uint8_t *bytes = NULL;
    if (pdf_type(o, table) == ot_string) {
        bytes = (const uint8_t *)QPDF(o, oh_get_binary_string_value, table, &size);
    } else if (pdf_stream_decode(o, table, pdf_count_each(o, pdf_key(o, table, "/Filter")),
                                 MAX_PALETTE_BYTES, &data, NULL) == OCR_OK) {
        bytes = data.items;
        size = data.count;
    }
    size_t colours = (size_t)1 << e->bits;
    for (size_t i = 0; i < colours && i < size / channels; i++)
        for (size_t c = 0; c < 3; c++)
            e->palette[e->inverted ? colours - 1 - i : i][c] = bytes[i * channels + c % channels];
    free(data.items);
    e->inverted = false;
    e->indexed = true;
    return size > 0;
}

/* False for a /Decode array that neither keeps nor inverts all channels. */
static bool read_decode(pdf_objects *o, qpdf_oh decode, pdf_embedded *e)
{
    bool inverted = pdf_number(o, pdf_item(o, decode, 0), 0) != 0;
    e->inverted ^= inverted;
    for (int i = 0; i < pdf_count(o, decode); i++) {
        double value = pdf_number(o, pdf_item(o, decode, i), 0);
        if (i % 2 == inverted ? value != 0 : value != 1 && value != (1 << e->bits) - 1)
            return false;
    }
    return !inverted || pdf_count(o, decode) <= 6;
}

static void read_colours(pdf_objects *o, qpdf_oh image, pdf_embedded *e)
{
    qpdf_oh space = pdf_key(o, image, "/ColorSpace");
    bool stencil = pdf_is_true(o, pdf_key(o, image, "/ImageMask"));
    bool own_colours = e->codec == PDF_CODEC_JPEG_2000;
    e->bits = stencil ? 1 : pdf_integer(o, pdf_key(o, image, "/BitsPerComponent"), 8);
    if (e->bits < 1 || e->bits > 16 || (e->bits & (e->bits - 1)) ||
        !read_decode(o, pdf_key(o, image, "/Decode"), e))
        return;
    if (pdf_is(o, pdf_each(o, space, 0), "/Indexed"))
        e->channels = e->codec != PDF_CODEC_JPEG && !own_colours && read_palette(o, space, e);
    else
        e->channels = stencil || (own_colours && !space) ? 1 : channels_of(o, space);
}

static int parameter(pdf_objects *o, qpdf_oh parameters, const char *key, int fallback)
{
    return pdf_integer(o, pdf_key(o, parameters, key), fallback);
}

static void read_fax(pdf_objects *o, qpdf_oh parameters, pdf_embedded *e)
{
    int k = parameter(o, parameters, "/K", 0), columns = parameter(o, parameters, "/Columns", 1728);
    bool aligned = pdf_is_true(o, pdf_key(o, parameters, "/EncodedByteAlign"));
    bool black_is_1 = pdf_is_true(o, pdf_key(o, parameters, "/BlackIs1"));
    e->codec = k < 0 && columns == e->width && !aligned ? PDF_CODEC_G4 : PDF_CODEC_BILEVEL;
    e->inverted = !black_is_1; /* both decoders give 1 for a black run */
    snprintf(e->filter, sizeof e->filter,
             "/Filter/CCITTFaxDecode/DecodeParms<</K %d/Columns %d/Rows %d/BlackIs1 true"
             "/EncodedByteAlign %s/EndOfLine %s>>",
             k, columns, e->height, aligned ? "true" : "false",
             pdf_is_true(o, pdf_key(o, parameters, "/EndOfLine")) ? "true" : "false");
}

static void read_jbig2(pdf_objects *o, qpdf_oh globals, pdf_embedded *e)
{
    int filters = pdf_count_each(o, pdf_key(o, globals, "/Filter"));
    if (!globals ||
        pdf_stream_decode(o, globals, filters, MAX_GLOBALS_BYTES, &e->globals, NULL) == OCR_OK)
        e->codec = PDF_CODEC_BILEVEL;
    snprintf(e->filter, sizeof e->filter, "/Filter/JBIG2Decode");
}

static void read_codec(pdf_objects *o, qpdf_oh filter, qpdf_oh parameters, pdf_embedded *e)
{
    int predictor = parameter(o, parameters, "/Predictor", 1);
    if (pdf_is(o, filter, "/DCTDecode")) {
        e->codec = PDF_CODEC_JPEG;
    } else if (pdf_is(o, filter, "/JPXDecode")) {
        e->codec = PDF_CODEC_JPEG_2000;
    } else if (pdf_is(o, filter, "/FlateDecode") && (predictor == 1 || predictor >= 10)) {
        e->codec = predictor == 1 ? PDF_CODEC_FLATE : PDF_CODEC_PNG;
    } else if (pdf_is(o, filter, "/CCITTFaxDecode")) {
        read_fax(o, parameters, e);
    } else if (pdf_is(o, filter, "/JBIG2Decode")) {
        read_jbig2(o, pdf_key(o, parameters, "/JBIG2Globals"), e);
    } else {
        e->codec = PDF_CODEC_NONE;
    }
}

/* Whether a file of the codec's own format would mean the same pixels. */
static bool means_the_same(pdf_objects *o, qpdf_oh parameters, const pdf_embedded *e)
{
    switch (e->codec) {
    case PDF_CODEC_PNG:
        return (e->channels == 1 || (e->channels == 3 && e->bits >= 8)) &&
               parameter(o, parameters, "/Columns", 1) == e->width &&
               parameter(o, parameters, "/Colors", 1) == e->channels &&
               parameter(o, parameters, "/BitsPerComponent", 8) == e->bits;
    case PDF_CODEC_BILEVEL:
        return e->channels == 1 && e->bits == 1 && !e->indexed;
    case PDF_CODEC_G4:
        return e->channels == 1 && e->bits == 1;
    case PDF_CODEC_JPEG:
    case PDF_CODEC_JPEG_2000:
        return e->channels == 1 ||
               (e->channels == 3 && parameter(o, parameters, "/ColorTransform", 1) == 1);
    default:
        return true;
    }
}

size_t pdf_row_bytes(const pdf_embedded *e)
{
    return ((size_t)e->width * (size_t)e->channels * (size_t)e->bits + 7) / 8;
}

size_t pdf_most_bytes(const pdf_embedded *e)
{
    enum { MAX_PIXEL_BYTES = 8 };
    size_t row = e->channels ? pdf_row_bytes(e) : MAX_PIXEL_BYTES * (size_t)e->width;
    return (row + 1) * (size_t)e->height + SLACK_BYTES;
}

ocr_status pdf_embedded_fetch(pdf_objects *o, qpdf_oh image, uint64_t max_pixels, pdf_embedded *out,
                              ocr_error *err)
{
    *out = (pdf_embedded){.width = pdf_integer(o, pdf_key(o, image, "/Width"), 0),
                          .height = pdf_integer(o, pdf_key(o, image, "/Height"), 0)};
    if (out->width < 1 || out->height < 1)
        return OCR_OK;
    ocr_status status = ocr_check_size(&(ocr_decode_options){.max_pixels = max_pixels},
                                       (uint64_t)out->width, (uint64_t)out->height, err);
    if (status)
        return status;
    qpdf_oh filters = pdf_key(o, image, "/Filter");
    int count = pdf_count_each(o, filters), last = OCR_MAX(count - 1, 0);
    qpdf_oh parameters = pdf_each(o, pdf_key(o, image, "/DecodeParms"), last);
    read_codec(o, pdf_each(o, filters, last), parameters, out);
    read_colours(o, image, out);
    if (!means_the_same(o, parameters, out))
        out->channels = 0;
    if (out->codec == PDF_CODEC_OTHER)
        return OCR_OK;
    ocr_error problem;
    status = pdf_stream_decode(o, image, out->codec == PDF_CODEC_NONE ? count : last,
                               pdf_most_bytes(out), &out->data, &problem);
    if (status == OCR_ERR_LIMIT || status == OCR_ERR_UNSUPPORTED)
        out->codec = PDF_CODEC_OTHER;
    else if (status)
        return ocr_fail(err, status, "%s", problem.message);
    return OCR_OK;
}

void pdf_embedded_clear(pdf_embedded *embedded)
{
    free(embedded->data.items);
    free(embedded->globals.items);
    *embedded = (pdf_embedded){0};
}
