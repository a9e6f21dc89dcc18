/* Memory for structures that hold whole vectors. */
#pragma once

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

/* As malloc and calloc, but aligned to a cache line. Release it with free. */
static inline void *allocate(size_t size) {
    return aligned_alloc(CACHE_LINE, (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE);
}

static inline void *allocate_zeros(size_t size) {
    void *memory = allocate(size);
    return memory ? memset(memory, 0, size) : NULL;
}

/* Hides where an address came from, so that GCC keeps it in a register and reads through it. */
static inline const void *opaque_pointer(const void *address) {
    __asm__("" : "+r"(address));
    return address;
}
