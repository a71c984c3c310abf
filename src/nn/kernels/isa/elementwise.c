#include "nn/kernels/isa/isa.h"

INLINE vec combine(nn_arithmetic kind, vec a, vec b)
{
    switch (kind) {
    case NN_ADD:
        return a + b;
    case NN_SUB:
        return a - b;
    case NN_MUL:
        return a * b;
    case NN_DIV:
        return a / b;
    case NN_MAX:
        return vec_max(a, b);
    default:
        return vec_min(a, b);
    }
}

INLINE void combine_all(nn_arithmetic kind, const float *a, size_t a_step, const float *b,
                        size_t b_step, float *out, size_t count)
{
    for (size_t i = 0; i < count; i += LANES) {
        vec left = a_step ? vec_load_part(a + i, count - i) : vec_set(*a);
        vec right = b_step ? vec_load_part(b + i, count - i) : vec_set(*b);
        vec_store_part(out + i, combine(kind, left, right), count - i);
    }
}

void KERNEL(arithmetic)(nn_arithmetic kind, const float *a, size_t a_step, const float *b,
                        size_t b_step, float *out, size_t count)
{
#define CASE(kind)                                                                                 \
    case kind:                                                                                     \
        combine_all(kind, a, a_step, b, b_step, out, count);                                       \
        break
    switch (kind) {
        CASE(NN_ADD);
        CASE(NN_SUB);
        CASE(NN_MUL);
        CASE(NN_DIV);
        CASE(NN_MAX);
        CASE(NN_MIN);
    }
}

/* With a fused multiply-add, one correction rounds as a division does (Markstein's method). */
INLINE ivec to_steps(vec x, float scale, float reciprocal)
{
    x = vec_clamp(x, vec_set(-256 * scale), vec_set(256 * scale));
#ifdef UNFUSED
    (void)reciprocal;
    return vec_round(x / scale);
#else
    vec near = x * reciprocal;
    return vec_round(vec_fma(vec_fma(near, vec_set(-scale), x), vec_set(reciprocal), near));
#endif
}

void KERNEL(quantize)(const float *in, uint8_t *out, size_t count, nn_quant quant)
{
    float scale = quant.scale, reciprocal = 1 / scale;
    size_t i = 0;
    for (; i + 2 * LANES <= count; i += 2 * LANES)
        bytes_store_two(out + i, to_steps(vec_load(in + i), scale, reciprocal) + quant.zero,
                        to_steps(vec_load(in + i + LANES), scale, reciprocal) + quant.zero);
    for (; i < count; i += LANES) {
        ivec steps = to_steps(vec_load_part(in + i, count - i), scale, reciprocal);
        bytes_store_part(out + i, steps + quant.zero, count - i);
    }
}

void KERNEL(dequantize)(const uint8_t *in, float *out, size_t count, nn_quant quant)
{
    for (size_t i = 0; i < count; i += LANES) {
        vec steps = vec_from_int(bytes_load_part(in + i, count - i) - quant.zero);
        vec_store_part(out + i, steps * quant.scale, count - i);
    }
}

INLINE ivec weighted_sum(ivec a, ivec b, vec a_scale, vec b_scale, vec shift)
{
    return vec_round(vec_fma(vec_from_int(b), b_scale, vec_fma(vec_from_int(a), a_scale, shift)));
}

void KERNEL(add_bytes)(const uint8_t *a, const uint8_t *b, uint8_t *out, size_t count,
                       const nn_quant quant[3])
{
    vec a_scale = vec_set(quant[0].scale / quant[2].scale);
    vec b_scale = vec_set(quant[1].scale / quant[2].scale);
    vec shift =
        (float)quant[2].zero - (float)quant[0].zero * a_scale - (float)quant[1].zero * b_scale;
    size_t i = 0;
    for (; i + 2 * LANES <= count; i += 2 * LANES)
        bytes_store_two(out + i,
                        weighted_sum(bytes_load(a + i), bytes_load(b + i), a_scale, b_scale, shift),
                        weighted_sum(bytes_load(a + i + LANES), bytes_load(b + i + LANES), a_scale,
                                     b_scale, shift));
    for (; i < count; i += LANES) {
        ivec left = bytes_load_part(a + i, count - i), right = bytes_load_part(b + i, count - i);
        bytes_store_part(out + i, weighted_sum(left, right, a_scale, b_scale, shift), count - i);
    }
}
