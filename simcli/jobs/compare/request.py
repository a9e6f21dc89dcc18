"""Picks the form of `compare` from what was given. Flags and Python arguments both pass here."""

import dataclasses
import logging
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.engine import MAX_CELLS
from simcli.jobs.compare.contests import StoredContest, compare_contests
from simcli.jobs.compare.runs import Ranking, compare_runs, rank_run
from simcli.jobs.compare.scores import read_scores, store_at
from simcli.jobs.compare.sequential import MOST_GAMES, compare_strategies
from simcli.jobs.compare.verdict import REQUIREMENTS, Comparison, Gate
from simcli.jobs.run.session import with_seed
from simcli.players.spec import parse_pair
from simcli.settings.config import ready_spec, refuse_own_placers, resolve
from simcli.settings.configfile import expand_rules, refuse_preset
from simcli.settings.parsing import PARSERS, Parsers, Setting, parse_path, parse_settings
from simcli.store.store import Store

Result = Comparison | Ranking | StoredContest  # the last two rank one folder

_GATE: Parsers = {
    "alpha": lambda value: values.real(value, 1e-9, 0.5),
    "tolerance": lambda value: values.real(value, 0, MAX_CELLS),
    "require": lambda value: values.choice(values.written(value).replace("_", "-"), REQUIREMENTS),
    "identical": values.truth,
}
_FOR_A_RUN = {"resume", "reuse", "no_games_csv", "record", "cross_placers", "versus", "submissions"}
_PLAY = PARSERS.keys() - {"format", "strategy", *_FOR_A_RUN}


COMPARE_PARSERS: Parsers = {
    **{key: PARSERS[key] for key in sorted(_PLAY)},
    **_GATE,
    "rules": parse_path,
    "versus": values.text,
    "strategy": lambda value: parse_pair(values.several(value)),
    "pair": lambda value: [values.text(pair) for pair in values.several(value)],
}


def _only(settings: Sequence[Setting], allowed: Collection[str], form: str) -> None:
    """Raises for any setting that does not apply to this form of the command."""
    for setting in settings:
        if setting.key == "adjust_luck" and setting.key not in allowed:
            raise InputError(
                f"{setting.source} does not apply when {form}; runs that were played with it are "
                "judged by adjusted shots anyway"
            )
        if setting.key not in (*allowed, "quiet"):
            raise InputError(f"{setting.source} does not apply when {form}")


def _compare_stored(
    paths: Sequence[Path], stores: Sequence[Store | None], gate: Gate, asked: Mapping[str, Any]
) -> Result:
    """Ranks one run or contest, or compares two of the same kind."""
    pairs, versus = asked.get("pair", ()), asked.get("versus")
    contests = [store for store in stores if store and store.kind == "contest"]
    if not contests:
        base, *new = map(read_scores, paths, stores)
        if new:
            return compare_runs(base, new[0], gate, pairs)
        return rank_run(base, gate.alpha, versus)
    if len(contests) < len(stores):
        one, other = paths if stores[0] in contests else paths[::-1]
        raise InputError(
            f"{one} is a contest and {other} is a run: one counts the duels won against "
            "opponents, and the other the shots at dealt layouts, so they cannot be compared"
        )
    old, *now = (StoredContest(store, gate.alpha) for store in contests)
    if now:
        return compare_contests(old, now[0], gate, pairs)
    return old if versus is None else old.versus(versus)


def compare(runs: Sequence[object], settings: Sequence[Setting]) -> Result:
    for run in runs:
        refuse_preset(run)
    parsed = parse_settings(settings, COMPARE_PARSERS)
    gate = Gate(**{key: parsed[key] for key in _GATE if key in parsed})
    if len(runs) > 2 or bool(runs) == ("strategy" in parsed):
        raise InputError("give two runs (BASE NEW), one run, or two strategies (-s BASE -s NEW)")
    with blaming("run"):
        paths = list(map(parse_path, runs))
    if paths:
        stores = list(map(store_at, paths))
        if len(paths) == 1:
            kind = stores[0].kind if stores[0] else "run"
            _only(settings, ["alpha", "versus"], f"ranking one {kind}")
        else:
            _only(settings, [*_GATE, "pair"], "comparing stored runs")
        result = _compare_stored(paths, stores, gate, parsed)
        for store in filter(None, stores):
            store.log_warnings()
        return result

    _only(settings, [*_GATE, *_PLAY, "rules", "strategy"], "playing two strategies")
    base, new = parsed["strategy"]
    refuse_own_placers((base, new))
    if "out" in parsed and base == new:
        raise InputError(
            f"a run folder needs two names; give one, as in -s new={new.source or new.kind}"
        )
    of_play = (setting for setting in expand_rules(settings) if setting.key in _PLAY)
    config = resolve([Setting("games", MOST_GAMES, "games"), *of_play])
    for touching in config.touching:
        base, new = (ready_spec(spec, config.rules(touching)) for spec in (base, new))
    seeded = with_seed(dataclasses.replace(config, strategy=(base, new)), settings)
    comparison = compare_strategies(seeded, gate)
    if seeded.seed != config.seed and not config.out:
        logging.getLogger(__name__).warning("--seed %d repeats these games", seeded.seed)
    return comparison
