/* Built for the baseline processor. */
#include "nn/kernels/kernels.h"

#include "base/util.h"

#include <string.h>
#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

extern const nn_kernels nn_table_portable, nn_table_avx2, nn_table_avxvnni, nn_table_avx512,
    nn_table_vnni, nn_table_neon, nn_table_neondot;

#if defined(__x86_64__)
/* Not every compiler's __builtin_cpu_supports knows it. */
static bool has_avx_vnni(void)
{
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx) && eax >> 4 & 1;
}
#endif

size_t nn_kernels_available(const nn_kernels *tables[NN_MAX_TABLES])
{
    size_t count = 0;
    tables[count++] = &nn_table_portable;
#if defined(__x86_64__)
    /* These also ask whether the system saves the wide registers. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return count;
    tables[count++] = &nn_table_avx2;
    if (has_avx_vnni())
        tables[count++] = &nn_table_avxvnni;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512dq"))
        return count;
    tables[count++] = &nn_table_avx512;
    if (__builtin_cpu_supports("avx512vnni"))
        tables[count++] = &nn_table_vnni;
#elif defined(__aarch64__)
    tables[count++] = &nn_table_neon;
#if defined(__linux__)
    if (getauxval(AT_HWCAP) & HWCAP_ASIMDDP)
        tables[count++] = &nn_table_neondot;
#endif
#endif
    return count;
}

static bool lists(const char *const *names, const char *name)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

const nn_kernels *nn_kernels_select(const char *cap)
{
    /* Each name, and the other tables that it allows. */
    static const char *const caps[][NN_MAX_TABLES] = {{"portable"},
                                                      {"avx2"},
                                                      {"avxvnni", "avx2"},
                                                      {"avx512", "avx2"},
                                                      {"vnni", "avx512", "avxvnni", "avx2"},
                                                      {"neon", "neondot"}};
    const nn_kernels *tables[NN_MAX_TABLES];
    size_t best = nn_kernels_available(tables) - 1;
    if (!cap)
        return tables[best];
    for (size_t i = 0; i < OCR_COUNT(caps); i++) {
        if (strcmp(cap, caps[i][0]) != 0)
            continue;
        while (best > 0 && !lists(caps[i], tables[best]->name))
            best--;
        return tables[best];
    }
    return NULL;
}

const char *nn_kernels_name(const nn_kernels *kernels)
{
    return kernels->name;
}

void nn_grid_sample_columns(const nn_kernels *kernels, const float *plane, int width, int height,
                            const nn_columns *grid, float *out, size_t stride)
{
    kernels->sample_columns(plane, width, height, grid, out, stride);
}
