"""Compares pairs of entries, gives each pair a verdict, and decides which fail a build."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.base.textio import Row
from simcli.jobs.compare.scores import GameScores, Score, Totals
from simcli.players.faults import FAULT_KINDS
from simcli.players.names import name_among, name_key
from simcli.players.notes import LUCK_UNIT
from simcli.settings.config import Labels
from simcli.stats import inference
from simcli.stats.tally import adjusted_reach


@dataclass(frozen=True, order=True)
class Change:
    """A game, or a series, that came out differently."""

    game: int
    words: str


@dataclass(frozen=True)
class Contrast:
    """Two entries and their test. Either may be missing. If paired, only shared games count."""

    base: Score | None
    new: Score | None
    test: str | None = None
    evidence: inference.Evidence | None = None
    changed: int | None = None  # None when games were not set against each other
    first_change: Change | None = None
    excused: bool = False  # its mean may move without failing
    too_lucky: tuple[str, ...] = ()  # those of the two that peek
    unmet: bool = False  # whether it has no opponent that is in both contests
    longer: Score | None = None  # all of NEW's games, if those are more than the shared ones

    def voided(self, base_peekers: Collection[str], new_peekers: Collection[str]) -> "Contrast":
        """Returns the contrast without its test, if either side is among its run's peekers."""
        sides = (self.base, base_peekers), (self.new, new_peekers)
        named = tuple(side.strategy for side, names in sides if side and side.strategy in names)
        return replace(self, evidence=None, too_lucky=named) if named else self


def _outcome(games: GameScores, place: int) -> str:
    fault = games.faults[place]
    return f"a {FAULT_KINDS[fault]} fault" if fault else f"{games.shots[place]} shots"


def changes(base: GameScores, new: GameScores) -> tuple[int, Change | None]:
    """Returns how many of the same games came out differently, and the first of them."""
    places = np.flatnonzero((base.shots != new.shots) | (base.faults != new.faults))
    if not places.size:
        return 0, None
    first = int(places[0])
    game, before, after = int(base.numbers[first]), _outcome(base, first), _outcome(new, first)
    return places.size, Change(game, f"game {game} changed from {before} to {after}")


def _in_common(
    base: Iterable[GameScores], new: Iterable[GameScores]
) -> Iterator[tuple[GameScores, GameScores]]:
    """Yields the games that both sides have, in matching pieces."""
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

    def __init__(self, reach: int, adjusted: bool, limit: int | None = None) -> None:
        """`reach` is the most by which the plain shots of two games can differ."""
        self._reach = 1 if limit else adjusted_reach(reach) if adjusted else reach
        self._adjusted, self._limit = adjusted, limit
        self._counts = inference.count_differences(np.zeros(0, np.int64), self._reach)
        self._totals = Totals(adjusted, limit), Totals(adjusted, limit)
        self._changed = 0
        self._first_change: Change | None = None

    @property
    def games(self) -> int:
        return self._totals[0].games

    def add(self, base: GameScores, new: GameScores) -> None:
        if self._adjusted:
            self._counts += inference.share_differences(
                new.adjusted - base.adjusted, self._reach, LUCK_UNIT
            )
        else:
            gains = new.counted(self._limit) - base.counted(self._limit)
            self._counts += inference.count_differences(gains, self._reach)
        self._totals[0].add(base)
        self._totals[1].add(new)
        count, first = changes(base, new)
        self._changed, self._first_change = self._changed + count, self._first_change or first

    def contrast(self, labels: Iterable[Labels], test: str, bets: inference.Bets) -> Contrast:
        base, new = (t.score(own) for t, own in zip(self._totals, labels, strict=True))
        counts = self._counts / LUCK_UNIT if self._adjusted else self._counts
        return Contrast(
            base, new, test, inference.Betting(counts, bets), self._changed, self._first_change
        )


def paired(base: Score, new: Score, reach: int) -> Contrast:
    """Tests two entries game by game. Both must be of adjusted shots, or neither."""
    assert base.games
    assert new.games
    adjusted = base.plain is not None
    pairs = Pairs(reach, adjusted, base.limit)
    for before, after in _in_common(base.games, new.games):
        pairs.add(before, after)
    if not pairs.games:
        raise InputError(f"the runs have no game of {new.strategy} in common")
    bets = inference.sized_bets([pairs.games], adjusted, bool(base.limit))
    longer = new if new.moments.games > pairs.games else None
    return replace(pairs.contrast((base.labels, new.labels), "paired", bets), longer=longer)


def unpaired(base: Score, new: Score) -> Contrast:
    """Tests two entries by their means alone, with Welch's test."""
    enough = min(base.moments.games, new.moments.games) > 1
    if base.limit:
        shares = inference.welch(base.moments.padded(), new.moments.padded())
        return Contrast(base, new, "welch", replace(shares, reach=1) if enough else None)
    return Contrast(
        base, new, "welch", inference.welch(base.moments, new.moments) if enough else None
    )


COMPARISON_COLUMNS = (
    *("base", "new", "placer", "touching", "n_base", "n_new", "base_mean", "new_mean", "diff"),
    *("ci_low", "ci_high", "p", "test", "verdict", "failure"),
)
PLAIN_COLUMNS = ("base_plain_mean", "new_plain_mean")  # where the means are of adjusted shots
BY_ADJUSTED_SHOTS = "Judged by adjusted shots: each game's shots less its luck."
REQUIREMENTS = ("not-worse", "better")


def comparison_columns(rows: Iterable[Row]) -> list[str]:
    return [*COMPARISON_COLUMNS, *PLAIN_COLUMNS * any(PLAIN_COLUMNS[0] in row for row in rows)]


class Measure(NamedTuple):
    """The quantity that is compared, and the words for it."""

    title: str
    trial: str  # what it is the mean over
    more: str  # what to play more of
    worse: int  # the sign of a loss
    scale: int  # to show it in its unit
    unit: str
    reading: str

    def amount(self, value: float) -> str:
        return f"{self.scale * value:g} {self.unit}"


SHOTS = Measure("Mean shots", "game", "games", 1, 1, "shots", "fewer shots are better")
WIN_RATE = Measure("Percent won", "duel", "series", -1, 100, "points", "more wins are better")
CLEARED = Measure("Percent cleared", "game", "games", -1, 100, "points", "more is better")


@dataclass(frozen=True)
class Gate:
    """The settings that decide whether a row fails a build."""

    alpha: float = inference.ALPHA
    tolerance: float = 0.0
    require: str | None = None
    identical: bool = False
    fails: bool = True  # a ranking fails nothing
    measure: Measure = SHOTS

    def of(self, measure: Measure) -> "Gate":
        """Returns the gate for a measure. Raises if the tolerance cannot be one of it."""
        if measure != SHOTS and self.tolerance >= 1:
            what = (
                "for contests it is a win rate" if measure == WIN_RATE else "it is a share of games"
            )
            raise InputError(f"--tolerance: {what}, such as 0.02 for two points")
        return replace(self, measure=measure)


def measure_under(limit: int | None) -> Measure:
    return CLEARED if limit else SHOTS


@dataclass(frozen=True)
class Judgement:
    """A contrast with its corrected p-value and interval, which give its verdict."""

    contrast: Contrast
    finding: inference.Finding | None  # None without two sides of two games each
    gate: Gate

    @property
    def verdict(self) -> str:
        if self.contrast.too_lucky:
            return "peeking"
        if not (self.contrast.base and self.contrast.new):
            return "missing"
        if not self.finding or self.finding.p >= self.gate.alpha:
            return "cannot_tell"
        return "worse" if sum(self._loss) > 0 else "better"

    @property
    def _loss(self) -> list[float]:
        """The ends of the interval, signed so that positive is worse."""
        assert self.finding
        return sorted(self.gate.measure.worse * end for end in self.finding[1:])

    @property
    def shown_worse(self) -> bool:
        return bool(self.finding and self._loss[0] > self.gate.tolerance)

    @property
    def shown_not_worse(self) -> bool:
        return bool(self.finding and self._loss[1] <= self.gate.tolerance)

    @property
    def failure(self) -> str | None:
        contrast, gate = self.contrast, self.gate
        base, new = contrast.base, contrast.new
        if not gate.fails:
            return None
        if contrast.too_lucky:
            return f"{contrast.too_lucky[-1]} peeks at the layouts"
        if not base or not new:
            return "missing from NEW" if base else None
        if gate.identical and (change := contrast.first_change):
            return change.words
        for own in filter(None, (new, None if base.faults else contrast.longer)):
            if own.faults * base.moments.games > base.faults * own.moments.games:
                before = f"{base.faults:,} in {base.moments.games:,} {gate.measure.trial}s"
                return f"faults rose from {before} to {own.faults:,} in {own.moments.games:,}"
        if contrast.excused:
            return None
        if contrast.unmet:
            return "met no opponent in both contests; give them the same players and --seed"
        allowed = gate.measure.amount(gate.tolerance)
        if self.shown_worse:
            return f"worse by more than {allowed}" if gate.tolerance else "worse"
        if gate.require == "better" and self.verdict != "better":
            return "not shown to be better"
        if gate.require == "not-worse" and not self.shown_not_worse:
            more = f"play more {gate.measure.more}"
            hint = more if gate.tolerance else "equal play needs a --tolerance above 0"
            return f"not shown to be at most {allowed} worse; {hint}"
        return None

    def as_row(self) -> Row:
        base, new = self.contrast.base, self.contrast.new
        row: Row = dict.fromkeys(COMPARISON_COLUMNS)
        for side, score in (("base", base), ("new", new)):
            row[f"n_{side}"] = score.moments.games if score else 0
            if score:
                row |= {side: score.strategy, f"{side}_mean": score.moments.mean}
                row |= {"placer": score.placer, "touching": score.touching}
        if any(score and score.plain for score in (base, new)):
            means = (score and score.plain and score.plain.mean for score in (base, new))
            row |= dict(zip(PLAIN_COLUMNS, means, strict=True))
        if base and new:
            row["diff"] = new.moments.mean - base.moments.mean
        if self.finding:
            row["p"], row["ci_low"], row["ci_high"] = self.finding
        return row | {"test": self.contrast.test, "verdict": self.verdict, "failure": self.failure}


def judge(contrasts: Sequence[Contrast], gate: Gate, family: int = 0) -> list[Judgement]:
    """Judges contrasts with Holm's correction.

    Those that cannot fail are corrected separately, so that they do not weaken the other tests.
    """
    findings = {}
    for excused in (False, True):
        evidence = [c.evidence for c in contrasts if c.evidence and c.excused == excused]
        findings[excused] = iter(inference.holm(evidence, gate.alpha, family))
    return [
        Judgement(c, next(findings[c.excused]) if c.evidence else None, gate) for c in contrasts
    ]


@dataclass(frozen=True)
class Comparison:
    judgements: list[Judgement]
    notes: list[str]  # how the games were compared
    interrupted: bool = False

    @property
    def faulted(self) -> bool:
        """Whether a bot faulted in games that were played for this comparison."""
        played = (j.contrast for j in self.judgements if j.contrast.test == "sequential")
        return any(side and side.faults for c in played for side in (c.base, c.new))

    @property
    def too_lucky(self) -> list[str]:
        return list(dict.fromkeys(name for j in self.judgements for name in j.contrast.too_lucky))

    @property
    def failed(self) -> bool:
        return any(judgement.failure for judgement in self.judgements)


def honest_name(typed: str, names: Sequence[str], too_lucky: Collection[str]) -> str:
    """Returns the entrant that `--versus` names. Raises if there is nothing to test against it."""
    with blaming("--versus"):
        if (name := name_among(typed, names)) in too_lucky:
            raise InputError(f"{name} peeks at the layouts, so nobody can be measured by it")
        if len(names) < 2:
            raise InputError(f"there is nobody to test against {name}")
    return name


def renamed_by(pairs: Iterable[str], base: Iterable[str], new: Iterable[str]) -> dict[str, str]:
    """Parses `--pair OLD=NEW` into a mapping of lower-case names.

    A name such as `hard:mistakes=0.1` has its own `=`, so each split is tried.
    """
    olds, news = (sorted(set(map(name_key, side))) for side in (base, new))
    renamed: dict[str, str] = {}
    for pair in map(name_key, pairs):
        splits = [(pair[:i].strip(), pair[i + 1 :].strip()) for i, c in enumerate(pair) if c == "="]
        if not splits:
            raise InputError(f"--pair: expected OLD=NEW, got {values.shown(pair)}")
        old, name = max(splits, key=lambda split: (split[0] in olds) + (split[1] in news))
        for typed, known, side in ((old, olds, "BASE"), (name, news, "NEW")):
            if typed not in known:
                raise InputError(f"--pair: {values.unknown(f'{side} strategy', typed, known)}")
        if renamed.setdefault(old, name) != name:
            raise InputError(f"--pair: {values.shown(old)} is paired twice")
    return renamed


def renaming_notes(contrasts: Sequence[Contrast]) -> Iterator[str]:
    lost = {c.base.strategy for c in contrasts if c.base and not c.new}
    added = {c.new.strategy for c in contrasts if c.new and not c.base}
    if lost and added - lost:
        yield "If a strategy was renamed, add --pair OLD=NEW."
