/* Float matrix products and direct convolutions. Each sum is taken in the order of the depth, in a
 * lane of its own, so a row's result does not depend on the rows around it. */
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

TILE void tile(const nn_product *p, size_t row, size_t column, int rows, int vectors)
{
    const nn_matrix *b = p->b;
    size_t length = b->length, stride = p->a_stride / sizeof(float);
    const float *w = (const float *)b->data + column * b->segments * length;
    /* While the first tiles pass over a panel, each fetches its share of what lies behind it: the
     * next panel, or the next matrix. With narrower vectors this costs more than it gains. */
    size_t share = (size_t)vectors + row / (size_t)rows % (size_t)vectors;
    size_t ahead = b->segments * length * (column * sizeof *w + share * sizeof(vec));
    vec sum[ROWS][VECTORS];
    UNROLL
    for (int v = 0; v < vectors; v++) {
        UNROLL
        for (int r = 0; r < rows; r++)
            sum[r][v] = vec_load(b->bias + column + (size_t)v * LANES);
    }
    for (size_t segment = 0; segment < b->segments; segment++) {
        const float *a = (const float *)p->a + row * stride;
        a += p->offsets ? p->offsets[segment] / sizeof(float) : 0;
        for (const float *end = a + length; a < end; a++, ahead += sizeof(vec)) {
            if (sizeof(vec) == CACHE_LINE)
                prefetch_far(b->data, ahead);
            vec weight[VECTORS];
            UNROLL
            for (int v = 0; v < vectors; v++, w += LANES)
                weight[v] = vec_load(w);
            UNROLL
            for (int r = 0; r < rows; r++) {
                vec value = vec_set(a[(size_t)r * stride]);
                UNROLL
                for (int v = 0; v < vectors; v++)
                    sum[r][v] = vec_fma(value, weight[v], sum[r][v]);
            }
        }
    }
    store(p, row, column, rows, vectors, sum);
}

EACH_TILE(DEFINE_TILE)

void KERNEL(multiply_floats)(const nn_product *product)
{
    static const tile_function tiles[] = {EACH_TILE(NAME_TILE)};
    run_tiles(product, tiles, ROWS);
}
