/* Built for the baseline processor. */
#include "nn/kernels/kernels.h"

#include "base/util.h"

#include <string.h>
#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

extern const nn_kernels nn_table_portable, nn_table_avx2, nn_table_avx512, nn_table_vnni,
    nn_table_neon, nn_table_neondot;

size_t nn_kernels_available(const nn_kernels *tables[NN_MAX_TABLES])
{
    size_t count = 0;
    tables[count++] = &nn_table_portable;
#if defined(__x86_64__)
    /* These also ask whether the system saves the wide registers. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return count;
    tables[count++] = &nn_table_avx2;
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

const nn_kernels *nn_kernels_select(const char *cap)
{
    /* How many of the tables each name allows; another architecture's name allows the first. */
    static const struct {
        const char *name;
        size_t x86, arm;
    } caps[] = {
        {"portable", 1, 1}, {"avx2", 2, 1}, {"avx512", 3, 1}, {"vnni", 4, 1}, {"neon", 1, 3}};
    const nn_kernels *tables[NN_MAX_TABLES];
    size_t count = nn_kernels_available(tables);
    if (!cap)
        return tables[count - 1];
    for (size_t i = 0; i < OCR_COUNT(caps); i++) {
#if defined(__aarch64__)
        size_t allowed = caps[i].arm;
#else
        size_t allowed = caps[i].x86;
#endif
        if (strcmp(cap, caps[i].name) == 0)
            return tables[OCR_MIN(count, allowed) - 1];
    }
    return NULL;
}

const char *nn_kernels_name(const nn_kernels *kernels)
{
    return kernels->name;
}

void nn_grid_sample_plane(const nn_kernels *kernels, const float *plane, int width, int height,
                          const float *grid, size_t count, float *out)
{
    kernels->sample(plane, width, height, grid, count, out);
}
