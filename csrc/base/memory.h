/* Memory for structures that hold whole vectors. */
#pragma once

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

/* As calloc, but aligned to a cache line. Release it with free. */
static inline void *allocate_zeros(size_t size) {
    size = (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    void *memory = aligned_alloc(CACHE_LINE, size);
    return memory ? memset(memory, 0, size) : NULL;
}
