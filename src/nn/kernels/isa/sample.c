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
    vec low = vec_load(first), high = vec_load(first + LANES);
    vec left = vec_pick(low, high, places);
    return vec_fma(vec_pick(low, high, places + 1) - left, weight, left);
}
#endif

typedef struct {
    const float *rows[2], *end;
    int width, height;
} source;

INLINE source source_of(const float *plane, int width, int height)
{
    return (source){{plane, plane + (height > 1 ? width : 0)},
                    plane + (size_t)width * (size_t)height,
                    width,
                    height};
}

/* Along a line of text, a vector's places mostly lie close together in one row. Then two loads and
 * a shuffle do instead of a load for each. */
INLINE vec blend(const source *s, ivec index, vec across, vec down)
{
#ifdef HAS_PICK
    int first = index[0];
    ivec places = index - first;
    if (s->end - (s->rows[1] + first) >= 2 * LANES &&
        !any_lane((ivec)((uvec)places >= 2 * LANES - 1))) {
        vec above = blend_close(s->rows[0] + first, places, across);
        return vec_fma(blend_close(s->rows[1] + first, places, across) - above, down, above);
    }
#endif
    int32_t at[LANES];
    memcpy(at, &index, sizeof index);
    vec above = blend_row(s->rows[0], at, across);
    return vec_fma(blend_row(s->rows[1], at, across) - above, down, above);
}

/* The first of the two pixels around a place, and the weight of the second. */
INLINE ivec locate(vec place, int size, vec *weight)
{
    vec at = vec_clamp(place, (vec){0}, vec_set((float)(size - 1)));
    ivec first = __builtin_convertvector(vec_min(at, vec_set((float)OCR_MAX(size - 2, 0))), ivec);
    *weight = at - vec_from_int(first);
    return first;
}

/* At places in pixels from the centre of the first. */
INLINE vec sample_at(const source *s, vec x, vec y)
{
    vec across, down;
    ivec index = locate(y, s->height, &down) * s->width + locate(x, s->width, &across);
    return blend(s, index, across, down);
}

INLINE vec in_pixels(vec coordinate, int size)
{
    vec half = vec_set((float)size / 2);
    return vec_fma(coordinate, half, half - 0.5f);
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
    const source s = source_of(plane, turned ? height : width, turned ? 1 : height);
    for (size_t i = 0; i < count; i += LANES) {
        size_t floats = 2 * (count - i);
        vec x, y;
        unzip(vec_load_part(grid + 2 * i, floats),
              floats > LANES ? vec_load_part(grid + 2 * i + LANES, floats - LANES) : (vec){0}, &x,
              &y);
        x = in_pixels(x, width), y = in_pixels(y, height);
        vec_store_part(out + i, sample_at(&s, turned ? y : x, turned ? x : y), count - i);
    }
}

/* The lanes past the last column repeat it, so that they stay close. */
INLINE vec load_columns(const float *values, size_t count)
{
    return vec_load_filled(values, count, values[OCR_MIN(count, LANES) - 1]);
}

void KERNEL(sample_columns)(const float *plane, int width, int height, const nn_columns *grid,
                            float *out, size_t stride)
{
    const source s = source_of(plane, width, height);
    for (size_t i = 0, rows = grid->rows; i < grid->count; i += LANES) {
        size_t left = grid->count - i;
        vec x = load_columns(grid->x + i, left), dx = load_columns(grid->dx + i, left);
        vec y = load_columns(grid->y + i, left), dy = load_columns(grid->dy + i, left);
        vec row = {0};
        for (size_t at = i; at < rows * stride; at += stride, row += 1)
            vec_store_part(out + at, sample_at(&s, vec_fma(dx, row, x), vec_fma(dy, row, y)), left);
    }
}
