"""The benchmark of `battlesim compare` on two large runs, on one core."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from simcli.bench.measure import Measurement, command_seconds, on_cores, scaled
from simcli.errors import RunError

# A process's peak memory starts from its parent's, so a small parent does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
_BYTES_A_UNIT = 1 if sys.platform == "darwin" else 1024


def two_large_runs(scale: float) -> Iterator[Measurement]:
    """Every row is a game of its own, which is the most work that a file of this size can be."""
    rows = scaled(1_000_000, scale)
    flags = f"--touching allowed --firing single --games {rows}".split()
    with tempfile.TemporaryDirectory() as folder:
        runs = {kind: str(Path(folder, kind)) for kind in ("random", "hunt")}
        for kind, out in runs.items():
            command_seconds("run", "-s", f"bot={kind}", "--out", out, *flags)
        compare = [sys.executable, "-m", "simcli", "compare", *runs.values()]
        with on_cores(1):
            command = [sys.executable, "-c", _MEASURE, *compare]
            finished = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if finished.returncode:
        raise RunError(f"`battlesim compare` failed: {finished.stderr}")
    seconds, peak = map(float, finished.stdout.split())
    note = f"two runs of {rows:,} rows"
    yield Measurement("compare", seconds, "s", at_most=5, note=note)
    yield Measurement("compare, memory", peak * _BYTES_A_UNIT / 1e6, "MB", at_most=1000, note=note)
