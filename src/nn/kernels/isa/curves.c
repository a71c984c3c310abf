/* Activations, softmax and the GRU's gates. Absolute errors are below 2e-6 of max(1, |result|). */
#include "nn/kernels/isa/isa.h"

#include <math.h>

#define LOG2_E 1.44269504f

/* 2^x, held between 2^-60 and 2^60 so that the product of two is a normal number. The polynomials
 * are least-squares fits on [-0.5, 0.5], with relative errors of 3e-7 and, if `rough`, 2e-4. */
INLINE vec power_of_two(vec x, bool rough)
{
    x = vec_clamp(x, vec_set(-60), vec_set(60));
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

INLINE vec sigmoid(vec x)
{
    return 1 / (1 + power_of_two(x * -LOG2_E, false));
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
        return sigmoid(x);
    case NN_SWISH:
        return x * sigmoid(x);
    case NN_TANH:
        return 2 * sigmoid(2 * x) - 1;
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

/* The sum or the largest of the lanes, in every lane. */
INLINE vec across(vec v, bool largest)
{
    UNROLL
    for (int round = 0; round < __builtin_ctz(LANES); round++) {
        ivec halves[2];
        ivec_zip((ivec)v, (ivec)v, halves);
        v = largest ? vec_max((vec)halves[0], (vec)halves[1]) : (vec)halves[0] + (vec)halves[1];
    }
    return v;
}

INLINE void softmax(const float *in, float *out, size_t count, bool logarithm)
{
    size_t whole = (count - 1) / LANES * LANES, rest = count - whole;
    vec last = vec_load_filled(in + whole, rest, -INFINITY), most = last;
    for (size_t i = 0; i < whole; i += LANES)
        most = vec_max(vec_load(in + i), most);
    most = across(most, true);
    vec last_power = power_of_two((last - most) * LOG2_E, false), sum = last_power;
    for (size_t i = 0; i < whole; i += LANES) {
        vec power = power_of_two((vec_load(in + i) - most) * LOG2_E, false);
        sum += power;
        if (!logarithm)
            vec_store(out + i, power);
    }
    float total = across(sum, false)[0], factor = logarithm ? logf(total) : 1 / total;
    for (size_t i = 0; i < whole; i += LANES)
        vec_store(out + i,
                  logarithm ? vec_load(in + i) - most - factor : vec_load(out + i) * factor);
    vec_store_part(out + whole, logarithm ? last - most - factor : last_power * factor, rest);
}

void KERNEL(softmax)(const float *in, float *out, size_t count, bool logarithm)
{
    if (logarithm)
        softmax(in, out, count, true);
    else
        softmax(in, out, count, false);
}

float KERNEL(sum)(const float *in, size_t count)
{
    vec sum = {0};
    for (size_t i = 0; i < count; i += LANES)
        sum += vec_load_part(in + i, count - i);
    return across(sum, false)[0];
}

/* The candidate before its tanh waits in `copy`. */
INLINE void reset_gate(const nn_gates *g, size_t i, size_t count, bool rough)
{
    const float *x = g->x + g->size + i, *h = g->h + g->size + i;
    vec recurrent = vec_load_part(h + g->size, count);
    if (!g->reset_applied)
        recurrent /=
            1 + power_of_two((vec_load_part(x, count) + vec_load_part(h, count)) * -LOG2_E, rough);
    vec_store_part(g->copy + i, vec_load_part(x + g->size, count) + recurrent, count);
}

/* With z = 1 / (1 + u) and the candidate (1 - c) / (1 + c), the new state takes one division. */
INLINE void update_gate(const nn_gates *g, size_t i, size_t count, bool rough)
{
    vec sum = vec_load_part(g->x + i, count) + vec_load_part(g->h + i, count);
    vec u = power_of_two(sum * -LOG2_E, rough);
    vec c = power_of_two(vec_load_part(g->copy + i, count) * (-2 * LOG2_E), rough);
    vec above = vec_fma(vec_load_part(g->state + i, count), 1 + c, vec_fma(-u, c, u));
    vec state = above / vec_fma(u, 1 + c, 1 + c);
    vec_store_part(g->state + i, state, count);
    vec_store_part(g->copy + i, state, count);
    if (rough)
        bytes_store_part(g->bytes + i, vec_round(state * (float)NN_STATE_STEPS) + 128, count);
}

/* Two short loops keep more vectors in flight than one long chain of dependent steps. */
INLINE void gates_of(const nn_gates *g, bool rough)
{
    size_t rest = g->size % LANES, whole = g->size - rest;
    for (size_t i = 0; i < whole; i += LANES)
        reset_gate(g, i, LANES, rough);
    for (size_t i = 0; i < whole; i += LANES)
        update_gate(g, i, LANES, rough);
    if (rest) {
        reset_gate(g, whole, rest, rough);
        update_gate(g, whole, rest, rough);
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
