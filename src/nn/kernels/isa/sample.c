/* Bilinear sampling of one plane with border padding. */
#include "nn/kernels/isa/isa.h"

/* Splits 2 * LANES floats into those at even and at odd places. */
INLINE void unzip(vec first, vec second, vec *even, vec *odd)
{
#if defined(USE_AVX512)
    ivec places = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    *even = _mm512_permutex2var_ps(first, (__m512i)places, second);
    *odd = _mm512_permutex2var_ps(first, (__m512i)(places + 1), second);
#elif defined(USE_AVX2)
    *even = (vec)_mm256_permute4x64_pd((__m256d)_mm256_shuffle_ps(first, second, 0x88), 0xd8);
    *odd = (vec)_mm256_permute4x64_pd((__m256d)_mm256_shuffle_ps(first, second, 0xdd), 0xd8);
#else
    *even = (vec){first[0], first[2], second[0], second[2]};
    *odd = (vec){first[1], first[3], second[1], second[3]};
#endif
}

/* Pairs of neighbouring pixels. Plain loads are faster than the gather instructions. */
INLINE vec load_pairs(const float *plane, const int32_t *at)
{
    typedef double pairs __attribute__((vector_size(sizeof(vec))));
    double pair[LANES / 2];
    UNROLL
    for (int i = 0; i < LANES / 2; i++)
        memcpy(&pair[i], plane + at[i], sizeof *pair);
#if LANES == 16
    return (vec)(pairs){pair[0], pair[1], pair[2], pair[3], pair[4], pair[5], pair[6], pair[7]};
#elif LANES == 8
    return (vec)(pairs){pair[0], pair[1], pair[2], pair[3]};
#else
    return (vec)(pairs){pair[0], pair[1]};
#endif
}

INLINE vec blend_row(const float *plane, const int32_t *at, vec weight)
{
    vec left, right;
    unzip(load_pairs(plane, at), load_pairs(plane, at + LANES / 2), &left, &right);
    return vec_fma(right - left, weight, left);
}

#ifdef HAS_PICK
INLINE vec blend_close(const float *first, ivec places, vec weight)
{
    vec left = vec_pick(vec_load(first), vec_load(first + LANES), places);
    vec right = vec_pick(vec_load(first + 1), vec_load(first + LANES + 1), places);
    return vec_fma(right - left, weight, left);
}
#endif

/* Along a line of text, a vector's places mostly lie close together in one row. Then two loads and
 * a shuffle do instead of a load for each. `end` is that of the plane. */
INLINE void blend_rows(const float *const rows[2], const float *end, const int32_t *at, vec weight,
                       vec blends[2])
{
#ifdef HAS_PICK
    ivec places = ivec_load(at) - at[0];
    if (end - (rows[1] + at[0]) > 2 * LANES && !any_lane((ivec)((uvec)places >= 2 * LANES))) {
        blends[0] = blend_close(rows[0] + at[0], places, weight);
        blends[1] = blend_close(rows[1] + at[0], places, weight);
        return;
    }
#endif
    (void)end;
    blends[0] = blend_row(rows[0], at, weight);
    blends[1] = blend_row(rows[1], at, weight);
}

/* The first of the two pixels around a coordinate, and the weight of the second. */
INLINE ivec locate(vec coordinate, int size, vec *weight)
{
    vec half = vec_set((float)size / 2);
    vec at =
        vec_clamp(vec_fma(coordinate, half, half - 0.5f), (vec){0}, vec_set((float)(size - 1)));
    ivec first = __builtin_convertvector(vec_min(at, vec_set((float)OCR_MAX(size - 2, 0))), ivec);
    *weight = at - vec_from_int(first);
    return first;
}

enum { BATCH = 256 };

/* Places first, then pixels, so that no load waits for the store of its index. */
INLINE void sample_batch(const float *plane, int width, int height, bool turned, const float *grid,
                         size_t count, float *out)
{
    int32_t at[BATCH];
    vec across[BATCH / LANES], down[BATCH / LANES];
    for (size_t i = 0; i < count; i += LANES) {
        size_t floats = 2 * (count - i);
        vec x, y;
        unzip(vec_load_part(grid + 2 * i, floats),
              floats > LANES ? vec_load_part(grid + 2 * i + LANES, floats - LANES) : (vec){0}, &x,
              &y);
        ivec index = locate(turned ? x : y, height, &down[i / LANES]) * width +
                     locate(turned ? y : x, width, &across[i / LANES]);
        memcpy(at + i, &index, sizeof index);
    }
    const float *rows[] = {plane, plane + (height > 1 ? width : 0)};
    for (size_t i = 0; i < count; i += LANES) {
        vec y[2];
        blend_rows(rows, plane + (size_t)width * (size_t)height, at + i, across[i / LANES], y);
        /* A line is cut in pieces, row by row, and the next piece would wait for its memory. */
        prefetch(out + count, i * sizeof *out);
        vec_store_part(out + i, vec_fma(y[1] - y[0], down[i / LANES], y[0]), count - i);
    }
}

void KERNEL(sample)(const float *plane, int width, int height, const float *grid, size_t count,
                    float *out)
{
    if (width == 1 && height == 1) {
        for (size_t i = 0; i < count; i++)
            out[i] = *plane;
        return;
    }
    /* Pixels are read in pairs, so a single column is taken as a single row. */
    bool turned = width == 1;
    for (size_t i = 0; i < count; i += BATCH)
        sample_batch(plane, turned ? height : width, turned ? 1 : height, turned, grid + 2 * i,
                     OCR_MIN(count - i, BATCH), out + i);
}
