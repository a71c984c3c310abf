/* Float matrix products in 16-bit integers, of which one instruction multiplies twice as many. Each
 * row is rounded at a scale of its own, so its result does not depend on the rows around it. */
#include "nn/kernels/isa/isa.h"

#ifdef HAS_QUICK_WORDS
#include "nn/kernels/isa/float_tiles.h"

#include <math.h>

enum { BUFFER_SIZE = 64 << 10 }; /* bytes of rounded rows at a time */

typedef int16_t half_wvec __attribute__((vector_size(2 * LANES)));

typedef struct {
    float scale;
    int16_t words[]; /* padded to whole vectors */
} rounded_row;

static void round_row(const float *in, size_t length, rounded_row *out)
{
    vec squares = {0};
    for (size_t i = 0; i < length; i += LANES) {
        vec value = vec_load_part(in + i, length - i);
        squares = vec_fma(value, value, squares);
    }
    float sum = 1e-30F; /* more than the squares that underflow */
    for (int lane = 0; lane < LANES; lane++)
        sum += squares[lane];
    out->scale = sqrtf(sum) / NN_ROW_NORM;
    vec factor = vec_set(1 / out->scale);
    for (size_t i = 0; i < length; i += LANES) {
        half_wvec words = __builtin_convertvector(
            vec_round(vec_load_part(in + i, length - i) * factor), half_wvec);
        memcpy(out->words + i, &words, sizeof words);
    }
}

TILE void tile(const nn_product *p, size_t row, size_t column, int rows, int vectors)
{
    const nn_matrix *b = p->b;
    size_t stride = p->a_stride;
    const int16_t *w = (const int16_t *)b->data + column * b->length;
    const uint8_t *first = (const uint8_t *)p->a + row * stride;
    ivec sum[ROWS][VECTORS] = {0};
    const uint8_t *a = first + offsetof(rounded_row, words), *end = a + 2 * b->length;
    do {
        ivec weight[VECTORS];
        UNROLL
        for (int v = 0; v < vectors; v++, w += 2 * (size_t)LANES)
            weight[v] = ivec_load(w);
        UNROLL
        for (int r = 0; r < rows; r++) {
            ivec pair = ivec_set(four_bytes(a + (size_t)r * stride));
            UNROLL
            for (int v = 0; v < vectors; v++)
                sum[r][v] = words_dot(sum[r][v], pair, weight[v]);
        }
    } while ((a += 4) < end);
    vec value[ROWS][VECTORS];
    UNROLL
    for (int r = 0; r < rows; r++) {
        vec scale = vec_set(((const rounded_row *)(first + (size_t)r * stride))->scale);
        UNROLL
        for (int v = 0; v < vectors; v++) {
            size_t at = column + (size_t)v * LANES;
            value[r][v] = vec_fma(vec_from_int(sum[r][v]) * scale, vec_load(b->scale + at),
                                  vec_load(b->bias + at));
        }
    }
    store(p, row, column, rows, vectors, value);
}

EACH_TILE(DEFINE_TILE)

void OWN_KERNEL(multiply_words)(const nn_product *product)
{
    static const tile_function tiles[] = {EACH_TILE(NAME_TILE)};
    float buffer[BUFFER_SIZE / sizeof(float)];
    size_t length = product->b->length;
    nn_product part = *product;
    part.a = buffer;
    part.a_stride = sizeof(rounded_row) + nn_round_up(length, LANES) * sizeof(int16_t);
    size_t most = BUFFER_SIZE / part.a_stride / ROWS * ROWS;
    const char *in = (const char *)product->a + (product->offsets ? *product->offsets : 0);
    for (size_t first = 0; first < product->rows; first += most) {
        part.rows = OCR_MIN(product->rows - first, most);
        for (size_t i = 0; i < part.rows; i++, in += product->a_stride)
            round_row((const float *)in, length,
                      (rounded_row *)((char *)buffer + i * part.a_stride));
        part.out = (float *)product->out + first * part.out_stride;
        if (product->residual)
            part.residual = (const float *)product->residual + first * part.out_stride;
        run_tiles(&part, tiles, ROWS);
    }
}

#endif
