"""The benchmarks, by the names that `battlesim bench` takes."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence

from simcli import values
from simcli.bench import commands, games, odds
from simcli.bench.measure import Measurement

BENCHMARKS: dict[str, Callable[[float], Iterator[Measurement]]] = {
    "sampler": odds.sampler,
    "hard": games.hard,
    "montecarlo": games.montecarlo,
    "commands": commands.whole_commands,
    "workers": commands.two_workers,
}


def select(names: Sequence[str]) -> list[str]:
    return [values.choice(name, BENCHMARKS, "benchmark") for name in names] or list(BENCHMARKS)


def measure(name: str, scale: float) -> Iterator[Measurement]:
    """The targets hold for the full work, so a shortened benchmark is not held to them."""
    for result in BENCHMARKS[name](scale):
        yield result if scale >= 1 else dataclasses.replace(result, at_least=None, at_most=None)
