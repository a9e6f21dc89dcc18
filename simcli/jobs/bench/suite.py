"""The benchmarks, by the names that `battlesim bench` takes."""

import dataclasses
import functools
from collections.abc import Callable, Iterator, Sequence

from simcli.base import values
from simcli.jobs.bench import (
    beside,
    bots,
    commands,
    compare,
    contests,
    games,
    learning,
    long_runs,
    luck,
    odd_seas,
    odds,
    reuse,
    salvo,
    shots,
    steps,
)
from simcli.jobs.bench.measure import Measurement

BENCHMARKS: dict[str, Callable[[float], Iterator[Measurement]]] = {
    "sampler": odds.sampler,
    "counter": odds.counter,
    "hard": games.hard,
    "montecarlo": games.montecarlo,
    "exact": games.exact,
    "expert": games.expert,
    "effort": games.effort,
    "wary": games.wary,
    "champion": learning.champion,
    "salvo": salvo.salvos,
    "seas": games.house_rules,
    "large": games.large_fleets,
    "odd": odd_seas.slowest_games,
    "length": games.length_told,
    "named": games.named_hits,
    "commands": commands.whole_commands,
    "workers": commands.two_workers,
    "long": long_runs.ten_times_longer,
    "cluster": long_runs.cluster,
    "bots": bots.idle_bots,
    "contest": contests.contests,
    "reuse": reuse.late_bot,
    "compare": compare.two_large_runs,
    "luck": luck.savings,
    "fairness": luck.fairness,
    "shots": shots.in_bulk,
    "gym": steps.environments,
}


# These take many minutes, so unless they are named, only this share of their work is done.
_LONG = {
    "expert": 0.1,
    "effort": 0.01,
    "length": 0.1,
    "named": 0.02,
    "wary": 0.2,
    "champion": 0.05,
    "salvo": 0.05,
    "large": 0.05,
    "odd": 0.1,
    "luck": 0.1,
    "fairness": 0.01,
}


Benchmark = Callable[[], Iterator[Measurement]]


def _measure(
    benchmark: Callable[[float], Iterator[Measurement]], scale: float
) -> Iterator[Measurement]:
    """The targets hold for the full work, so a shortened benchmark is not held to them."""
    for result in benchmark(scale):
        yield result if scale >= 1 else dataclasses.replace(result, at_least=None, at_most=None)


def select(names: Sequence[str], scale: float) -> list[Benchmark]:
    named = [(values.choice(name, BENCHMARKS, "benchmark"), scale) for name in names]
    chosen = named or [(name, scale * _LONG.get(name, 1)) for name in BENCHMARKS]
    return [functools.partial(_measure, BENCHMARKS[name], share) for name, share in chosen]


def select_beside(names: Sequence[str], scale: float, other: beside.Install) -> list[Benchmark]:
    """The targets are ratios to the first release, so no other install is held to them."""
    named = [values.choice(name, beside.RACES, "benchmark of two installs") for name in names]
    judged = other.is_first_release()
    races = (
        functools.partial(beside.race, name, other=other, judged=judged)
        for name in named or beside.RACES
    )
    return [functools.partial(_measure, race, scale) for race in races]
