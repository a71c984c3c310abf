/* The harness of the C tests: each tests/unit/test_*.c is a program that ends in check_report(). */
#ifndef OCR_TESTS_CHECK_H
#define OCR_TESTS_CHECK_H

#include <stdint.h>
#include <stdio.h>

static int check_passed, check_failed;

/* The arguments after the condition are a printf format and its values. */
#define CHECK(condition, ...)                                                                      \
    do {                                                                                           \
        if (condition) {                                                                           \
            check_passed++;                                                                        \
        } else {                                                                                   \
            check_failed++;                                                                        \
            fprintf(stderr, "%s:%d: failed: %s: ", __FILE__, __LINE__, #condition);                \
            fprintf(stderr, __VA_ARGS__);                                                          \
            fputc('\n', stderr);                                                                   \
        }                                                                                          \
    } while (0)

static inline int check_report(const char *name)
{
    printf("%s: %d passed, %d failed\n", name, check_passed, check_failed);
    return check_failed != 0 || check_passed == 0;
}

/* A seeded generator, uniform in [low, high). */
static inline float check_random(uint64_t *state, float low, float high)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (float)(*state >> 40) / (float)(1 << 24);
}

#endif
