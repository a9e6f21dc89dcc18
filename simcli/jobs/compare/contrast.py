"""Two entries side by side, with the evidence that their means differ."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from simcli.base.errors import InputError
from simcli.jobs.compare.scores import GameScores, Score, Totals
from simcli.players.faults import FAULT_KINDS
from simcli.players.notes import LUCK_UNIT
from simcli.settings.config import Labels
from simcli.stats.inference import (
    Bets,
    Betting,
    Evidence,
    count_differences,
    share_differences,
    sized_bets,
    welch,
)
from simcli.stats.tally import adjusted_reach


@dataclass(frozen=True, order=True)
class Change:
    """A game, or a series, that came out differently."""

    game: int
    words: str


@dataclass(frozen=True)
class Contrast:
    """Either side may be missing. A paired contrast holds only the games in common."""

    base: Score | None
    new: Score | None
    test: str | None = None
    evidence: Evidence | None = None
    changed: int | None = None  # None when games were not set against each other
    first_change: Change | None = None
    excused: bool = False  # its mean may move without failing


def _outcome(games: GameScores, place: int) -> str:
    fault = games.faults[place]
    return f"a {FAULT_KINDS[fault]} fault" if fault else f"{games.shots[place]} shots"


def changes(base: GameScores, new: GameScores) -> tuple[int, Change | None]:
    """How many of the same games differ, and the first of them."""
    places = np.flatnonzero((base.shots != new.shots) | (base.faults != new.faults))
    if not places.size:
        return 0, None
    first = int(places[0])
    game, before, after = int(base.numbers[first]), _outcome(base, first), _outcome(new, first)
    return places.size, Change(game, f"game {game} changed from {before} to {after}")


def _in_common(
    base: Iterable[GameScores], new: Iterable[GameScores]
) -> Iterator[tuple[GameScores, GameScores]]:
    """The games that both sides have, a stretch at a time."""
    others = iter(new)
    after = next(others, None)
    for before in base:
        while after:
            if np.array_equal(before.numbers, after.numbers):
                yield before, after
            else:
                _, left, right = np.intersect1d(before.numbers, after.numbers, True, True)
                yield before.pick(left), after.pick(right)
            if (last := after.numbers[-1]) <= before.numbers[-1]:
                after = next(others, None)
            if last >= before.numbers[-1]:
                break


class Pairs:
    """The running counts of paired games. They do not grow with the games."""

    def __init__(self, reach: int, adjusted: bool) -> None:
        """`reach` is the most by which the plain shots of two games can differ."""
        self._reach, self._adjusted = adjusted_reach(reach) if adjusted else reach, adjusted
        self._counts = count_differences(np.zeros(0, np.int64), self._reach)
        self._totals = Totals(adjusted), Totals(adjusted)
        self._changed = 0
        self._first_change: Change | None = None

    @property
    def games(self) -> int:
        return self._totals[0].games

    def add(self, base: GameScores, new: GameScores) -> None:
        if self._adjusted:
            self._counts += share_differences(new.adjusted - base.adjusted, self._reach, LUCK_UNIT)
        else:
            self._counts += count_differences(new.shots - base.shots, self._reach)
        self._totals[0].add(base)
        self._totals[1].add(new)
        count, first = changes(base, new)
        self._changed, self._first_change = self._changed + count, self._first_change or first

    def contrast(self, labels: Iterable[Labels], test: str, bets: Bets) -> Contrast:
        base, new = (t.score(own) for t, own in zip(self._totals, labels, strict=True))
        counts = self._counts / LUCK_UNIT if self._adjusted else self._counts
        return Contrast(base, new, test, Betting(counts, bets), self._changed, self._first_change)


def paired(base: Score, new: Score, reach: int) -> Contrast:
    """Both are of adjusted shots, or neither is."""
    assert base.games
    assert new.games
    adjusted = base.plain is not None
    pairs = Pairs(reach, adjusted)
    for before, after in _in_common(base.games, new.games):
        pairs.add(before, after)
    if not pairs.games:
        raise InputError(f"the runs have no game of {new.strategy} in common")
    labels = ((side.strategy, side.placer, side.touching) for side in (base, new))
    return pairs.contrast(labels, "paired", sized_bets([pairs.games], calm=adjusted))


def unpaired(base: Score, new: Score) -> Contrast:
    enough = min(base.moments.games, new.moments.games) > 1
    return Contrast(base, new, "welch", welch(base.moments, new.moments) if enough else None)
