/* Whether this processor can run the AVX2 build, and the AVX-512 one. Only the portable build may
 * ask. */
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

/* The last four also leave out the first processors with AVX-512, which slowed their clocks for it.
 */
static inline bool cpu_has_avx512(void) {
#ifdef __x86_64__
    return cpu_has_avx2() && __builtin_cpu_supports("avx512f") &&
           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vpopcntdq") &&
           __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
           __builtin_cpu_supports("avx512bitalg");
#else
    return false;
#endif
}
