/* Products of uint8 activations and int8 weights. The sums are exact on every instruction set. */
#include "nn/kernels/isa/tiles.h"

enum { ROWS = BYTE_ROWS, VECTORS = BYTE_VECTORS };

/* How a tile's sums end. The usual ways are expanded in each tile; the others share one function.
 */
typedef enum { TO_FLOATS, TO_BYTES, TO_BYTES_WITH_RESIDUAL, ANY_WAY } ending;

INLINE ending ending_of(const nn_product *p, size_t column, int vectors)
{
    if (p->b->columns - column < (size_t)vectors * LANES || p->least || p->activation)
        return ANY_WAY;
    return !p->to_bytes ? TO_FLOATS : p->residual ? TO_BYTES_WITH_RESIDUAL : TO_BYTES;
}

INLINE void store(const nn_product *p, ending way, size_t row, size_t column, int rows, int vectors,
                  ivec sum[ROWS][VECTORS])
{
    size_t stride = p->out_stride, at = row * stride + column;
    void *out = p->out;
    const uint8_t *residual = p->residual;
    vec residual_scale = vec_set(p->residual_scale), value[ROWS][VECTORS];
    UNROLL
    for (int v = 0; v < vectors; v++) {
        vec scale = vec_load(p->b->scale + column + (size_t)v * LANES);
        vec bias = vec_load(p->b->bias + column + (size_t)v * LANES);
        UNROLL
        for (int r = 0; r < rows; r++)
            value[r][v] = vec_fma(vec_from_int(sum[r][v]), scale, bias);
    }
    UNROLL
    for (int r = 0; r < rows; r++, at += stride) {
        UNROLL
        for (int v = 0; v < vectors; v++) {
            size_t place = at + (size_t)v * LANES;
            if (way == TO_BYTES_WITH_RESIDUAL)
                value[r][v] = vec_fma(vec_from_int(bytes_load(residual + place)), residual_scale,
                                      value[r][v]);
            if (way == TO_FLOATS)
                vec_store((float *)out + place, value[r][v]);
            else if (v % 2)
                bytes_store_two((uint8_t *)out + place - LANES, vec_round(value[r][v - 1]),
                                vec_round(value[r][v]));
            else if (v == vectors - 1)
                bytes_store((uint8_t *)out + place, vec_round(value[r][v]));
        }
    }
}

static __attribute__((noinline)) void store_any_way(const nn_product *p, size_t row, size_t column,
                                                    int rows, int vectors, const ivec *sum)
{
    vec low, high;
    clamp_limits(p->activation, &low, &high);
    for (int v = 0; v < vectors; v++, column += LANES) {
        size_t count = p->b->columns - column, at = row * p->out_stride + column;
        vec scale = vec_load(p->b->scale + column), bias = vec_load(p->b->bias + column);
        for (int r = 0; r < rows; r++, at += p->out_stride) {
            vec value = vec_fma(vec_from_int(sum[r * VECTORS + v]), scale, bias);
            if (!p->to_bytes) {
                vec_store_part((float *)p->out + at, vec_clamp(value, low, high), count);
                continue;
            }
            if (p->residual)
                value =
                    vec_fma(vec_from_int(bytes_load_part((const uint8_t *)p->residual + at, count)),
                            vec_set(p->residual_scale), value);
            value = vec_max(value, vec_set((float)p->least));
            bytes_store_part((uint8_t *)p->out + at, vec_round(value), count);
        }
    }
}

INLINE void finish(const nn_product *p, size_t row, size_t column, int rows, int vectors,
                   ivec sum[ROWS][VECTORS])
{
    ending way = ending_of(p, column, vectors);
    if (way == TO_BYTES) {
        store(p, TO_BYTES, row, column, rows, vectors, sum);
    } else if (way == TO_BYTES_WITH_RESIDUAL) {
        store(p, TO_BYTES_WITH_RESIDUAL, row, column, rows, vectors, sum);
    } else if (way == TO_FLOATS) {
        store(p, TO_FLOATS, row, column, rows, vectors, sum);
    } else {
        ivec copy[ROWS * VECTORS]; /* so that the sums themselves need no address */
        UNROLL
        for (int r = 0; r < rows; r++) {
            UNROLL
            for (int v = 0; v < vectors; v++)
                copy[r * VECTORS + v] = sum[r][v];
        }
        store_any_way(p, row, column, rows, vectors, copy);
    }
}

TILE void tile(const nn_product *p, size_t row, size_t column, int rows, int vectors)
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
    finish(p, row, column, rows, vectors, sum);
}

EACH_TILE(DEFINE_TILE)

void OWN_KERNEL(multiply_bytes)(const nn_product *product)
{
    static const tile_function tiles[] = {EACH_TILE(NAME_TILE)};
    run_tiles(product, tiles, ROWS);
}
