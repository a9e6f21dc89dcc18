cdef class Episodes:
    cdef Placer placer
    cdef c.Episode *episodes
    cdef int count
    cdef readonly bytearray observations, unshot

    def __cinit__(self, Placer placer not None, seeds):
        cdef const c.Placer *dealer = placer.ready(placer.sea)
        cdef Py_ssize_t cells = placer.sea.rules.cell_count, i
        cdef c.Episode *episode
        if not len(seeds):
            raise ValueError("expected at least one seed")
        self.placer, self.count = placer, len(seeds)
        self.observations = bytearray(self.count * c.OBSERVATION_PLANES * cells)
        self.unshot = bytearray(self.count * cells)
        self.episodes = <c.Episode *>c.allocate_zeros(self.count * sizeof(c.Episode))
        if not self.episodes:
            raise MemoryError()
        cdef uint8_t *observations = <uint8_t *>PyByteArray_AsString(self.observations)
        cdef uint8_t *unshot = <uint8_t *>PyByteArray_AsString(self.unshot)
        for i in range(self.count):
            episode = &self.episodes[i]
            episode.placer, episode.seed = dealer, seeds[i]
            episode.observation = observations + i * c.OBSERVATION_PLANES * cells
            episode.unshot = unshot + i * cells
        self.begin()

    def __dealloc__(self):
        c.release(self.episodes)

    def begin(self):
        cdef int i
        with nogil:
            for i in range(self.count):
                c.episode_begin(&self.episodes[i])

    def begin_one(self, int i, seed=None):
        if not 0 <= i < self.count:
            raise IndexError(i)
        if seed is not None:
            self.episodes[i].seed, self.episodes[i].next_game = seed, 0
        c.episode_begin(&self.episodes[i])

    def games(self):
        return [(e.next_game - 1, (<const char *>e.cells)[:e.steps])
                for e in self.episodes[:self.count]]

    def restore(self, games):
        cdef int i
        for i, (number, cells) in zip(range(self.count), games, strict=True):
            self.episodes[i].next_game = number
            c.episode_begin(&self.episodes[i])
            for cell in cells:
                c.episode_step(&self.episodes[i], self.placer.sea.cell(cell))

    def step_first(self, int cell):
        return <int>c.episode_step(self.episodes, self.placer.sea.cell(cell))

    def step(self, bytes packed not None):
        if len(packed) != self.count * <Py_ssize_t>sizeof(int64_t):
            raise ValueError("every episode needs one cell")
        cdef const int64_t *cells = <const int64_t *><const char *>packed
        cdef int i
        for i in range(self.count):
            if not 0 <= cells[i] < self.placer.sea.rules.cell_count:
                raise ValueError(f"cell {cells[i]} is off the board")
        found = bytearray(self.count)
        cdef char *stages = PyByteArray_AsString(found)
        with nogil:
            for i in range(self.count):
                stages[i] = c.episode_step(&self.episodes[i], <int>cells[i])
        return found
