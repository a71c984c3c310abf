/* Activations, softmax and the GRU's gates. Absolute errors are below 2e-6 of max(1, |result|). */
#include "nn/kernels/isa/isa.h"

#include <math.h>

#define LOG2_E 1.44269504f

/* 2^x, held between 2^-100 and 2^100 so that no denormal follows. The polynomials are least-squares
 * fits on [-0.5, 0.5], with relative errors of 3e-7 and, if `rough`, 2e-4. */
INLINE vec power_of_two(vec x, bool rough)
{
    x = vec_clamp(x, vec_set(-100), vec_set(100));
    ivec whole = vec_round(x);
    vec f = x - vec_from_int(whole), p;
    if (rough) {
        p = vec_fma(vec_set(0.0545928247f), f, vec_set(0.242217838f));
        p = vec_fma(p, f, vec_set(0.693368601f));
    } else {
        p = vec_fma(vec_set(0.00132186725f), f, vec_set(0.00967169794f));
        p = vec_fma(p, f, vec_set(0.0555089295f));
        p = vec_fma(p, f, vec_set(0.24022238f));
        p = vec_fma(p, f, vec_set(0.693146856f));
    }
    return (vec)((ivec)vec_fma(p, f, vec_set(1)) + whole * (1 << 23));
}

INLINE vec sigmoid(vec x, bool rough)
{
    return 1 / (1 + power_of_two(x * -LOG2_E, rough));
}

INLINE vec hyperbolic_tangent(vec x, bool rough)
{
    return 2 / (1 + power_of_two(x * (-2 * LOG2_E), rough)) - 1;
}

/* 1 - erf(x) for x >= 0: formula 7.1.28 of Abramowitz and Stegun. */
INLINE vec erf_complement(vec x)
{
    x = vec_min(x, vec_set(6));
    vec p = vec_fma(vec_set(0.0000430638f), x, vec_set(0.0002765672f));
    p = vec_fma(p, x, vec_set(0.0001520143f));
    p = vec_fma(p, x, vec_set(0.0092705272f));
    p = vec_fma(p, x, vec_set(0.0422820123f));
    p = vec_fma(p, x, vec_set(0.0705230784f));
    p = vec_fma(p, x, vec_set(1));
    UNROLL
    for (int i = 0; i < 4; i++)
        p *= p;
    return 1 / p;
}

INLINE vec curve_of(nn_curve curve, vec x, vec alpha, vec beta)
{
    vec zero = {0}, size = (vec)((ivec)x & INT32_MAX);
    switch (curve) {
    case NN_CLAMP:
        return vec_clamp(x, alpha, beta);
    case NN_LEAKY:
        return vec_select(x < 0, x * alpha, x);
    case NN_HARD_SIGMOID:
        return vec_clamp(vec_fma(x, alpha, beta), zero, vec_set(1));
    case NN_HARD_SWISH:
        return x * vec_clamp(vec_fma(x, alpha, beta), zero, vec_set(1));
    case NN_SIGMOID:
        return sigmoid(x, false);
    case NN_SWISH:
        return x * sigmoid(x, false);
    case NN_TANH:
        return hyperbolic_tangent(x, false);
    case NN_ERF:
        return (vec)((ivec)(1 - erf_complement(size)) | ((ivec)x & INT32_MIN));
    case NN_GELU:
        return vec_fma(size * -0.5f, erf_complement(size * 0.70710678f), vec_max(x, zero));
    default:
        return x;
    }
}

INLINE void apply(nn_curve curve, const nn_activation *a, const float *in, float *out, size_t count)
{
    vec alpha = vec_set(a->alpha), beta = vec_set(a->beta);
    vec scale = vec_set(a->scale), shift = vec_set(a->shift);
    for (size_t i = 0; i < count; i += LANES) {
        vec y = curve_of(curve, vec_load_part(in + i, count - i), alpha, beta);
        vec_store_part(out + i, vec_fma(y, scale, shift), count - i);
    }
}

void KERNEL(activate)(const nn_activation *activation, const float *in, float *out, size_t count)
{
#define CASE(curve)                                                                                \
    case curve:                                                                                    \
        apply(curve, activation, in, out, count);                                                  \
        break
    switch (activation->curve) {
        CASE(NN_LINEAR);
        CASE(NN_CLAMP);
        CASE(NN_LEAKY);
        CASE(NN_HARD_SIGMOID);
        CASE(NN_HARD_SWISH);
        CASE(NN_SIGMOID);
        CASE(NN_SWISH);
        CASE(NN_TANH);
        CASE(NN_ERF);
        CASE(NN_GELU);
    }
}

/* The lanes from `count` on become `filler`. */
INLINE vec load_filled(const float *in, size_t count, float filler)
{
    static const int32_t lane[NN_MAX_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                               8, 9, 10, 11, 12, 13, 14, 15};
    if (count >= LANES)
        return vec_load(in);
    return vec_select(ivec_load(lane) < (int32_t)count, vec_load_few(in, count), vec_set(filler));
}

/* The sum or the largest of the lanes. */
INLINE float across(vec v, bool largest)
{
    float lanes[LANES];
    vec_store(lanes, v);
    UNROLL
    for (int half = LANES / 2; half > 0; half /= 2) {
        UNROLL
        for (int i = 0; i < half; i++)
            lanes[i] = largest ? OCR_MAX(lanes[i], lanes[i + half]) : lanes[i] + lanes[i + half];
    }
    return lanes[0];
}

void KERNEL(softmax)(const float *in, float *out, size_t count, bool logarithm)
{
    vec most = vec_set(-INFINITY), sum = {0};
    for (size_t i = 0; i < count; i += LANES)
        most = vec_max(load_filled(in + i, count - i, -INFINITY), most);
    most = vec_set(across(most, true));
    for (size_t i = 0; i < count; i += LANES) {
        vec e = power_of_two((load_filled(in + i, count - i, -INFINITY) - most) * LOG2_E, false);
        sum += e;
        if (!logarithm)
            vec_store_part(out + i, e, count - i);
    }
    float total = across(sum, false), factor = logarithm ? logf(total) : 1 / total;
    for (size_t i = 0; i < count; i += LANES) {
        vec y = logarithm ? vec_load_part(in + i, count - i) - most - factor
                          : vec_load_part(out + i, count - i) * factor;
        vec_store_part(out + i, y, count - i);
    }
}

float KERNEL(sum)(const float *in, size_t count)
{
    vec sum = {0};
    for (size_t i = 0; i < count; i += LANES)
        sum += vec_load_part(in + i, count - i);
    return across(sum, false);
}

INLINE void gates_of(const nn_gates *g, bool rough)
{
    size_t size = g->size;
    for (size_t i = 0; i < size; i += LANES) {
        size_t count = size - i;
        const float *x = g->x + i, *h = g->h + i;
        vec update = sigmoid(vec_load_part(x, count) + vec_load_part(h, count), rough);
        vec reset = vec_set(1);
        if (!g->reset_applied)
            reset = sigmoid(vec_load_part(x + size, count) + vec_load_part(h + size, count), rough);
        vec fresh = hyperbolic_tangent(
            vec_fma(reset, vec_load_part(h + 2 * size, count), vec_load_part(x + 2 * size, count)),
            rough);
        vec state = vec_fma(update, vec_load_part(g->state + i, count) - fresh, fresh);
        vec_store_part(g->state + i, state, count);
        vec_store_part(g->copy + i, state, count);
        if (rough)
            bytes_store_part(g->bytes + i, vec_round(state * (float)NN_STATE_STEPS) + 128, count);
    }
}

void KERNEL(gru_gates)(const nn_gates *gates)
{
    const nn_gates g = *gates;
    if (g.bytes)
        gates_of(&g, true);
    else
        gates_of(&g, false);
}
