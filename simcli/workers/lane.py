"""Cuts one lane's units into chunks, and puts their records back in order."""

from collections import Counter, deque

from simcli.workers.records import Records, Work

MAX_CHUNK = 1 << 15

_CHUNK_GROWTH = 64
# A chunk counts as no quicker than this, or the quickest duels would come back by the megabyte.
_BYTES_A_SECOND = 12 << 20

# A chunk whose worker died is played again in this many parts, and so on down to one unit.
# A block is played again whole.
_PARTS = 8
_LOSSES_TO_SUSPECT, _LOSSES_TO_BLAME = 2, 5


class Lane:
    """Chooses one lane's next chunk, and puts its records back in order."""

    def __init__(self, work: Work, units: range) -> None:
        self.work, self._end = work, units.stop
        self.ready = units.start  # every unit before this one has its records
        self.waiting: deque[Records] = deque()  # those of them not yet taken
        self.weight = 0  # of all the records that it holds
        self.deadly: tuple[int, str] | None = None  # a unit that kills workers, and how they die
        self._submitted, self._chunk_size, self._retired = self._origin(), 1, False
        self._again: list[range] = []  # lost or left over; the earliest is last
        self._losses: Counter[int] = Counter()  # by unit, when it was a chunk of its own
        self._early: list[Records] = []  # beyond `ready`; the earliest is last

    @property
    def next_unit(self) -> int:
        return self._again[-1].start if self._again else self._submitted

    @property
    def suspect(self) -> bool:
        """Whether the next unit must be played with no other beside it, to settle the blame."""
        return bool(self._again) and self._losses[self.next_unit] >= _LOSSES_TO_SUSPECT

    @property
    def turn(self) -> tuple[int, bool]:
        """The lane with the least plays next."""
        return self.next_unit, not self.suspect

    def next_chunk(self) -> range:
        start, block = self.next_unit, self.work.block
        size = block(start).stop - start if block else self._chunk_size
        if not self._again:
            self._again.append(range(start, self._end)[:size])
            self._submitted = self._again[0].stop
        units = self._again.pop()
        self._play_again(units[size:])
        return units[:size]

    def retire(self) -> None:
        self._retired, self._submitted, self.ready, self.weight = True, self._end, self._end, 0
        self.waiting, self._early, self._again, self.deadly = deque(), [], [], None

    def restore(self, lead: Records) -> None:
        """Takes over from a schedule that was stopped."""
        if self.ready in lead.units and self.ready < self._end:
            self.waiting.append(lead.split(self.ready)[1].split(self._end)[0])
            self.ready = self.waiting[-1].units.stop
            self._submitted = self._origin()
            self.weight += self.waiting[-1].weight

    def put_back(self, units: range) -> None:
        if not self._retired:
            self._play_again(units)

    def lose(self, units: range, death: str) -> None:
        """Their worker died."""
        if self._retired:
            return
        size = len(units) if self.work.block else -(-len(units) // _PARTS)
        if size == len(units):
            self._losses[units.start] += 1
        if self._losses[units.start] == _LOSSES_TO_BLAME:
            self.deadly = min(filter(None, [self.deadly, (units.start, death)]))
            return
        self._play_again(*(units[start : start + size] for start in range(0, len(units), size)))

    def finish(self, asked: range, last: Records, chunk_seconds: float) -> None:
        """Takes note that a chunk has ended with these records, and sizes the next."""
        if self._retired:
            return
        self._losses.pop(asked.start, None)
        self._play_again(range(last.units.stop, asked.stop))
        seconds = max(last.seconds, len(last.table) / _BYTES_A_SECOND, 1e-9)
        fits = int(len(last.units) * chunk_seconds / seconds)
        most = _CHUNK_GROWTH * max(len(last.units), self._chunk_size)
        self._chunk_size = max(1, min(fits, most, MAX_CHUNK))

    def receive(self, records: Records) -> None:
        """Keeps the records, less any that it already has: a block may be played twice."""
        self._early = sorted([*self._early, records], key=lambda part: -part.units.start)
        self.weight += records.weight
        while self._early and self._early[-1].units.start <= self.ready:
            part = self._early.pop()
            if part.units.start < self.ready:
                self.weight -= part.weight
                part = part.split(self.ready)[1]
                self.weight += part.weight
            if part.units:
                self.waiting.append(part)
                self.ready = part.units.stop

    def take(self, stop: int) -> list[Records]:
        """The ready units before `stop`."""
        taken = []
        while self.waiting and self.waiting[0].units.start < stop:
            head, rest = self.waiting.popleft().split(stop)
            taken.append(head)
            self.weight -= head.weight
            if rest.units:
                self.waiting.appendleft(rest)
        return taken

    def _play_again(self, *parts: range) -> None:
        self._again = sorted(filter(None, [*self._again, *parts]), key=lambda part: -part.start)

    def _origin(self) -> int:
        """Returns the unit to play from in order to get the records from `ready` on."""
        block = self.work.block
        return block(self.ready).start if block and self.ready < self._end else self.ready
