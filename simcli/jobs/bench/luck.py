"""What --adjust-luck saves, what it costs, and whether it favours anyone."""

import itertools
import math
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import simcli
from simcli.game.placer import UNIFORM
from simcli.game.rules import TOUCHING, Rules, reach
from simcli.game.sea import sea_for
from simcli.jobs.bench.measure import Measurement, scaled
from simcli.jobs.compare.contrast import Pairs
from simcli.jobs.compare.request import compare
from simcli.jobs.compare.sequential import MOST_GAMES
from simcli.jobs.compare.verdict import Comparison
from simcli.jobs.run.unit import Games
from simcli.players.builtin import BuiltInPlayer
from simcli.players.luck import Assessor, trust_for
from simcli.players.notes import LUCK_UNIT, Luck
from simcli.players.spec import parse_spec
from simcli.runfolder import scores
from simcli.settings.config import Entry
from simcli.settings.parsing import Setting
from simcli.stats.inference import sized_bets

_LATTICE = Path(simcli.__file__).parents[1] / "examples" / "lattice.py"  # only in a checkout
_FACTORS = {"hard": 6, "exact": 6, "expert": 6, "normal": 3, "hunt": 1, "easy": 1, "random": 1}
_SEAS = [Rules(touching=t, sunk=sunk) for t in TOUCHING for sunk in ("reveal", "length")]
_NAMED_SEAS = [Rules(touching=touching, sunk="named") for touching in TOUCHING]
_CHUNK = 2000
_LOSS, _GATE_GAMES, _GATE_ALPHA = 0.5, 4000, 0.025  # the level of each of two rows


def _played(spec: str, rules: Rules, games: range) -> scores.Games:
    records = Games(Entry(parse_spec(spec), UNIFORM, rules), trust=trust_for(rules))(games)
    shots = np.frombuffer(records.table, np.uint16).astype(np.int64)
    luck = np.array([note.shots for note in records.notes if isinstance(note, Luck)])
    return scores.Games(np.array(records.units), shots, np.zeros(len(shots), np.int8), luck)


def _variance_removed(scale: float) -> Iterator[Measurement]:
    games, seas = range(max(20, scaled(3000, scale))), _SEAS + _NAMED_SEAS
    for spec, target in (_FACTORS | ({f"py:{_LATTICE}": 6} if _LATTICE.exists() else {})).items():
        sides = (_played(spec, rules, games) for rules in seas)
        factors = [float(np.var(LUCK_UNIT * side.shots) / np.var(side.adjusted)) for side in sides]
        note = ", ".join(
            f"{r.touching} {r.sunk} {f:.3g}" for r, f in zip(seas, factors, strict=True)
        )
        name = f"variance removed, {parse_spec(spec).name}"
        yield Measurement(name, min(factors), "x at least", at_least=target, note=note)


def _speed(scale: float) -> Iterator[Measurement]:
    games = range(scaled(4000, scale))
    for name, rules in itertools.product(("hard", "random"), _SEAS[::2]):
        notes = BuiltInPlayer(parse_spec(name), rules).play(0, games, record=True).notes
        start = time.process_time()
        rate = len(list(Assessor(rules, 1).assess_all(0, notes))) / (time.process_time() - start)
        yield Measurement(f"luck of {name}, {rules.touching}", rate, "games/s", at_least=1000)


def _games_to_decide(seed: int, most: int, adjust_luck: bool) -> int:
    given = {"strategy": ["hard", "expert"], "games": most, "seed": seed, "quiet": True}
    given |= {"adjust_luck": adjust_luck, "workers": 1}
    result = compare([], [Setting(key, value, key) for key, value in given.items()])
    assert isinstance(result, Comparison)
    return int(result.judgements[0].as_row()["n_new"])


def _decisions(scale: float) -> Measurement:
    seeds, most = range(scaled(20, scale)), scaled(MOST_GAMES, min(1, 10 * scale))
    plain, adjusted = (
        statistics.median(_games_to_decide(seed, most, flag) for seed in seeds)
        for flag in (False, True)
    )
    note = f"{adjusted:,.0f} games against {plain:,.0f}, the medians of {len(seeds)} seeds"
    return Measurement("hard against expert", adjusted / plain, "x games", at_most=0.2, note=note)


def _gate(scale: float) -> Measurement:
    """Redraws the games of two unrelated strategies, with their gap moved to half a shot."""
    rules, games, rng = Rules(), range(scaled(20_000, scale)), np.random.default_rng(0)
    base, new = (_played(spec, rules, games) for spec in ("expert", "hard"))
    shift = round(float(np.mean(new.adjusted - base.adjusted)) - _LOSS * LUCK_UNIT)
    new, trials, caught = new._replace(luck=new.luck + shift), scaled(500, scale), 0
    bets = sized_bets([_GATE_GAMES], calm=True)
    for places in rng.integers(len(games), size=(trials, _GATE_GAMES)):
        pairs = Pairs(reach(rules.board, rules.fleet), adjusted=True)
        pairs.add(base.pick(places), new.pick(places))
        evidence = pairs.contrast([("", "", "")] * 2, "paired", bets).evidence
        caught += bool(evidence and evidence.p < _GATE_ALPHA)
    name = f"a loss of {_LOSS} caught in {_GATE_GAMES:,} games"
    return Measurement(name, 100 * caught / trials, "%", at_least=95, note=f"{trials} trials")


def savings(scale: float) -> Iterator[Measurement]:
    yield from _variance_removed(scale)
    yield from _speed(scale)
    yield _gate(scale)
    yield _decisions(scale)


def _perverse(rules: Rules, games: range, enough: float) -> NDArray[np.int64]:
    assessor, dealer = Assessor(rules, trust_for(rules)), sea_for(rules).dealer(UNIFORM)
    played = (
        assessor.engine.play_perversely(dealer.deal(0, game), 0, game, enough) for game in games
    )
    return np.array([assessor.assess(0, *pair).shots for pair in zip(games, played, strict=True)])


def fairness(scale: float) -> Iterator[Measurement]:
    """The games go round both touching rules, under `reveal` and `length`."""
    shooters = {
        "hard": lambda rules, games: _played("hard", rules, games).luck,
        "hunt": lambda rules, games: _played("hunt", rules, games).luck,
        "perverse": lambda rules, games: _perverse(rules, games, math.inf),
        "perverse, giving up when unlucky": lambda rules, games: _perverse(rules, games, 1),
    }
    everything = range(scaled(1_000_000, scale))
    for name, luck_of in shooters.items():
        chunks = (everything[start : start + _CHUNK] for start in everything[::_CHUNK])
        luck = np.concatenate(list(map(luck_of, itertools.cycle(_SEAS), chunks))) / LUCK_UNIT
        mean, error = float(luck.mean()), float(luck.std(ddof=1)) / math.sqrt(len(luck))
        note = f"over {len(luck):,} games, {mean:+.4f} ± {error:.4f} shots"
        yield Measurement(f"mean luck, {name}", abs(mean) / error, "errors", at_most=3.5, note=note)
