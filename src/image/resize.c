#include "image/resize.h"

#include "base/util.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { ONE = 256, ROWS_PER_TASK = 64 };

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

static inline void filter_row(uint8_t *restrict out, const uint16_t *restrict sums, const filter *f,
                              int channels, int taps)
{
    const uint16_t *weights = f->weights;
    for (int x = 0, count = f->count; x < count; x++, weights += taps) {
        const uint16_t *in = sums + (size_t)f->first[x] * (size_t)channels;
        for (int c = 0; c < channels; c++) {
            uint32_t sum = ONE * ONE / 2;
            for (int t = 0; t < taps; t++)
                sum += (uint32_t)in[t * channels + c] * weights[t];
            *out++ = (uint8_t)(sum / (ONE * ONE));
        }
    }
}

/* Constant counts let the compiler unroll the common cases. */
static inline void filter_taps(uint8_t *out, const uint16_t *sums, const filter *f, int channels)
{
    if (f->taps == 2)
        filter_row(out, sums, f, channels, 2);
    else if (f->taps == 3)
        filter_row(out, sums, f, channels, 3);
    else if (f->taps == 4)
        filter_row(out, sums, f, channels, 4);
    else
        filter_row(out, sums, f, channels, f->taps);
}

typedef struct {
    const uint8_t *corner;
    size_t stride, row_size;
    filter across, down;
    ocr_image *out;
    atomic_bool failed;
} job;

OCR_WIDE static void resize_rows(void *context, size_t index)
{
    job *j = context;
    uint16_t *sums = malloc(j->row_size * sizeof *sums);
    if (!sums) {
        j->failed = true;
        return;
    }
    size_t taps = (size_t)j->down.taps, out_size = (size_t)j->out->width * (size_t)j->out->channels;
    size_t end = OCR_MIN((index + 1) * ROWS_PER_TASK, (size_t)j->out->height);
    for (size_t y = index * ROWS_PER_TASK; y < end; y++) {
        memset(sums, 0, j->row_size * sizeof *sums);
        for (size_t t = 0; t < taps; t++) {
            const uint8_t *row = j->corner + ((size_t)j->down.first[y] + t) * j->stride;
            if (j->down.weights[y * taps + t])
                add_row(sums, row, j->row_size, j->down.weights[y * taps + t]);
        }
        if (j->out->channels == 1)
            filter_taps(j->out->pixels + y * out_size, sums, &j->across, 1);
        else
            filter_taps(j->out->pixels + y * out_size, sums, &j->across, 3);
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
