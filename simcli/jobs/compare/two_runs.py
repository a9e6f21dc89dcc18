"""`compare BASE NEW`: two stored runs, matched by combination."""

import dataclasses
import logging
from collections.abc import Sequence

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.engine import MAX_CELLS
from simcli.game.placer import find_placer
from simcli.game.rules import fleet_text
from simcli.jobs.compare.contrast import Contrast, paired, unpaired
from simcli.jobs.compare.renaming import renamed_by, renaming_notes
from simcli.jobs.compare.scores import Score, Scores
from simcli.jobs.compare.verdict import BY_ADJUSTED_SHOTS, Comparison, Gate, judge
from simcli.players.names import name_key
from simcli.stats.tally import warn_of_peeking
from simcli.store.manifest import MANIFEST
from simcli.store.runs import GAMES

_log = logging.getLogger(__name__)


def warn_of_doubts(scores: Scores) -> None:
    if scores.plan:
        warn_of_peeking(scores.plan.too_lucky)
    else:
        unknown = "its seed" if scores.setup else "its board, fleet, sunk rule and seed"
        _log.warning(
            "%s has no %s beside it, so %s could not be checked, nor whether it is complete",
            *(scores.path, MANIFEST, unknown),
        )


def _check_same_setup(base: Scores, new: Scores) -> None:
    if not base.setup or not new.setup:
        return
    for what, *both in zip(("boards", "fleets", "sunk rules"), base.setup, new.setup, strict=True):
        before, after = (fleet_text(v) if isinstance(v, tuple) else str(v) for v in both)
        if before != after:
            raise InputError(
                f"runs with different {what} cannot be compared: "
                f"{base.path} has {before}, {new.path} has {after}"
            )


def _same_placers(base: Scores, new: Scores) -> dict[str, str]:
    """NEW's name for each placer of BASE. A file's path depends on where a run was started."""
    olds, news = ({score.placer for score in side.entries} for side in (base, new))
    names = {old: old for old in olds}
    for old in olds - news:
        if (name := find_placer(old, news - olds)) and find_placer(name, olds - news) == old:
            names[old] = name
    return names


def why_unpaired(base: Scores, new: Scores) -> str | None:
    for side in (base, new):
        if not side.has_games:
            return f"{side.path} holds no single games"
    if not base.plan or not new.plan:
        return "the layouts are not known to be the same"
    if base.plan.seed != new.plan.seed:
        return f"the seeds differ ({base.plan.seed} and {new.plan.seed}), and so do the layouts"
    if base.plan.stream_version != new.plan.stream_version:
        return "the two versions of battlesim deal different layouts"
    placers = _same_placers(base, new)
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
    renamed = renamed_by(pairs, *([s.strategy for s in side.entries] for side in (base, new)))
    for side in (base, new):
        if gate.identical and not side.has_games:
            raise InputError(f"--identical needs each run's {GAMES}, but {side.path} is a summary")
    for side in (base, new):
        warn_of_doubts(side)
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

    notes = [f"Welch's test: {obstacle}." if obstacle else "Paired over the same layouts."]
    if not any(score.placer in placers.values() for score in new.entries):
        notes = ["The runs share no placer. To compare placers, play them in one run."]
    elif not obstacle and base.plan and new.plan and base.plan.units != new.plan.units:
        notes.append(
            f"BASE has {base.plan.units:,} games and NEW {new.plan.units:,}; "
            "only those in common are compared."
        )
    return Comparison(judge(contrasts, gate), [*notes, *luck_notes, *renaming_notes(contrasts)])
