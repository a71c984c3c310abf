/* Vectors of LANES floats (vec) or int32 (ivec), on which C's operators work. Each instruction
 * set's header adds its register tiles (rows by vectors) and what the operators lack:
 *
 *   vec_fma(a, b, c)          a * b + c
 *   vec_min, vec_max(a, b)    b if a is NaN
 *   vec_round(v)              to the nearest integer, ties to even, for sizes below 2^22
 *   bytes_load, bytes_store   LANES bytes; storing saturates
 *   bytes_store_two           the same for two vectors, side by side
 *   bytes_spread(p)           four bytes, less BYTE_OFFSET, in every lane
 *   bytes_dot(sum, a, w)      adds each lane's four products of those with int8 weights
 *
 * Those that define HAS_PICK also have:
 *
 *   vec_pick(a, b, places)    lanes from the two vectors side by side
 *   any_lane(mask)            whether a comparison holds anywhere
 *
 * Those that define WORD_ROWS also have, for twice as many int16 (wvec):
 *
 *   words_from_bytes(p)       loads and widens
 *   words_dot(sum, a, w)      adds each lane's two products
 *
 * HAS_QUICK_WORDS says that words_dot takes less time than two vec_fma.
 *
 * Those that define HAS_PAIRS, whose bytes_dot takes three instructions, also have:
 *
 *   pairs_dot(sum, a, w)      the same as bytes_dot, but each half of a lane adds two in 16 bits
 */
#ifndef OCR_NN_KERNELS_ISA_VEC_H
#define OCR_NN_KERNELS_ISA_VEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* With sanitizers or emulated intrinsics, the expanded tiles would take minutes to compile. */
#ifdef NN_COMPACT
#define INLINE static inline
#define TILE static __attribute__((noinline))
#define UNROLL
#else
#define INLINE static inline __attribute__((always_inline))
#define TILE INLINE
#define UNROLL _Pragma("GCC unroll 16")
#endif

/* ZIP lists the lanes of two vectors in turn, from lane i on. */
#define ZIP_2(i) (i), (i) + LANES, (i) + 1, (i) + 1 + LANES
#if defined(USE_AVX512)
#define LANES 16
#define ZIP(i) ZIP_2(i), ZIP_2((i) + 2), ZIP_2((i) + 4), ZIP_2((i) + 6)
#elif defined(USE_AVX2)
#define LANES 8
#define ZIP(i) ZIP_2(i), ZIP_2((i) + 2)
#else
#define LANES 4
#define ZIP(i) ZIP_2(i)
#endif

typedef float vec __attribute__((vector_size(4 * LANES)));
typedef int32_t ivec __attribute__((vector_size(4 * LANES)));
typedef uint32_t uvec __attribute__((vector_size(4 * LANES), may_alias));
typedef int16_t wvec __attribute__((vector_size(4 * LANES), may_alias));

INLINE vec vec_set(float value)
{
    return value - (vec){0};
}

INLINE ivec ivec_set(int32_t value)
{
    return value + (ivec){0};
}

INLINE vec vec_load(const float *at)
{
    vec v;
    memcpy(&v, at, sizeof v);
    return v;
}

INLINE ivec ivec_load(const void *at)
{
    ivec v;
    memcpy(&v, at, sizeof v);
    return v;
}

INLINE void vec_store(void *at, vec v)
{
    memcpy(at, &v, sizeof v);
}

INLINE vec vec_from_int(ivec v)
{
    return __builtin_convertvector(v, vec);
}

/* `mask` comes from a comparison. */
INLINE vec vec_select(ivec mask, vec yes, vec no)
{
    return (vec)((mask & (ivec)yes) | (~mask & (ivec)no));
}

INLINE void ivec_zip(ivec a, ivec b, ivec halves[2])
{
#ifdef __clang__
    halves[0] = __builtin_shufflevector(a, b, ZIP(0));
    halves[1] = __builtin_shufflevector(a, b, ZIP(LANES / 2));
#else
    halves[0] = __builtin_shuffle(a, b, (ivec){ZIP(0)});
    halves[1] = __builtin_shuffle(a, b, (ivec){ZIP(LANES / 2)});
#endif
}

enum { CACHE_LINE = 64 };

/* Into the first- and the second-level cache. The address need not be valid. */
#define PAST(base, offset) ((const void *)((uintptr_t)(base) + (offset))) // NOLINT(performance-*)
#define prefetch(base, offset) __builtin_prefetch(PAST(base, offset))
#define prefetch_far(base, offset) __builtin_prefetch(PAST(base, offset), 0, 2)

INLINE int32_t four_bytes(const uint8_t *at)
{
    int32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* An x86 instruction that adds to `sum`. GCC reorders, copies and spills sums around intrinsics, so
 * it gets assembly. */
#if defined(__clang__) || defined(NO_ASSEMBLY)
#define ACCUMULATE(sum, intrinsic, ...) ((sum) = (ivec)(intrinsic))
#else
#define ACCUMULATE(sum, intrinsic, text, ...) __asm__(text : "+v"(sum) : __VA_ARGS__)
#endif

#if defined(USE_AVX512)
#include "nn/kernels/isa/vec_avx512.h"
#elif defined(USE_AVX2)
#include "nn/kernels/isa/vec_avx2.h"
#elif defined(USE_NEON)
#include "nn/kernels/isa/vec_neon.h"
#else
#include "nn/kernels/isa/vec_portable.h"
#endif

#ifndef HAS_MASKS
INLINE vec vec_load_few(const float *at, size_t count)
{
    float lanes[LANES] = {0};
    memcpy(lanes, at, count * sizeof *at);
    return vec_load(lanes);
}

INLINE void vec_store_few(float *at, vec v, size_t count)
{
    memcpy(at, &v, count * sizeof *at);
}
#endif

/* The first `count` lanes, or all if there are more. Loading clears the others. */
INLINE vec vec_load_part(const float *at, size_t count)
{
    return __builtin_expect(count >= LANES, 1) ? vec_load(at) : vec_load_few(at, count);
}

INLINE void vec_store_part(float *at, vec v, size_t count)
{
    if (__builtin_expect(count >= LANES, 1))
        vec_store(at, v);
    else
        vec_store_few(at, v, count);
}

INLINE ivec bytes_load_part(const uint8_t *at, size_t count)
{
    if (__builtin_expect(count >= LANES, 1))
        return bytes_load(at);
    uint8_t lanes[LANES] = {0};
    memcpy(lanes, at, count);
    return bytes_load(lanes);
}

INLINE void bytes_store_part(uint8_t *at, ivec v, size_t count)
{
    if (__builtin_expect(count >= LANES, 1)) {
        bytes_store(at, v);
        return;
    }
    uint8_t lanes[LANES];
    bytes_store(lanes, v);
    memcpy(at, lanes, count);
}

/* The lanes from `count` on become `filler`. */
INLINE vec vec_load_filled(const float *in, size_t count, float filler)
{
    static const int32_t lane[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    if (count >= LANES)
        return vec_load(in);
    return vec_select(ivec_load(lane) < (int32_t)count, vec_load_few(in, count), vec_set(filler));
}

INLINE vec vec_clamp(vec v, vec low, vec high)
{
    return vec_min(vec_max(v, low), high);
}

#endif
