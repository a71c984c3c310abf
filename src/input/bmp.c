/* BMP. Those with a palette are read here: stb_image lacks run lengths and OS/2 palettes, and takes
 * colours past the palette's end from its stack. */
#include "base/util.h"
#include "input/stb.h"

#include <stdlib.h>

enum { FILE_HEADER = 14, OS2_HEADER = 12, WINDOWS_HEADER = 40, MASKS = 12 }; /* their bytes */
enum { PIXELS_OFFSET = 10 };
enum { PLAIN = 0, RLE8 = 1, RLE4 = 2, BIT_FIELDS = 3 };

typedef struct {
    size_t width, height, bits;
    size_t stride; /* of a row that is not compressed */
    uint32_t compression;
    bool top_down;
    ocr_bytes colours, data;
    size_t colour_size;
} header;

static ocr_status ends_early(ocr_error *err)
{
    return ocr_fail(err, OCR_ERR_CORRUPT, "BMP data ends early");
}

static ocr_status read_header(ocr_bytes file, header *h, ocr_error *err)
{
    size_t size = ocr_bytes_le(file, FILE_HEADER, 4), start = ocr_bytes_le(file, PIXELS_OFFSET, 4);
    if (start > file.size || start < FILE_HEADER + size)
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged BMP: its pixels are not where it says");
    bool os2 = size == OS2_HEADER;
    int64_t height = (int32_t)ocr_bytes_le(file, os2 ? 20 : 22, os2 ? 2 : 4);
    *h = (header){.width = ocr_bytes_le(file, 18, os2 ? 2 : 4),
                  .height = (size_t)llabs(height),
                  .bits = ocr_bytes_le(file, os2 ? 24 : 28, 2),
                  .compression = size < 20 ? PLAIN : ocr_bytes_le(file, 30, 4),
                  .top_down = height < 0,
                  .colours = {file.data + FILE_HEADER + size, start - FILE_HEADER - size},
                  .data = {file.data + start, file.size - start},
                  .colour_size = os2 ? 3 : 4};
    h->stride = (h->width * h->bits + 31) / 32 * 4;
    bool indexed = h->bits == 1 || h->bits == 2 || h->bits == 4 || h->bits == 8;
    bool direct = h->bits == 16 || h->bits == 24 || h->bits == 32;
    if (h->compression == PLAIN        ? indexed || direct
        : h->compression == BIT_FIELDS ? direct
        : h->compression == RLE8       ? h->bits == 8
                                       : h->compression == RLE4 && h->bits == 4)
        return OCR_OK;
    return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                    "BMP of %zu bits with compression %u is not supported; convert it to PNG",
                    h->bits, h->compression);
}

static uint8_t index_at(const uint8_t *packed, size_t x, size_t bits)
{
    return (uint8_t)(packed[x * bits / 8] >> (8 - bits - x * bits % 8) & ((1U << bits) - 1));
}

/* To a byte for each pixel, with the rows in the file's order. */
static bool expand_runs(const header *h, uint8_t *indices)
{
    enum { END_OF_ROW, END_OF_IMAGE, JUMP };
    size_t at = 0, x = 0, y = 0;
    while (y < h->height) {
        if (!ocr_bytes_hold(h->data, at, 2))
            return y + 1 == h->height && x >= h->width;
        const uint8_t *code = h->data.data + at;
        at += 2;
        if (code[0] == 0 && code[1] == END_OF_IMAGE)
            break;
        if (code[0] == 0 && code[1] == END_OF_ROW) {
            x = 0;
            y++;
        } else if (code[0] == 0 && code[1] == JUMP) {
            x += ocr_bytes_le(h->data, at, 1);
            y += ocr_bytes_le(h->data, at + 1, 1);
            at += 2;
        } else {
            bool literal = code[0] == 0;
            size_t count = literal ? code[1] : code[0];
            size_t size = literal ? (count * h->bits + 15) / 16 * 2 : 0;
            if (!ocr_bytes_hold(h->data, at, size))
                return false;
            for (size_t i = 0; i < count && x < h->width; i++, x++)
                indices[y * h->width + x] = literal
                                                ? index_at(code + 2, i, h->bits)
                                                : index_at(code + 1, i % (8 / h->bits), h->bits);
            at += size;
        }
    }
    return true;
}

static ocr_status draw_indices(const header *h, ocr_canvas *canvas, ocr_error *err)
{
    uint8_t palette[256][3] = {{0}}, *row = malloc(3 * h->width);
    for (size_t i = 0; i < OCR_MIN(h->colours.size / h->colour_size, 256); i++)
        for (size_t c = 0; c < 3; c++)
            palette[i][c] = h->colours.data[i * h->colour_size + 2 - c];
    ocr_status status = row ? OCR_OK : ocr_no_memory(err);
    for (size_t y = 0; y < h->height && status == OCR_OK; y++) {
        const uint8_t *packed = h->data.data + (h->top_down ? y : h->height - 1 - y) * h->stride;
        for (size_t x = 0; x < h->width; x++)
            memcpy(row + 3 * x, palette[index_at(packed, x, h->bits)], 3);
        status = ocr_canvas_put(canvas, row, 3, err);
    }
    free(row);
    return status;
}

static ocr_status draw_runs(header h, ocr_canvas *canvas, ocr_error *err)
{
    uint8_t *indices = calloc(h.height, h.width);
    if (!indices)
        return ocr_no_memory(err);
    bool whole = expand_runs(&h, indices);
    h.data = (ocr_bytes){indices, h.width * h.height};
    h.bits = 8;
    h.stride = h.width;
    ocr_status status = whole ? draw_indices(&h, canvas, err) : ends_early(err);
    free(indices);
    return status;
}

/* True colour may come with a palette for old displays, or another gap before the pixels, which stb
 * skips twice. It gets a copy without. */
static ocr_status draw_true_colour(ocr_bytes file, const header *h, ocr_canvas *canvas,
                                   ocr_error *err)
{
    size_t start = (size_t)(h->colours.data - file.data);
    if (h->compression == BIT_FIELDS && start == FILE_HEADER + WINDOWS_HEADER)
        start += OCR_MIN(MASKS, h->colours.size);
    if (file.data + start == h->data.data)
        return ocr_decode_with_stb(file, "BMP", canvas, err);
    uint8_t *copy = malloc(start + h->data.size);
    if (!copy)
        return ocr_no_memory(err);
    memcpy(copy, file.data, start);
    memcpy(copy + start, h->data.data, h->data.size);
    for (size_t i = 0; i < 4; i++)
        copy[PIXELS_OFFSET + i] = (uint8_t)(start >> 8 * i);
    ocr_status status =
        ocr_decode_with_stb((ocr_bytes){copy, start + h->data.size}, "BMP", canvas, err);
    free(copy);
    return status;
}

ocr_status ocr_decode_bmp(ocr_bytes file, ocr_canvas *canvas, ocr_error *err)
{
    header h;
    ocr_status status = read_header(file, &h, err);
    if (status == OCR_OK)
        status = ocr_check_size(&canvas->options, h.width, h.height, err);
    if (status != OCR_OK)
        return status;
    bool runs = h.compression == RLE8 || h.compression == RLE4;
    if (!runs && h.data.size < h.stride * (h.height - 1) + (h.width * h.bits + 7) / 8)
        return ends_early(err);
    if (ocr_bytes_le(file, FILE_HEADER, 4) >= WINDOWS_HEADER) {
        canvas->result.image.dpi_x = (float)ocr_bytes_le(file, 38, 4) * 0.0254f;
        canvas->result.image.dpi_y = (float)ocr_bytes_le(file, 42, 4) * 0.0254f;
    }
    if (h.bits > 8)
        return draw_true_colour(file, &h, canvas, err);
    status = ocr_canvas_begin(canvas, h.width, h.height, err);
    if (status != OCR_OK)
        return status;
    return runs ? draw_runs(h, canvas, err) : draw_indices(&h, canvas, err);
}
