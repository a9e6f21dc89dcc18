# In the order of Method in placers/uniform.h.
cdef tuple METHODS = ("rejection", "bounded rejection", "profile DP", "MCMC",
                      "jammed", "undecided", "impossible")
cdef tuple FAILURES = METHODS[4:] + ("dead ends",)


def heuristic_placers():
    found = {}
    while c.HEURISTICS[len(found)].name:
        found[c.HEURISTICS[len(found)].name.decode()] = c.HEURISTICS[len(found)].summary.decode()
    return found


def weighted_placers():
    found = {}
    while c.WEIGHTINGS[len(found)].name:
        found[c.WEIGHTINGS[len(found)].name.decode()] = c.WEIGHTINGS[len(found)].summary.decode()
    return found


cdef class Placer:
    cdef Sea sea
    cdef c.Placer placer
    cdef readonly str method

    def __cinit__(self, Sea sea not None, str name, bytes ends=b""):
        cdef bint fits
        self.sea = sea
        self.placer.rules = sea.rules
        if ends:
            self.take_list(ends)
            self.method = "list"
        elif name in heuristic_placers():
            self.placer.heuristic = &c.HEURISTICS[<int>list(heuristic_placers()).index(name)]
            with nogil:
                fits = c.heuristics_fit(sea.rules)
            self.method = "heuristic" if fits else "dead ends"
        else:
            with nogil:
                self.placer.uniform = c.uniform_create(sea.rules)
            if not self.placer.uniform:
                raise MemoryError()
            self.method = METHODS[self.placer.uniform.method]
            if name != "uniform" and self.deals:
                self.fit_weights(list(weighted_placers()).index(name))

    def __dealloc__(self):
        c.uniform_destroy(<c.Uniform *>self.placer.uniform)
        c.release(<void *>self.placer.weights)
        PyMem_Free(<void *>self.placer.listed)

    cdef fit_weights(self, int weighting):
        with nogil:
            self.placer.weights = c.weights_fit(&c.WEIGHTINGS[weighting], self.placer.rules,
                                                self.placer.uniform)
        if not self.placer.weights:
            raise MemoryError()

    cdef take_list(self, bytes ends):
        cdef int ships = self.sea.rules.ship_count
        cdef Py_ssize_t count = len(ends) // (2 * ships), i
        if len(ends) != count * 2 * ships:
            raise ValueError(f"every layout needs {ships} ships")
        cdef c.Layout *layouts = <c.Layout *>PyMem_Malloc(count * sizeof(c.Layout))
        if not layouts:
            raise MemoryError()
        self.placer.listed, self.placer.listed_count = layouts, count
        for i in range(count * ships):
            layouts[i // ships].ships[i % ships] = self.sea.placement(ends[2 * i : 2 * i + 2])
        for i in range(count):
            c.sort_ships(layouts[i].ships, ships)

    @property
    def deals(self):
        return self.method not in FAILURES

    cdef const c.Placer *ready(self, Sea sea) except NULL:
        if sea is not self.sea:
            raise ValueError("the placer is for another sea")
        if not self.deals:
            raise ValueError(f"the placer cannot deal: {self.method}")
        return &self.placer

    def deal(self, uint64_t seed, uint64_t game):
        cdef const c.Placer *placer = self.ready(self.sea)
        cdef c.Layout layout
        with nogil:
            layout = c.placer_deal(placer, seed, game)
        return self.sea.ships(layout)
