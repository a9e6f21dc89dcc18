"""Compares two stored runs entry by entry, or ranks the strategies of one."""

import dataclasses
import functools
import itertools
import logging
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.base.textio import Row
from simcli.engine import MAX_CELLS
from simcli.game.placer import UNIFORM, find_placer
from simcli.game.rules import fleet_text
from simcli.game.sea import is_secret
from simcli.jobs.compare.scores import Score, Scores, read_scores
from simcli.jobs.compare.verdict import (
    BY_ADJUSTED_SHOTS,
    Comparison,
    Contrast,
    Gate,
    Judgement,
    honest_name,
    judge,
    measure_under,
    paired,
    renamed_by,
    renaming_notes,
    unpaired,
)
from simcli.players.names import name_key
from simcli.stats.inference import ALPHA, holm_steps
from simcli.store.formats import GAMES, MATCHES
from simcli.store.manifest import MANIFEST
from simcli.store.store import Store

_log = logging.getLogger(__name__)


def _warn_of_limits(scores: Scores) -> None:
    if not scores.plan:
        unknown = "its seed" if scores.setup else "its board, fleet, sunk rule and seed"
        _log.warning(
            "%s has no %s beside it, so %s could not be checked, nor whether it is complete",
            *(scores.path, MANIFEST, unknown),
        )


def _check_same_setup(base: Scores, new: Scores) -> None:
    terms: list[tuple[str, Any, Any]] = [
        ("shot limits", base.entries[0].limit, new.entries[0].limit)
    ]
    if base.setup and new.setup:
        terms += zip(("boards", "fleets", "sunk rules"), base.setup, new.setup, strict=False)
    for what, *both in terms:
        before, after = (fleet_text(v) if isinstance(v, tuple) else str(v or "none") for v in both)
        if before != after:
            raise InputError(
                f"runs with different {what} cannot be compared: "
                f"{base.path} has {before}, {new.path} has {after}"
            )


def _same_placers(base: Scores, new: Scores) -> dict[str, str]:
    """Maps each placer of BASE to its name in NEW, where a file may have another path."""
    olds, news = ({score.placer for score in side.entries} for side in (base, new))
    names = {old: old for old in olds}
    for old in olds - news:
        if (name := find_placer(old, news - olds)) and find_placer(name, olds - news) == old:
            names[old] = name
    return names


def why_unpaired(base: Scores, new: Scores) -> str | None:
    """Returns why two runs cannot be compared game by game, or None if they can."""
    for side in (base, new):
        if not side.has_games:
            return f"{side.path} holds no single games"
    if not base.plan or not new.plan:
        return "the layouts are not known to be the same"
    if base.plan.seed != new.plan.seed:
        seeds = ("a secret one" if is_secret(it) else it for it in (base.plan.seed, new.plan.seed))
        return "the seeds differ ({} and {}), and so do the layouts".format(*seeds)
    if base.plan.stream_version != new.plan.stream_version:
        return "the two versions of battlesim deal different layouts"
    placers = _same_placers(base, new) if base.plan.layout_files else {}
    for placer, digest in base.plan.layout_files.items():
        if new.plan.layout_files.get(placers.get(placer, placer), digest) != digest:
            return f"the layouts of {values.printable(placer)} changed between the runs"
    return None


def _contrast(base: Score, new: Score, reach: int | None, gate: Gate) -> Contrast:
    if reach is not None:
        return paired(base, new, reach)
    contrast = unpaired(base, new)
    if gate.identical and base.games and new.games:
        with blaming("--identical"):
            games = paired(base, new, MAX_CELLS)
        return dataclasses.replace(contrast, changed=games.changed, first_change=games.first_change)
    return contrast


def compare_runs(base: Scores, new: Scores, gate: Gate, pairs: Sequence[str]) -> Comparison:
    _check_same_setup(base, new)
    gate = gate.of(measure_under(base.entries[0].limit))
    renamed = renamed_by(pairs, *([s.strategy for s in side.entries] for side in (base, new)))
    for side in (base, new):
        if gate.identical and not side.has_games:
            raise InputError(f"--identical needs each run's {GAMES}, but {side.path} is a summary")
    for side in (base, new):
        _warn_of_limits(side)
    luck_notes = [BY_ADJUSTED_SHOTS] * base.adjusted
    if base.adjusted != new.adjusted:
        lacking = "NEW" if base.adjusted else "BASE"
        luck_notes = [f"Judged by plain shots, as {lacking} has no luck from --adjust-luck."]
        base, new = base.unadjusted(), new.unadjusted()

    obstacle = why_unpaired(base, new)
    reach = base.plan.reach if base.plan and not obstacle else None
    offered = {(name_key(s.strategy), s.placer, s.touching): s for s in new.entries}
    unmatched, contrasts, placers = dict(offered), [], _same_placers(base, new)
    for score in base.entries:
        name = name_key(score.strategy)
        key = renamed.get(name, name), placers[score.placer], score.touching
        unmatched.pop(key, None)
        found = offered.get(key)
        contrasts.append(_contrast(score, found, reach, gate) if found else Contrast(score, None))
    contrasts += [Contrast(None, score) for score in unmatched.values()]
    contrasts = [contrast.voided(base.too_lucky, new.too_lucky) for contrast in contrasts]

    notes = [f"Welch's test: {obstacle}." if obstacle else "Paired over the same layouts."]
    if not any(score.placer in placers.values() for score in new.entries):
        notes = ["The runs share no placer. To compare placers, play them in one run."]
    elif not obstacle and base.plan and new.plan and base.plan.units != new.plan.units:
        notes.append(
            f"BASE has {base.plan.units:,} games and NEW {new.plan.units:,}; "
            "only those in common are compared."
        )
    return Comparison(judge(contrasts, gate), [*notes, *luck_notes, *renaming_notes(contrasts)])


Pair = tuple[Score, Score]  # BASE and NEW

# The pairs of a larger field are too many to read or to wait for: only neighbours are compared.
LARGEST_FULL_FIELD = 30


class Ranking:
    """One run's strategies in order, and the tests between its entries, each made when needed."""

    def __init__(self, scores: Scores, alpha: float = ALPHA, matches: Sequence[Row] = ()) -> None:
        self.scores, self.too_lucky, self.matches = scores, scores.too_lucky, matches
        self.gate = Gate(alpha, fails=False, measure=measure_under(scores.entries[0].limit))
        self._obstacle = why_unpaired(scores, scores)
        test = f"Welch's test: {self._obstacle}." if self._obstacle else "Paired by game."
        self.notes = [test, *[BY_ADJUSTED_SHOTS] * scores.adjusted]

        honest = [score for score in scores.entries if score.strategy not in self.too_lucky]
        options: dict[tuple[str, str], list[Score]] = {}
        for score in honest:
            options.setdefault((score.placer, score.touching), []).append(score)
        # For each placer and touching rule, the best first.
        self.fields = [sorted(field, key=self.loss) for field in options.values()]
        self._gaps = [
            (lower, higher)
            for field in self.fields
            for higher, lower in (
                itertools.combinations(field, 2)
                if len(field) <= LARGEST_FULL_FIELD
                else itertools.pairwise(field)
            )
        ]
        # The games chose which strategies are neighbours, so every pair counts as tested.
        self._family = sum(math.comb(len(field), 2) for field in self.fields)

        placers = [score.placer for score in scores.entries]
        self.plain_placer = UNIFORM.name if UNIFORM.name in placers else placers[0]
        self._entries = {score.labels: score for score in honest}
        self._hiding = [
            (plain, score)
            for score in honest
            if score.placer != self.plain_placer
            if (plain := self._entries.get((score.strategy, self.plain_placer, score.touching)))
        ]

    def loss(self, score: Score) -> float:
        return self.gate.measure.worse * score.moments.mean

    def _contrast(self, base: Score, new: Score) -> Contrast:
        """Tests two entries, game by game if the run has the games."""
        if (plan := self.scores.plan) and not self._obstacle:
            return paired(base, new, plan.reach).voided((), self.too_lucky)
        return unpaired(base, new).voided((), self.too_lucky)

    def judged(self, pairs: Iterable[Pair], family: int = 0) -> list[Judgement]:
        return judge([self._contrast(*pair) for pair in pairs], self.gate, family)

    @functools.cached_property
    def judgements(self) -> list[Judgement]:
        """The gaps in each field. NEW is the strategy ranked higher."""
        return self.judged(self._gaps, self._family)

    @functools.cached_property
    def apart(self) -> list[Judgement]:
        """Each strategy with ships touching (BASE) and apart (NEW)."""
        return self.judged(
            (score, apart)
            for score in itertools.chain(*self.fields)
            if score.touching == "allowed"
            if (apart := self._entries.get((score.strategy, score.placer, "apart")))
        )

    @functools.cached_property
    def hiding(self) -> list[Judgement]:
        """Each strategy against the plain placer (BASE) and against another (NEW)."""
        return self.judged(self._hiding)

    def versus(self, typed: str) -> Comparison:
        """Tests each other entry against this strategy's under the same placer and rule."""
        entries = self.scores.entries
        base = honest_name(typed, list(dict.fromkeys(s.strategy for s in entries)), self.too_lucky)
        pairs = (
            (rival, score)
            for score in entries
            if score.strategy != base
            if (rival := self._entries.get((base, score.placer, score.touching)))
        )
        return Comparison(self.judged(pairs), [f"BASE is {base}.", *self.notes])

    def _differing(self, wanted: Sequence[Pair], tested: Sequence[Pair], family: int) -> list[Pair]:
        """Returns the wanted pairs that `judged` finds to differ among all the tested.

        It works out no interval, and only the p-values that matter, so a large field is quick.
        """

        def p_value(pair: Pair) -> float:
            return evidence.p if (evidence := self._contrast(*pair).evidence) else 1.0

        # Holm's correction multiplies a p by 1 to `family`, so the others matter only in between.
        found, alpha = list(map(p_value, wanted)), self.gate.alpha
        if any(p < alpha <= family * p for p in found):
            known = set(wanted)
            found += (p_value(pair) for pair in tested if pair not in known)
        corrected = dict(holm_steps(found, family))
        return [pair for place, pair in enumerate(wanted) if corrected[place] < alpha]

    @functools.cached_property
    def clear(self) -> dict[tuple[str, str], dict[str, bool]]:
        """By placer and touching rule, whether each strategy is shown to trail the one above it.

        The best comes first, and counts as clear.
        """
        neighbours = [pair[::-1] for field in self.fields for pair in itertools.pairwise(field)]
        behind = {lower for lower, _ in self._differing(neighbours, self._gaps, self._family)}
        return {
            (best.placer, best.touching): {best.strategy: True}
            | {score.strategy: score in behind for score in others}
            for best, *others in self.fields
        }

    @functools.cached_property
    def harder(self) -> Counter[tuple[str, str, str]]:
        """By touching rule and two placers, the strategies shown to find the first one harder.

        One of the two is always the plain placer.
        """
        pairs = self._differing(self._hiding, (), len(self._hiding))
        ordered = (sorted(pair, key=self.loss) for pair in pairs)
        return Counter((hard.touching, hard.placer, easy.placer) for easy, hard in ordered)


def read_ranking(store: Store) -> Ranking:
    return Ranking(read_scores(store.folder, store))


def rank_run(scores: Scores, alpha: float, versus: str | None = None) -> Ranking | Comparison:
    """Does what `compare` does with one run."""
    _warn_of_limits(scores)
    if versus is not None:
        return Ranking(scores, alpha).versus(versus)
    store = scores.store if scores.path.with_name(MATCHES).exists() else None
    return Ranking(scores, alpha, store.honest_rows(MATCHES) if store else ())
