/* Packs int8 weights. A process that reads one page pays for this in full, so the usual layouts go
 * through the vector kernels. */
#include "nn/ops/matrix.h"

#include <string.h>

/* Each of these writes `count` columns, a vector or a panel of them, as [depth / 4][column][4] with
 * `stride` bytes for each four of the depth. */
typedef struct {
    const int8_t *in;
    size_t count, stride;
    int8_t *out;
} strip;

static void from_any_layout(const nn_weights *w, size_t length, strip s)
{
    size_t taps = w->taps / w->segments;
    for (size_t tap = 0; tap < w->taps; tap++)
        for (size_t channel = 0; channel < w->channels; channel++) {
            size_t k = tap / taps * length + tap % taps * w->channels + channel;
            const int8_t *in = s.in + tap * w->tap_stride + channel * w->channel_stride;
            for (size_t i = 0; i < s.count; i++)
                s.out[k / 4 * s.stride + 4 * i + k % 4] = in[i * w->column_stride];
        }
}

/* A MatMul's [depth][column]. */
static void from_rows(const nn_weights *w, strip s)
{
    size_t row = w->channel_stride;
    for (size_t k = 0; k < w->channels; k += 4) {
        const int8_t *restrict in = s.in + k * row;
        int8_t *restrict out = s.out + k / 4 * s.stride;
        for (size_t i = 0; i < s.count; i++)
            for (size_t j = 0; j < 4; j++)
                out[4 * i + j] = in[j * row + i];
    }
}

/* A Conv's [column][channel][tap], or a GRU's with one tap. */
static void from_columns(const nn_kernels *k, const nn_weights *w, strip s, void *turned)
{
    size_t quads = w->column_stride / 4;
    if (w->taps == 1) {
        k->transpose(s.in, quads, s.out, s.stride / 4, s.count, quads, 4);
        return;
    }
    if (s.count < k->lanes)
        memset(turned, 0, w->column_stride * k->lanes);
    k->transpose(s.in, quads, turned, k->lanes, s.count, quads, 4);
    k->regroup(turned, w->taps, w->channels, s.out, s.stride);
}

static void lay_out(const nn_kernels *k, const nn_weights *w, const nn_matrix *m, void *scratch)
{
    size_t depth = m->segments * m->length;
    bool quads = w->channels % 4 == 0;
    bool by_columns = quads && w->column_stride == depth && w->channel_stride == w->taps;
    size_t step = by_columns ? k->lanes : m->panel;
    for (size_t column = 0; column < m->columns; column += step) {
        size_t first = column - column % m->panel;
        strip s = {(const int8_t *)w->data + column * w->column_stride,
                   OCR_MIN(m->columns - column, step), 4 * nn_panel_width(m, first, k->lanes),
                   (int8_t *)m->data + first * depth + (column - first) * 4};
        if (by_columns)
            from_columns(k, w, s, scratch);
        else if (quads && w->column_stride == 1 && w->taps == 1)
            from_rows(w, s);
        else
            from_any_layout(w, m->length, s);
    }
}

/* The input's zero point counts once for each weight. A row of ones gives their sums. */
static void set_starts(const nn_kernels *k, const nn_weights *w, const nn_matrix *m, float *sums,
                       void *ones)
{
    memset(ones, k->byte_offset + 1, m->length);
    for (size_t column = 0; column < m->columns; column++)
        m->scale[column] = 1;
    k->multiply_bytes(&(nn_product){.b = m, .a = ones, .rows = 1, .out = sums});
    for (size_t column = 0; column < m->columns; column++)
        m->start[column] = (k->byte_offset - w->input.zero) * (int32_t)sums[column];
}

static void set_requantization(const nn_weights *w, const nn_matrix *m, size_t column)
{
    double scale = (double)w->input.scale * w->weight_scale[column];
    double bias = nn_column_bias(w, column);
    if (w->scale)
        scale *= w->scale[column];
    if (w->output.scale != 0) {
        scale /= w->output.scale;
        bias = (bias - (double)w->addend.zero * w->addend.scale) / w->output.scale + w->output.zero;
    }
    m->scale[column] = (float)scale;
    m->bias[column] = (float)bias;
}

ocr_status nn_pack_bytes(nn_call *call, const nn_weights *w, nn_matrix *m)
{
    const nn_kernels *k = call->kernels;
    size_t padded = nn_round_up(m->columns, k->lanes);
    void *scratch = nn_temporary(call, m->segments * m->length, k->lanes);
    float *sums = nn_temporary(call, padded, sizeof *sums);
    m->start = nn_lasting(call, padded, sizeof *m->start);
    m->centres = k->find_centres ? nn_lasting(call, nn_centres_size(m, padded), 1) : NULL;
    if (!scratch || !sums || !m->start || (k->find_centres && !m->centres))
        return ocr_no_memory(call->err);
    lay_out(k, w, m, scratch);
    if (k->find_centres)
        k->find_centres(m);
    if (w->input.zero != k->byte_offset)
        set_starts(k, w, m, sums, scratch);
    for (size_t column = 0; column < m->columns; column++)
        set_requantization(w, m, column);
    return OCR_OK;
}
