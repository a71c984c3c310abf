#include "nn/ops/matrix.h"

#include <float.h>
#include <math.h>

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

static void pack_floats(const nn_weights *w, const nn_matrix *m, size_t lanes)
{
    float *out = m->data;
    for (size_t first = 0; first < m->columns; first += m->panel) {
        size_t width = nn_panel_width(m, first, lanes), real = OCR_MIN(width, m->columns - first);
        for (size_t tap = 0; tap < w->taps; tap++)
            for (size_t channel = 0; channel < w->channels; channel++, out += width)
                for (size_t i = 0; i < real; i++)
                    out[i] = nn_column_weight(w, first + i, tap, channel);
    }
}

static void pack_words(const nn_weights *w, const nn_matrix *m, size_t lanes)
{
    float values[NN_MAX_WORD_DEPTH];
    for (size_t column = 0; column < m->columns; column++) {
        double squares = 0;
        float largest = FLT_MIN * INT16_MAX;
        for (size_t i = 0; i < w->channels; i++) {
            values[i] = nn_column_weight(w, column, 0, i);
            squares += (double)values[i] * values[i];
            largest = OCR_MAX(largest, fabsf(values[i]));
        }
        m->scale[column] = OCR_MAX(largest / NN_ROW_NORM, (float)sqrt(squares) / NN_COLUMN_NORM);
        size_t first = column - column % m->panel, width = nn_panel_width(m, first, lanes);
        int16_t *out = (int16_t *)m->data + first * m->length + 2 * (column - first);
        for (size_t i = 0; i < w->channels; i++)
            out[i / 2 * 2 * width + i % 2] = (int16_t)lrintf(values[i] / m->scale[column]);
    }
}

/* Words repay the rounding of each row only in a matrix of some size. */
static nn_number kind_of(const nn_kernels *kernels, const nn_weights *w)
{
    enum { MIN_SIDE = 48 };
    if (w->weight_scale)
        return NN_BYTES;
    bool fits = w->taps == 1 && w->channels % 2 == 0 && w->channels <= NN_MAX_WORD_DEPTH &&
                OCR_MIN(w->channels, w->columns) >= MIN_SIDE;
    return w->may_round && kernels->multiply_words && fits ? NN_WORDS : NN_FLOATS;
}

ocr_status nn_pack_matrix(nn_call *call, const nn_weights *w, nn_matrix *m)
{
    const nn_kernels *kernels = call->kernels;
    nn_number kind = kind_of(kernels, w);
    bool bytes = kind == NN_BYTES;
    size_t vectors = OCR_MAX(nn_ceil_div(w->columns, kernels->lanes), 1);
    size_t panels = nn_ceil_div(vectors, bytes ? kernels->byte_vectors : kernels->float_vectors);
    size_t padded = vectors * kernels->lanes;
    *m = (nn_matrix){.kind = kind,
                     .columns = w->columns,
                     .panel = nn_ceil_div(vectors, panels) * kernels->lanes,
                     .segments = w->segments,
                     .length = nn_round_up(w->taps / w->segments * w->channels, bytes ? 4 : 1)};
    m->data = nn_lasting(call, padded * m->segments * m->length, nn_number_size(kind));
    m->bias = nn_lasting(call, padded, sizeof(float));
    m->scale = kind == NN_FLOATS ? NULL : nn_lasting(call, padded, sizeof(float));
    if (!m->data || !m->bias || (kind != NN_FLOATS && !m->scale))
        return ocr_no_memory(call->err);
    if (bytes)
        return nn_pack_bytes(call, w, m);
    (kind == NN_WORDS ? pack_words : pack_floats)(w, m, kernels->lanes);
    for (size_t column = 0; column < m->columns; column++)
        m->bias[column] = nn_column_bias(w, column);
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
    nn_number kind = product->b->kind;
    (kind == NN_BYTES   ? kernels->multiply_bytes
     : kind == NN_WORDS ? kernels->multiply_words
                        : kernels->multiply_floats)(product);
}
