"""What the harness costs a bot: both of these only fire at each cell in turn."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from simcli.base.errors import RunError
from simcli.game.rules import Rules
from simcli.jobs.bench.measure import Measurement, on_cores, scaled, seconds_for
from simcli.players.bots.session import Series, play_series
from simcli.players.bots.source import ProgramSource, PythonSource, Source
from simcli.players.faults import Limits

_CLASS = """
import simcli

class Idle(simcli.Strategy):
    def start_game(self, position):
        self.cells = iter(position.unshot)

    def shoot(self, position):
        return next(self.cells)
"""

_PROGRAM = """
import os, sys

CELLS = [f"{column}{row}\\n".encode() for row in range(1, 11) for column in "ABCDEFGHIJ"]
for line in sys.stdin.buffer:
    if line == b"shoot\\n":
        os.write(1, next(cells))
    elif line.startswith(b"game"):
        cells = iter(CELLS)
    elif line.startswith(b"battlesim"):
        os.write(1, b"ready\\n")
"""


def _shots_a_second(source: Source, games: int) -> float:
    played: list[Series] = []
    with on_cores(1):
        seconds = seconds_for(
            lambda: played.append(play_series(source, Rules(), 0, range(games), Limits()))
        )
    for fault in played[0].faults:
        raise RunError(f"the benchmark's bot faulted: {fault.detail}")
    return sum(played[0].shots) / seconds


def idle_bots(scale: float) -> Iterator[Measurement]:
    with tempfile.TemporaryDirectory() as folder:
        module, program = Path(folder, "idle.py"), Path(folder, "program.py")
        module.write_text(_CLASS)
        program.write_text(_PROGRAM)
        for name, source, games, target in (
            ("Python bot", PythonSource(str(module)), 20_000, 300_000),
            ("outside program", ProgramSource((sys.executable, str(program))), 3000, 40_000),
        ):
            rate = _shots_a_second(source, scaled(games, scale))
            yield Measurement(name, rate, "shots/s", target, note="one core, start-up included")
