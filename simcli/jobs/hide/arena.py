"""Plays one strategy on the layouts that a search asks about, and keeps the account.

No game number is used in two rounds, so whatever is played later is fresh.
"""

import logging
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from simcli.game.placer import Placer
from simcli.jobs.hide.space import Layouts, Scores, Space
from simcli.jobs.run.bar import Bar
from simcli.jobs.run.unit import Games, block_of
from simcli.players.faults import FAULTS_BEFORE_FORFEIT
from simcli.players.notes import Fault
from simcli.settings.config import Entry
from simcli.settings.hide import FEWEST_GAMES_EACH, Search
from simcli.workers.pool import Workers
from simcli.workers.records import Work
from simcli.workers.schedule import Schedule

_MOST_LISTED = 1 << 14  # a list travels with each of its chunks
_PACE_KNOWN_SECONDS, _LONG_SECONDS, _SHORT_SECONDS = 10, 1800, 300

_log = logging.getLogger(__name__)


class TooManyFaults(Exception):
    """The message says how many."""


class Arena:
    def __init__(self, search: Search, space: Space, workers: Workers, bar: Bar) -> None:
        self.space, self._search, self._workers, self._bar = space, search, workers, bar
        self.played, self.faults, self.first_fault = 0, Counter[str](), ""
        # The best so far, in order. Until a search names some, those of the longest games stand in.
        self.leaders: Layouts = np.zeros((0, len(search.fleet)), np.intp)
        self._stand_ins, self._longest = self.leaders, float(sum(search.fleet))
        self.exact_cost = len(space.images(self.leaders))  # in games a layout
        self._next_game, self._streak = 0, range(0)
        self._began: float | None = time.monotonic()

    def games(self, placers: Sequence[Placer], count: int) -> Iterator[Scores]:
        """Pieces of [placer, game], NaN for a fault. The placers share their game numbers."""
        search, [spec] = self._search, self._search.strategy
        entries = (Entry(spec, placer, self.space.rules) for placer in placers)
        plays = (Games(entry, search.seed, search.limits, with_moves=False) for entry in entries)
        block = partial(block_of, first=self._next_game) if spec.source else None
        works = [Work(play, f"game {{}} of {spec.name}", block=block) for play in plays]
        units = range(self._next_game, self._next_game + count)
        self._next_game = units.stop
        for batch in Schedule(works, np.dtype(np.uint16), units, self._workers).batches():
            shots = batch.table.astype(np.float64)
            for lane, fault in batch.noted(Fault):
                game = fault.unit - batch.units.start
                shots[lane, game] = np.nan
                if excess := self._count_fault(fault, self.played + game * len(placers) + lane):
                    self.played += game * len(placers) + lane + 1
                    yield shots[:, :game]
                    raise TooManyFaults(excess)
            self.played += shots.size
            self._bar.update(shots.size)
            self._warn_if_slow()
            yield shots

    def in_turn(self, layouts: Layouts) -> Placer:
        """It deals the first of them in the next game."""
        return self.space.placer(np.roll(layouts, self._next_game % len(layouts), axis=0))

    def floored(self, shots: Scores) -> Scores:
        """A fault counts as a game without a miss, so that no search is drawn to it."""
        return np.nan_to_num(shots, nan=sum(self._search.fleet))

    def sample(self, layouts: Layouts, games: int) -> Scores:
        """Each layout's mean over so many games of its own."""
        return self._means(layouts[None], games)

    def exact(self, layouts: Layouts) -> Scores:
        """The true means, if the shooter leaves nothing to chance but how it turns the board.

        Games of one number turn it alike, so a layout's images meet each turn once.
        """
        return self._means(self.space.images(layouts), 1)

    def _means(self, lanes: Layouts, games: int) -> Scores:
        parts = np.split(lanes, range(_MOST_LISTED, lanes.shape[1], _MOST_LISTED), axis=1)
        return np.concatenate([self._round(part, games) for part in parts])

    def _round(self, lanes: Layouts, games: int) -> Scores:
        count, done = lanes.shape[1], 0
        totals, plays = np.zeros((2, count))
        try:
            for shots in self.games(list(map(self.in_turn, lanes)), count * games):
                places = np.arange(done, done := done + shots.shape[1]) % count
                totals += np.bincount(places, self.floored(shots).sum(axis=0), count)
                plays += np.bincount(places, minlength=count) * len(lanes)
        finally:
            means: Scores = totals / np.maximum(plays, 1)
            if self.leaders is self._stand_ins and means.max() > self._longest:
                order = np.argsort(-means, kind="stable")
                self._longest, order = means.max(), order[means[order] > sum(self._search.fleet)]
                self.leaders = self._stand_ins = lanes[0, order]
        return means

    def _count_fault(self, fault: Fault, place: int) -> str | None:
        """Says so if it is one too many."""
        self.faults[fault.kind] += 1
        self.first_fault = self.first_fault or fault.detail
        self._streak = range(self._streak.start if place == self._streak.stop else place, place + 1)
        if len(self._streak) == FAULTS_BEFORE_FORFEIT:
            return f"{FAULTS_BEFORE_FORFEIT} faults in a row"
        return "--max-faults" if self.faults.total() == self._search.max_faults else None

    def _warn_if_slow(self) -> None:
        if self._began is None or not self.played:
            return
        seconds, budget = time.monotonic() - self._began, self._search.games
        whole = budget * seconds / self.played
        if seconds > _PACE_KNOWN_SECONDS and whole > _LONG_SECONDS:
            self._began = None
            self._bar.clear()
            fewer = max(FEWEST_GAMES_EACH, int(float(f"{budget * _SHORT_SECONDS / whole:.1g}")))
            _log.warning(
                f"at this pace, {budget:,} games will take {whole / 3600:,.1f} hours, and "
                f"--games {fewer} would take {whole * fewer / budget / 60:.0f} minutes; "
                "Ctrl-C prints the best so far"
            )
