"""Benchmarks of runs that are long, or spread over a cluster."""

import importlib.util
import logging
from collections.abc import Iterator, Sequence

from simcli.jobs.bench.loopback import loopback_cluster
from simcli.jobs.bench.measure import Measurement, command_seconds, command_usage, on_cores, scaled

_log = logging.getLogger(__name__)


def _run(spec: str, games: int) -> list[str]:
    return f"run -s {spec} --touching allowed --games {games}".split()


def ten_times(command: Sequence[str], count: int, noun: str) -> Iterator[Measurement]:
    """The command lacks only its last word, the number of games or series."""
    with on_cores(2):
        idle, short, long = (command_usage(*command, str(n)) for n in (1, count, 10 * count))
    name = f"{10 * count:,} {noun}"
    note = f"{long.megabytes:.0f} MB against {short.megabytes:.0f} MB"
    memory, unit = long.megabytes / short.megabytes, f"x {count:,}"
    yield Measurement(f"{name}, memory", memory, unit, at_most=1.1, note=note)
    # Start-up would flatter the longer run. In a shortened benchmark it may be all that there is.
    start = min(idle.seconds, short.seconds / 2, long.seconds / 2)
    rates = 10 * count / (long.seconds - start), count / (short.seconds - start)
    note = f"{rates[0]:,.0f} {noun}/s against {rates[1]:,.0f}, without start-up"
    yield Measurement(f"{name}, rate", rates[0] / rates[1], unit, at_least=0.9, note=note)


def ten_times_longer(scale: float) -> Iterator[Measurement]:
    """With games.csv, which takes 0.8 GB of temporary space."""
    return ten_times(_run("hard", 0)[:-1], scaled(1_000_000, scale), "games")


def cluster(scale: float) -> Iterator[Measurement]:
    """The scheduler and the command share the two cores of the workers."""
    if not importlib.util.find_spec("distributed"):
        _log.warning("the cluster benchmark is left out: it needs the extra [cluster]")
        return
    games = scaled(40_000, scale)
    with on_cores(2):
        local = command_seconds(*_run("montecarlo", games), "--workers", "2")
        with loopback_cluster() as dask:
            dask.add_workers(2)
            spread = command_seconds(*_run("montecarlo", games), "--scheduler", dask.address)
    note = f"{games / spread:,.0f} games/s against {games / local:,.0f}"
    yield Measurement("cluster of two, montecarlo", local / spread, "x local", 0.85, note=note)
