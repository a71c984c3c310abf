/* Part of vec.h. */
#include <arm_neon.h>

#define FLOAT_ROWS 5
#define FLOAT_VECTORS 4
#ifdef USE_DOT
#define BYTE_ROWS 5
#else
#define BYTE_ROWS 4
#endif
#define BYTE_VECTORS 4
#define BYTE_OFFSET 128 /* the dot product takes two signed operands */

INLINE vec vec_fma(vec a, vec b, vec c)
{
    return vfmaq_f32(c, a, b);
}

INLINE vec vec_min(vec a, vec b)
{
    return vminnmq_f32(a, b);
}

INLINE vec vec_max(vec a, vec b)
{
    return vmaxnmq_f32(a, b);
}

INLINE ivec vec_round(vec v)
{
    return vcvtnq_s32_f32(v);
}

INLINE ivec bytes_load(const uint8_t *at)
{
    uint16x8_t words = vmovl_u8(vreinterpret_u8_s32(vdup_n_s32(four_bytes(at))));
    return (ivec)vmovl_u16(vget_low_u16(words));
}

INLINE void bytes_store(uint8_t *at, ivec v)
{
    uint16x4_t words = vqmovun_s32(v);
    uint32_t bytes = vget_lane_u32(vreinterpret_u32_u8(vqmovn_u16(vcombine_u16(words, words))), 0);
    memcpy(at, &bytes, sizeof bytes);
}

INLINE void bytes_store_two(uint8_t *at, ivec first, ivec second)
{
    vst1_u8(at, vqmovn_u16(vcombine_u16(vqmovun_s32(first), vqmovun_s32(second))));
}

INLINE ivec bytes_spread(const uint8_t *at)
{
    return (ivec)veorq_u8((uint8x16_t)vdupq_n_s32(four_bytes(at)), vdupq_n_u8(128));
}

INLINE ivec bytes_dot(ivec sum, ivec a, ivec w)
{
    int8x16_t left = (int8x16_t)a, right = (int8x16_t)w;
#ifdef USE_DOT
    return vdotq_s32(sum, left, right);
#else
    int16x8_t low = vmull_s8(vget_low_s8(left), vget_low_s8(right));
    return vpadalq_s16(sum, vpaddq_s16(low, vmull_high_s8(left, right)));
#endif
}
