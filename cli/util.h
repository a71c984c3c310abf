/* The library's one header, and the few helpers that all of the command needs. */
#ifndef OCR_CLI_UTIL_H
#define OCR_CLI_UTIL_H

#include <ocr.h>
#include <time.h>

#define CLI_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define CLI_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CLI_MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for qsort. */
#define CLI_ORDER(a, b) (((a) > (b)) - ((a) < (b)))
#define CLI_PRINTF(fmt, args) __attribute__((format(printf, fmt, args)))

/* Seconds on a monotonic clock. */
static inline double cli_now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

#endif
