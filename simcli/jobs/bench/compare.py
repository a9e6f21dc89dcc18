"""The benchmark of `battlesim compare` on two large runs, on one core."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from simcli.jobs.bench.measure import Measurement, command_seconds, command_usage, on_cores, scaled


def two_large_runs(scale: float) -> Iterator[Measurement]:
    """Every row is a game of its own, which is the most work that a file of this size can be."""
    rows = scaled(1_000_000, scale)
    flags = f"--touching allowed --firing single --games {rows}".split()
    with tempfile.TemporaryDirectory() as folder:
        runs = {kind: str(Path(folder, kind)) for kind in ("random", "hunt")}
        for kind, out in runs.items():
            command_seconds("run", "-s", f"bot={kind}", "--out", out, *flags)
        with on_cores(1):
            seconds, megabytes = command_usage("compare", *runs.values())
    note = f"two runs of {rows:,} rows"
    yield Measurement("compare", seconds, "s", at_most=5, note=note)
    yield Measurement("compare, memory", megabytes, "MB", at_most=1000, note=note)
