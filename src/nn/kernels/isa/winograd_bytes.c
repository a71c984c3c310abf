/* F(4x4, 3x3) on int8, with the same bits as the direct method. The transformed pixels and weights
 * fit 16 bits. The weights' transform is scaled to whole numbers, which makes each sum 576 times
 * too large; that may wrap, but a product with the inverse of 9 modulo 2^32 leaves 64 times the
 * sum, and NN_WORD_CHANNELS sees that this fits. */
#include "nn/kernels/isa/isa.h"

#ifdef WORD_ROWS

enum { PLANES = 36, PANEL = 2 * LANES, WORDS = 2 * LANES };
#define INVERSE_OF_9 0x38e38e39U

/* The last value should be 24 g[2]. That would overflow, so `gather` supplies a factor of 4. */
INLINE void spread_filter(const wvec g[3], wvec u[6])
{
    wvec even = g[0] + g[2], wide_even = g[0] + g[2] * 4;
    u[0] = g[0] * 6;
    u[1] = (even + g[1]) * -4;
    u[2] = (g[1] - even) * 4;
    u[3] = wide_even + g[1] * 2;
    u[4] = wide_even - g[1] * 2;
    u[5] = g[2] * 6;
}

/* The first or second pair of bytes in each lane, as words. */
INLINE wvec weight_pairs(const int8_t *at, size_t pair)
{
    uvec bytes = (uvec)ivec_load(at) >> 16 * pair;
    return (wvec)((bytes & 0xff) << 8 | (bytes & 0xff00) << 16) >> 8;
}

INLINE void transform_filter(const int8_t *in, size_t tap_stride, size_t pair, wvec *out,
                             size_t plane_stride)
{
    wvec columns[3][6], line[3], result[6];
    UNROLL
    for (size_t x = 0; x < 3; x++) {
        UNROLL
        for (size_t y = 0; y < 3; y++)
            line[y] = weight_pairs(in + (3 * y + x) * tap_stride, pair);
        spread_filter(line, columns[x]);
    }
    UNROLL
    for (size_t y = 0; y < 6; y++) {
        spread_filter((wvec[]){columns[0][y], columns[1][y], columns[2][y]}, result);
        UNROLL
        for (size_t x = 0; x < 6; x++)
            out[(y * 6 + x) * plane_stride] = result[x];
    }
}

/* The words lie as [panel][plane][channel / 2][column][2]. */
void OWN_KERNEL(winograd_words)(const nn_matrix *b, int16_t *words)
{
    size_t channels = b->length / 3;
    for (size_t first = 0; first < b->columns; first += PANEL)
        for (size_t v = 0; v < 2; v++) {
            size_t column = first + v * LANES, start = column - column % b->panel;
            size_t width = OCR_MIN(b->columns - start, b->panel);
            const int8_t *in = (const int8_t *)b->data + start * 9 * channels;
            in += (column - start) * 4;
            wvec *out = (wvec *)(words + first * PLANES * channels) + v;
            for (size_t c = 0; c < channels; c += 2)
                transform_filter(in + (c & ~3U) * width, channels * width, c / 2 % 2, out + c,
                                 channels);
        }
}

INLINE void spread(const wvec d[6], wvec t[6])
{
    wvec even = d[4] - d[2] * 4, odd = d[3] - d[1] * 4;
    wvec wide_even = d[4] - d[2], wide_odd = (d[3] - d[1]) * 2;
    t[0] = (d[0] - d[2]) * 4 + wide_even;
    t[1] = even + odd;
    t[2] = even - odd;
    t[3] = wide_even + wide_odd;
    t[4] = wide_even - wide_odd;
    t[5] = d[5] - d[3] - wide_odd * 2;
}

/* The transformed pixels lie as [plane][channel / WORDS][tile], a vector for each. */
typedef struct {
    size_t channels, tiles, stride; /* the tiles are padded */
} layout;

static void transform_in(const nn_byte_tile *tile, layout l, wvec *planes)
{
    size_t channels = l.channels;
    for (size_t c = 0; c < channels; c += WORDS, planes += l.tiles) {
        wvec rows[6][6], line[6], result[6];
        for (size_t y = 0; y < 6; y++) {
            const uint8_t *in = tile->rows[y] + c;
            UNROLL
            for (size_t x = 0; x < 6; x++)
                line[x] = words_from_bytes(in + x * channels);
            spread(line, rows[y]);
        }
        for (size_t x = 0; x < 6; x++) {
            UNROLL
            for (size_t y = 0; y < 6; y++)
                line[y] = rows[y][x];
            spread(line, result);
            UNROLL
            for (size_t y = 0; y < 6; y++)
                planes[(y * 6 + x) * l.stride] = result[y];
        }
    }
}

/* One plane of `rows` tiles times one panel. The sums lie as [tile][plane][column]. */
INLINE void multiply(const wvec *a, layout l, const ivec *w, int rows, ivec *out)
{
    ivec sum[WORD_ROWS][2];
    UNROLL
    for (int r = 0; r < rows; r++)
        sum[r][0] = sum[r][1] = (ivec){0};
    const ivec *end = w + l.channels;
    do {
        for (size_t pair = 0; pair < LANES; pair++, w += 2) {
            /* What the next plane needs. */
            prefetch(a + l.stride, pair * sizeof *a);
            for (size_t at = 0; at < 2 * sizeof *w; at += CACHE_LINE)
                prefetch(w + l.channels, at);
            ivec left = w[0], right = w[1];
            UNROLL
            for (int r = 0; r < rows; r++) {
                ivec value = bytes_spread((const uint8_t *)(a + r) + 4 * pair);
                sum[r][0] = words_dot(sum[r][0], value, left);
                sum[r][1] = words_dot(sum[r][1], value, right);
            }
        }
        a += l.tiles;
    } while (w < end);
    UNROLL
    for (int r = 0; r < rows; r++, out += 2 * PLANES) {
        out[0] = sum[r][0];
        out[1] = sum[r][1];
    }
}

static __attribute__((noinline)) void multiply_plane(const wvec *a, const layout *l, const ivec *w,
                                                     ivec *out)
{
    size_t i = 0;
    for (; i + WORD_ROWS <= l->tiles; i += WORD_ROWS)
        multiply(a + i, *l, w, WORD_ROWS, out + i * 2 * PLANES);
    if (i < l->tiles && l->tiles - i > WORD_ROWS / 3)
        multiply(a + i, *l, w, 2 * WORD_ROWS / 3, out + i * 2 * PLANES);
    else if (i < l->tiles)
        multiply(a + i, *l, w, WORD_ROWS / 3, out + i * 2 * PLANES);
}

INLINE void gather(const uvec *m, size_t step, uvec y[4])
{
    uvec sum = m[step] + m[2 * step], difference = m[step] - m[2 * step];
    uvec wide_sum = m[3 * step] + m[4 * step], wide_difference = (m[3 * step] - m[4 * step]) * 2;
    y[0] = m[0] + sum + wide_sum;
    y[1] = difference + wide_difference;
    y[2] = sum + wide_sum * 4;
    y[3] = difference + (wide_difference + m[5 * step]) * 4;
}

INLINE void transform_out(const nn_byte_block *block, const nn_byte_tile *tile, size_t column,
                          uvec *sums, bool plain, bool adds)
{
    const nn_product *p = &block->product;
    size_t stride = p->out_stride, row_stride = block->row_stride, at = tile->at + column;
    size_t height = tile->height, width = plain ? 4 : tile->width;
    uint8_t *out = p->out;
    const uint8_t *residual = p->residual;
    vec scale[2], bias[2], residual_scale = vec_set(p->residual_scale);
    vec least = vec_set((float)p->least);
    uvec columns[6][2][4], result[2][4];
    UNROLL
    for (size_t v = 0; v < 2; v++) {
        scale[v] = vec_load(p->b->scale + column + v * LANES) * (1.0F / 64);
        bias[v] = vec_load(p->b->bias + column + v * LANES);
        /* Plane (1, 1) reaches every pixel with a factor of 1. */
        sums[2 * 7 + v] += (uvec)ivec_load(p->b->start + column + v * LANES) * 576;
    }
    for (size_t i = 0; i < 12; i++)
        gather(sums + i, 12, columns[i / 2][i % 2]);
    for (size_t y = 0; y < height; y++, at += row_stride) {
        UNROLL
        for (size_t v = 0; v < 2; v++)
            gather((const uvec *)columns + 4 * v + y, 8, result[v]);
        UNROLL
        for (size_t x = 0; x < 4; x++) {
            if (x >= width)
                break;
            ivec bytes[2];
            UNROLL
            for (size_t v = 0; v < 2; v++) {
                vec sum = vec_from_int((ivec)(result[v][x] * INVERSE_OF_9));
                vec value = vec_fma(sum, scale[v], bias[v]);
                if (adds)
                    value =
                        vec_fma(vec_from_int(bytes_load(residual + at + x * stride + v * LANES)),
                                residual_scale, value);
                bytes[v] = vec_round(plain ? value : vec_max(value, least));
            }
            bytes_store_two(out + at + x * stride, bytes[0], bytes[1]);
        }
    }
}

static void write_tile(const nn_byte_block *block, const nn_byte_tile *tile, size_t column,
                       uvec *sums)
{
    if (tile->width < 4 || block->product.least)
        transform_out(block, tile, column, sums, false, block->product.residual);
    else if (block->product.residual)
        transform_out(block, tile, column, sums, true, true);
    else
        transform_out(block, tile, column, sums, true, false);
}

void OWN_KERNEL(winograd_bytes)(const nn_byte_block *block)
{
    const nn_matrix *b = block->product.b;
    size_t count = block->count;
    layout l = {b->length / 3, nn_round_up(count, WORD_ROWS / 3), 0};
    /* Planes an even number of cache lines apart would compete for few places in the cache. */
    size_t lines = nn_ceil_div(l.tiles * l.channels * sizeof(int16_t), CACHE_LINE) | 1;
    l.stride = lines * CACHE_LINE / sizeof(wvec);
    wvec *planes = block->scratch;
    ivec *sums = (ivec *)(planes + PLANES * l.stride);
    for (size_t i = 0; i < count; i++)
        transform_in(&block->tiles[i], l, planes + i);
    const ivec *w = (const ivec *)block->words;
    for (size_t column = 0; column < b->columns; column += PANEL) {
        for (size_t plane = 0; plane < PLANES; plane++, w += l.channels)
            multiply_plane(planes + plane * l.stride, &l, w, sums + 2 * plane);
        for (size_t i = 0; i < count; i++)
            write_tile(block, &block->tiles[i], column, (uvec *)sums + i * 2 * PLANES);
    }
}

#endif
