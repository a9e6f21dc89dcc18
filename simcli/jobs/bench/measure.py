"""What every benchmark uses: a result, a clock, and a way to stay on one core."""

import contextlib
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from simcli.base.errors import RunError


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


def scaled(games: int, scale: float) -> int:
    return max(2, round(games * scale))


def seconds_for(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_rate(step: Callable[[], float], seconds: float, rounds: int = 5) -> float:
    """Units a second in the best of several rounds. `step` returns the units it did."""
    rates = []
    for _ in range(rounds):
        start, units = time.perf_counter(), 0.0
        while (elapsed := time.perf_counter() - start) < seconds / rounds or not units:
            units += step()
        rates.append(units / elapsed)
    return max(rates)


def peak_megabytes() -> float:
    """The most memory that this process has held."""
    # Linux's getrusage would count the parent's memory, which a process holds until it execs.
    with contextlib.suppress(OSError):
        if peak := re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text()):
            return int(peak[1]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6  # in bytes on macOS


@contextlib.contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Confines this process, and those it starts, where the system allows that."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    usable = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(usable)[-count:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, usable)


class Usage(NamedTuple):
    seconds: float
    megabytes: float  # the peak of its largest process


# A process's peak memory starts from its parent's, so a small parent does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""
_BYTES_A_UNIT = 1 if sys.platform == "darwin" else 1024


def command_usage(*arguments: str) -> Usage:
    """What a whole `battlesim` command takes, run in a folder that is then removed."""
    command = [sys.executable, "-S", "-c", _MEASURE, sys.executable, "-m", "simcli", *arguments]
    with tempfile.TemporaryDirectory() as folder:
        finished = subprocess.run(command, cwd=Path(folder), capture_output=True, text=True)
    if finished.returncode:
        raise RunError(f"`battlesim {' '.join(arguments)}` failed: {finished.stderr}")
    seconds, peak = map(float, finished.stdout.split())
    return Usage(seconds, peak * _BYTES_A_UNIT / 1e6)


def command_seconds(*arguments: str) -> float:
    return command_usage(*arguments).seconds
