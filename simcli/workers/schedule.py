"""Cuts lanes of units into chunks, keeps the workers fed, and puts the records back in order.

Chunks are sized by the clock, but a unit depends only on its lane and its number, so how the work
was cut never shows in a result. A lane whose units depend on earlier ones is cut at its blocks.
"""

import logging
import queue
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from typing import Any

import numpy as np

from simcli.base.errors import RunError
from simcli.workers.pool import WorkerLost, Workers
from simcli.workers.records import Batch, Leads, Note, Records, Work

MAX_CHUNK = 1 << 15

_CHUNK_GROWTH = 64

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
        fits = int(len(last.units) * chunk_seconds / max(last.seconds, 1e-9))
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


_CHUNKS_PER_WORKER = 2  # one in play and one waiting
_BATCH_BYTES = 1 << 19  # of all lanes together
# A unit comes out once every lane has played it, so a chunk of each should fit in this time.
_ROUND_SECONDS = 3.0
_BEAT_SECONDS = 0.5
_MOST_HELD = 64 << 20  # bytes; with more waiting, only the units that they wait for are begun

_log = logging.getLogger(__name__)


class Schedule:
    """Work runs a bounded window ahead of whoever reads the batches."""

    def __init__(
        self,
        works: Sequence[Work],
        record: np.dtype[Any],
        units: range,
        workers: Workers,
        leads: Leads = (),
        watch: Callable[[int, Records], None] = lambda *_: None,
    ) -> None:
        """`watch` sees each chunk as it comes back, with its lane."""
        self._lanes = [Lane(w, range(max(units.start, w.start), units.stop)) for w in works]
        for lane, records in leads:
            self._lanes[lane].restore(records)
        self._record, self._workers, self._watch = record, workers, watch
        self._done, self._end = units.start, units.stop
        self._in_flight: dict[Future[Records], tuple[Lane, range]] = {}
        self._reports = queue.SimpleQueue[tuple[Lane, Records]]()  # from chunks still in play
        self._trial: Future[Records] | None = None  # a suspect unit, which plays alone
        self._death_reported = -1  # the last value of `_done` at which a death was reported

    def batches(self) -> Iterator[Batch]:
        """Twice a second comes one of no units, so that the reader can act on the clock."""
        size = max(1, _BATCH_BYTES // self._record.itemsize // len(self._lanes))
        beat = time.monotonic()
        while self._done < self._end:
            self._feed()
            self._collect()
            self._feed()
            while self._done < (ready := min(lane.ready for lane in self._lanes)):
                yield self._take(min(ready, self._done + size))
            self._blame()
            if time.monotonic() - beat >= _BEAT_SECONDS:
                beat = time.monotonic()
                costly = ((i, lane) for i, lane in enumerate(self._lanes) if lane.work.costly)
                yield self._take(self._done, tuple((i, r) for i, it in costly for r in it.waiting))

    def retire(self, lanes: Iterable[int]) -> None:
        """Their later units are not played, and have zeros for records."""
        for lane in lanes:
            self._lanes[lane].retire()

    def _take(self, stop: int, leads: Leads = ()) -> Batch:
        units, self._done = range(self._done, stop), stop
        table = np.zeros((len(self._lanes), len(units)), self._record)
        raw = table.view(np.uint8).reshape(len(self._lanes), -1)  # NumPy copies fields slowly
        seconds, notes = np.zeros(len(self._lanes)), list[tuple[int, Note]]()
        for index, lane in enumerate(self._lanes):
            if parts := lane.take(stop):
                joined = np.frombuffer(b"".join(part.table for part in parts), np.uint8)
                raw[index, -len(joined) :] = joined
                seconds[index] = sum(part.seconds for part in parts)
                notes += ((index, note) for part in parts for note in part.notes)
        notes.sort(key=lambda pair: pair[1][0])
        return Batch(units, table, seconds, tuple(notes), leads)

    def _feed(self) -> None:
        slots = _CHUNKS_PER_WORKER * self._workers.count()
        deadly = [lane.deadly[0] for lane in self._lanes if lane.deadly]
        full = sum(lane.weight for lane in self._lanes) > _MOST_HELD
        horizon = min(self._end, self._done + (1 if full else 2 * slots * MAX_CHUNK), *deadly)
        while len(self._in_flight) < slots and self._trial not in self._in_flight:
            lane = min(self._lanes, key=lambda lane: (lane.next_unit, not lane.suspect))
            if lane.next_unit >= horizon or ((alone := lane.suspect) and self._in_flight):
                return
            units = lane.next_chunk()
            if lane.work.block:
                report = partial(self._report, lane)
                future = self._workers.submit_reporting(lane.work.play, units, report)
            else:
                future = self._workers.submit(lane.work.play, units)
            self._in_flight[future] = lane, units
            self._trial = future if alone else None

    def _report(self, lane: Lane, records: Records) -> None:
        self._reports.put((lane, records))

    def _receive(self, lane: Lane, records: Records) -> None:
        if records.units.stop > lane.ready:
            self._watch(self._lanes.index(lane), records)
            lane.receive(records)

    def _collect(self) -> None:
        longest = _ROUND_SECONDS * min(1, self._workers.count() / len(self._lanes))
        done = wait(self._in_flight, _BEAT_SECONDS, FIRST_COMPLETED).done
        while not self._reports.empty():
            self._receive(*self._reports.get())
        for future in done:
            lane, units = self._in_flight.pop(future)
            try:
                lane.finish(units, future.result(), min(self._workers.chunk_seconds, longest))
                self._receive(lane, future.result())
            except WorkerLost as death:
                lane.lose(units, str(death))
                if self._death_reported < self._done:
                    self._death_reported = self._done
                    _log.warning("a worker %s; its games are played again", death)
            except MemoryError:
                raise RunError("out of memory") from None

    def _blame(self) -> None:
        """Once every unit before a deadly one is out."""
        for lane in self._lanes:
            if lane.deadly and lane.deadly[0] <= self._done:
                unit, death = lane.deadly
                name = lane.work.name.replace("{}", str(unit), 1)
                name = f"the block that begins with {name}" if lane.work.block else name
                raise RunError(f"{name} keeps killing workers: the last {death}")
