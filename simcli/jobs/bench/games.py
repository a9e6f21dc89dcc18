"""Benchmarks that play whole games inside the engine, on one core."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcli.game.placer import UNIFORM
from simcli.game.rules import Board, Rules
from simcli.jobs.bench.measure import Measurement, on_cores, peak_megabytes, scaled
from simcli.jobs.run.unit import Games
from simcli.players.catalogue import BUILT_INS
from simcli.players.spec import parse_spec
from simcli.settings.config import Entry
from simcli.stats.inference import mean_interval
from simcli.workers.local import LocalWorkers

ALLOWED, APART = Rules(), Rules(touching="apart")
RUSSIAN = Rules(fleet=(4, 3, 3, 2, 2, 2, 1, 1, 1, 1), touching="apart")
GERMAN = Rules(fleet=(5, 4, 4, 3, 3, 3, 2, 2, 2, 2), touching="apart")
LARGE = Rules(Board(15, 15))
SEA_NAMES = {
    ALLOWED: "allowed",
    APART: "apart",
    RUSSIAN: "russian",
    GERMAN: "german",
    LARGE: "15x15",
}


class Trial(NamedTuple):
    spec: str
    rules: Rules
    games: int
    shots_at_most: float | None = None
    rate_at_least: float | None = None
    megabytes_at_most: float | None = None


def _in_new_worker(spec: str, rules: Rules, games: int) -> tuple[NDArray[np.uint16], float, float]:
    """The shots, the seconds and the peak megabytes. The player's memo begins empty."""
    entry = Entry(parse_spec(spec), UNIFORM, rules)
    with on_cores(1), LocalWorkers(1) as worker:
        played = worker.submit(Games(entry), range(games)).result()
        megabytes = worker.submit(peak_megabytes).result()
    return np.frombuffer(played.table, np.uint16), played.seconds - played.overhead, megabytes


def mean_shots(name: str, shots: NDArray[np.number], at_most: float | None = None) -> Measurement:
    mean = float(shots.mean())
    low, high = mean_interval(mean, float(shots.std(ddof=1)), len(shots))
    return Measurement(name, mean, "shots", at_most=at_most, note=f"95%: {low:.3f} to {high:.3f}")


def play(trial: Trial, scale: float) -> Iterator[Measurement]:
    games = scaled(trial.games, scale)
    shots, seconds, megabytes = _in_new_worker(trial.spec, trial.rules, games)
    name, size = f"{trial.spec}, {SEA_NAMES[trial.rules]}", f"{games:,} games"
    yield mean_shots(name, shots, trial.shots_at_most)
    yield Measurement(name, games / seconds, "games/s", trial.rate_at_least, note=size)
    if trial.megabytes_at_most:
        yield Measurement(name, megabytes, "MB", at_most=trial.megabytes_at_most, note="the worker")


def hard(scale: float) -> Iterator[Measurement]:
    yield from play(Trial("hard", ALLOWED, 1_000_000, shots_at_most=44.45), scale)
    yield from play(Trial("hard", APART, 1_000_000, shots_at_most=39.05), scale)


def montecarlo(scale: float) -> Iterator[Measurement]:
    yield from play(Trial("montecarlo", ALLOWED, 2000, rate_at_least=230), scale)
    yield from play(Trial("montecarlo", APART, 2000), scale)
    for rules in (ALLOWED, APART):
        yield from play(Trial("montecarlo:settle=0", rules, 2000), scale)


def exact(scale: float) -> Iterator[Measurement]:
    for rules in (ALLOWED, APART):
        yield from play(Trial("exact", rules, 100_000, rate_at_least=8000), scale)


def expert(scale: float) -> Iterator[Measurement]:
    yield from play(Trial("expert", ALLOWED, 1_000_000, 44.00, 4000, 500), scale)
    yield from play(Trial("expert", APART, 1_000_000, 38.55, 4000, 500), scale)


def wary(scale: float) -> Iterator[Measurement]:
    yield from play(Trial("wary", ALLOWED, 100_000, 46.5, 2000), scale)
    yield from play(Trial("wary", APART, 100_000, 41.9, 2000), scale)


def effort(scale: float) -> Iterator[Measurement]:
    yield from play(Trial("expert:effort=3", ALLOWED, 100_000, 43.70, 40, 500), scale)


def house_rules(scale: float) -> Iterator[Measurement]:
    for rules, games, rate in (
        (RUSSIAN, 100_000, 5000),
        (GERMAN, 5000, 500),
        (LARGE, 100_000, 10_000),
    ):
        yield from play(Trial("hard", rules, games, rate_at_least=rate), scale)
    for rules, games in ((RUSSIAN, 100), (GERMAN, 100), (LARGE, 1000)):
        yield from play(Trial("montecarlo", rules, games, rate_at_least=5), scale)


def large_fleets(scale: float) -> Iterator[Measurement]:
    """`expert` must need 0.3 fewer shots than the first release's `exact`."""
    for rules, games, shots in ((RUSSIAN, 100_000, 55.5), (GERMAN, 30_000, 47.1)):
        yield from play(Trial("expert", rules, games, shots), scale)
        yield from play(Trial("exact", rules, 2000), scale)


def length_told(scale: float) -> Iterator[Measurement]:
    """What `expert` loses when a sinking shows no cells, on the same layouts."""
    games = scaled(200_000, scale)
    reveal, length = (
        _in_new_worker("expert", Rules(sunk=sunk), games)[0].astype(int)
        for sunk in ("reveal", "length")
    )
    yield mean_shots("expert, length told", length)
    yield mean_shots("expert, length less reveal", length - reveal, at_most=0.10)


def named_hits(scale: float) -> Iterator[Measurement]:
    """What each strategy gains when every hit tells a length, on the same layouts."""
    seas = ((ALLOWED, 100_000), (APART, 100_000), (RUSSIAN, 4000))
    for (sea, games), kind in itertools.product(seas, BUILT_INS):
        length, named = (
            _in_new_worker(kind, replace(sea, sunk=sunk), scaled(games, scale))[0].astype(int)
            for sunk in ("length", "named")
        )
        yield mean_shots(f"{kind}, {SEA_NAMES[sea]}, named", named)
        yield mean_shots(f"{kind}, {SEA_NAMES[sea]}, length less named", length - named)
