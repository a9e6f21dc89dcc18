"""Puts the units that are taken over from a stored run into the batches of a new one."""

import contextlib
import dataclasses
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from simcli.players.luck import Assessor, trust_for
from simcli.players.notes import Fault, Luck, Moves, Printed
from simcli.runfolder.folder import log_file
from simcli.runfolder.readback import Readback, Seat, seats_by_labels
from simcli.runfolder.schema import FAULTS, MOVES
from simcli.settings.config import BaseConfig, Config
from simcli.stats.forfeits import file_order
from simcli.workers.batch import Batch


class Share(NamedTuple):
    """The start of a lane."""

    lane: int
    source: Seat  # of the lane's first player, in the stored run
    units: int


def needs_moves(config: BaseConfig, lane: int) -> bool:
    """A bot's luck is worked out again from its moves, since only they show whether it peeks."""
    specs = config.lanes[lane]
    return config.keeps_moves(specs) or (config.has_luck and any(spec.source for spec in specs))


class _Queue:
    """Of notes with their lanes, in the order of their units."""

    def __init__(self, notes: Iterator[tuple[int, Fault | Luck | Moves]]) -> None:
        self._notes, self._next = notes, next(notes, None)

    def take(self, units: range) -> Iterator[tuple[int, Fault | Luck | Moves]]:
        while self._next and self._next[1].unit < units.stop:
            if self._next[1].unit >= units.start:
                yield self._next
            self._next = next(self._notes, None)


class Takeover:
    def __init__(
        self, stored: Readback, config: BaseConfig, shares: Sequence[Share], start: int
    ) -> None:
        self.starts = {share.lane: share.units for share in shares}  # the first to play, by lane
        self._stored, self._config = stored, config
        self._records = stored.records([share.source for share in shares], start)
        seats = {k: seat for k, seat in seats_by_labels(config).items() if seat.lane in self.starts}
        moving = {k: seat for k, seat in seats.items() if needs_moves(config, seat.lane)}
        files = [(MOVES, moving), (FAULTS, seats)]
        self._queues = [_Queue(stored.notes(name, own)) for name, own in files if own]
        unmoved = {s.lane: s.source for s in shares if not needs_moves(config, s.lane)}
        if config.has_luck and unmoved:
            self._queues.append(_Queue(stored.lucks(unmoved, start)))
        self._assessors = {}
        if isinstance(config, Config) and config.adjust_luck:
            seas = {r: Assessor(r, trust_for(r)) for r in map(config.rules, config.touching)}
            self._assessors = {lane: seas[e.rules] for lane, e in enumerate(config.entries)}

    def fill(self, batch: Batch) -> Batch:
        """The batches come in order, with zeros for what was not played."""
        units = batch.units
        if not units or units.start >= max(self.starts.values()):
            return batch
        table = batch.table.copy()
        records = np.array(list(itertools.islice(self._records, len(units))), table.dtype)
        for place, (lane, stop) in enumerate(self.starts.items()):
            if count := min(len(records), max(0, stop - units.start)):
                table[lane, :count] = records[:count, place]
        taken = [
            (lane, note)
            for queue in self._queues
            for lane, note in queue.take(units)
            if note.unit < self.starts[lane] and getattr(note, "kind", None) != "forfeit"
        ]
        lucks = [
            (lane, luck)
            for lane, note in (taken if self._assessors else ())
            for luck in self._assessors[lane].assess_all(self._config.seed, [note])
        ]
        logs = () if units.start else self._logs()
        notes = sorted([*logs, *batch.notes, *taken, *lucks], key=file_order)
        return dataclasses.replace(batch, table=table, notes=tuple(notes))

    def _logs(self) -> Iterator[tuple[int, Printed]]:
        """A log does not say which game printed what, so each is taken whole."""
        lanes = {s.name: lane for lane in reversed(self.starts) for s in self._config.lanes[lane]}
        for name, size in self._stored.progress.logs.items():
            if name in lanes:
                with contextlib.suppress(OSError):
                    data = (self._stored.folder / log_file(name)).read_bytes()[:size]
                    yield lanes[name], Printed(0, name, data.decode(errors="surrogateescape"))
