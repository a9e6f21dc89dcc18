"""Benchmarks that time this install and another in alternating rounds.

Both are run as commands, with flags that every release has.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from simcli.base.errors import InputError, RunError
from simcli.jobs.bench.measure import Measurement, on_cores, scaled

_ROUNDS = 3
_SECONDS = 1.5  # of play in a round, where the number of games is free


@dataclass(frozen=True)
class Install:
    command: tuple[str, ...]

    def __call__(self, arguments: str, folder: Path) -> str:
        try:
            done = subprocess.run(
                [*self.command, *arguments.split()],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
            )
        except OSError as error:
            raise RunError(f"cannot start {self.command[0]}: {error.strerror}") from None
        if done.returncode:
            raise RunError(f"`{' '.join(self.command)} {arguments}` failed: {done.stderr}")
        return done.stdout

    def seconds(self, arguments: str, folder: Path) -> float:
        start = time.perf_counter()
        self(arguments, folder)
        return time.perf_counter() - start

    def run(self, flags: str, folder: Path) -> dict[str, Any]:
        """Plays on one worker, and returns run.json."""
        self(f"run {flags} --workers 1 --out run --overwrite", folder)
        return dict(json.loads((folder / "run/run.json").read_text()))

    def is_first_release(self) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            return "kind" not in self.run("-s random --games 2", Path(folder))


OURS = Install((sys.executable, "-m", "simcli"))


def find_install(typed: str) -> Install:
    """From its `battlesim` command, its virtual environment, or a checkout with a `.venv`."""
    path = Path(typed).absolute()
    places = (path, *(path / part / "battlesim" for part in ("", "bin", ".venv/bin")))
    command = next((place for place in places if shutil.which(place)), None)
    if command is None:
        raise InputError(
            f"there is no battlesim at {typed}; give the path of its command, or of a checkout "
            "where `make install` was run"
        )
    with tempfile.TemporaryDirectory() as folder:
        try:
            version = Install((str(command),))("--version", Path(folder))
        except RunError:
            version = ""
    if not version.startswith("battlesim "):
        raise InputError(f"{command} is not a battlesim that works: --version does not name it")
    return Install((str(command),))


# Readies a job in a folder of its own, and returns a round of it, which gives a rate.
Job = Callable[[Install, Path, float], Callable[[], float]]


def _playing(flags: str, games: int | None = None) -> Job:
    """Games a second in the worker, which starts cold. Without `games`, enough for a round."""

    def ready(install: Install, folder: Path, scale: float) -> Callable[[], float]:
        def rate(count: int) -> float:
            return count / max(
                1e-4, *install.run(f"{flags} --games {count}", folder)["seconds"].values()
            )

        count = scaled(games, scale) if games else scaled(round(_SECONDS * rate(8)), scale)
        return lambda: rate(count)

    return ready


def _command(flags: str, games: int) -> Job:
    def ready(install: Install, folder: Path, scale: float) -> Callable[[], float]:
        count = scaled(games, scale)
        run = f"run {flags} --games {count} --out run --overwrite"
        return lambda: count / install.seconds(run, folder)

    return ready


def _report(install: Install, folder: Path, scale: float) -> Callable[[], float]:
    install(f"run --games {scaled(2000, scale)} --out run", folder)
    return lambda: 1 / install.seconds("report run", folder)


def _sampler(touching: str) -> Job:
    def ready(install: Install, folder: Path, scale: float) -> Callable[[], float]:
        def rate() -> float:
            rows = json.loads(install(f"bench sampler --scale {scale / 3} --format json", folder))
            return float(next(r["value"] for r in rows if r["name"] == f"sampler, {touching}"))

        return rate

    return ready


class Race(NamedTuple):
    name: str
    job: Job
    target: float  # times the first release
    unit: str = "games/s"
    cores: int = 1


_FLEETS, _RULES = ("russian", "german"), ("allowed", "apart")
_SILENT = "german --touching allowed --sunk silent"

RACES = {
    "sampler": [
        Race(f"sampler, {rule}", _sampler(rule), target, "M layouts/s")
        for rule, target in zip(_RULES, (1.5, 3), strict=True)
    ],
    "montecarlo": [
        Race(f"montecarlo, {rule}", _playing(f"-s montecarlo --touching {rule}"), 2)
        for rule in _RULES
    ],
    "exact": [
        Race(f"exact, {rule}, cold", _playing(f"-s exact --touching {rule}", 2000), 3)
        for rule in _RULES
    ],
    "seas": [
        *(
            Race(f"{kind}, {fleet}", _playing(f"{fleet} -s {kind}"), target)
            for kind, target in (("expert", 50), ("exact", 5), ("montecarlo", 5))
            for fleet in _FLEETS
        ),
        Race("hard, german", _playing("german -s hard", 4000), 3),
    ],
    "silent": [
        Race(f"{kind}, german, touching, silent", _playing(f"{_SILENT} -s {kind}", 12), 10)
        for kind in ("expert", "exact", "montecarlo")
    ],
    "commands": [
        Race("run -s hard, CSV written", _command("-s hard --touching allowed", 1_000_000), 2),
        Race("default tournament", _command("", 2000), 2.5, "games/s each", cores=2),
        Race("report of it", _report, 4, "a second", cores=2),
    ],
}


def race(name: str, scale: float, other: Install, judged: bool) -> Iterator[Measurement]:
    for entry in RACES[name]:
        with (
            on_cores(entry.cores),
            tempfile.TemporaryDirectory() as our_folder,
            tempfile.TemporaryDirectory() as their_folder,
        ):
            sides = [
                entry.job(OURS, Path(our_folder), scale),
                entry.job(other, Path(their_folder), scale),
            ]
            rounds = [[side() for side in sides] for _ in range(_ROUNDS)]
        ratios = sorted(ours / theirs for ours, theirs in rounds)
        ours, theirs = (statistics.median(rates) for rates in zip(*rounds, strict=True))
        note = (
            f"{ours:,.{_decimals(ours)}f} against {theirs:,.{_decimals(theirs)}f} {entry.unit}; "
            f"rounds {ratios[0]:.2f} to {ratios[-1]:.2f}"
        )
        target = entry.target if judged else None
        yield Measurement(entry.name, statistics.median(ratios), "x", target, note=note)


def _decimals(rate: float) -> int:
    return 0 if rate >= 100 else 1 if rate >= 1 else 2
