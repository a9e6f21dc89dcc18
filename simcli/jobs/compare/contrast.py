"""Two entries side by side, with the evidence that their means differ."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from simcli.base.errors import InputError
from simcli.players.faults import FAULT_KINDS
from simcli.runfolder.scores import Games, Score, Totals
from simcli.stats.difference import Betting, Evidence, count_differences, welch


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


def _outcome(games: Games, place: int) -> str:
    fault = games.faults[place]
    return f"a {FAULT_KINDS[fault]} fault" if fault else f"{games.shots[place]} shots"


def changes(base: Games, new: Games) -> tuple[int, Change | None]:
    """How many of the same games differ, and the first of them."""
    places = np.flatnonzero((base.shots != new.shots) | (base.faults != new.faults))
    if not places.size:
        return 0, None
    first = int(places[0])
    game, before, after = int(base.numbers[first]), _outcome(base, first), _outcome(new, first)
    return places.size, Change(game, f"game {game} changed from {before} to {after}")


def _in_common(base: Iterable[Games], new: Iterable[Games]) -> Iterator[tuple[Games, Games]]:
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


def paired(base: Score, new: Score, reach: int) -> Contrast:
    """`reach` is the most by which two games can differ."""
    assert base.games
    assert new.games
    counts, totals = count_differences(np.zeros(0, np.int64), reach), (Totals(), Totals())
    changed, first_change = 0, None
    for before, after in _in_common(base.games, new.games):
        counts += count_differences(after.shots - before.shots, reach)
        totals[0].add(before)
        totals[1].add(after)
        count, first = changes(before, after)
        changed, first_change = changed + count, first_change or first
    if not totals[0].games:
        raise InputError(f"the runs have no game of {new.strategy} in common")
    base, new = (
        total.score(side.strategy, side.placer, side.touching, None)
        for total, side in zip(totals, (base, new), strict=True)
    )
    return Contrast(base, new, "paired", Betting(counts, [totals[0].games]), changed, first_change)


def unpaired(base: Score, new: Score) -> Contrast:
    enough = min(base.moments.games, new.moments.games) > 1
    return Contrast(base, new, "welch", welch(base.moments, new.moments) if enough else None)
