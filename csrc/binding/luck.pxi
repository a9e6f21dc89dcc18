def most_good_luck(int water):
    return c.most_good_luck(water)


def bet_on_hits(Sea sea not None, ships, bytes cells not None, double unit):
    cdef c.Layout layout = sea.layout(ships)
    cdef double wealth[c.PEEKING_BETS]
    if len(cells) > sea.rules.cell_count:
        raise ValueError("there are more shots than cells")
    for cell in cells:
        sea.cell(cell)
    c.bet_on_hits(sea.rules, &layout, cells, len(cells), wealth)
    return [<int64_t>floor(unit * log(wealth[bet])) for bet in range(c.PEEKING_BETS)]


cdef class Assessor:
    cdef Sea sea
    cdef c.Assessor *assessor

    def __cinit__(self, Sea sea not None, double weight):
        self.sea = sea
        self.assessor = c.assessor_create(sea.rules, weight)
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
