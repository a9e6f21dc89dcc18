"""The harness of `battlesim bench`: measures an install's commands, alone or beside another."""

import contextlib
import json
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import psutil

from simcli.base.errors import InputError, RunError
from simcli.system import portable

OURS = (sys.executable, "-m", "simcli")
_ROUNDS = 3


@dataclass(frozen=True)
class Measurement:
    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    note: str = ""

    @property
    def met(self) -> bool | None:
        if self.at_least is not None:
            return self.value >= self.at_least
        return None if self.at_most is None else self.value <= self.at_most


class Usage(NamedTuple):
    output: str
    seconds: float
    megabytes: float  # the peak of its largest process


@dataclass(frozen=True)
class Bench:
    """An install's command, a scratch folder to run it in, and the share of the work to do."""

    command: Sequence[str]
    folder: Path
    scale: float = 1

    def scaled(self, count: int) -> int:
        return max(2, round(count * self.scale))

    def time(self, arguments: str, cores: int = 1) -> Usage:
        """Runs the command with these arguments, which are split as a shell would."""
        command = [*portable.MEASURER, *self.command, *shlex.split(arguments)]
        with on_cores(cores):
            done = subprocess.run(
                command, cwd=self.folder, input="", capture_output=True, text=True, errors="replace"
            )
        if done.returncode:
            raise RunError(f"`{' '.join(self.command)} {arguments}` failed: {done.stderr}")
        output, _, usage = done.stdout.rstrip().rpartition("\n")
        return Usage(output, *map(float, usage.split()))

    def play(self, arguments: str, cores: int = 1) -> Usage:
        """Times a `run` or a `contest`, whose files `table` and `worker_seconds` then read."""
        return self.time(f"{arguments} --out run --overwrite", cores)

    def table(self, name: str) -> pd.DataFrame:
        return pd.read_csv(self.folder / "run" / f"{name}.csv")

    def worker_seconds(self) -> float:
        """Returns the time spent playing, without the command's start or its files."""
        seconds = json.loads((self.folder / "run" / "run.json").read_bytes())["seconds"]
        return float(max(1e-4, *seconds.values()))  # they are rounded to that


Case = Callable[[Bench], Iterable[Measurement]]


@contextlib.contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Confines this process and its children to so many cores, where the system allows that."""
    if not (affinity := getattr(psutil.Process(), "cpu_affinity", None)):
        yield
        return
    usable = affinity()
    affinity(sorted(usable)[-count:])
    try:
        yield
    finally:
        affinity(usable)


def best_rate(step: Callable[[], float], seconds: float, rounds: int = 5) -> float:
    """Returns units a second on one core, in the best round. `step` returns the units it did."""
    rates = []
    with on_cores(1):
        for _ in range(rounds):
            start, units = time.perf_counter(), 0.0
            while (elapsed := time.perf_counter() - start) < seconds / rounds or not units:
                units += step()
            rates.append(units / elapsed)
    return max(rates)


def find_install(typed: str) -> list[str]:
    """Returns the `battlesim` command at a path, in a virtual environment, or in a checkout."""
    path = Path(typed).absolute()
    places = (path, *(path / part / portable.SCRIPT for part in ("", ".venv")), path / "battlesim")
    command = next(([str(place)] for place in places if shutil.which(place)), None)
    if command is None:
        raise InputError(
            f"there is no battlesim at {typed}; give the path of its command, or of a checkout "
            "where `make install` was run"
        )
    with contextlib.suppress(RunError):
        if Bench(command, Path()).time("--version").output.startswith("battlesim "):
            return command
    raise InputError(f"{command[0]} is not a battlesim that works: --version does not name it")


def measure(case: Case, scale: float, command: Sequence[str] = OURS) -> list[Measurement]:
    """Runs a case. The targets are for the full work, so a shortened case has none."""
    with tempfile.TemporaryDirectory() as folder:
        results = list(case(Bench(command, Path(folder), scale)))
    return results if scale >= 1 else [replace(r, at_least=None, at_most=None) for r in results]


def measure_beside(case: Case, scale: float, other: Sequence[str]) -> Iterator[Measurement]:
    """Yields the median ratio of each of our figures to the other's, over alternating rounds."""
    pairs: dict[tuple[str, str], list[tuple[float, float]]] = {}
    for _ in range(_ROUNDS):
        ours, theirs = (
            {(r.name, r.unit): r.value for r in measure(case, scale, command)}
            for command in (OURS, other)
        )
        for key in filter(theirs.get, ours):  # a figure that is zero or missing has no ratio
            pairs.setdefault(key, []).append((ours[key], theirs[key]))
    for (name, unit), rounds in pairs.items():
        ratios = sorted(our / their for our, their in rounds)
        medians = " against ".join(map(figure, map(statistics.median, zip(*rounds, strict=True))))
        note = f"{medians} {unit}; rounds {ratios[0]:.2f} to {ratios[-1]:.2f}"
        yield Measurement(name, statistics.median(ratios), "x", note=note)


def figure(value: float, more_digits: int = 0) -> str:
    return f"{value:,.{more_digits + (0 if abs(value) >= 100 else 2 if abs(value) >= 1 else 3)}f}"
