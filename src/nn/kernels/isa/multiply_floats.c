/* Float matrix products and direct convolutions. Each sum is taken in the order of the depth, in a
 * lane of its own, so a row's result does not depend on the rows around it. */
#include "nn/kernels/isa/float_tiles.h"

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
