"""What a late bot costs a class that has been played."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from simcli.jobs.bench.measure import Measurement, command_seconds, on_cores, scaled

_CLASS = 30
_BOT = """
import simcli

class Hunter(simcli.Strategy):
    def shoot(self, position):
        leads = [cell for hit in position.open_hits for cell in position.neighbours(hit)]
        return position.rng.choice(leads or position.unshot)
"""


def late_bot(scale: float) -> Iterator[Measurement]:
    """The bots hardly think, so what it costs to take their games over shows in full."""
    games = scaled(2000, scale)
    with tempfile.TemporaryDirectory() as folder, on_cores(2):
        run = "run", "-s", f"py:{folder}/*.py", "--games", str(games)
        for number in range(_CLASS):
            Path(folder, f"bot{number}.py").write_text(_BOT)
        whole = command_seconds(*run, "--out", f"{folder}/class")
        Path(folder, "late.py").write_text(_BOT)
        late = command_seconds(*run, "--reuse", f"{folder}/class")
        idle = command_seconds("run", "-s", f"py:{folder}/late.py", "--games", "1")
    name, unit = "one late bot, --reuse", f"x {_CLASS} bots"
    note = f"{late:.1f} s against {whole:.1f} s, with {games:,} games and two cores"
    yield Measurement(name, late / whole, unit, note=note)
    start = min(idle, late / 2, whole / 2)  # in a shortened benchmark it may be all that there is
    share, note = (late - start) / (whole - start), f"start-up takes {idle:.1f} s"
    yield Measurement(f"{name}, without start-up", share, unit, at_most=0.05, note=note)
