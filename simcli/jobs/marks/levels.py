"""Tests a student against the entrants that stand for levels. No other student has a part in it."""

import functools
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from simcli.base.textio import Row
from simcli.jobs.compare.contests import StoredContest
from simcli.jobs.compare.runs import read_ranking
from simcli.jobs.compare.scores import Score
from simcli.jobs.compare.verdict import WIN_RATE, Judgement
from simcli.stats.standings import CLEARED_COLUMNS
from simcli.store.csvfile import records
from simcli.store.formats import SUMMARY
from simcli.store.store import Store

_CLOSE = 0.1  # of a level's mean shots or games cleared, or of all duels


class RunResults:
    """A figure is the mean over the placers and touching rules, and so are its interval's ends."""

    def __init__(self, store: Store) -> None:
        plan, self._ranking = store.plan, read_ranking(store)
        self.columns = CLEARED_COLUMNS if plan.shot_limit else ("mean_shots", "ci_low", "ci_high")
        self._entries = defaultdict[str, list[Score]](list)
        for score in self._ranking.scores.entries:
            self._entries[score.strategy].append(score)
        self._rows = defaultdict[str, list[Row]](list)
        for row in records(store.table(SUMMARY)):
            self._rows[row["strategy"]] += [row] * (row["firing"] == plan.firing[0])

    def figures(self, name: str) -> Row:
        """Returns an entrant's `columns`, which are a result and its interval, and its `faults`."""
        found = {column: [row[column] for row in self._rows[name]] for column in self.columns}
        means = {
            c: statistics.fmean(it) if it and None not in it else None for c, it in found.items()
        }
        return means | {"faults": sum(score.faults for score in self._entries[name])}

    def is_broken(self, name: str) -> bool:
        """Whether it has faulted, and has no game that ended without a fault."""
        return all(score.faults == score.moments.games for score in self._entries[name])

    def weakness(self, name: str) -> float:
        """Returns a figure that is lower for the stronger of two levels."""
        return sum(map(self._ranking.loss, self._entries[name]))

    def tests(self, name: str, level: str) -> list[Judgement]:
        """Returns a test against the level under each option, or none if they did not meet."""
        return self._ranking.judged(zip(self._entries[level], self._entries[name], strict=False))


class ContestResults:
    """The same for a contest.

    Ratings depend on the whole field, so a level is judged by the duels against it alone.
    """

    columns = "elo", "ci_low", "ci_high"

    def __init__(self, store: Store) -> None:
        self._stored = StoredContest(store)
        self._standings = {row["player"]: row for row in self._stored.ratings.standings}
        table = self._stored.pairings.set_index(["player", "opponent"])
        theirs = table.faults.swaplevel().reindex(table.index).to_numpy()
        table["sound"] = (table.duels - table.faults - theirs).clip(lower=0)
        self._totals = table.groupby("player")[["sound", "faults"]].sum()

    def figures(self, name: str) -> Row:
        rating = {column: self._standings.get(name, {}).get(column) for column in self.columns}
        return rating | {"faults": int(self._totals.faults[name])}

    def is_broken(self, name: str) -> bool:
        return bool(self._totals.faults[name] and not self._totals.sound[name])

    def weakness(self, name: str) -> float:
        return -float(self.figures(name)["elo"] or 0)

    def tests(self, name: str, level: str) -> list[Judgement]:
        ratings = self._stored.ratings
        gaps = ratings.judged([(name, level)] * ((name, level) in ratings.rows), alone=True)
        return [self._stored.judged(gap, alone=True) for gap in gaps]


Results = RunResults | ContestResults


class Reached(NamedTuple):
    name: str | None  # None if the student is shown to be worse than every level
    is_unsure: bool = False


def reached(results: Results, student: str, levels: Sequence[str]) -> Reached | None:
    """Returns the first level that a student is not shown to be worse than under any option.

    It is sure if the student seems close to that level, and is shown to beat it or the next one
    down. With none below, it is enough to be surely close.
    Returns None if the student has not met every level.
    """
    tests = functools.cache(functools.partial(results.tests, student))
    if not all(level == student or tests(level) for level in levels):
        return None
    for place, level in enumerate(levels):
        if level == student:
            return Reached(level)
        if not any(test.verdict == "worse" for test in tests(level)):
            below = [test for lower in levels[place + 1 : place + 2] for test in tests(lower)]
            is_clear = any(test.verdict == "better" for test in (*tests(level), *below))
            is_sure = _is_close(tests(level), statistics.fmean if is_clear else max)
            return Reached(level, not (is_sure and (is_clear or not below)))
    return Reached(None)


def _is_close(tests: Sequence[Judgement], point: Callable[[Iterable[float]], float]) -> bool:
    """Whether the student is at most a tenth worse, at this point of each interval."""
    return all(
        test.finding
        and test.contrast.base
        and point(test.gate.measure.worse * end for end in test.finding[1:])
        <= _CLOSE * (1 if test.gate.measure == WIN_RATE else test.contrast.base.moments.mean)
        for test in tests
    )
