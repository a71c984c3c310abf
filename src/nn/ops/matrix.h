/* Packs weights for the multiply kernels. */
#ifndef OCR_NN_OPS_MATRIX_H
#define OCR_NN_OPS_MATRIX_H

#include "nn/op.h"

/* A column's depth is `taps` groups of `channels` values. Strides are in elements. */
typedef struct {
    const void *data; /* int8 with weight_scale, otherwise float */
    size_t columns, column_stride;
    size_t taps, tap_stride;
    size_t channels, channel_stride;
    size_t segments; /* divides taps */
    /* By column, each optional: ((sum * weight_scale) + bias) * scale + shift. */
    const float *weight_scale, *bias, *scale, *shift;
    nn_quant input, addend, output; /* with int8 */
    bool may_round;                 /* floats to words: see NN_ROUNDED */
} nn_weights;

/* One tap and segment; the columns' parameters from `first_column` on are those of `fused`. */
nn_weights nn_weights_of(const nn_fused *fused, const void *data, size_t first_column);

/* The matrix lives in nn_lasting memory. */
ocr_status nn_pack_matrix(nn_call *call, const nn_weights *weights, nn_matrix *matrix);
/* Its part for int8, once the matrix has its shape and cleared data, bias and scale. */
ocr_status nn_pack_bytes(nn_call *call, const nn_weights *weights, nn_matrix *matrix);

static inline size_t nn_number_size(nn_number kind)
{
    return kind == NN_BYTES ? 1 : kind == NN_WORDS ? 2 : sizeof(float);
}

/* The padded width of the panel that starts at a column. */
static inline size_t nn_panel_width(const nn_matrix *m, size_t first, size_t lanes)
{
    return nn_round_up(OCR_MIN(m->columns - first, m->panel), lanes);
}

/* A column's bias with the scale and shift folded in. */
float nn_column_bias(const nn_weights *weights, size_t column);
/* A float weight with the scale folded in. */
float nn_column_weight(const nn_weights *weights, size_t column, size_t tap, size_t channel);

/* A product that ends as `fused` says. The caller adds the operands. */
nn_product nn_product_of(const nn_fused *fused);
void nn_multiply(const nn_kernels *kernels, const nn_product *product);

#endif
