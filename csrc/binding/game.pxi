cdef dict SUNK_RULES = {
    "reveal": c.SUNK_REVEAL,
    "length": c.SUNK_LENGTH,
    "silent": c.SUNK_SILENT,
    "named": c.SUNK_NAMED,
    "unnamed": c.SUNK_UNNAMED,
}
cdef tuple ANSWERS = ("miss", "hit", "sunk")


cdef c.Firing firing_from(tuple fields) except *:
    cdef c.Firing firing
    firing.shots, firing.again = fields
    if firing.shots < 0 or firing.again and firing.shots != 1:
        raise ValueError(f"there is no firing rule {fields}")
    return firing


cdef class Sea:
    cdef c.Rules *rules

    def __cinit__(self, int width, int height, fleet, bint apart, str sunk, int shot_limit=0,
                  bint equal_turns=False):
        cdef int lengths[c.MAX_SHIPS]
        for i, length in enumerate(fleet[:c.MAX_SHIPS]):
            lengths[i] = length
        self.rules = c.rules_create(width, height, lengths, len(fleet), apart, SUNK_RULES[sunk])
        if not self.rules:
            raise ValueError("the board or fleet is past the engine's limits")
        self.rules.shot_limit, self.rules.equal_turns = shot_limit, equal_turns

    def __dealloc__(self):
        c.rules_destroy(self.rules)

    def try_layouts(self, int64_t attempts, int64_t enough):
        cdef c.Rejection rejection
        cdef int64_t accepted
        with nogil:
            c.rejection_init(&rejection, self.rules)
            accepted = c.count_accepted(&rejection, c.attempt_plain, attempts, enough)
        return accepted

    def move_counting_budget(self):
        return c.move_counting_budget(self.rules)

    def retell(self, ships, bytes cells not None):
        cdef c.Layout layout = self.layout(ships)
        cdef c.Told told[c.BOARD_BITS]
        cdef int count = min(len(cells), c.BOARD_BITS)
        if count < len(cells) or not c.moves_retell(self.rules, &layout, cells, count, told):
            raise ValueError("the layout or a shot is illegal")
        return (<const char *>told)[:count * sizeof(c.Told)]

    cdef int cell(self, int cell) except -1:
        if not 0 <= cell < self.rules.cell_count:
            raise ValueError(f"cell {cell} is off the board")
        return cell

    cdef tuple ends(self, c.Placement ship):
        return c.placement_bow(ship), c.placement_stern(self.rules, ship)

    cdef c.Placement placement(self, ends) except *:
        ship = c.placement_between(self.rules, self.cell(ends[0]), self.cell(ends[1]))
        if ship == c.NO_PLACEMENT:
            raise ValueError(f"no ship of the fleet has the ends {ends}")
        return ship

    cdef list ships(self, c.Layout layout):
        return [self.ends(layout.ships[i]) for i in range(self.rules.ship_count)]

    cdef c.Layout layout(self, ships) except *:
        cdef c.Layout layout
        if len(ships) != self.rules.ship_count:
            raise ValueError(f"a layout has {self.rules.ship_count} ships")
        for i, ends in enumerate(ships):
            layout.ships[i] = self.placement(ends)
        return layout

    cdef c.Shot shot(self, fields) except *:
        cell, answer, length, ends = fields
        cdef c.Shot shot = c.Shot(self.cell(cell), ANSWERS.index(answer), 0, c.NO_PLACEMENT)
        if shot.answer == c.SUNK and ends is not None:
            shot.ship = self.placement(ends)
            shot.size = c.placement_size(shot.ship)
        elif c.shot_has_size(self.rules, shot):
            size = c.rules_size_of(self.rules, length or 0)
            if size < 0:
                raise ValueError(f"no ship of the fleet has length {length}")
            shot.size = size
        return shot

    cdef tuple fields(self, c.Shot shot):
        length = c.shot_length(self.rules, shot) or None
        ends = None if shot.ship == c.NO_PLACEMENT else self.ends(shot.ship)
        return shot.cell, ANSWERS[shot.answer], length, ends


cdef class Referee:
    cdef Sea sea
    cdef c.Duel duel
    cdef readonly int seat, turn, due, cell
    cdef readonly bint won, drawn
    cdef dict indices
    cdef list misses
    cdef object shot_from, refuse

    def __cinit__(self, Sea sea not None, layouts, tuple firing, dict indices not None,
                  list misses not None, shot_from, refuse):
        cdef c.Layout layout
        cdef c.Firing rule = firing_from(firing)
        if not (rule.shots == 0) < len(layouts) <= c.SEATS:
            raise ValueError("expected one or two layouts, and two where ships give shots")
        for seat, ships in enumerate(layouts):
            layout = sea.layout(ships)
            c.referee_start(&self.duel.targets[seat], sea.rules, &layout)
        c.duel_start(&self.duel, len(layouts), rule)
        self.sea, self.turn, self.due = sea, self.duel.turn, self.duel.due
        self.indices, self.misses, self.shot_from, self.refuse = indices, misses, shot_from, refuse

    cdef int legal(self, key) except -1:
        cdef int cell
        try:
            cell = self.indices.get(key, -1)
        except TypeError:
            cell = -1
        if not c.referee_allows(&self.duel.targets[self.duel.seat], cell):
            raise self.refuse(key)
        return cell

    def check(self, key):
        self.legal(key)

    cdef c.Shot fire(self, int cell) noexcept:
        shot = c.duel_fire(&self.duel, cell)
        self.seat, self.turn, self.due = self.duel.seat, self.duel.turn, self.duel.due
        self.cell, self.won, self.drawn = cell, c.duel_won(&self.duel), c.duel_drawn(&self.duel)
        return shot

    def answer(self, key):
        shot = self.fire(self.legal(key))
        if shot.answer == c.MISS:
            return self.misses[self.cell]
        return self.shot_from(self.sea.fields(shot))

    @staticmethod
    def answer_each(list referees not None, bytes cells not None, list fired not None):
        cdef Referee referee
        cdef int place
        cdef uint8_t cell
        hits, won = {}, []
        for place, cell in enumerate(cells):
            if (referee := referees[place]) is None:
                raise TypeError("expected a referee")
            if not c.referee_allows(&referee.duel.targets[referee.duel.seat], cell):
                raise referee.refuse(cell)
            (<bytearray?>fired[place]).append(cell)
            if (shot := referee.fire(cell)).answer != c.MISS:
                hits[place] = referee.shot_from(referee.sea.fields(shot))
            if referee.won:
                won.append(place)
        return hits, won


cdef class Position:
    cdef Sea sea
    cdef c.Position position

    def __cinit__(self, Sea sea not None):
        self.sea = sea
        c.position_start(&self.position, sea.rules)

    def record(self, fields):
        cdef c.Shot shot = self.sea.shot(fields)
        if not c.bb_has(self.position.unshot, shot.cell):
            raise ValueError(f"cell {shot.cell} is already shot")
        c.position_record(&self.position, shot)

    def open_hits(self):
        cdef c.Bitboard hits = c.position_open_hits(&self.position)
        return [cell for cell in range(self.sea.rules.cell_count) if c.bb_has(hits, cell)]

    def afloat(self):
        cdef const c.Rules *rules = self.sea.rules
        return tuple([rules.length[size] for size in range(rules.size_count)
                      for _ in range(self.position.afloat[size])])

    def sunk_cells(self):
        cdef c.Bitboard cells = c.position_sunk_cells(&self.position)
        return [cell for cell in range(self.sea.rules.cell_count) if c.bb_has(cells, cell)]

    def limit_chance(self, int salvo, int games, uint64_t seed):
        cdef c.LimitChance chance
        cdef bint has_memory
        if salvo < 1 or games < 2:
            raise ValueError("expected at least one shot a turn, and two games")
        games = pool_size(games)
        with nogil:
            has_memory = c.limit_chance(&self.position, salvo, games, seed, &chance)
        if not has_memory:
            raise MemoryError()
        return chance.cleared, chance.games, chance.exact

    def density(self):
        cdef double densities[c.BOARD_BITS]
        cdef c.Position guess
        c.cell_densities(c.presume_sinkings(&self.position, &guess), densities)
        return [densities[cell] for cell in range(self.sea.rules.cell_count)]

    def is_possible(self, int64_t budget):
        cdef c.Possibility possibility
        cdef c.Layout layout
        with nogil:
            possibility = c.search_any_layout(&self.position, budget, layout.ships)
        return None if possibility == c.UNDECIDED else possibility == c.POSSIBLE

    def odds(self, int64_t budget, int samples, uint64_t seed, Prior prior=None):
        if prior and prior.sea is not self.sea:
            raise ValueError("the prior is for another sea")
        cdef const c.Prior *weights = &prior.prior if prior else NULL
        cdef c.Rng rng = c.rng_for(seed, c.STREAM_STRATEGY, 0)
        cdef c.Odds *odds = c.odds_create(self.sea.rules, pool_size(samples))
        if not odds:
            raise MemoryError()
        try:
            with nogil:
                c.odds_find(odds, &self.position, weights, min(budget, c.MAX_COUNTING_BUDGET), &rng)
            chances = [odds.chances[cell] for cell in range(self.sea.rules.cell_count)]
            layouts = (<object>odds.layouts_high << 64) + odds.layouts
            return layouts, chances, odds.exact, odds.correlated
        finally:
            c.odds_destroy(odds)
