"""`compare RUN`: ranks one run's strategies, and finds what its rules options change."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from simcli.base.textio import Row
from simcli.game.placer import UNIFORM
from simcli.jobs.compare.contrast import Contrast, paired, unpaired
from simcli.jobs.compare.scores import Score, Scores, game_scores
from simcli.jobs.compare.two_runs import warn_of_doubts, why_unpaired
from simcli.jobs.compare.verdict import BY_ADJUSTED_SHOTS, Gate, Judgement, judge
from simcli.stats.inference import holm_steps
from simcli.stats.standings import Verdicts
from simcli.store.runs import GAMES, MATCHES
from simcli.store.store import Store

Pair = tuple[Score, Score]  # BASE and NEW

# The pairs of a larger field are too many to read or to wait for: only neighbours are compared.
LARGEST_FULL_FIELD = 30


@dataclass(frozen=True)
class Ranking:
    fields: list[list[Score]]  # for each placer and touching rule, fewest shots first
    gaps: list[Judgement]  # NEW is the strategy ranked higher
    apart: list[Judgement]  # one strategy with ships touching (BASE) and apart (NEW)
    hiding: list[Judgement]  # one strategy against the plainest placer (BASE) and another (NEW)
    matches: list[Row]
    fleet: tuple[int, ...] | None  # given when both firing rules were played
    notes: list[str]
    alpha: float


class _Tests:
    """The pairs of entries that a run's ranking tests, and the test."""

    def __init__(self, scores: Scores) -> None:
        self._plan, self.obstacle = scores.plan, why_unpaired(scores, scores)
        options: dict[tuple[str, str], list[Score]] = {}
        for score in scores.entries:
            options.setdefault((score.placer, score.touching), []).append(score)
        self.fields = [sorted(field, key=lambda s: s.moments.mean) for field in options.values()]
        self.gaps = [
            (lower, higher)
            for field in self.fields
            for higher, lower in (
                itertools.combinations(field, 2)
                if len(field) <= LARGEST_FULL_FIELD
                else itertools.pairwise(field)
            )
        ]
        # The games chose which strategies are neighbours, so every pair counts as tested.
        self.family = sum(math.comb(len(field), 2) for field in self.fields)

        placers = [score.placer for score in scores.entries]
        self.plain = UNIFORM.name if UNIFORM.name in placers else placers[0]
        plainly = {(s.strategy, s.touching): s for s in scores.entries if s.placer == self.plain}
        self.hiding = [
            (plainly[score.strategy, score.touching], score)
            for score in scores.entries
            if score.placer != self.plain and (score.strategy, score.touching) in plainly
        ]

    def contrasts(self, pairs: Sequence[Pair]) -> list[Contrast]:
        if self._plan and not self.obstacle:
            return [paired(base, new, self._plan.reach) for base, new in pairs]
        return list(itertools.starmap(unpaired, pairs))

    def clear(self, wanted: Sequence[Pair], tested: Sequence[Pair], family: int) -> list[Pair]:
        """Returns the wanted pairs that `judge` finds to differ when it is given all the tested."""

        def raw(pairs: Sequence[Pair]) -> list[float]:
            return [c.evidence.p if c.evidence else 1.0 for c in self.contrasts(pairs)]

        # Holm's correction multiplies a p by 1 to `family`, so the others matter only in between.
        found = raw(wanted)
        if any(p < Gate.alpha <= family * p for p in found):
            known = {tuple(map(id, pair)) for pair in wanted}
            found += raw([pair for pair in tested if tuple(map(id, pair)) not in known])
        corrected = dict(holm_steps(found, family))
        return [pair for place, pair in enumerate(wanted) if corrected[place] < Gate.alpha]


def find_verdicts(store: Store, of_placers: bool = False) -> Verdicts:
    """Returns those verdicts of `rank_run` that the standings show, without their intervals."""
    if store.reader.has_results:
        tests = _Tests(game_scores(store.reader, store.folder / GAMES, store))
    else:
        from simcli.jobs.compare.sources import read_scores  # pandas is slow to load

        tests = _Tests(read_scores(store.folder, store))
    neighbours = [pair[::-1] for field in tests.fields for pair in itertools.pairwise(field)]
    order = {
        (field[0].placer, field[0].touching): {s.strategy: s is field[0] for s in field}
        for field in tests.fields
    }
    for lower, _ in tests.clear(neighbours, tests.gaps, tests.family):
        order[lower.placer, lower.touching][lower.strategy] = True
    harder = Counter[tuple[str, str, str]]()
    for pair in tests.clear(tests.hiding, (), len(tests.hiding)) if of_placers else ():
        easy, hard = sorted(pair, key=lambda score: score.moments.mean)
        harder[hard.touching, hard.placer, easy.placer] += 1
    return Verdicts(order, harder, tests.plain)


def rank_run(scores: Scores, alpha: float) -> Ranking:
    from simcli.store.run import StoredRun, records  # pandas, which `run` has no use for

    warn_of_doubts(scores)
    plan, tests = scores.plan, _Tests(scores)
    kept_apart = {(s.strategy, s.placer): s for s in scores.entries if s.touching == "apart"}
    apart = [
        (score, kept_apart[score.strategy, score.placer])
        for score in itertools.chain(*tests.fields)
        if score.touching == "allowed" and (score.strategy, score.placer) in kept_apart
    ]
    folder, gate = scores.path.parent, Gate(alpha, fails=False)
    return Ranking(
        tests.fields,
        judge(tests.contrasts(tests.gaps), gate, tests.family),
        judge(tests.contrasts(apart), gate),
        judge(tests.contrasts(tests.hiding), gate),
        records(StoredRun(scores.store).matches)
        if scores.store and (folder / MATCHES).exists()
        else [],
        plan.fleet if plan and len(plan.firing) > 1 else None,
        [
            f"Welch's test: {tests.obstacle}." if tests.obstacle else "Paired by game.",
            *[BY_ADJUSTED_SHOTS] * scores.adjusted,
        ],
        alpha,
    )
