/* The engine's memory, aligned to a cache line for the structures that hold whole vectors.
 *
 * Windows has no aligned_alloc, and no system has an aligned calloc, whose untouched pages cost
 * nothing. So a block is made larger, and the byte before its aligned part says by how much. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

static inline void *aligned_part(unsigned char *block) {
    if (!block)
        return NULL;
    unsigned char skipped = (unsigned char)(CACHE_LINE - (uintptr_t)block % CACHE_LINE);
    block[skipped - 1] = skipped;
    return block + skipped;
}

/* As malloc, calloc and free, with which they do not mix. */
static inline void *allocate(size_t size) { return aligned_part(malloc(size + CACHE_LINE)); }

static inline void *allocate_zeros(size_t size) {
    return aligned_part(calloc(1, size + CACHE_LINE));
}

static inline void release(void *memory) {
    unsigned char *aligned = memory;
    if (aligned)
        free(aligned - aligned[-1]);
}

/* Hides where an address came from, so that GCC keeps it in a register and reads through it. */
static inline const void *opaque_pointer(const void *address) {
    __asm__("" : "+r"(address));
    return address;
}
