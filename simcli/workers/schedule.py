"""Cuts lanes of units into chunks, keeps the workers fed, and puts the records back in order.

Chunks are sized by the clock, but a unit depends only on its lane and its number, so how the work
was cut never shows in a result. A lane whose units depend on earlier ones is cut at its blocks.
"""

import heapq
import logging
import queue
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from typing import Any

import numpy as np

from simcli.base.errors import RunError
from simcli.workers.lane import MAX_CHUNK, Lane
from simcli.workers.pool import WorkerLost, Workers
from simcli.workers.records import Batch, Leads, Note, Records, Work, play_bundle

_CHUNKS_PER_WORKER = 2  # one in play and one waiting
_BATCH_BYTES = 1 << 19  # of all lanes together
# A unit comes out once every lane has played it, so a chunk of each should fit in this time.
_ROUND_SECONDS = 3.0
# With so many lanes for each chunk in play, their chunks are too short to hand over one by one.
_BUNDLED_LANES, _LARGEST_BUNDLE = 16, 256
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
        # Heaps, so that no step scans the lanes. An entry is renewed when it comes to the top.
        self._queued = [lane.turn for lane in self._lanes]  # each lane's latest entry in `_turns`
        self._turns = sorted((turn, index) for index, turn in enumerate(self._queued))
        self._readies = sorted((lane.ready, index) for index, lane in enumerate(self._lanes))
        self._weight = sum(lane.weight for lane in self._lanes)
        self._deadly = set[int]()  # the lanes that have lost a worker, and so may be to blame
        self._record, self._workers, self._watch = record, workers, watch
        self._done, self._end = units.start, units.stop
        self._in_flight: dict[Future[Any], list[tuple[int, range]]] = {}  # lanes and their chunks
        self._bundle = 1  # the chunks to hand over together
        self._reports = queue.SimpleQueue[tuple[int, Records]]()  # from chunks still in play
        self._trial: Future[Any] | None = None  # a suspect unit, which plays alone
        self._death_reported = -1  # the last value of `_done` at which a death was reported

    def batches(self) -> Iterator[Batch]:
        """Twice a second comes one of no units, so that the reader can act on the clock."""
        size = max(1, _BATCH_BYTES // self._record.itemsize // len(self._lanes))
        beat = time.monotonic()
        while self._done < self._end:
            self._feed()
            self._collect()
            self._feed()
            while self._done < (ready := self._ready()):
                yield self._take(min(ready, self._done + size))
            self._blame()
            if time.monotonic() - beat >= _BEAT_SECONDS:
                beat = time.monotonic()
                costly = ((i, lane) for i, lane in enumerate(self._lanes) if lane.work.costly)
                yield self._take(self._done, tuple((i, r) for i, it in costly for r in it.waiting))

    def retire(self, lanes: Iterable[int]) -> None:
        """Their later units are not played, and have zeros for records."""
        for lane in lanes:
            self._weight -= self._lanes[lane].weight
            self._lanes[lane].retire()

    def _ready(self) -> int:
        """Returns the first unit that some lane lacks."""
        while (top := self._readies[0])[0] != (ready := self._lanes[top[1]].ready):
            heapq.heapreplace(self._readies, (ready, top[1]))
        return ready

    def _queue(self, index: int) -> None:
        self._queued[index] = turn = self._lanes[index].turn
        heapq.heappush(self._turns, (turn, index))

    def _next_lane(self) -> int:
        while (top := self._turns[0])[0] != self._lanes[index := top[1]].turn:
            if heapq.heappop(self._turns)[0] == self._queued[index]:
                self._queue(index)
        return index

    def _deadly_units(self) -> Iterator[tuple[int, str, Work]]:
        lanes = (self._lanes[index] for index in sorted(self._deadly))
        return ((*lane.deadly, lane.work) for lane in lanes if lane.deadly)

    def _take(self, stop: int, leads: Leads = ()) -> Batch:
        units, self._done = range(self._done, stop), stop
        table = np.zeros((len(self._lanes), len(units)), self._record)
        raw = table.view(np.uint8).reshape(len(self._lanes), -1)  # NumPy copies fields slowly
        seconds, notes = np.zeros(len(self._lanes)), list[tuple[int, Note]]()
        for index, lane in enumerate(self._lanes if units else ()):
            if parts := lane.take(stop):
                self._weight -= sum(part.weight for part in parts)
                joined = np.frombuffer(b"".join(part.table for part in parts), np.uint8)
                raw[index, -len(joined) :] = joined
                seconds[index] = sum(part.seconds for part in parts)
                notes += ((index, note) for part in parts for note in part.notes)
        notes.sort(key=lambda pair: pair[1][0])
        return Batch(units, table, seconds, tuple(notes), leads)

    def _feed(self) -> None:
        slots = _CHUNKS_PER_WORKER * self._workers.count()
        ahead = 1 if self._weight > _MOST_HELD else 2 * slots * MAX_CHUNK
        horizon = min(self._end, self._done + ahead, *(unit for unit, *_ in self._deadly_units()))
        while len(self._in_flight) < slots and self._trial not in self._in_flight:
            lane = self._lanes[index := self._next_lane()]
            if lane.next_unit >= horizon or ((alone := lane.suspect) and self._in_flight):
                return
            chunks = [(index, lane.next_chunk())]
            future: Future[Any]
            if lane.work.block:
                report = partial(self._report, index)
                future = self._workers.submit_reporting(lane.work.play, chunks[0][1], report)
            elif lane.work.costly or self._deadly or len(self._lanes) < _BUNDLED_LANES * slots:
                future = self._workers.submit(lane.work.play, chunks[0][1])
            else:
                while len(chunks) < self._bundle:
                    lane = self._lanes[index := self._next_lane()]
                    if lane.next_unit >= horizon or lane.work.costly or lane.work.block:
                        break
                    chunks.append((index, lane.next_chunk()))
                calls = [partial(self._lanes[index].work.play, units) for index, units in chunks]
                future = self._workers.submit(play_bundle, calls, self._workers.chunk_seconds)
            self._in_flight[future] = chunks
            self._trial = future if alone else None

    def _report(self, index: int, records: Records) -> None:
        self._reports.put((index, records))

    def _receive(self, index: int, records: Records) -> None:
        if records.units.stop > (lane := self._lanes[index]).ready:
            self._watch(index, records)
            self._weight -= lane.weight
            lane.receive(records)
            self._weight += lane.weight

    def _collect(self) -> None:
        longest = _ROUND_SECONDS * min(1, self._workers.count() / len(self._lanes))
        seconds = min(self._workers.chunk_seconds, longest)
        done = wait(self._in_flight, _BEAT_SECONDS, FIRST_COMPLETED).done
        while not self._reports.empty():
            self._receive(*self._reports.get())
        for future in done:
            chunks = self._in_flight.pop(future)
            try:
                found = future.result()
                played = found if isinstance(found, list) else [found]
                self._bundle = min(2 * len(played), _LARGEST_BUNDLE)
                for (index, units), records in zip(chunks, played, strict=False):
                    self._lanes[index].finish(units, records, seconds)
                    self._receive(index, records)
                for index, units in chunks[len(played) :]:
                    self._lanes[index].put_back(units)
            except WorkerLost as death:
                for index, units in chunks:
                    self._lanes[index].lose(units, str(death))
                    self._deadly.add(index)
                if self._death_reported < self._done:
                    self._death_reported = self._done
                    _log.warning("a worker %s; its games are played again", death)
            except MemoryError:
                raise RunError("out of memory") from None
            for index, _ in chunks:
                if self._lanes[index].turn < self._queued[index]:  # it has units to play again
                    self._queue(index)

    def _blame(self) -> None:
        """Once every unit before a deadly one is out."""
        for unit, death, work in self._deadly_units():
            if unit <= self._done:
                name = work.name.replace("{}", str(unit), 1)
                name = f"the block that begins with {name}" if work.block else name
                raise RunError(f"{name} keeps killing workers: the last {death}")
