/* Whether this processor can run the AVX2 build. Only the portable build may ask. */
#pragma once

#include <stdbool.h>

static inline bool cpu_has_avx2(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
#else
    return false;
#endif
}
