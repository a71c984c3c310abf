/* PBM, PGM and PPM, binary and plain. stb_image knows neither PBM, which scanners write, nor the
 * plain forms or other maxima than 255. */
#include "base/util.h"
#include "image/rows.h"
#include "input/decoders.h"

#include <stdlib.h>

enum { MAX_DIGITS = 19 }; /* of a number that fits 64 bits */

typedef struct {
    ocr_bytes file;
    size_t at;
    bool failed;
    bool plain, bilevel;
    uint32_t maximum;
} parser;

static void skip_blanks(parser *p)
{
    for (bool comment = false; p->at < p->file.size; p->at++) {
        uint8_t c = p->file.data[p->at];
        comment = c == '#' || (comment && c != '\n' && c != '\r');
        if (!comment && !ocr_is_space(c))
            return;
    }
}

static uint32_t read_number(parser *p, size_t max_digits)
{
    skip_blanks(p);
    uint64_t value = 0;
    size_t start = p->at;
    while (p->at < p->file.size && p->at - start < max_digits && ocr_is_digit(p->file.data[p->at]))
        value = value * 10 + (uint64_t)(p->file.data[p->at++] - '0');
    p->failed |= p->at == start;
    return (uint32_t)OCR_MIN(value, UINT32_MAX);
}

static uint32_t read_sample(parser *p)
{
    if (p->bilevel)
        return !read_number(p, 1);
    size_t size = p->plain ? 0 : p->maximum > 255 ? 2 : 1;
    uint32_t value = p->plain ? read_number(p, MAX_DIGITS) : ocr_bytes_be(p->file, p->at, size);
    p->at += size;
    return OCR_MIN(value, p->maximum);
}

static ocr_status draw_samples(parser *p, int channels, ocr_canvas *canvas, ocr_error *err)
{
    const ocr_image *image = &canvas->result.image;
    const ocr_sample_format format = {
        .bits = 16, .big_endian = OCR_HOST_IS_BIG_ENDIAN, .full = (float)p->maximum};
    size_t count = (size_t)image->width * (size_t)channels;
    uint16_t *samples = calloc(count, sizeof *samples);
    uint8_t *row = malloc(count);
    ocr_status status = samples && row ? OCR_OK : ocr_no_memory(err);
    for (int y = 0; y < image->height && status == OCR_OK; y++) {
        for (size_t i = 0; i < count; i++)
            samples[i] = (uint16_t)read_sample(p);
        ocr_samples_to_bytes(row, 1, (ocr_samples){(const uint8_t *)samples, 0, 1, count}, &format,
                             &canvas->colour_levels);
        status = p->failed ? ocr_fail(err, OCR_ERR_CORRUPT, "PNM data is damaged or ends early")
                           : ocr_canvas_put(canvas, row, channels, err);
    }
    free(row);
    free(samples);
    return status;
}

ocr_status ocr_decode_pnm(ocr_bytes file, ocr_canvas *canvas, ocr_error *err)
{
    uint32_t type = ocr_bytes_be(file, 1, 1) - '0';
    parser p = {.file = file, .at = 2, .plain = type <= 3, .bilevel = type % 3 == 1};
    int channels = type % 3 == 0 ? 3 : 1;
    size_t width = read_number(&p, MAX_DIGITS), height = read_number(&p, MAX_DIGITS);
    p.maximum = p.bilevel ? 1 : read_number(&p, MAX_DIGITS);
    if (p.failed || p.maximum == 0 || p.maximum > 65535)
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged PNM: its header cannot be read");
    ocr_status status = ocr_canvas_begin(canvas, width, height, err);
    if (status != OCR_OK)
        return status;
    if (p.plain)
        return draw_samples(&p, channels, canvas, err);

    size_t stride =
        p.bilevel ? (width + 7) / 8 : width * (size_t)channels * (p.maximum > 255 ? 2 : 1);
    /* One blank ends the header; programs on Windows write two. */
    bool crlf = OCR_BYTES_MATCH(file, p.at, "\r\n") && file.size - p.at - 2 == stride * height;
    p.at += crlf ? 2 : 1;
    if (!ocr_bytes_hold(file, p.at, stride * height))
        return ocr_fail(err, OCR_ERR_CORRUPT, "PNM data ends early");
    if (p.maximum == 255)
        return ocr_canvas_put_all(canvas, file.data + p.at, stride, channels, err);
    if (!p.bilevel)
        return draw_samples(&p, channels, canvas, err);
    for (size_t y = 0; y < height; y++)
        ocr_row_from_bits(ocr_canvas_grey_row(canvas), file.data + p.at + y * stride, width, true);
    return OCR_OK;
}
