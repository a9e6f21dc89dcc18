"""The benchmarks of bots: the cost of talking to one, of a whole class, and of a network."""

import importlib.util
import logging
import shlex
import sys
from collections.abc import Iterator

from simcli.jobs.bench import Bench, Measurement

_SOLO = "--touching allowed --firing single"
_LEVELS = "-s easy -s normal -s hard"

# Both bots fire at each cell in turn, so all their time is the cost of talking to them.
_IDLE_CLASS = """
import simcli

class Idle(simcli.Strategy):
    def start_game(self, position):
        self.cells = iter(position.unshot)

    def shoot(self, position):
        return next(self.cells)
"""
_IDLE_PROGRAM = """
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
_STUDENT = """
def shoot(position):
    leads = [cell for hit in position.open_hits for cell in position.neighbours(hit)]
    return position.rng.choice(leads or position.unshot[{number} % 2 :: 2] or position.unshot)
"""
# The size of Stable-Baselines3's default policy.
_NETWORK = """
import simcli, torch
from simcli.gym import observation
from torch.nn import Flatten, Linear, Sequential, Tanh

torch.manual_seed(0)
torch.set_num_threads(1)
NETWORK = Sequential(Flatten(), Linear(200, 64), Tanh(), Linear(64, 64), Tanh(), Linear(64, 100))
CELLS = [simcli.Cell(column, row) for row in range(10) for column in range(10)]

@torch.no_grad()
def choose(positions):
    seen = torch.from_numpy(observation(positions))
    scores = NETWORK(seen.float()).masked_fill(seen[:, 0].flatten(1) != 0, -1e9)
    return [CELLS[cell] for cell in scores.argmax(1).tolist()]

def shoot(position):
    return choose([position])[0]
"""
_BATCHING = "def shoot_batch(positions): return choose(positions)"


def idle_bots(bench: Bench) -> Iterator[Measurement]:
    (bench.folder / "idle.py").write_text(_IDLE_CLASS)
    (bench.folder / "program.py").write_text(_IDLE_PROGRAM)
    program = shlex.quote(f"cmd:{shlex.quote(sys.executable)} program.py")
    for name, spec, games in ("Python bot", "py:idle.py", 20_000), ("program", program, 3000):
        flags = f"{_SOLO} --games {bench.scaled(games)}"
        bench.play(f"run -s {spec} {flags}")
        rate = bench.table("games").shots.sum() / bench.worker_seconds()
        yield Measurement(f"{name} in a run", float(rate), "shots/s")
        bench.play(f"contest -s one={spec} -s other={spec} --seed 0 --series {bench.scaled(10)}")
        shots = bench.table("duels")[["first_shots", "second_shots"]].to_numpy().sum()
        yield Measurement(f"{name}s in a contest", float(shots / bench.worker_seconds()), "shots/s")


def _class_of(count: int, bench: Bench) -> dict[str, tuple[float, float]]:
    """Returns the seconds and the peak megabytes of marking a class, and of its contest."""
    (folder := bench.folder / f"class{count}").mkdir()
    for number in range(count):
        (folder / f"student{number}.py").write_text(_STUDENT.format(number=number))
    given = f"--submissions {folder.name} --seed 0"
    marking = [
        bench.time(f"check {given}", cores=2),
        bench.play(f"run {given} {_LEVELS} --games 100", cores=2),
        bench.time("marks run --levels easy=50,normal=70,hard=90", cores=2),
    ]
    contest = bench.play(f"contest {given} --opponents 10 --series 2 --duels 10", cores=2)
    return {
        "checked, run and marked": (
            sum(it.seconds for it in marking),
            max(it.megabytes for it in marking),
        ),
        "in a contest": (contest.seconds, contest.megabytes),
    }


def classes(bench: Bench) -> Iterator[Measurement]:
    few = max(2, bench.scaled(30))
    many = 10 * few
    small, large = _class_of(few, bench), _class_of(many, bench)
    for (what, (seconds, memory)), most in zip(large.items(), (180, 300), strict=True):
        name, unit = f"{many} bots {what}", f"x {few} bots"
        yield Measurement(name, seconds, "s", at_most=most)
        yield Measurement(f"{name}, time", seconds / small[what][0], unit, at_most=10)
        yield Measurement(
            f"{name}, memory", memory / small[what][1], unit, at_most=10, note=f"{memory:.0f} MB"
        )


def fields(bench: Bench) -> Iterator[Measurement]:
    """Plays as many duels in a field of built-ins as between two of them."""
    count = max(2, bench.scaled(100))
    players = " ".join(f"-s p{number}=hard" for number in range(count))
    many = bench.play(f"contest {players} --series 1", cores=2).seconds
    two = bench.play(f"contest -s p=hard -s q=hard --series {count * (count - 1) // 2}", 2).seconds
    yield Measurement(f"{count} players", many / two, "x two", note=f"{many:.1f} and {two:.1f} s")


def batches(bench: Bench) -> Iterator[Measurement]:
    if not all(map(importlib.util.find_spec, ("torch", "gymnasium"))):
        logging.getLogger(__name__).warning("batch is left out: it needs the extra [training]")
        return
    (bench.folder / "singly.py").write_text(_NETWORK)
    (bench.folder / "together.py").write_text(_NETWORK + _BATCHING)
    before, singly, after = (  # in this order, so that a drift in speed cancels
        bench.play(f"run -s py:{bot}.py {_SOLO} --games {bench.scaled(10_000)}").seconds
        for bot in ("together", "singly", "together")
    )
    together = (before + after) / 2
    note = f"{singly:.1f} and {together:.1f} s"
    yield Measurement("a network in batches", singly / together, "x", at_least=20, note=note)
