/* Stands in for the compiler's header: the processor has all features but those in $LACKING. */
#ifndef OCR_TESTS_NN_EMULATED_CPUID_H
#define OCR_TESTS_NN_EMULATED_CPUID_H

#include <stdlib.h>
#include <string.h>

static inline int has_feature(const char *name)
{
    const char *lacking = getenv("LACKING");
    return !lacking || !strstr(lacking, name);
}

#define __builtin_cpu_supports has_feature
#define __get_cpuid_count(leaf, subleaf, eax, ebx, ecx, edx)                                       \
    (*(ebx) = *(ecx) = *(edx) = 0, *(eax) = has_feature("avxvnni") << 4,                           \
     (leaf) == 7 && (subleaf) == 1)

#endif
