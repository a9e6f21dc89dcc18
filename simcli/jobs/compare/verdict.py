"""Turns contrasts into verdicts, and decides which of them fail a build."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from simcli.base.textio import Row
from simcli.jobs.compare.contrast import Contrast
from simcli.stats.inference import Finding, holm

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
    """What is compared."""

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


@dataclass(frozen=True)
class Gate:
    """What makes a row fail."""

    alpha: float = 0.05
    tolerance: float = 0.0
    require: str | None = None
    identical: bool = False
    fails: bool = True  # a ranking fails nothing
    measure: Measure = SHOTS


@dataclass(frozen=True)
class Judgement:
    contrast: Contrast
    finding: Finding | None  # None without two sides of two games each
    gate: Gate

    @property
    def verdict(self) -> str:
        if not (self.contrast.base and self.contrast.new):
            return "missing"
        if not self.finding or self.finding.p >= self.gate.alpha:
            return "cannot_tell"
        return "worse" if sum(self._loss) > 0 else "better"

    @property
    def _loss(self) -> list[float]:
        """The ends of its interval."""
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
        if not base or not new:
            return "missing from NEW" if base else None
        if gate.identical and (change := contrast.first_change):
            return change.words
        if new.faults * base.moments.games > base.faults * new.moments.games:
            return (
                f"faults rose from {base.faults:,} in {base.moments.games:,} {gate.measure.trial}s "
                f"to {new.faults:,} in {new.moments.games:,}"
            )
        if contrast.excused:
            return None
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
    """The excused are a family apart, so that they do not blunt the tests that can fail."""
    findings = {
        excused: iter(
            holm(
                [c.evidence for c in contrasts if c.evidence and c.excused == excused],
                gate.alpha,
                family,
            )
        )
        for excused in (False, True)
    }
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
    def failed(self) -> bool:
        return any(judgement.failure for judgement in self.judgements)
