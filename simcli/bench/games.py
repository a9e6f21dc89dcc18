"""Benchmarks that play whole games inside the engine, on one core."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from simcli.bench.measure import Measurement, on_cores, peak_megabytes, scaled
from simcli.game.rules import TOUCHING, Rules, Touching
from simcli.stats.intervals import mean_interval
from simcli.strategies.spec import parse_spec
from simcli.tournament.chunk import Chunk, play_chunk
from simcli.tournament.config import Entry
from simcli.tournament.local import LocalWorkers


class Trial(NamedTuple):
    spec: str
    touching: Touching
    games: int
    shots_at_most: float | None = None
    rate_at_least: float | None = None
    megabytes_at_most: float | None = None


def play(trial: Trial, scale: float) -> Iterator[Measurement]:
    """In a new worker, so the player's memo begins empty."""
    games = scaled(trial.games, scale)
    entry = Entry(parse_spec(trial.spec), "uniform", Rules(touching=trial.touching))
    with on_cores(1), LocalWorkers(1) as worker:
        played = worker.submit(play_chunk, Chunk(entry, 0, range(games))).result()
        megabytes = worker.submit(peak_megabytes).result()
    shots = np.frombuffer(played.shots, np.uint16)
    mean = float(shots.mean())
    low, high = mean_interval(mean, float(shots.std(ddof=1)), games)
    name = f"{trial.spec}, {trial.touching}"
    interval, size = f"95%: {low:.2f} to {high:.2f}", f"{games:,} games"
    yield Measurement(name, mean, "shots", at_most=trial.shots_at_most, note=interval)
    yield Measurement(name, games / played.seconds, "games/s", trial.rate_at_least, note=size)
    if trial.megabytes_at_most:
        yield Measurement(name, megabytes, "MB", at_most=trial.megabytes_at_most, note="the worker")


def hard(scale: float) -> Iterator[Measurement]:
    yield from play(Trial("hard", "allowed", 1_000_000, shots_at_most=44.45), scale)
    yield from play(Trial("hard", "apart", 1_000_000, shots_at_most=39.05), scale)


def montecarlo(scale: float) -> Iterator[Measurement]:
    yield from play(Trial("montecarlo", "allowed", 2000, rate_at_least=230), scale)
    yield from play(Trial("montecarlo", "apart", 2000), scale)


def exact(scale: float) -> Iterator[Measurement]:
    for touching in TOUCHING:
        yield from play(Trial("exact", touching, 100_000, rate_at_least=8000), scale)


def expert(scale: float) -> Iterator[Measurement]:
    yield from play(Trial("expert", "allowed", 1_000_000, 44.00, 4000, 500), scale)
    yield from play(Trial("expert", "apart", 1_000_000, 38.55, 4000, 500), scale)


def effort(scale: float) -> Iterator[Measurement]:
    yield from play(Trial("expert:effort=3", "allowed", 100_000, 43.70, 40, 500), scale)
