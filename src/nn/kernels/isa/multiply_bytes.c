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

INLINE ivec dot(bool in_pairs, ivec sum, ivec a, ivec w)
{
#ifdef HAS_PAIRS
    if (in_pairs)
        return pairs_dot(sum, a, w);
#endif
    (void)in_pairs;
    return bytes_dot(sum, a, w);
}

/* Adds the products of four values of the depth, in 32 bits or as pairs in 16. */
INLINE void step(const uint8_t *a, size_t stride, const int8_t *w, int rows, int vectors,
                 bool in_pairs, ivec sum[ROWS][VECTORS])
{
    ivec weight[VECTORS];
    UNROLL
    for (int v = 0; v < vectors; v++, w += sizeof(ivec))
        weight[v] = ivec_load(w);
    UNROLL
    for (int r = 0; r < rows; r++) {
        ivec value = bytes_spread(a + (size_t)r * stride);
        UNROLL
        for (int v = 0; v < vectors; v++)
            sum[r][v] = dot(in_pairs, sum[r][v], value, weight[v]);
    }
}

INLINE void fill(ivec sum[ROWS][VECTORS], int rows, int vectors, const void *values)
{
    UNROLL
    for (int v = 0; v < vectors; v++) {
        ivec value = ivec_load((const ivec *)values + v);
        UNROLL
        for (int r = 0; r < rows; r++)
            sum[r][v] = value;
    }
}

#ifdef HAS_PAIRS
/* A run is added in 16 bits and widened once, which takes five multiplications in place of eight.
 * Each half of a lane starts at its centre, -128 times the sum of its eight weights, so it stays
 * within 128 times the sum of their sizes. A run whose weights are too large for that
 * takes the plain way. A panel's centres follow the vectors that take them off again. */
enum { MAX_SIZES = INT16_MAX / 128, TOO_LARGE = 1 /* in place of a run's first centre */ };

static bool centre_run(const ivec *w, size_t vectors, ivec *centres)
{
    const ivec ones = ivec_set(0x01010101);
    wvec excess = {0};
    for (size_t v = 0; v < vectors; v++) {
        ivec total = {0}, negative = {0};
        UNROLL
        for (size_t i = 0; i < NN_RUN / 4; i++) {
            ivec four = w[i * vectors + v];
            total = pairs_dot(total, ones, four);
            negative = pairs_dot(negative, four >> 7 & ones, four);
        }
        excess |= (wvec)total - 2 * (wvec)negative > MAX_SIZES;
        centres[v] = (ivec)(((wvec)total & ~excess) * -128);
    }
    return !any_lane((ivec)excess != 0);
}

void OWN_KERNEL(find_centres)(const nn_matrix *b)
{
    ivec *out = b->centres;
    const ivec *w = b->data;
    for (size_t column = 0; column < b->columns; column += b->panel) {
        size_t vectors = nn_ceil_div(OCR_MIN(b->columns - column, b->panel), LANES);
        ivec *start = memset(out, 0, vectors * sizeof *out);
        out += vectors;
        for (size_t segment = 0; segment < b->segments; segment++, w += b->length / 4 * vectors)
            for (size_t at = 0; at + NN_RUN <= b->length; at += NN_RUN, out += vectors) {
                bool fits = centre_run(w + at / 4 * vectors, vectors, out);
                for (size_t v = 0; fits && v < vectors; v++)
                    start[v] = words_dot(start[v], out[v], ivec_set(-1));
                if (!fits)
                    (*out)[0] = TOO_LARGE;
            }
    }
}

INLINE void add_run(const uint8_t *a, size_t stride, const int8_t *w, const ivec *centres, int rows,
                    int vectors, ivec sum[ROWS][VECTORS])
{
    ivec halves[ROWS][VECTORS];
    fill(halves, rows, vectors, centres);
    UNROLL
    for (size_t at = 0; at < NN_RUN; at += 4)
        step(a + at, stride, w + at * LANES * (size_t)vectors, rows, vectors, true, halves);
    UNROLL
    for (int r = 0; r < rows; r++) {
        UNROLL
        for (int v = 0; v < vectors; v++)
            sum[r][v] = words_dot(sum[r][v], halves[r][v], ivec_set(0x10001));
    }
}
#endif

TILE void tile(const nn_product *p, size_t row, size_t column, int rows, int vectors)
{
    const nn_matrix *b = p->b;
    size_t length = b->length, stride = p->a_stride, width = LANES * (size_t)vectors;
    const int8_t *w = (const int8_t *)b->data + column * b->segments * length;
    ivec sum[ROWS][VECTORS];
    ivec start[VECTORS];
    UNROLL
    for (int v = 0; v < vectors; v++)
        start[v] = ivec_load(b->start + column + (size_t)v * LANES);
#ifdef HAS_PAIRS
    const ivec *centres = (const ivec *)b->centres + nn_centres_size(b, column) / sizeof(ivec);
    UNROLL
    for (int v = 0; v < vectors; v++)
        start[v] += centres[v];
#endif
    fill(sum, rows, vectors, start);
    for (size_t segment = 0; segment < b->segments; segment++) {
        const uint8_t *a = (const uint8_t *)p->a + row * stride;
        a += p->offsets ? p->offsets[segment] : 0;
        const uint8_t *end = a + length;
#ifdef HAS_PAIRS
        while (end - a >= NN_RUN) {
            centres += vectors;
            if (__builtin_expect((*centres)[0] != TOO_LARGE, 1)) {
                add_run(a, stride, w, centres, rows, vectors, sum);
                a += NN_RUN, w += NN_RUN * width;
                continue;
            }
            for (const uint8_t *stop = a + NN_RUN; a < stop; a += 4, w += 4 * width)
                step(a, stride, w, rows, vectors, false, sum);
        }
#endif
        for (; a < end; a += 4, w += 4 * width)
            step(a, stride, w, rows, vectors, false, sum);
    }
    finish(p, row, column, rows, vectors, sum);
}

EACH_TILE(DEFINE_TILE)

void OWN_KERNEL(multiply_bytes)(const nn_product *product)
{
    static const tile_function tiles[] = {EACH_TILE(NAME_TILE)};
    run_tiles(product, tiles, ROWS);
}
