"""Benchmarks that play whole games inside the engine, on one core."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from simcli.bench.measure import Measurement, on_cores, scaled, seconds_for
from simcli.game.rules import Rules, Touching
from simcli.stats.intervals import mean_interval
from simcli.strategies.player import BuiltInPlayer
from simcli.strategies.spec import parse_spec

# Few enough games to a call that Ctrl-C is soon noticed.
_STEP = 100


class Trial(NamedTuple):
    spec: str
    touching: Touching
    games: int
    shots_at_most: float | None = None
    rate_at_least: float | None = None


def play(trial: Trial, scale: float) -> Iterator[Measurement]:
    """From a cold start: the player's memo begins empty."""
    games = scaled(trial.games, scale)
    player = BuiltInPlayer(parse_spec(trial.spec), Rules(touching=trial.touching))
    steps = (range(first, min(first + _STEP, games)) for first in range(0, games, _STEP))
    played: list[memoryview] = []
    with on_cores(1):
        seconds = seconds_for(lambda: played.extend(player.play(0, step) for step in steps))
    shots = np.concatenate(played)
    mean = float(shots.mean())
    low, high = mean_interval(mean, float(shots.std(ddof=1)), games)
    name = f"{trial.spec}, {trial.touching}"
    interval = f"95%: {low:.2f} to {high:.2f}"
    yield Measurement(name, mean, "shots", at_most=trial.shots_at_most, note=interval)
    yield Measurement(
        name, games / seconds, "games/s", trial.rate_at_least, note=f"{games:,} games"
    )


def hard(scale: float) -> Iterator[Measurement]:
    yield from play(Trial("hard", "allowed", 1_000_000, shots_at_most=44.45), scale)
    yield from play(Trial("hard", "apart", 1_000_000, shots_at_most=39.05), scale)


def montecarlo(scale: float) -> Iterator[Measurement]:
    yield from play(Trial("montecarlo", "allowed", 2000, rate_at_least=230), scale)
    yield from play(Trial("montecarlo", "apart", 2000), scale)
