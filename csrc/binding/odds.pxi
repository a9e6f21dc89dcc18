cdef int pool_size(int samples) except -1:
    if not 0 < samples <= c.MAX_POOL:
        raise ValueError(f"a pool holds 1 to {c.MAX_POOL} layouts")
    return samples


cdef class Sampler:
    cdef Position position
    cdef c.Sampler *sampler
    cdef c.Rng rng

    def __cinit__(self, Position position not None, int samples, uint64_t seed):
        self.position = position
        self.rng = c.rng_for(seed, c.STREAM_STRATEGY, 0)
        self.sampler = c.sampler_create(position.sea.rules, pool_size(samples))
        if not self.sampler:
            raise MemoryError()

    def __dealloc__(self):
        c.sampler_destroy(self.sampler)

    def reset(self):
        c.sampler_reset(self.sampler)

    def update(self):
        with nogil:
            c.sampler_update(self.sampler, &self.position.position, &self.rng)
        return self.sampler.pool.size

    def is_complete(self):
        return self.sampler.complete

    def is_correlated(self):
        return self.sampler.correlated

    def covering(self):
        cdef c.Bitboard planes[c.POOL_PLANES]
        with nogil:
            c.pool_count(&self.sampler.pool, planes)
        cells = range(self.position.sea.rules.cell_count)
        return [c.planes_count(planes, c.POOL_PLANES, cell) for cell in cells]
