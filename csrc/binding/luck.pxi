def most_good_luck(int water):
    return c.most_good_luck(water)


cdef class Assessor:
    cdef Sea sea
    cdef c.Assessor *assessor

    def __cinit__(self, Sea sea not None, double trust):
        self.sea = sea
        self.assessor = c.assessor_create(sea.rules, trust)
        if not self.assessor:
            raise MemoryError()

    def __dealloc__(self):
        c.assessor_destroy(self.assessor)

    def assess(self, ships, bytes cells not None, uint64_t seed, uint64_t game):
        self.sea.retell(ships, cells)
        cdef c.Layout layout = self.sea.layout(ships)
        cdef const uint8_t *shots = cells
        cdef int count = len(cells)
        cdef c.Luck luck
        with nogil:
            luck = c.assess_game(self.assessor, seed, game, &layout, shots, count)
        return luck.shots, luck.surplus, luck.variance

    def play_perversely(self, ships, uint64_t seed, uint64_t game, double enough):
        self.sea.retell(ships, b"")
        cdef c.Layout layout = self.sea.layout(ships)
        cdef uint8_t cells[c.BOARD_BITS]
        cdef int count
        with nogil:
            count = c.play_perversely(self.assessor, seed, game, &layout, enough, cells)
        return (<const char *>cells)[:count]
