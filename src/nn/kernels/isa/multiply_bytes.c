/* Products of uint8 activations and int8 weights. The sums are exact on every instruction set. */
#include "nn/kernels/isa/tiles.h"

enum { ROWS = BYTE_ROWS, VECTORS = BYTE_VECTORS };

INLINE void store_floats(const nn_product *p, size_t row, size_t column, int rows, int vectors,
                         ivec sum[ROWS][VECTORS])
{
    const nn_matrix *b = p->b;
    size_t stride = p->out_stride, last = b->columns - column - (size_t)(vectors - 1) * LANES;
    float *out = (float *)p->out + row * stride + column;
    const float *scales = b->scale + column, *biases = b->bias + column;
    vec low, high;
    clamp_limits(p->activation, &low, &high);
    bool clamps = p->activation;
    UNROLL
    for (int v = 0; v < vectors; v++) {
        size_t at = (size_t)v * LANES;
        vec scale = vec_load(scales + at), bias = vec_load(biases + at);
        UNROLL
        for (int r = 0; r < rows; r++, at += stride) {
            vec value = vec_fma(vec_from_int(sum[r][v]), scale, bias);
            if (clamps)
                value = vec_clamp(value, low, high);
            vec_store_part(out + at, value, v == vectors - 1 ? last : LANES);
        }
    }
}

INLINE void store_bytes(const nn_product *p, size_t row, size_t column, int rows, int vectors,
                        ivec sum[ROWS][VECTORS])
{
    const nn_matrix *b = p->b;
    size_t stride = p->out_stride, last = b->columns - column - (size_t)(vectors - 1) * LANES;
    uint8_t *out = p->out;
    const uint8_t *residual = p->residual;
    const float *scales = b->scale + column, *biases = b->bias + column;
    vec residual_scale = vec_set(p->residual_scale), least = vec_set((float)p->least);
    bool raised = p->least > 0;
    UNROLL
    for (int v = 0; v < vectors; v++) {
        size_t count = v == vectors - 1 ? last : LANES, at = (size_t)v * LANES;
        vec scale = vec_load(scales + at), bias = vec_load(biases + at);
        at += row * stride + column;
        UNROLL
        for (int r = 0; r < rows; r++, at += stride) {
            vec value = vec_fma(vec_from_int(sum[r][v]), scale, bias);
            if (residual)
                value = vec_fma(vec_from_int(bytes_load_part(residual + at, count)), residual_scale,
                                value);
            if (raised)
                value = vec_max(value, least);
            bytes_store_part(out + at, vec_round(value), count);
        }
    }
}

INLINE void tile(const nn_product *p, size_t row, size_t column, int rows, int vectors)
{
    const nn_matrix *b = p->b;
    size_t length = b->length, stride = p->a_stride;
    const int8_t *w = (const int8_t *)b->data + column * b->segments * length;
    ivec sum[ROWS][VECTORS];
    UNROLL
    for (int v = 0; v < vectors; v++) {
        UNROLL
        for (int r = 0; r < rows; r++)
            sum[r][v] = ivec_load(b->start + column + (size_t)v * LANES);
    }
    for (size_t segment = 0; segment < b->segments; segment++) {
        const uint8_t *a = (const uint8_t *)p->a + row * stride;
        a += p->offsets ? p->offsets[segment] : 0;
        for (const uint8_t *end = a + length; a < end; a += 4) {
            ivec weight[VECTORS];
            UNROLL
            for (int v = 0; v < vectors; v++, w += sizeof(ivec))
                weight[v] = ivec_load(w);
            UNROLL
            for (int r = 0; r < rows; r++) {
                ivec value = bytes_spread(a + (size_t)r * stride);
                UNROLL
                for (int v = 0; v < vectors; v++)
                    sum[r][v] = bytes_dot(sum[r][v], value, weight[v]);
            }
        }
    }
    if (p->to_bytes)
        store_bytes(p, row, column, rows, vectors, sum);
    else
        store_floats(p, row, column, rows, vectors, sum);
}

EACH_TILE(DEFINE_TILE)

void OWN_KERNEL(multiply_bytes)(const nn_product *product)
{
    static const tile_function tiles[] = {EACH_TILE(NAME_TILE)};
    run_tiles(product, tiles, ROWS);
}
