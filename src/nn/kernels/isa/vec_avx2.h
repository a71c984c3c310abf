/* Part of vec.h. */
#include <immintrin.h>

#define FLOAT_ROWS 6
#define FLOAT_VECTORS 2
#ifdef USE_DOT
#define BYTE_ROWS 6
#else
#define BYTE_ROWS 5
#define HAS_PAIRS
#endif
#define BYTE_VECTORS 2
#define BYTE_OFFSET 0
#define WORD_ROWS 6
#define HAS_QUICK_WORDS
#define HAS_MASKS
#define HAS_PICK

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

INLINE vec vec_pick(vec a, vec b, ivec places)
{
    return _mm256_blendv_ps(_mm256_permutevar8x32_ps(a, (__m256i)places),
                            _mm256_permutevar8x32_ps(b, (__m256i)places),
                            (vec)((uvec)places << 28));
}

INLINE bool any_lane(ivec mask)
{
    return _mm256_movemask_ps((vec)mask);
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

INLINE void bytes_store_two(uint8_t *at, ivec first, ivec second)
{
    __m256i words = _mm256_packs_epi32((__m256i)first, (__m256i)second);
    ivec places = {0, 4, 1, 5};
    __m256i bytes = _mm256_permutevar8x32_epi32(_mm256_packus_epi16(words, words), (__m256i)places);
    _mm_storeu_si128((__m128i *)at, _mm256_castsi256_si128(bytes));
}

INLINE ivec bytes_spread(const uint8_t *at)
{
    return ivec_set(four_bytes(at));
}

INLINE wvec words_from_bytes(const uint8_t *at)
{
    return (wvec)_mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)at));
}

INLINE ivec words_dot(ivec sum, ivec a, ivec w)
{
#ifdef USE_DOT
    ACCUMULATE(sum, _mm256_dpwssd_avx_epi32((__m256i)sum, (__m256i)a, (__m256i)w),
               "%{vex%} vpdpwssd %2, %1, %0", "v"(a), "v"(w));
#else
    __m256i products = _mm256_madd_epi16((__m256i)a, (__m256i)w);
    ACCUMULATE(sum, _mm256_add_epi32((__m256i)sum, products), "vpaddd %1, %0, %0", "v"(products));
#endif
    return sum;
}

INLINE ivec bytes_dot(ivec sum, ivec a, ivec w)
{
#ifdef USE_DOT
    ACCUMULATE(sum, _mm256_dpbusd_avx_epi32((__m256i)sum, (__m256i)a, (__m256i)w),
               "%{vex%} vpdpbusd %2, %1, %0", "v"(a), "v"(w));
    return sum;
#else
    return words_dot(sum, (ivec)_mm256_maddubs_epi16((__m256i)a, (__m256i)w), ivec_set(0x10001));
#endif
}

INLINE ivec pairs_dot(ivec sum, ivec a, ivec w)
{
    ivec products = (ivec)_mm256_maddubs_epi16((__m256i)a, (__m256i)w);
    ACCUMULATE(products, _mm256_add_epi16((__m256i)products, (__m256i)sum), "vpaddw %1, %0, %0",
               "v"(sum));
    return products;
}
