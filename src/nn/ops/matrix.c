#include "nn/ops/matrix.h"

#include <float.h>
#include <math.h>
#include <string.h>

nn_weights nn_weights_of(const nn_fused *fused, const void *data, size_t first_column)
{
    return (nn_weights){.data = data,
                        .taps = 1,
                        .segments = 1,
                        .weight_scale =
                            fused->weight_scale[0] ? fused->weight_scale[0] + first_column : NULL,
                        .scale = fused->scale ? fused->scale + first_column : NULL,
                        .shift = fused->shift ? fused->shift + first_column : NULL,
                        .input = fused->input,
                        .addend = fused->addend,
                        .output = fused->output};
}

float nn_column_bias(const nn_weights *w, size_t column)
{
    float bias = w->bias ? w->bias[column] : 0;
    return w->scale ? bias * w->scale[column] + w->shift[column] : bias;
}

float nn_column_weight(const nn_weights *w, size_t column, size_t tap, size_t channel)
{
    size_t at = column * w->column_stride + tap * w->tap_stride + channel * w->channel_stride;
    float weight = ((const float *)w->data)[at] * (w->scale ? w->scale[column] : 1);
    /* Some trained models hold denormals, which many processors multiply very slowly. */
    return fabsf(weight) < FLT_MIN ? 0 : weight;
}

/* The padded width of the panel that starts at a column. */
static size_t panel_width(const nn_matrix *m, size_t first, size_t lanes)
{
    return nn_round_up(OCR_MIN(m->columns - first, m->panel), lanes);
}

static void pack_floats(const nn_weights *w, const nn_matrix *m, size_t lanes)
{
    float *out = m->data;
    for (size_t first = 0; first < m->columns; first += m->panel) {
        size_t width = panel_width(m, first, lanes), real = OCR_MIN(width, m->columns - first);
        for (size_t tap = 0; tap < w->taps; tap++)
            for (size_t channel = 0; channel < w->channels; channel++, out += width)
                for (size_t i = 0; i < real; i++)
                    out[i] = nn_column_weight(w, first + i, tap, channel);
    }
    for (size_t column = 0; column < m->columns; column++)
        m->bias[column] = nn_column_bias(w, column);
}

/* A column's weights in the order of the depth. The padding in `out` stays as it is. */
static void gather_column(const nn_weights *w, size_t column, size_t length, int8_t *restrict out)
{
    size_t taps = w->taps / w->segments, channels = w->channels, stride = w->channel_stride;
    const int8_t *in = (const int8_t *)w->data + column * w->column_stride;
    for (size_t segment = 0; segment < w->segments; segment++)
        for (size_t tap = 0; tap < taps; tap++, in += w->tap_stride) {
            int8_t *run = out + segment * length + tap * channels;
            for (size_t channel = 0; channel < channels; channel++)
                run[channel] = in[channel * stride];
        }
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

static ocr_status pack_bytes(nn_call *call, const nn_weights *w, nn_matrix *m, size_t padded)
{
    size_t depth = m->segments * m->length;
    int8_t *line = nn_temporary(call, depth, 1);
    m->start = nn_lasting(call, padded, sizeof *m->start);
    m->scale = nn_lasting(call, padded, sizeof *m->scale);
    if (!line || !m->start || !m->scale)
        return ocr_no_memory(call->err);
    memset(line, 0, depth);
    for (size_t column = 0; column < m->columns; column++) {
        gather_column(w, column, m->length, line);
        size_t first = column - column % m->panel;
        size_t width = panel_width(m, first, call->kernels->lanes);
        int8_t *out = (int8_t *)m->data + first * depth + (column - first) * 4;
        for (size_t k = 0; k < depth; k += 4)
            memcpy(out + k * width, line + k, 4);
        int32_t sum = 0;
        for (size_t k = 0; k < depth; k++)
            sum += line[k];
        m->start[column] = (call->kernels->byte_offset - w->input.zero) * sum;
        set_requantization(w, m, column);
    }
    return OCR_OK;
}

ocr_status nn_pack_matrix(nn_call *call, const nn_weights *w, nn_matrix *m)
{
    const nn_kernels *kernels = call->kernels;
    bool bytes = w->weight_scale;
    size_t vectors = OCR_MAX(nn_ceil_div(w->columns, kernels->lanes), 1);
    size_t panels = nn_ceil_div(vectors, bytes ? kernels->byte_vectors : kernels->float_vectors);
    size_t padded = vectors * kernels->lanes;
    *m = (nn_matrix){.columns = w->columns,
                     .panel = nn_ceil_div(vectors, panels) * kernels->lanes,
                     .segments = w->segments,
                     .length = nn_round_up(w->taps / w->segments * w->channels, bytes ? 4 : 1)};
    m->data = nn_lasting(call, padded * m->segments * m->length, bytes ? 1 : sizeof(float));
    m->bias = nn_lasting(call, padded, sizeof(float));
    if (!m->data || !m->bias)
        return ocr_no_memory(call->err);
    if (bytes)
        return pack_bytes(call, w, m, padded);
    pack_floats(w, m, kernels->lanes);
    return OCR_OK;
}

nn_product nn_product_of(const nn_fused *fused)
{
    bool linear = fused->activation.curve == NN_LINEAR && nn_is_plain(&fused->activation);
    if (fused->output.scale == 0)
        return (nn_product){.activation = linear ? NULL : &fused->activation};
    /* The only activation before a rounding to bytes is Relu. */
    return (nn_product){.to_bytes = true,
                        .least = linear ? 0 : fused->output.zero,
                        .residual_scale = fused->addend.scale / fused->output.scale};
}

void nn_multiply(const nn_kernels *kernels, const nn_product *product)
{
    (product->b->scale ? kernels->multiply_bytes : kernels->multiply_floats)(product);
}
