"""`compare -s BASE -s NEW`: plays paired games until the answer is known.

The bound holds however often it is looked at. It is looked at after set numbers of games, so that
the result does not depend on how the workers cut the games up.
"""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from simcli.game.rules import reach
from simcli.jobs.compare.contrast import Change, Contrast, changes
from simcli.jobs.compare.verdict import Comparison, Gate, Judgement, judge
from simcli.jobs.run.session import open_play
from simcli.runfolder.scores import Games, Score
from simcli.runfolder.writer import RunWriter
from simcli.settings.config import Config
from simcli.stats.difference import Betting, Moments, count_differences, open_horizons
from simcli.stats.tally import BLOCK, fault_codes
from simcli.workers.batch import Batch

MOST_GAMES = 200_000

_FIRST_LOOK = 20
_LOOK_GROWTH = 1.1


class _Row:
    """The running counts of one row. They do not grow with the games."""

    def __init__(self, config: Config, row: int) -> None:
        self._places = [row, row + len(config.entries) // 2]
        self._entries = [config.entries[place] for place in self._places]
        self._reach, self._horizons = reach(config.board, config.fleet), open_horizons(config.games)
        self._counts = count_differences(np.zeros(0, np.int64), self._reach)
        self._totals = np.zeros(2, np.int64)
        self._faults = np.zeros(2, np.int64)
        self._changed = 0
        self._first_change: Change | None = None

    def add(self, batch: Batch) -> None:
        shots = batch.table[self._places].astype(np.int64)
        self._counts += count_differences(shots[1] - shots[0], self._reach)
        self._totals += shots.sum(axis=1)
        numbers = np.arange(batch.units.start, batch.units.stop)
        faults = fault_codes(batch)[self._places].astype(np.int8)
        self._faults += np.count_nonzero(faults, axis=1)
        changed, first = changes(*(Games(numbers, shots[side], faults[side]) for side in (0, 1)))
        self._changed += changed
        self._first_change = self._first_change or first

    def contrast(self) -> Contrast:
        games = int(self._counts.sum())
        base, new = (
            Score(*entry.labels, Moments(games, total / games, math.nan), faults)
            for entry, total, faults in zip(
                self._entries, self._totals.tolist(), self._faults.tolist(), strict=True
            )
        )
        evidence = Betting(self._counts, self._horizons)
        return Contrast(base, new, "sequential", evidence, self._changed, self._first_change)


def _is_known(row: Judgement) -> bool:
    if row.gate.identical:
        return bool(row.contrast.changed)
    if row.shown_worse or row.verdict == "better":
        return True
    return row.verdict == "worse" if row.gate.require == "better" else row.shown_not_worse


def _cut_at_looks(batches: Iterable[Batch], games: int) -> Iterator[tuple[Batch, bool]]:
    look = min(_FIRST_LOOK, games)
    for batch in batches:
        while batch.units and batch.units.stop >= look:
            head, batch = batch.split(look)
            yield head, True
            look = min(BLOCK * math.ceil(look * _LOOK_GROWTH / BLOCK), games)
        if batch.units:
            yield batch, False


def follow(
    config: Config, gate: Gate, batches: Iterable[Batch], writer: RunWriter | None = None
) -> Comparison:
    """Reads games in order until every row is known."""
    counts = [_Row(config, row) for row in range(len(config.entries) // 2)]
    rows: list[Judgement] = []
    played, known = 0, False
    try:
        for batch, look in _cut_at_looks(batches, config.games):
            if writer:
                writer.add(batch)
            for row in counts:
                row.add(batch)
            if look:
                rows, played = judge([row.contrast() for row in counts], gate), batch.units.stop
                if known := (any if gate.identical else all)(map(_is_known, rows)):
                    break
    except KeyboardInterrupt:
        if not rows:
            raise
        return Comparison(rows, [f"Interrupted after {played:,} paired games."], interrupted=True)
    if writer:
        writer.end_plan()
    ending = "when the answer was known" if known else "at the limit, which --games raises"
    return Comparison(rows, [f"Paired; stopped {ending}."])


def compare_strategies(config: Config, gate: Gate) -> Comparison:
    """The two strategies of `config` are BASE and NEW. Games are kept only if it has an `out`."""
    with open_play(config, keep=bool(config.out)) as play:
        return follow(config, gate, play.batches, play.writer)
