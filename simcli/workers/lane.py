"""One lane's way through its units: its next chunk, and its records put back in order."""

from collections import Counter, deque
from typing import NamedTuple

from simcli.workers.records import Records, Work

MAX_CHUNK = 1 << 15

_CHUNK_GROWTH = 64
# A chunk lasts this many times its overhead, such as a bot's start.
_FEWEST_STARTS, _MOST_STARTS = 4, 10

# A chunk whose worker died is played again in this many parts, and so on down to one unit.
_PARTS = 8
_LOSSES_TO_SUSPECT, _LOSSES_TO_BLAME = 2, 5


class Pace(NamedTuple):
    """How many seconds a chunk should last."""

    usual: float
    longest: float  # for one with much overhead


class Lane:
    def __init__(self, work: Work, units: range) -> None:
        self.work, self._end = work, units.stop
        self.ready = units.start  # every unit before this one has its records
        self.waiting: deque[Records] = deque()  # those of them not yet taken
        self.weight = 0  # of all the records that it holds
        self.deadly: tuple[int, str] | None = None  # a unit that kills workers, and how they die
        self._submitted, self._chunk_size, self._retired = units.start, 1, False
        self._again: list[range] = []  # lost or left over; the earliest is last
        self._losses: Counter[int] = Counter()  # by unit, when it was a chunk of its own
        self._early: dict[int, Records] = {}

    @property
    def next_unit(self) -> int:
        return self._again[-1].start if self._again else self._submitted

    @property
    def suspect(self) -> bool:
        """Whether the next unit must be played with no other beside it, to settle the blame."""
        return bool(self._again) and self._losses[self.next_unit] >= _LOSSES_TO_SUSPECT

    def next_chunk(self) -> range:
        if not self._again:
            self._again.append(range(self._submitted, self._end)[: self._chunk_size])
            self._submitted = self._again[0].stop
        units = self._again.pop()
        self._play_again(units[self._chunk_size :])
        return units[: self._chunk_size]

    def retire(self) -> None:
        self._retired, self._submitted, self.ready, self.weight = True, self._end, self._end, 0
        self.waiting, self._early, self._again, self.deadly = deque(), {}, [], None

    def regain(self, lead: Records) -> None:
        """Takes over from a schedule that was stopped."""
        if self.ready in lead.units and self.ready < self._end:
            self.waiting.append(lead.split(self.ready)[1].split(self._end)[0])
            self._submitted = self.ready = self.waiting[-1].units.stop
            self.weight += self.waiting[-1].weight

    def lose(self, units: range, death: str) -> None:
        """Their worker died."""
        if self._retired:
            return
        if len(units) == 1:
            self._losses[units.start] += 1
        if self._losses[units.start] == _LOSSES_TO_BLAME:
            self.deadly = min(filter(None, [self.deadly, (units.start, death)]))
            return
        size = -(-len(units) // _PARTS)
        self._play_again(*(units[start : start + size] for start in range(0, len(units), size)))

    def receive(self, asked: range, records: Records, pace: Pace) -> None:
        if self._retired:
            return
        self._losses.pop(asked.start, None)
        self._resize(records, pace)
        self._play_again(asked[len(records.units) :])
        self._early[asked.start] = records
        self.weight += records.weight
        while self.ready in self._early:
            self.waiting.append(self._early.pop(self.ready))
            self.ready = self.waiting[-1].units.stop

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

    def _resize(self, records: Records, pace: Pace) -> None:
        start, count = records.overhead, len(records.units)
        target = max(pace.usual, _FEWEST_STARTS * start, min(_MOST_STARTS * start, pace.longest))
        fits = int(count * target / max(records.seconds - start, 1e-9))
        self._chunk_size = max(
            1, min(fits, _CHUNK_GROWTH * max(count, self._chunk_size), MAX_CHUNK)
        )
