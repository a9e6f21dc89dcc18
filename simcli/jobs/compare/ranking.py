"""`compare RUN`: ranks one run's strategies, and finds what its rules options change."""

import itertools
import math
from dataclasses import dataclass
from pathlib import Path

from simcli.base.tables import Row
from simcli.game.placer import UNIFORM
from simcli.jobs.compare.contrast import Contrast, paired, unpaired
from simcli.jobs.compare.two_runs import warn_of_doubts, why_unpaired
from simcli.jobs.compare.verdict import BY_ADJUSTED_SHOTS, Gate, Judgement, judge
from simcli.runfolder.run import StoredRun, records
from simcli.runfolder.schema import MATCHES
from simcli.runfolder.scores import Score, read_scores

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


def rank_run(path: Path, alpha: float) -> Ranking:
    scores = read_scores(path)
    warn_of_doubts(scores)
    plan, obstacle = scores.plan, why_unpaired(scores, scores)

    def contrast(base: Score, new: Score) -> Contrast:
        return paired(base, new, plan.reach) if plan and not obstacle else unpaired(base, new)

    options: dict[tuple[str, str], list[Score]] = {}
    for score in scores.entries:
        options.setdefault((score.placer, score.touching), []).append(score)
    fields = [sorted(field, key=lambda score: score.moments.mean) for field in options.values()]
    gaps = [
        contrast(lower, higher)
        for field in fields
        for higher, lower in (
            itertools.combinations(field, 2)
            if len(field) <= LARGEST_FULL_FIELD
            else itertools.pairwise(field)
        )
    ]
    # The games chose which strategies are neighbours, so every pair counts as tested.
    family = sum(math.comb(len(field), 2) for field in fields)

    kept_apart = {(s.strategy, s.placer): s for s in scores.entries if s.touching == "apart"}
    apart = [
        contrast(score, kept_apart[score.strategy, score.placer])
        for score in itertools.chain(*fields)
        if score.touching == "allowed" and (score.strategy, score.placer) in kept_apart
    ]

    placers = [score.placer for score in scores.entries]
    plain = UNIFORM.name if UNIFORM.name in placers else placers[0]
    plainly = {(s.strategy, s.touching): s for s in scores.entries if s.placer == plain}
    hiding = [
        contrast(plainly[score.strategy, score.touching], score)
        for score in scores.entries
        if score.placer != plain and (score.strategy, score.touching) in plainly
    ]

    folder, gate = scores.path.parent, Gate(alpha, fails=False)
    return Ranking(
        fields,
        judge(gaps, gate, family),
        judge(apart, gate),
        judge(hiding, gate),
        records(StoredRun(folder).matches) if plan and (folder / MATCHES).exists() else [],
        plan.fleet if plan and len(plan.firing) > 1 else None,
        [
            f"Welch's test: {obstacle}." if obstacle else "Paired by game.",
            *[BY_ADJUSTED_SHOTS] * scores.adjusted,
        ],
        alpha,
    )
