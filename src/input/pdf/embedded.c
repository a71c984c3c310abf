#include "input/pdf/embedded.h"

#include "image/orient.h"
#include "input/decoders.h"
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

static size_t row_bytes(const pdf_embedded *e)
{
    return ((size_t)e->width * (size_t)e->channels * (size_t)e->bits + 7) / 8;
}

static size_t most_bytes(const pdf_embedded *e)
{
    enum { MAX_PIXEL_BYTES = 8 };
    size_t row = e->channels ? row_bytes(e) : MAX_PIXEL_BYTES * (size_t)e->width;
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
                               most_bytes(out), &out->data, &problem);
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

static ocr_status in_pdf(const ocr_error *problem, ocr_error *err)
{
    return ocr_fail(err, problem->code, "%s%s",
                    problem->code == OCR_ERR_CORRUPT ? "damaged PDF: " : "", problem->message);
}

/* Gives all rows. A missing last one, which some writers drop, is left white. */
static ocr_status unpack(const pdf_embedded *e, pdf_buffer *samples, ocr_error *err)
{
    ocr_status status = OCR_OK;
    if (e->codec != PDF_CODEC_NONE)
        status = pdf_inflate(&e->data, most_bytes(e), samples, err);
    else if (!pdf_append(samples, e->data.items, e->data.count))
        status = ocr_no_memory(err);
    if (status && status != OCR_ERR_LIMIT)
        return status;
    size_t row = row_bytes(e), all = row * (size_t)e->height;
    if (samples->count + row < all)
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: an image's data ends too soon");
    if (!PDF_RESERVE(samples, row + 1))
        return ocr_no_memory(err);
    memset(samples->items + samples->count, 0xFF, row);
    samples->count = all;
    return OCR_OK;
}

/* JBIG2 has no checksum, and decodes any bytes. But no coder makes a long run of zeros, as a lost
 * sector does. Padding at the end is harmless. */
static ocr_status check_bilevel(const pdf_embedded *e, ocr_error *err)
{
    enum { MAX_ZEROS = 128 };
    size_t zeros = 0;
    for (size_t i = 0; strstr(e->filter, "JBIG2") && i < e->data.count; i++) {
        if (e->data.items[i] && zeros > MAX_ZEROS)
            return ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: part of a JBIG2 image is zeroed");
        zeros = e->data.items[i] ? 0 : zeros + 1;
    }
    return OCR_OK;
}

static ocr_status wrap(const pdf_embedded *e, const poppler_job *job, pdf_buffer *file,
                       ocr_error *err)
{
    if (e->codec == PDF_CODEC_BILEVEL)
        return check_bilevel(e, err) ? OCR_ERR_CORRUPT : pdf_extract_bilevel(e, job, file, err);
    if (e->codec == PDF_CODEC_PNG)
        return pdf_wrap_as_png(e, file) ? OCR_OK : ocr_no_memory(err);
    if (e->codec == PDF_CODEC_G4)
        return pdf_wrap_as_tiff(e, &e->data, file) ? OCR_OK : ocr_no_memory(err);
    pdf_buffer samples = {0};
    ocr_status status = unpack(e, &samples, err);
    if (status == OCR_OK && !pdf_wrap_as_tiff(e, &samples, file))
        status = ocr_no_memory(err);
    free(samples.items);
    return status;
}

/* G4 data ends in two codes of eleven zeros and a one, and perhaps some padding. */
static bool has_end_of_block(const pdf_buffer *data)
{
    enum { END_OF_BLOCK = 0x001001, TAIL_BYTES = 8 };
    uint64_t tail = 0;
    for (size_t i = data->count - OCR_MIN(data->count, TAIL_BYTES); i < data->count; i++)
        tail = tail << 8 | data->items[i];
    for (int shift = 0; shift <= 8 * TAIL_BYTES - 24; shift++)
        if ((tail >> shift & 0xFFFFFF) == END_OF_BLOCK)
            return true;
    return false;
}

/* A PDF may state a JPEG's height for it, which no JPEG decoder then knows. */
static bool is_damage(const pdf_embedded *e, const ocr_error *problem)
{
    if (e->codec == PDF_CODEC_G4)
        return !has_end_of_block(&e->data);
    return e->codec != PDF_CODEC_PNG && !strstr(problem->message, "DNL");
}

static ocr_status decode_file(const pdf_embedded *e, const pdf_buffer *file, uint64_t max_pixels,
                              ocr_image *image, ocr_error *err)
{
    const ocr_decode_options options = {.max_pixels = max_pixels, .ignore_orientation = true};
    input_document *document;
    ocr_decoded decoded = {0};
    ocr_error problem;
    ocr_status status = input_open_memory(&document, file->items, file->count, &problem);
    if (status == OCR_OK)
        status = input_decode(document, 1, &options, &decoded, &problem);
    input_close(document);
    *image = decoded.image;
    if (status == OCR_ERR_CORRUPT && !is_damage(e, &problem))
        problem.code = OCR_ERR_UNSUPPORTED;
    return status ? in_pdf(&problem, err) : OCR_OK;
}

/* The first row of an image is at the top of the unit square. */
static int exif_orientation(pdf_matrix m)
{
    if (fabs(m.a) > fabs(m.b))
        return m.d < 0 ? (m.a > 0 ? 1 : 2) : (m.a < 0 ? 3 : 4);
    return m.b > 0 ? (m.c < 0 ? 5 : 6) : (m.c > 0 ? 7 : 8);
}

ocr_status pdf_embedded_decode(const pdf_embedded *e, pdf_matrix matrix, const poppler_job *job,
                               ocr_image *image, ocr_error *err)
{
    *image = (ocr_image){0};
    if (e->codec == PDF_CODEC_OTHER || e->channels == 0 || e->data.count == 0)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "the image must be rendered");
    bool is_file = e->codec == PDF_CODEC_JPEG || e->codec == PDF_CODEC_JPEG_2000;
    pdf_buffer file = {0};
    ocr_status status = is_file ? OCR_OK : wrap(e, job, &file, err);
    if (status == OCR_OK)
        status = decode_file(e, is_file ? &e->data : &file, job->max_pixels, image, err);
    free(file.items);
    if (status)
        return status;
    uint8_t *pixels = image->pixels;
    size_t size = (size_t)image->width * (size_t)image->height * (size_t)image->channels;
    for (size_t i = 0; e->inverted && i < size; i++)
        pixels[i] = (uint8_t)~pixels[i];
    return ocr_orient(image, exif_orientation(matrix), err);
}

ocr_status pdf_embedded_check(const pdf_embedded *e, ocr_error *err)
{
    ocr_error problem;
    if (e->codec == PDF_CODEC_BILEVEL)
        return check_bilevel(e, err);
    if (e->codec == PDF_CODEC_JPEG) {
        ocr_status status = ocr_check_jpeg((ocr_bytes){e->data.items, e->data.count}, &problem);
        return status == OCR_ERR_CORRUPT && is_damage(e, &problem) ? in_pdf(&problem, err) : OCR_OK;
    }
    if (e->codec != PDF_CODEC_FLATE && e->codec != PDF_CODEC_PNG && e->codec != PDF_CODEC_NONE)
        return OCR_OK;
    pdf_buffer samples = {0};
    ocr_status status = unpack(e, &samples, &problem);
    free(samples.items);
    return status ? ocr_fail(err, status, "%s", problem.message) : OCR_OK;
}
