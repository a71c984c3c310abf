#include "input/png_fast.h"

#include "base/util.h"

#include <libdeflate.h>
#include <stdlib.h>

/* libdeflate needs room for all rows at once; beyond this libpng's streaming is the better deal. */
#define MAX_INFLATED ((size_t)128 << 20)
#define INLINE static inline __attribute__((always_inline))

enum { NONE, SUB, UP, AVERAGE, PAETH };

bool ocr_png_next_chunk(ocr_bytes file, size_t *at, const char type[4], ocr_bytes *body)
{
    *at = OCR_MAX(*at, 8);
    while (ocr_bytes_hold(file, *at, 12) && !OCR_BYTES_MATCH(file, *at + 4, "IEND")) {
        *body = (ocr_bytes){file.data + *at + 8, ocr_bytes_be(file, *at, 4)};
        if (!ocr_bytes_hold(file, *at + 12, body->size))
            return false;
        *at += 12 + body->size;
        if (memcmp(body->data - 4, type, 4) == 0)
            return true;
    }
    return false;
}

/* The IDAT chunks in one piece, or NULL if one is damaged. */
static uint8_t *join_data(ocr_bytes file, size_t *size)
{
    uint8_t *joined = malloc(file.size);
    ocr_bytes body;
    *size = 0;
    for (size_t at = 0; joined && ocr_png_next_chunk(file, &at, "IDAT", &body);) {
        if (libdeflate_crc32(0, body.data - 4, body.size + 4) != ocr_bytes_be(file, at - 4, 4)) {
            free(joined);
            return NULL;
        }
        memcpy(joined + *size, body.data, body.size);
        *size += body.size;
    }
    return joined;
}

static uint8_t *inflate_rows(ocr_bytes file, size_t stride, size_t height)
{
    size_t size, total = stride * height;
    if (total > MAX_INFLATED || file.size > MAX_INFLATED)
        return NULL;
    uint8_t *packed = join_data(file, &size), *rows = ocr_allocate_pixels(total);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool good = packed && rows && inflater &&
                libdeflate_zlib_decompress(inflater, packed, size, rows, total, NULL) == 0;
    libdeflate_free_decompressor(inflater);
    free(packed);
    for (size_t y = 0; good && y < height; y++)
        good = rows[y * stride] <= PAETH;
    if (good)
        return rows;
    free(rows);
    return NULL;
}

INLINE int paeth(int left, int above, int corner)
{
    int to_left = abs(above - corner), to_above = abs(left - corner);
    int to_corner = abs(left + above - 2 * corner);
    int nearer = to_above <= to_corner ? above : corner;
    return to_left <= OCR_MIN(to_above, to_corner) ? left : nearer;
}

/* The filters that look left, a pixel at a time. */
INLINE void unfilter_span(int filter, uint8_t *restrict row, const uint8_t *above,
                          const uint8_t *filtered, size_t size, size_t step)
{
    uint8_t left[4];
    for (size_t c = 0; c < step; c++)
        left[c] = (row - step)[c];
    for (size_t i = 0; i < size; i += step)
        for (size_t c = 0; c < step; c++) {
            int guess = filter == SUB       ? left[c]
                        : filter == AVERAGE ? (left[c] + above[i + c]) / 2
                                            : paeth(left[c], above[i + c], (above - step)[i + c]);
            row[i + c] = left[c] = (uint8_t)(filtered[i + c] + guess);
        }
}

INLINE bool is_zero(const uint8_t *bytes, size_t size)
{
    uint64_t any = 0;
    for (size_t i = 0; i < size; i += 8) {
        uint64_t word;
        memcpy(&word, bytes + i, 8);
        any |= word;
    }
    return any == 0;
}

/* Most of a page is blank paper, where the row above is the answer: whether that is so for a span
 * can be seen without the slow chain from pixel to pixel. */
INLINE bool repeats_above(int filter, const uint8_t *row, const uint8_t *above,
                          const uint8_t *filtered, size_t size, size_t step)
{
    if (!is_zero(filtered, size) || memcmp(row - step, above - step, step) != 0)
        return false;
    return filter == PAETH || memcmp(above, above - step, size) == 0;
}

INLINE void unfilter_spans(int filter, uint8_t *row, const uint8_t *above, const uint8_t *filtered,
                           size_t size, size_t step)
{
    const size_t span = 8 * step;
    size_t at = 0;
    for (; at + span <= size; at += span)
        if (repeats_above(filter, row + at, above + at, filtered + at, span, step))
            memcpy(row + at, above + at, span);
        else
            unfilter_span(filter, row + at, above + at, filtered + at, span, step);
    unfilter_span(filter, row + at, above + at, filtered + at, size - at, step);
}

INLINE void unfilter_pixels(int filter, uint8_t *row, const uint8_t *above, const uint8_t *filtered,
                            size_t size, size_t step)
{
    if (filter == SUB)
        unfilter_spans(SUB, row, above, filtered, size, step);
    else if (filter == AVERAGE)
        unfilter_spans(AVERAGE, row, above, filtered, size, step);
    else
        unfilter_spans(PAETH, row, above, filtered, size, step);
}

void ocr_png_unfilter(int filter, uint8_t *row, const uint8_t *above, const uint8_t *filtered,
                      size_t size, size_t step)
{
    if (filter == NONE)
        memcpy(row, filtered, size);
    else if (filter == UP)
        for (size_t i = 0; i < size; i++)
            row[i] = (uint8_t)(filtered[i] + above[i]);
    else if (step == 1)
        unfilter_pixels(filter, row, above, filtered, size, 1);
    else if (step == 2)
        unfilter_pixels(filter, row, above, filtered, size, 2);
    else if (step == 3)
        unfilter_pixels(filter, row, above, filtered, size, 3);
    else
        unfilter_pixels(filter, row, above, filtered, size, 4);
}

ocr_status ocr_png_draw_fast(ocr_bytes file, int channels, ocr_canvas *canvas, bool *declined,
                             ocr_error *err)
{
    enum { MARGIN = 16 };
    const ocr_image *image = &canvas->result.image;
    size_t size = (size_t)image->width * (size_t)channels, height = (size_t)image->height;
    uint8_t *inflated = inflate_rows(file, size + 1, height), *pair = calloc(2, MARGIN + size);
    *declined = !inflated || !pair;
    ocr_status status = OCR_OK;
    for (size_t y = 0; y < height && !*declined && status == OCR_OK; y++) {
        const uint8_t *filtered = inflated + y * (size + 1);
        uint8_t *row = pair + MARGIN + y % 2 * (MARGIN + size);
        const uint8_t *above = pair + MARGIN + (y + 1) % 2 * (MARGIN + size);
        ocr_png_unfilter(filtered[0], row, above, filtered + 1, size, (size_t)channels);
        status = ocr_canvas_put(canvas, row, channels, err);
    }
    free(pair);
    free(inflated);
    return status;
}
