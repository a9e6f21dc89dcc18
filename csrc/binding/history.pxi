cdef enum:
    MISSED = 1, OPEN, WRECKED  # a cell's states, as in episodes.h


cdef class HistoryBase:
    cdef readonly list shots
    cdef readonly bytearray _planes
    cdef readonly dict _open
    cdef dict indices
    cdef int width
    cdef bint infers

    def __init__(self, dict indices not None, int width, bint infers):
        self.indices, self.width, self.infers = indices, width, infers
        self.shots, self._planes, self._open = [], bytearray(2 * len(indices)), {}

    cpdef record(self, shot):
        self.shots.append(shot)
        index, answer = self.indices[shot.cell], shot.answer
        if answer == "miss":
            self._planes[index] = MISSED
            return
        if answer == "hit":
            self._planes[index], self._open[index] = OPEN, shot.cell
        else:
            self._planes[index] = WRECKED
        if shot.length:
            self._planes[len(self.indices) + index] = shot.length
        if shot.ship:
            bow, stern = shot.ship
            first, last = self.indices[bow], self.indices[stern]
            self._sink(range(first, last + 1, 1 if bow[1] == stern[1] else self.width))

    @staticmethod
    def record_each(histories, bytes cells not None, list misses not None, dict hits not None):
        cdef HistoryBase history
        cdef int place
        cdef uint8_t cell
        for place, cell in enumerate(cells):
            if (history := histories[place]) is None:
                raise TypeError("expected a history")
            if (hit := hits.get(place)) is not None:
                HistoryBase.record(history, hit)
            else:
                history.shots.append(misses[cell])
                history._planes[cell] = MISSED

    cdef _sink(self, indices):
        for index in indices:
            self._planes[index] = WRECKED
            self._open.pop(index, None)

    cpdef bytearray planes(self):
        # Where no sinking tells its cells, even a miss may show which they were.
        if self.infers and self._open:
            self._sink(set(self._open).difference(self.engine().open_hits()))
        return self._planes


cdef class PositionBase:
    cdef public HistoryBase _history
    cdef public Py_ssize_t _count
    cdef public tuple _pending

    def __init__(self, HistoryBase history not None, tuple pending not None = ()):
        self._history, self._count, self._pending = history, len(history.shots), pending

    def _planes(self):
        if self._history is None or self._pending or len(self._history.shots) != self._count:
            return self._rebuilt_planes()
        return HistoryBase.planes(self._history)
