"""What the harness costs a bot: both of these only fire at each cell in turn."""

import contextlib
import shlex
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from simcli.base.errors import RunError
from simcli.game.placer import UNIFORM
from simcli.game.rules import Rules
from simcli.jobs.bench.measure import Measurement, on_cores, scaled
from simcli.jobs.run.unit import Games
from simcli.players.notes import Fault
from simcli.players.spec import parse_spec
from simcli.settings.config import Entry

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


def _shots_a_second(spec: str, games: int) -> float:
    with on_cores(1):
        played = Games(Entry(parse_spec(spec), UNIFORM, Rules()))(range(games))
    if faults := [note for note in played.notes if isinstance(note, Fault)]:
        raise RunError(f"the benchmark's bot faulted: {faults[0].detail}")
    return sum(memoryview(played.table).cast("H")) / played.seconds


@contextlib.contextmanager
def idle_specs() -> Iterator[dict[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        module, program = Path(folder, "idle.py"), Path(folder, "program.py")
        module.write_text(_CLASS)
        program.write_text(_PROGRAM)
        command = shlex.join([sys.executable, str(program)])
        yield {"Python bot": f"py:{module}", "outside program": f"cmd:{command}"}


def idle_bots(scale: float) -> Iterator[Measurement]:
    with idle_specs() as specs:
        sizes = (20_000, 300_000), (3000, 40_000)
        for (name, spec), (games, target) in zip(specs.items(), sizes, strict=True):
            rate = _shots_a_second(spec, scaled(games, scale))
            yield Measurement(name, rate, "shots/s", target, note="one core, start-up included")
