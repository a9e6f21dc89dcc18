cdef tuple describe_option(const c.Option *option):
    number = int if option.whole else float
    return (option.name.decode(), option.summary.decode(), number(option.lowest),
            number(option.highest), number(option.standard))


def strategies():
    found = []
    cdef const c.Strategy *strategy = c.STRATEGIES[0]
    while strategy:
        options = [describe_option(&strategy.options[i])
                   for i in range(c.MAX_OPTIONS) if strategy.options[i].name]
        options.append(describe_option(&c.MISTAKES))
        versions = tuple(max(strategy.version, strategy.large_fleet_version * (ships > c.SMALL_FLEET))
                         for ships in range(c.MAX_SHIPS + 1))
        found.append((strategy.name.decode(), strategy.summary.decode(), options, versions,
                      strategy.learning != NULL))
        strategy = c.STRATEGIES[len(found)]
    return found


cdef class MoveBuffer:
    cdef c.Moves *moves

    def __cinit__(self, Py_ssize_t count):
        if count:
            self.moves = <c.Moves *>PyMem_Malloc(count * sizeof(c.Moves))
            if not self.moves:
                raise MemoryError()

    def __dealloc__(self):
        PyMem_Free(self.moves)

    cdef tuple read(self, Sea sea, int index, int shots):
        cdef c.Moves *moves = &self.moves[index]
        return sea.ships(moves.layout), (<const char *>moves.cells)[:shots]


cdef class Player:
    cdef Sea sea
    cdef c.Player *player

    def __cinit__(self, Sea sea not None, str kind, options, memo_size=None):
        catalogue = strategies()
        cdef int index = [fields[0] for fields in catalogue].index(kind)
        cdef const c.Strategy *strategy = c.STRATEGIES[index]
        values = []
        for name, _, lowest, highest, standard in catalogue[index][2]:
            values.append(options.get(name, standard))
            if not lowest <= values[-1] <= highest:
                raise ValueError(f"{name} must be from {lowest} to {highest}")
        mistakes = values.pop()
        cdef double own[c.MAX_OPTIONS]
        for i in range(c.MAX_OPTIONS):
            own[i] = values[i] if i < len(values) else 0
        if memo_size is None or memo_size > strategy.memo_size:
            memo_size = strategy.memo_size
        self.sea = sea
        self.player = c.player_create(sea.rules, strategy, own, mistakes, memo_size)
        if not self.player:
            raise MemoryError()

    def __dealloc__(self):
        c.player_destroy(self.player)

    def expect(self, Placer dealer not None):
        cdef const c.Placer *placer = dealer.ready(self.sea)
        if self.player.strategy.learning:
            with nogil:
                self.player.strategy.learning.expect(self.player.state, placer)

    def start_series(self):
        c.player_start_series(self.player)

    def end_duel(self, shown):
        cdef c.Layout layout
        cdef const c.Layout *known = NULL
        if shown:
            layout, known = self.sea.layout(shown), &layout
        with nogil:
            c.player_end_duel(self.player, known)

    def belief(self):
        cdef const float *chances = c.player_belief(self.player)
        return [chances[cell] for cell in range(self.sea.rules.cell_count)] if chances else None

    def findings(self):
        if not self.player.strategy.learning:
            return None
        cdef c.Findings found = self.player.strategy.learning.findings(self.player.state)
        cdef c.Habit habit = c.plainest_habit(&found)
        return found.duels, habit.name.decode(), habit.noticed.decode()

    def start(self, uint64_t seed, uint64_t game):
        c.player_start(self.player, seed, game)

    def choose(self):
        cdef int cell
        if self.player.position.shot_count == self.sea.rules.cell_count:
            raise ValueError("every cell is already shot")
        with nogil:
            cell = c.player_choose(self.player)
        return cell

    def choose_salvo(self, int count, bint disarms):
        cdef c.Salvo salvo
        if not 0 < count <= self.sea.rules.cell_count - self.player.position.shot_count:
            raise ValueError(f"there are not {count} cells left to shoot")
        salvo.count, salvo.disarms = count, disarms
        with nogil:
            c.player_choose_salvo(self.player, &salvo)
        return [salvo.cells[i] for i in range(count)]

    def record(self, fields):
        cdef c.Shot shot = self.sea.shot(fields)
        if c.player_has_shot(self.player, shot.cell):
            raise ValueError(f"cell {shot.cell} is already shot")
        c.player_record(self.player, shot)

    def play(self, Placer dealer not None, uint64_t seed, uint64_t first, int count,
             bint record):
        cdef const c.Placer *placer = dealer.ready(self.sea)
        shots = bytearray(count * <Py_ssize_t>sizeof(uint16_t))
        cdef uint16_t *counts = <uint16_t *>PyByteArray_AsString(shots)
        cdef MoveBuffer buffer = MoveBuffer(record * count)
        cdef bint legal
        with nogil:
            legal = c.play_games(self.player, placer, seed, first, count, counts, buffer.moves)
        if not legal:
            raise RuntimeError("a built-in strategy fired an illegal shot")
        return shots, [buffer.read(self.sea, i, counts[i]) for i in range(record * count)]

    def duel(self, Player other not None, dealers, tuple firing, bint shown, int duels, series,
             bint record):
        cdef c.Pairing pairing
        cdef AdaptivePlacer adaptive
        cdef Placer placer
        cdef Player player
        cdef int count = len(series)
        if other is self or other.sea is not self.sea:
            raise ValueError("expected two players of one sea")
        pairing.firing, pairing.shown, pairing.duels = firing_from(firing), shown, duels
        for i, player in enumerate((self, other)):
            adaptive = dealers[i] if isinstance(dealers[i], AdaptivePlacer) else None
            placer = dealers[i] if adaptive is None else adaptive.fallback
            pairing.sides[i] = c.Side(player.player, placer.ready(self.sea), NULL)
            if adaptive is not None:
                if count > 1:
                    raise ValueError("an adaptive placer serves one series")
                pairing.sides[i].adaptive = adaptive.adaptive
        listed = bytearray(count * sizeof(c.Series))
        cdef c.Series *each = <c.Series *>PyByteArray_AsString(listed)
        for i, (seeds, first_game, opener) in enumerate(series):
            each[i].seeds, each[i].first_game, each[i].opener = seeds, first_game, bool(opener)
        cdef Py_ssize_t sides = <Py_ssize_t>count * duels * c.SEATS
        table = bytearray(sides * <Py_ssize_t>sizeof(c.SideRecord))
        cdef c.SideRecord *records = <c.SideRecord *>PyByteArray_AsString(table)
        cdef MoveBuffer buffer = MoveBuffer(record * sides)
        cdef bint legal
        with nogil:
            legal = c.play_series(&pairing, each, count, records, buffer.moves)
        if not legal:
            raise RuntimeError("a built-in strategy fired an illegal shot")
        return table, [buffer.read(self.sea, i, records[i].shots) for i in range(record * sides)]
