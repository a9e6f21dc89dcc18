"""What a late bot costs a class that has been played."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from simcli.jobs.bench.measure import Measurement, command_seconds, on_cores, scaled

_CLASS = 30
# As a student would write it: it counts the ways in which a ship can lie on each cell.
_BOT = """
import collections
import simcli

class Counter(simcli.Strategy):
    def shoot(self, position):
        hits, counts = set(position.open_hits), collections.Counter()
        free = hits.union(position.unshot)
        for length in set(position.ships_afloat):
            for x, y in free:
                for dx, dy in (0, 1), (1, 0):
                    ship = {(x + dx * step, y + dy * step) for step in range(length)}
                    if ship <= free:
                        for cell in ship:
                            counts[cell] += 20 ** len(ship & hits)
        return max(position.unshot, key=counts.__getitem__)
"""


def late_bot(scale: float) -> Iterator[Measurement]:
    """Whole commands, with their start-up. One core, as each more would need a longer class."""
    games = scaled(20, scale)
    with tempfile.TemporaryDirectory() as folder, on_cores(1):
        run = "run", "-s", f"py:{folder}/*.py", "--games", str(games)
        for number in range(_CLASS):
            Path(folder, f"bot{number}.py").write_text(_BOT)
        whole = command_seconds(*run, "--out", f"{folder}/class")
        Path(folder, "late.py").write_text(_BOT)
        late = command_seconds(*run, "--reuse", f"{folder}/class")
    note = f"{late:.1f} s against {whole:.1f} s, with {games:,} games and one core"
    yield Measurement(
        "one late bot, --reuse", late / whole, f"x {_CLASS} bots", at_most=0.05, note=note
    )
