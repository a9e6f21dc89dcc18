"""Two entries side by side, with the evidence that their means differ."""

from dataclasses import dataclass

import numpy as np

from simcli.players.faults import FAULT_KINDS
from simcli.runfolder.scores import Games, Score, score_of
from simcli.stats.difference import Betting, Evidence, count_differences, welch


@dataclass(frozen=True, order=True)
class Change:
    """A game that came out differently."""

    game: int
    before: str
    after: str


@dataclass(frozen=True)
class Contrast:
    """Either side may be missing. A paired contrast holds only the games in common."""

    base: Score | None
    new: Score | None
    test: str | None = None
    evidence: Evidence | None = None
    changed: int | None = None  # None when games were not set against each other
    first_change: Change | None = None


def _outcome(games: Games, place: int) -> str:
    fault = games.faults[place]
    return f"a {FAULT_KINDS[fault]} fault" if fault else f"{games.shots[place]} shots"


def changes(base: Games, new: Games) -> tuple[int, Change | None]:
    """How many of the same games differ, and the first of them."""
    places = np.flatnonzero((base.shots != new.shots) | (base.faults != new.faults))
    if not places.size:
        return 0, None
    first = int(places[0])
    return places.size, Change(
        int(base.numbers[first]), _outcome(base, first), _outcome(new, first)
    )


def in_common(base: Games, new: Games) -> tuple[Games, Games]:
    if np.array_equal(base.numbers, new.numbers):
        return base, new
    _, left, right = np.intersect1d(base.numbers, new.numbers, True, return_indices=True)
    return base.pick(left), new.pick(right)


def paired(base: Score, new: Score, reach: int) -> Contrast:
    """`reach` is the most by which two games can differ."""
    assert base.games
    assert new.games
    before, after = in_common(base.games, new.games)
    evidence = Betting(count_differences(after.shots - before.shots, reach), [len(after.shots)])
    if before is not base.games:
        base = score_of(base.strategy, base.placer, base.touching, before)
        new = score_of(new.strategy, new.placer, new.touching, after)
    return Contrast(base, new, "paired", evidence, *changes(before, after))


def unpaired(base: Score, new: Score) -> Contrast:
    enough = min(base.moments.games, new.moments.games) > 1
    return Contrast(base, new, "welch", welch(base.moments, new.moments) if enough else None)
