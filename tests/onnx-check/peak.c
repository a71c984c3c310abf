#include "peak.h"
#include "timing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
enum { ROUNDS = 100000, SUMS = 12, TRIES = 200 };

/* `step` adds to the register numbered \i, and may use those from 12 to 15. */
#define LOOP(name, step)                                                                           \
    static void name(void)                                                                         \
    {                                                                                              \
        int left = ROUNDS;                                                                         \
        __asm__ volatile("vzeroall\n1:\n.irp i,0,1,2,3,4,5,6,7,8,9,10,11\n" step                   \
                         "\n.endr\ndec %0\njnz 1b\nvzeroupper"                                     \
                         : "+r"(left)                                                              \
                         :                                                                         \
                         : "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",   \
                           "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");  \
    }
LOOP(avx2_floats, "vfmadd231ps %%ymm12, %%ymm13, %%ymm\\i")
LOOP(avx2_bytes, "vpmaddubsw %%ymm12, %%ymm13, %%ymm14\nvpmaddwd %%ymm15, %%ymm14, %%ymm14\n"
                 "vpaddd %%ymm14, %%ymm\\i, %%ymm\\i")
LOOP(avx512_floats, "vfmadd231ps %%zmm12, %%zmm13, %%zmm\\i")
LOOP(vnni_bytes, "vpdpbusd %%zmm12, %%zmm13, %%zmm\\i")

static void print_peak(const char *isa, const char *type, void (*loop)(void), int products)
{
    if (strcmp(nn_kernels_name(nn_kernels_select(isa)), isa) != 0)
        return;
    double least = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        double start = cpu_milliseconds();
        loop();
        least = fmin(least, cpu_milliseconds() - start);
    }
    printf("%-6s %-7s %4.0f GMAC/s\n", isa, type, 1e-6 * ROUNDS * SUMS * products / least);
}

void print_peaks(void)
{
    print_peak("avx2", "float32", avx2_floats, 8);
    print_peak("avx2", "int8", avx2_bytes, 32);
    print_peak("avx512", "float32", avx512_floats, 16);
    print_peak("vnni", "int8", vnni_bytes, 64);
}
#else
void print_peaks(void)
{
    puts("Peaks are measured only on x86-64.");
}
#endif
