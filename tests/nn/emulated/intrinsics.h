/* Put before each kernel file of the emulated build: x86's intrinsics as SIMDe computes them with
 * AVX2 alone. Those that SIMDe 0.7 lacks follow Intel's pseudocode. */
#ifndef OCR_TESTS_NN_EMULATED_INTRINSICS_H
#define OCR_TESTS_NN_EMULATED_INTRINSICS_H

#define NO_ASSEMBLY
#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_INLINE /* or the unrolled tiles would take minutes to compile */
#include <simde/x86/avx512.h>
#include <simde/x86/fma.h>

#include <math.h>

#undef _mm512_cvtepu8_epi16
#undef _mm512_cvtepu8_epi32
#undef _mm512_cvtps_epi32
#undef _mm512_cvtusepi32_epi8
#undef _mm512_madd_epi16
#undef _mm512_mask_storeu_ps
#undef _mm512_maskz_loadu_ps
#undef _mm256_dpbusd_avx_epi32
#undef _mm256_dpwssd_avx_epi32
#define _mm512_cvtepu8_epi16 bytes_to_words
#define _mm512_cvtepu8_epi32 widen_bytes
#define _mm512_cvtps_epi32 round_floats
#define _mm512_cvtusepi32_epi8 narrow_unsigned
#define _mm512_madd_epi16 simde_mm512_madd_epi16 /* whose alias is faulty */
#define _mm512_mask_storeu_ps store_masked
#define _mm512_maskz_loadu_ps load_masked
#define _mm256_dpbusd_avx_epi32 simde_mm256_dpbusd_epi32
#define _mm256_dpwssd_avx_epi32 simde_mm256_dpwssd_epi32

#define EACH_LANE for (int i = 0; i < 16; i++)

SIMDE_FUNCTION_ATTRIBUTES simde__m512i bytes_to_words(simde__m256i a)
{
    simde__m512i_private r;
    for (int i = 0; i < 32; i++)
        r.i16[i] = simde__m256i_to_private(a).u8[i];
    return simde__m512i_from_private(r);
}

SIMDE_FUNCTION_ATTRIBUTES simde__m512i widen_bytes(simde__m128i a)
{
    simde__m512i_private r;
    EACH_LANE r.i32[i] = simde__m128i_to_private(a).u8[i];
    return simde__m512i_from_private(r);
}

SIMDE_FUNCTION_ATTRIBUTES simde__m512i round_floats(simde__m512 a)
{
    simde__m512i_private r;
    EACH_LANE r.i32[i] = fabsf(a[i]) < 0x1p31F ? (int32_t)rintf(a[i]) : INT32_MIN;
    return simde__m512i_from_private(r);
}

SIMDE_FUNCTION_ATTRIBUTES simde__m128i narrow_unsigned(simde__m512i a)
{
    simde__m512i_private in = simde__m512i_to_private(a);
    simde__m128i_private r;
    EACH_LANE r.u8[i] = (uint8_t)(in.u32[i] > 255 ? 255 : in.u32[i]);
    return simde__m128i_from_private(r);
}

SIMDE_FUNCTION_ATTRIBUTES void store_masked(float *at, unsigned mask, simde__m512 a)
{
    EACH_LANE if (mask >> i & 1) at[i] = a[i];
}

SIMDE_FUNCTION_ATTRIBUTES simde__m512 load_masked(unsigned mask, const float *at)
{
    simde__m512 r = {0};
    EACH_LANE r[i] = mask >> i & 1 ? at[i] : 0;
    return r;
}

#endif
