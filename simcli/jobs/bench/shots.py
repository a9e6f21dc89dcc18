"""The benchmark of `Run.shots`, on one core."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from simcli.jobs.bench.measure import Measurement, command_seconds, on_cores, scaled, seconds_for
from simcli.jobs.shots.request import find_shots


def in_bulk(scale: float) -> Iterator[Measurement]:
    games = scaled(2000, scale)
    flags = f"-s hard --touching allowed --games {games}".split()
    for name, record in (("played again", []), ("recorded", ["--record"])):
        with tempfile.TemporaryDirectory() as folder:
            command_seconds("run", "--out", folder, *flags, *record)
            with on_cores(1):
                seconds = seconds_for(lambda: find_shots(Path(folder), None, {"games": None}))
        note = f"{games:,} games of hard"
        yield Measurement(f"shots, {name}", seconds, "s", at_most=max(1, scale), note=note)
