/* The size and the end of a tile whose sums are floats. */
#ifndef OCR_NN_KERNELS_ISA_FLOAT_TILES_H
#define OCR_NN_KERNELS_ISA_FLOAT_TILES_H

#include "nn/kernels/isa/tiles.h"

enum { ROWS = FLOAT_ROWS, VECTORS = FLOAT_VECTORS };

INLINE void store(const nn_product *p, size_t row, size_t column, int rows, int vectors,
                  vec sum[ROWS][VECTORS])
{
    size_t stride = p->out_stride, at = row * stride + column;
    size_t last = p->b->columns - column - (size_t)(vectors - 1) * LANES;
    float *out = p->out;
    const float *residual = p->residual;
    vec low, high;
    clamp_limits(p->activation, &low, &high);
    UNROLL
    for (int r = 0; r < rows; r++, at += stride) {
        UNROLL
        for (int v = 0; v < vectors; v++) {
            size_t count = v == vectors - 1 ? last : LANES, place = at + (size_t)v * LANES;
            vec value = sum[r][v];
            if (residual)
                value += vec_load_part(residual + place, count);
            vec_store_part(out + place, vec_clamp(value, low, high), count);
        }
    }
}

#endif
