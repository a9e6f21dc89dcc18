"""Benchmarks of `battlesim contest`."""

import math
import shlex
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from simcli.jobs.bench.bots import idle_specs
from simcli.jobs.bench.long_runs import ten_times
from simcli.jobs.bench.measure import Measurement, command_seconds, on_cores, scaled
from simcli.jobs.run.unit import Duels
from simcli.players.spec import parse_specs
from simcli.settings.contest import Contest
from simcli.stats.duels import series_record

_TWINS = ["contest", "-s", "hard", "-s", "twin=hard", "--series"]

# A bot that notes how many are alive when it starts.
_COUNTING = """#!/bin/sh
: > "$1/alive/$$"
count=0
for file in "$1"/alive/*; do
    if kill -0 "${file##*/}" 2> /dev/null; then count=$((count + 1)); else rm -f "$file"; fi
done
echo $count >> "$1/counts"
while read -r word rest; do
    case $word in
        battlesim) echo ready ;;
        game) cell=0 ;;
        shoot) cell=$((cell + 1)); echo "A$cell" ;;
    esac
done
"""


def _built_ins(scale: float) -> Iterator[Measurement]:
    series, games = scaled(5000, scale), scaled(1_000_000, scale)
    run = f"run -s hard --touching allowed --games {games}".split()
    with on_cores(1):
        rounds = [(command_seconds(*_TWINS, str(series)), command_seconds(*run)) for _ in range(3)]
    contest_seconds, run_seconds = map(statistics.median, zip(*rounds, strict=True))
    duels, solo = series * Contest.duels / contest_seconds, games / run_seconds
    note = f"{duels:,.0f} duels/s against {solo:,.0f} games/s; one core, CSV written"
    yield Measurement("hard against hard", duels / solo, "x run", at_least=0.334, note=note)


def _idle_bots(scale: float) -> Iterator[Measurement]:
    with idle_specs() as specs:
        for name, spec in specs.items():
            contest = Contest(parse_specs([f"one={spec}", f"other={spec}"]))
            with on_cores(1):
                played = Duels(contest)(range(max(1, round(10 * scale))))
            shots = int(np.frombuffer(played.table, series_record(contest))["shots"].sum())
            note = "one core; start-up for each series included"
            yield Measurement(
                f"duels, {name}s", shots / played.seconds, "shots/s", 40_000, note=note
            )


def _class_of_bots(scale: float) -> Iterator[Measurement]:
    bots, workers = min(30, scaled(30, scale)), 2
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "alive").mkdir()
        (script := Path(folder, "bot.sh")).write_text(_COUNTING)
        command = shlex.join(["sh", str(script), folder])
        field = (f"--strategy=bot{number}=cmd:{command}" for number in range(bots))
        flags = f"--board 1x6 --fleet 2 --series 1 --duels 10 --workers {workers}".split()
        command_seconds("contest", *field, *flags)
        most = max(map(int, Path(folder, "counts").read_text().split()))
    note = f"{bots} bots, {math.comb(bots, 2)} pairings, {workers} workers"
    yield Measurement("bots alive at once", most / workers, "a worker", at_most=2, note=note)


def contests(scale: float) -> Iterator[Measurement]:
    yield from _built_ins(scale)
    yield from _idle_bots(scale)
    yield from ten_times(_TWINS, scaled(5000, scale), "series")
    yield from _class_of_bots(scale)
