/* Part of vec.h. */
#include <immintrin.h>

#define FLOAT_ROWS 6
#define FLOAT_VECTORS 4
#define BYTE_ROWS 6
#ifdef USE_DOT
#define BYTE_VECTORS 4
#else
#define BYTE_VECTORS 3
#endif
#define BYTE_OFFSET 0
#define HAS_MASKS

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

INLINE ivec bytes_load(const uint8_t *at)
{
    return (ivec)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)at));
}

INLINE void bytes_store(uint8_t *at, ivec v)
{
    __m512i positive = _mm512_max_epi32((__m512i)v, _mm512_setzero_si512());
    _mm_storeu_si128((__m128i *)at, _mm512_cvtusepi32_epi8(positive));
}

INLINE ivec bytes_spread(const uint8_t *at)
{
    return ivec_set(four_bytes(at));
}

/* Assembly, because GCC copies the sum to another register around the intrinsics. */
INLINE ivec bytes_dot(ivec sum, ivec a, ivec w)
{
#ifdef USE_DOT
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(w));
#else
    __m512i pairs = _mm512_maddubs_epi16((__m512i)a, (__m512i)w);
    __asm__("vpaddd %1, %0, %0" : "+v"(sum) : "v"(_mm512_madd_epi16(pairs, _mm512_set1_epi16(1))));
#endif
    return sum;
}
