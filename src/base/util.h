/* Checked sizes and the few helpers that every folder needs. */
#ifndef OCR_BASE_UTIL_H
#define OCR_BASE_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <time.h>

#define OCR_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define OCR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define OCR_MAX(a, b) ((a) > (b) ? (a) : (b))
#define OCR_CLAMP(v, lo, hi) OCR_MIN(OCR_MAX(v, lo), hi)
/* -1, 0 or 1, for qsort. */
#define OCR_ORDER(a, b) (((a) > (b)) - ((a) < (b)))
#define OCR_PI 3.14159265358979323846f

/* Compiles a function of pixel loops once more for AVX2, to be chosen when the program is loaded.
 * Without FMA, so the results are the same. The sanitizers are not ready that early. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define OCR_WIDE __attribute__((target_clones("avx2", "default"), flatten))
#else
#define OCR_WIDE
#endif

/* False when the product overflows. */
static inline bool ocr_mul_size(size_t a, size_t b, size_t *product)
{
    return !__builtin_mul_overflow(a, b, product);
}

/* Seconds on a monotonic clock. */
static inline double ocr_now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

#endif
