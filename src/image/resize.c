#include "image/resize.h"

#include "base/util.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { ONE = 256, ROWS_PER_TASK = 64, BAND = 8 /* rows that are filtered across together */ };

/* For each output place, `taps` weights that sum to ONE, from its first input place on. */
typedef struct {
    int *first;
    uint16_t *weights;
    int count, taps;
} filter;

static bool make_filter(filter *f, int inputs, double scale)
{
    double window = OCR_MAX(1, 1 / scale);
    f->count = OCR_MAX(1, (int)lround(inputs * scale));
    f->taps = (int)OCR_MIN(ceil(window) + 1, inputs);
    f->first = malloc((size_t)f->count * sizeof *f->first);
    f->weights = malloc((size_t)f->count * (size_t)f->taps * sizeof *f->weights);
    if (!f->first || !f->weights)
        return false;
    for (int i = 0; i < f->count; i++) {
        double start = (i + 0.5) / scale - window / 2;
        int first = f->first[i] = (int)OCR_CLAMP(floor(start), 0, inputs - f->taps), given = 0;
        for (int t = 0; t < f->taps; t++) {
            double share = t == f->taps - 1 ? 1 : (first + t + 1 - start) / window;
            int total = (int)(OCR_CLAMP(share, 0, 1) * ONE + 0.5);
            f->weights[(size_t)i * (size_t)f->taps + (size_t)t] = (uint16_t)(total - given);
            given = total;
        }
    }
    return true;
}

static void add_row(uint16_t *restrict sums, const uint8_t *restrict row, size_t size,
                    uint16_t weight)
{
    for (size_t i = 0; i < size; i++)
        sums[i] = (uint16_t)(sums[i] + row[i] * weight);
}

/* From [BAND][size] to [size][BAND], so that the filter across works on vectors too. */
static void interleave(uint16_t *restrict out, const uint16_t *restrict sums, size_t size)
{
    for (size_t i = 0; i < size; i++)
        for (size_t row = 0; row < BAND; row++)
            out[i * BAND + row] = sums[row * size + i];
}

static inline void filter_band(uint8_t *restrict out, const uint16_t *restrict band,
                               const filter *f, size_t channels)
{
    typedef uint16_t halves __attribute__((vector_size(BAND * sizeof(uint16_t))));
    typedef uint32_t totals __attribute__((vector_size(BAND * sizeof(uint32_t))));
    const uint16_t *weights = f->weights;
    const size_t taps = (size_t)f->taps;
    for (int x = 0, count = f->count; x < count; x++, weights += taps)
        for (size_t c = 0; c < channels; c++, out += BAND) {
            const uint16_t *in = band + ((size_t)f->first[x] * channels + c) * BAND;
            totals sum = (totals){0} + ONE * ONE / 2;
            for (size_t t = 0; t < taps; t++, in += channels * BAND) {
                halves values;
                memcpy(&values, in, sizeof values);
                sum += __builtin_convertvector(values, totals) * weights[t];
            }
            for (size_t row = 0; row < BAND; row++)
                out[row] = (uint8_t)(sum[row] / (ONE * ONE));
        }
}

static void deinterleave(uint8_t *restrict out, const uint8_t *restrict band, size_t size)
{
    for (size_t i = 0; i < size; i++)
        for (size_t row = 0; row < BAND; row++)
            out[row * size + i] = band[i * BAND + row];
}

typedef struct {
    const uint8_t *corner;
    size_t stride, row_size;
    filter across, down;
    ocr_image *out;
    atomic_bool failed;
} job;

static void filter_down(const job *j, size_t y, uint16_t *sums)
{
    size_t taps = (size_t)j->down.taps;
    memset(sums, 0, j->row_size * sizeof *sums);
    for (size_t t = 0; t < taps && y < (size_t)j->out->height; t++) {
        const uint8_t *row = j->corner + ((size_t)j->down.first[y] + t) * j->stride;
        if (j->down.weights[y * taps + t])
            add_row(sums, row, j->row_size, j->down.weights[y * taps + t]);
    }
}

OCR_WIDE static void resize_rows(void *context, size_t index)
{
    job *j = context;
    size_t out_size = (size_t)j->out->width * (size_t)j->out->channels;
    uint16_t *sums = malloc((j->row_size * sizeof *sums + out_size) * 2 * BAND);
    if (!sums) {
        j->failed = true;
        return;
    }
    uint16_t *band = sums + BAND * j->row_size;
    uint8_t *filtered = (uint8_t *)(band + BAND * j->row_size), *rows = filtered + BAND * out_size;
    size_t end = OCR_MIN((index + 1) * ROWS_PER_TASK, (size_t)j->out->height);
    for (size_t y = index * ROWS_PER_TASK; y < end; y += BAND) {
        for (size_t row = 0; row < BAND; row++)
            filter_down(j, y + row, sums + row * j->row_size);
        interleave(band, sums, j->row_size);
        if (j->out->channels == 1)
            filter_band(filtered, band, &j->across, 1);
        else
            filter_band(filtered, band, &j->across, 3);
        deinterleave(rows, filtered, out_size);
        memcpy(j->out->pixels + y * out_size, rows, OCR_MIN(end - y, BAND) * out_size);
    }
    free(sums);
}

bool ocr_resize(ocr_image *out, const ocr_image *image, ocr_box box, ocr_point scale,
                ocr_pool *pool)
{
    size_t channels = (size_t)image->channels, stride = (size_t)image->width * channels;
    job j = {.corner = image->pixels + (size_t)box.top * stride + (size_t)box.left * channels,
             .stride = stride,
             .row_size = (size_t)(box.right - box.left) * channels,
             .out = out};
    *out = (ocr_image){.channels = image->channels};
    if (make_filter(&j.across, box.right - box.left, scale.x) &&
        make_filter(&j.down, box.bottom - box.top, scale.y)) {
        out->width = j.across.count;
        out->height = j.down.count;
        out->pixels = malloc((size_t)out->width * (size_t)out->height * channels);
    }
    if (out->pixels)
        ocr_pool_for(pool, ((size_t)out->height - 1) / ROWS_PER_TASK + 1, resize_rows, &j);
    free(j.across.first);
    free(j.across.weights);
    free(j.down.first);
    free(j.down.weights);
    if (j.failed) {
        free(out->pixels);
        out->pixels = NULL;
    }
    return out->pixels != NULL;
}
