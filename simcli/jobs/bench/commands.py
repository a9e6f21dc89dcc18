"""Benchmarks of whole commands, from starting Python to the last file written."""

import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from simcli.jobs.bench.measure import Measurement, command_seconds, on_cores, scaled
from simcli.settings.config import Config
from simcli.workers.cores import usable_cores


def _run_rate(spec: str, games: int, workers: int, runs: int = 1) -> float:
    """Games a second of `runs` commands side by side, with a core for each worker."""
    flags = f"-s {spec} --touching allowed --games {games // runs} --workers {workers}".split()
    with on_cores(workers * runs), ThreadPoolExecutor(runs) as threads:
        started = (threads.submit(command_seconds, "run", *flags) for _ in range(runs))
        return games / max(run.result() for run in list(started))


def whole_commands(scale: float) -> Iterator[Measurement]:
    startup = statistics.median(command_seconds("--help") for _ in range(5))
    yield Measurement("battlesim --help", startup, "s", at_most=0.2, note="median of 5")

    games = scaled(1_000_000, scale)
    note = f"{games:,} games, one core"
    rate = _run_rate("hard", games, workers=1)
    yield Measurement("run -s hard, CSV written", rate, "games/s", at_least=125_000, note=note)

    if usable_cores() < 2:
        return
    games = scaled(Config.games, scale)
    with on_cores(2):
        seconds = command_seconds("run", "--games", str(games))
    note = f"{games:,} games each, two cores"
    yield Measurement("default tournament", seconds, "s", at_most=20, note=note)


def two_workers(scale: float) -> Iterator[Measurement]:
    """Cores that share hardware slow each other, so two separate runs show what two can give."""
    if usable_cores() < 2:
        return
    for spec, full_size in (("montecarlo", 8000), ("hard", 4_000_000)):
        games = scaled(full_size, scale)
        one, two, separate = (_run_rate(spec, games, *shape) for shape in ((1,), (2,), (1, 2)))
        note = f"two separate runs give {separate / one:.2f}x"
        yield Measurement(f"two workers, {spec}", two / one, "x one", at_least=1.8, note=note)
