/* Part of vec.h. */
#include <immintrin.h>

#define FLOAT_ROWS 6
#define FLOAT_VECTORS 4
#define BYTE_ROWS 6
#ifdef USE_DOT
#define BYTE_VECTORS 4
#define HAS_QUICK_WORDS
#else
#define BYTE_VECTORS 3
#define HAS_PAIRS
#endif
#define BYTE_OFFSET 0
#define WORD_ROWS 12
#define HAS_MASKS
#define HAS_PICK

INLINE vec vec_fma(vec a, vec b, vec c)
{
    return _mm512_fmadd_ps(a, b, c);
}

INLINE vec vec_min(vec a, vec b)
{
    return _mm512_min_ps(a, b);
}

INLINE vec vec_max(vec a, vec b)
{
    return _mm512_max_ps(a, b);
}

INLINE ivec vec_round(vec v)
{
    return (ivec)_mm512_cvtps_epi32(v);
}

INLINE vec vec_load_few(const float *at, size_t count)
{
    return _mm512_maskz_loadu_ps((__mmask16)((1U << count) - 1), at);
}

INLINE void vec_store_few(float *at, vec v, size_t count)
{
    _mm512_mask_storeu_ps(at, (__mmask16)((1U << count) - 1), v);
}

INLINE vec vec_pick(vec a, vec b, ivec places)
{
    return _mm512_permutex2var_ps(a, (__m512i)places, b);
}

INLINE bool any_lane(ivec mask)
{
    return _mm512_movepi32_mask((__m512i)mask);
}

INLINE ivec bytes_load(const uint8_t *at)
{
    return (ivec)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)at));
}

INLINE void bytes_store(uint8_t *at, ivec v)
{
    __m512i positive = _mm512_max_epi32((__m512i)v, _mm512_setzero_si512());
    _mm_storeu_si128((__m128i *)at, _mm512_cvtusepi32_epi8(positive));
}

INLINE void bytes_store_two(uint8_t *at, ivec first, ivec second)
{
    __m512i words = _mm512_packs_epi32((__m512i)first, (__m512i)second);
    ivec places = {0, 4, 8, 12, 1, 5, 9, 13};
    __m512i bytes = _mm512_permutexvar_epi32((__m512i)places, _mm512_packus_epi16(words, words));
    _mm256_storeu_si256((__m256i *)at, _mm512_castsi512_si256(bytes));
}

INLINE ivec bytes_spread(const uint8_t *at)
{
    return ivec_set(four_bytes(at));
}

INLINE wvec words_from_bytes(const uint8_t *at)
{
    return (wvec)_mm512_cvtepu8_epi16(_mm256_loadu_si256((const __m256i *)at));
}

INLINE ivec words_dot(ivec sum, ivec a, ivec w)
{
#ifdef USE_DOT
    ACCUMULATE(sum, _mm512_dpwssd_epi32((__m512i)sum, (__m512i)a, (__m512i)w),
               "vpdpwssd %2, %1, %0", "v"(a), "v"(w));
#else
    __m512i products = _mm512_madd_epi16((__m512i)a, (__m512i)w);
    ACCUMULATE(sum, _mm512_add_epi32((__m512i)sum, products), "vpaddd %1, %0, %0", "v"(products));
#endif
    return sum;
}

INLINE ivec bytes_dot(ivec sum, ivec a, ivec w)
{
#ifdef USE_DOT
    ACCUMULATE(sum, _mm512_dpbusd_epi32((__m512i)sum, (__m512i)a, (__m512i)w),
               "vpdpbusd %2, %1, %0", "v"(a), "v"(w));
    return sum;
#else
    return words_dot(sum, (ivec)_mm512_maddubs_epi16((__m512i)a, (__m512i)w), ivec_set(0x10001));
#endif
}

INLINE ivec pairs_dot(ivec sum, ivec a, ivec w)
{
    ivec products = (ivec)_mm512_maddubs_epi16((__m512i)a, (__m512i)w);
    ACCUMULATE(products, _mm512_add_epi16((__m512i)products, (__m512i)sum), "vpaddw %1, %0, %0",
               "v"(sum));
    return products;
}
