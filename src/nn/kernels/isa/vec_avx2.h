/* Part of vec.h. */
#include <immintrin.h>

#define FLOAT_ROWS 6
#define FLOAT_VECTORS 2
#define BYTE_ROWS 5
#define BYTE_VECTORS 2
#define BYTE_OFFSET 0
#define HAS_MASKS

INLINE vec vec_fma(vec a, vec b, vec c)
{
    return _mm256_fmadd_ps(a, b, c);
}

INLINE vec vec_min(vec a, vec b)
{
    return _mm256_min_ps(a, b);
}

INLINE vec vec_max(vec a, vec b)
{
    return _mm256_max_ps(a, b);
}

INLINE ivec vec_round(vec v)
{
    return (ivec)_mm256_cvtps_epi32(v);
}

INLINE __m256i first_lanes(size_t count)
{
    return (__m256i)((ivec){0, 1, 2, 3, 4, 5, 6, 7} < (int32_t)count);
}

INLINE vec vec_load_few(const float *at, size_t count)
{
    return _mm256_maskload_ps(at, first_lanes(count));
}

INLINE void vec_store_few(float *at, vec v, size_t count)
{
    _mm256_maskstore_ps(at, first_lanes(count), v);
}

INLINE ivec bytes_load(const uint8_t *at)
{
    return (ivec)_mm256_cvtepu8_epi32(_mm_loadu_si64(at));
}

INLINE void bytes_store(uint8_t *at, ivec v)
{
    __m128i words = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)v),
                                    _mm256_extracti128_si256((__m256i)v, 1));
    _mm_storeu_si64(at, _mm_packus_epi16(words, words));
}

INLINE ivec bytes_spread(const uint8_t *at)
{
    return ivec_set(four_bytes(at));
}

/* The addition is assembly, because GCC otherwise reorders the sums and spills them. */
INLINE ivec bytes_dot(ivec sum, ivec a, ivec w)
{
    __m256i pairs = _mm256_maddubs_epi16((__m256i)a, (__m256i)w);
    __asm__("vpaddd %1, %0, %0" : "+x"(sum) : "x"(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1))));
    return sum;
}
