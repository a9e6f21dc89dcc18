cdef class Prior:
    cdef Sea sea
    cdef c.Prior prior

    def __cinit__(self, Sea sea not None, weights):
        cdef const c.Placer *placer
        cdef bint made
        cdef float *of = self.prior.of
        self.sea = sea
        if not isinstance(weights, Placer):
            for ends, weight in weights.items():
                of[sea.placement(ends)] = weight
            return
        placer = (<Placer>weights).ready(sea)
        with nogil:
            made = c.prior_of_placer(&self.prior, placer)
        if not made:
            raise MemoryError()


cdef class AdaptivePlacer:
    cdef Placer fallback
    cdef c.AdaptivePlacer *adaptive

    def __cinit__(self, Placer fallback not None, tuple firing):
        cdef c.Firing rule = firing_from(firing)
        cdef const c.Placer *placer = fallback.ready(fallback.sea)
        self.fallback = fallback
        with nogil:
            self.adaptive = c.adaptive_create(placer, rule)
        if not self.adaptive:
            raise MemoryError()

    def __dealloc__(self):
        c.release(self.adaptive)

    def deal(self, uint64_t seed, uint64_t game):
        cdef c.Layout layout
        with nogil:
            layout = c.adaptive_deal(self.adaptive, seed, game)
        return self.fallback.sea.ships(layout)

    def observe(self, cells):
        cdef uint16_t shots[c.BOARD_BITS]
        if len({*cells}) < len(cells):
            raise ValueError("a cell is shot twice")
        for i, cell in enumerate(cells):
            shots[i] = self.fallback.sea.cell(cell)
        c.adaptive_observe(self.adaptive, shots, len(cells))
