"""Benchmarks of finding the odds on an empty board, on one core."""

import functools
import random
import statistics
from collections.abc import Iterator

from simcli.game.reference import ReferenceSampler
from simcli.game.rules import TOUCHING, Rules
from simcli.game.sea import sea_for
from simcli.jobs.bench.measure import Measurement, best_rate, on_cores, scaled, seconds_for

_SAMPLES = 10_000
_MILLION = 1e6
_TARGETS = {"allowed": 100.0}


def _sampler_rates(rules: Rules, seconds: float) -> list[float]:
    """Valid layouts a second: of the engine, of a plain C loop, and of the Python reference."""
    sea = sea_for(rules)
    sampler = sea.build.Sampler(sea.position(), _SAMPLES, 0)
    reference, rng = ReferenceSampler(rules), random.Random(0)

    def fill_pool() -> int:
        sampler.reset()
        return sampler.update()

    def plain_loop() -> int:
        return sea.tables.try_layouts(1000 * _SAMPLES, _SAMPLES)

    def python() -> int:
        return len([reference.draw(rng) for _ in range(100)])

    with on_cores(1):
        return [best_rate(step, seconds) for step in (fill_pool, plain_loop, python)]


def sampler(scale: float) -> Iterator[Measurement]:
    for touching in TOUCHING:
        ours, plain, python = _sampler_rates(Rules(touching=touching), seconds=scale)
        unit = "M layouts/s"
        yield Measurement(f"sampler, {touching}", ours / _MILLION, unit, _TARGETS.get(touching))
        for name, rate in (("plain C loop", plain), ("Python sampler", python)):
            note = f"the sampler is {ours / rate:,.1f}x this"
            yield Measurement(f"{name}, {touching}", rate / _MILLION, unit, note=note)


def counter(scale: float) -> Iterator[Measurement]:
    for touching in TOUCHING:
        count = functools.partial(sea_for(Rules(touching=touching)).position().odds, 10**6, 1, 0)
        with on_cores(1):
            seconds = statistics.median(seconds_for(count) for _ in range(scaled(50, scale)))
        name, note = f"counting, {touching}", "empty board, all cells; median"
        yield Measurement(name, 1000 * seconds, "ms", at_most=20, note=note)
