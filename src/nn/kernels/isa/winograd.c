/* The data transforms of F(4x4, 3x3) on the points 0, 1, -1, 2, -2 and infinity (Lavin and Gray,
 * "Fast Algorithms for Convolutional Neural Networks"). */
#include "nn/kernels/isa/isa.h"

INLINE void spread(const vec d[6], vec t[6])
{
    vec four = vec_set(4), two = vec_set(2), minus_five = vec_set(-5);
    vec even = vec_fma(-four, d[2], d[4]), odd = vec_fma(-four, d[1], d[3]);
    vec wide_even = d[4] - d[2], wide_odd = d[3] - d[1];
    t[0] = vec_fma(four, d[0], vec_fma(minus_five, d[2], d[4]));
    t[1] = even + odd;
    t[2] = even - odd;
    t[3] = vec_fma(two, wide_odd, wide_even);
    t[4] = vec_fma(-two, wide_odd, wide_even);
    t[5] = vec_fma(four, d[1], vec_fma(minus_five, d[3], d[5]));
}

INLINE void gather(const vec m[6], vec y[4])
{
    vec sum = m[1] + m[2], difference = m[1] - m[2];
    vec wide_sum = m[3] + m[4], wide_difference = m[3] - m[4];
    y[0] = m[0] + sum + wide_sum;
    y[1] = vec_fma(vec_set(2), wide_difference, difference);
    y[2] = vec_fma(vec_set(4), wide_sum, sum);
    y[3] = vec_fma(vec_set(8), wide_difference, difference) + m[5];
}

INLINE void transform_in(const nn_tile *t, size_t channel, size_t count)
{
    vec columns[6][6], line[6], result[6];
    for (size_t x = 0; x < 6; x++) {
        const float *in = t->image + x * t->channels + channel;
        UNROLL
        for (size_t y = 0; y < 6; y++)
            line[y] = vec_load_part(in + y * t->row_stride, count);
        spread(line, columns[x]);
    }
    float *out = t->planes + channel;
    for (size_t y = 0; y < 6; y++) {
        UNROLL
        for (size_t x = 0; x < 6; x++)
            line[x] = columns[x][y];
        spread(line, result);
        UNROLL
        for (size_t x = 0; x < 6; x++)
            vec_store(out + (y * 6 + x) * t->plane_stride, result[x]);
    }
}

void KERNEL(winograd_in)(const nn_tile *tile)
{
    const nn_tile t = *tile;
    size_t channel = 0;
    for (; channel + LANES <= t.channels; channel += LANES)
        transform_in(&t, channel, LANES);
    if (channel < t.channels)
        transform_in(&t, channel, t.channels - channel);
}

INLINE void transform_out(const nn_tile *t, size_t channel, size_t count)
{
    vec columns[6][4], line[6], result[4];
    for (size_t x = 0; x < 6; x++) {
        UNROLL
        for (size_t y = 0; y < 6; y++)
            line[y] = vec_load(t->planes + (y * 6 + x) * t->plane_stride + channel);
        gather(line, columns[x]);
    }
    vec bias = vec_load(t->bias + channel), low = vec_set(t->low), high = vec_set(t->high);
    for (size_t y = 0; y < t->height; y++) {
        UNROLL
        for (size_t x = 0; x < 6; x++)
            line[x] = columns[x][y];
        gather(line, result);
        UNROLL
        for (size_t x = 0; x < 4; x++) {
            size_t at = y * t->row_stride + x * t->channels + channel;
            if (x >= t->width)
                continue;
            vec value = result[x] + bias;
            if (t->residual)
                value += vec_load_part(t->residual + at, count);
            vec_store_part(t->image + at, vec_clamp(value, low, high), count);
        }
    }
}

void KERNEL(winograd_out)(const nn_tile *tile)
{
    const nn_tile t = *tile;
    size_t channel = 0;
    for (; channel + LANES <= t.channels; channel += LANES)
        transform_out(&t, channel, LANES);
    if (channel < t.channels)
        transform_out(&t, channel, t.channels - channel);
}
