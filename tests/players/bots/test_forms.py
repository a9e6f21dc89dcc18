"""The forms that a Python bot may take, and bots that fire in batches."""

import json
import textwrap
from pathlib import Path

import numpy as np
import pytest

import simcli
from simcli.game.rules import SUNK
from simcli.players.bots.pycode import is_script
from tests.support import battlesim, csv_bytes

SMALL = {"board": "5x4", "fleet": "3,2", "touching": "allowed", "firing": "single", "seed": 0}
LAST = "    return position.unshot[-1]\n"
SCRIPT = """
def shoot():
    return cells.pop()

while (line := input("> ")) != "quit":
    if line.startswith("battlesim"):
        print("ready")
    elif line.startswith("game"):
        cells = [column + row for row in "1234" for column in "ABCDE"]
    elif line == "shoot":
        print(shoot())
"""


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Mine"}, *code]})


def run(name, code, options="", **settings):
    Path(name).write_text(textwrap.dedent(code))
    settings = {"games": 3, **SMALL, **settings}
    return simcli.run(strategy=f"bot=py:{name}{options}", **settings)


@pytest.mark.parametrize(
    ("name", "code", "options"),
    [
        ("a.py", "def shoot(position):\n" + LAST + "def end_game(): raise OSError", ""),
        ("a.py", "def shoot(position, at=0):\n    return position.unshot[at]", ":at=-1"),
        (
            "a.py",
            "class Board:\n  def shoot(self, x, y): pass\nclass A:\n  def shoot(self, position):\n"
            + LAST,
            "",
        ),
        (
            "a.py",
            "class A:\n  def start_game(self, p): self.left = [*p.unshot]\n"
            "  def shoot(self, p): return self.left.pop()",
            "",
        ),
        ("a.py", "def shoot_batch(positions): return [p.unshot[-1] for p in positions]", ""),
        ("a.py", SCRIPT, ""),
        ("a.ipynb", notebook(SCRIPT), ""),
        (
            "a.ipynb",
            notebook(
                "!pip install x\n%matplotlib inline\nimport simcli\nAT = (-1\n% -2)",
                "%%bash\nls",
                "def shoot(position)  # a draft",
                "def shoot(position):\n    return position.unshot[0]",
                "def shoot(position):\n    return position.unshot[-1]\n"
                "simcli.Game?\nrun = simcli.run()",
                "run.summary",
                "no python",
            ),
            "",
        ),
    ],
    ids=["function", "options", "class", "hooks", "batch alone", "script", "in cells", "notebook"],
)
def test_every_form_plays(name, code, options):
    played = run(name, code, options)
    assert list(played.faults.detail) == []
    assert list(played.shots(games=1).cell[:3]) == ["E4", "D4", "C4"]


def test_a_function_is_a_strategy_in_python_too():
    def backwards(position):
        return position.unshot[-1]

    played = simcli.run(strategy=backwards, games=1, **SMALL)
    assert (played.names, played.shots().cell[0]) == (["backwards"], "E4")


def test_an_error_in_a_notebooks_last_bot_is_not_passed_over():
    cells = "def shoot(position):\n" + LAST, "x = 1\ndef shoot(position)\n" + LAST
    with pytest.raises(simcli.InputError, match=r"SyntaxError.*a\.ipynb cell 2, line 2"):
        run("a.ipynb", notebook(*cells))


def test_a_bot_that_only_asks_for_input_is_no_script():
    code = "import simcli\nclass A(simcli.Strategy):\n  def f(self): print('ready'); input()"
    assert not is_script(code.encode())
    assert not is_script(b"def shoot(p): return input()")


BATCHING = """
import simcli, time

class Bot(simcli.Strategy):
    def shoot(self, position):
        if {bad}:
            {fault}
        return position.rng.choice(position.unshot)

    def {name}(self, positions):
        print(len(positions))
        {before}
        return [self.shoot(position) for position in positions]
"""


def batching(name="shoot_batch", bad="False", fault="pass", before="pass"):
    return BATCHING.format(**locals())


@pytest.mark.parametrize(
    "fault",
    [
        "pass",
        *(
            pytest.param(it, marks=pytest.mark.slow)
            for it in ("raise ValueError", "return position.shots[0].cell", "return 7")
        ),
    ],
)
def test_a_batch_gives_the_same_files_as_single_shots(fault):
    bad = "len(position.shots) == 5 and position.rng.random() < 0.05"
    alone, together = (
        run("a.py", batching(name, bad, fault), games=60) for name in ("unused", "shoot_batch")
    )
    assert csv_bytes(together.path) == csv_bytes(alone.path)
    assert together.faults.empty == (fault == "pass")
    assert (
        max(map(int, filter(str.isdigit, (together.path / "logs/bot.log").read_text().split("\n"))))
        >= 16
    )


SEES_EVERYTHING = """
import zlib

def shoot(p):
    seen = p.shots, p.open_hits, p.ships_afloat, bytes(p._planes())
    return p.unshot[zlib.crc32(repr(seen).encode()) % len(p.unshot)]
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sunk", "board"), [*((sunk, "7x5") for sunk in SUNK), ("reveal", "16x16")]
)
def test_a_batch_shows_the_same_positions_as_single_shots(sunk, board, caplog):
    alone, together = (
        run("a.py", SEES_EVERYTHING + more, games=5, sunk=sunk, board=board)
        for more in ("", "def shoot_batch(ps): return [str(shoot(p)) for p in ps]")
    )
    assert csv_bytes(together.path) == csv_bytes(alone.path)
    assert together.faults.empty
    assert "game by game" not in caplog.text


def shoot_batch(positions):
    """It empties the list that it is given."""
    return [positions.pop(0).unshot[-1] for _ in range(len(positions))]


class First:
    def shoot_batch(self, positions):
        return [position.unshot[0] for position in positions]


class Last(First):
    def shoot(self, position):
        return position.unshot[-1]


class LastStrategy(Last, simcli.Strategy):
    pass


@pytest.mark.parametrize("bot", [shoot_batch, Last, LastStrategy()])
@pytest.mark.slow
def test_an_object_plays_by_its_latest_way_to_shoot(bot):
    played = simcli.run(strategy=bot, games=2, **SMALL)
    assert played.faults.empty
    assert list(played.shots(games=1).cell[:2]) == ["E4", "D4"]


@pytest.mark.slow
@pytest.mark.parametrize("before", ["assert len(positions) < 30", "time.sleep(9)"])
def test_a_batch_that_fails_by_itself_changes_no_result(before, caplog):
    alone = run("a.py", batching("unused"), games=60)
    together = run("a.py", batching(before=before), games=60, move_timeout=0.5)
    assert csv_bytes(together.path) == csv_bytes(alone.path)
    assert "its games are played singly" in (together.path / "logs/bot.log").read_text()
    assert caplog.text.count("py:a.py goes on game by game") == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "words"),
    [
        (batching(before="return [p.unshot[0] for p in positions]"), "in a batch, shot 1 of game"),
        (
            "def shoot(p): return p.unshot[0]\ndef on_incoming(shot): pass\n"
            "def shoot_batch(ps): return [p.unshot[-1] for p in ps]",
            "in a batch, shot 1 of game",
        ),
        (batching(before="positions = positions[:1]"), "returned 1 cell for 5 positions"),
        (
            "import random\ndef shoot_batch(ps): return [random.choice(p.unshot) for p in ps]",
            "only from position.rng",
        ),
    ],
    ids=["other cells", "watching", "too few", "own generator"],
)
def test_check_tells_what_is_wrong_with_a_batch(bot, words):
    Path("a.py").write_text(bot)
    done = battlesim("check", "py:a.py", "--touching=apart", "--sunk=reveal")
    assert (done.code, words in " ".join(done.out.split())) == (4, True)


TENSORS = """
import simcli

class Tensor:
    def __init__(self, number): self.number = number
    def __index__(self): return self.number

def shoot(position):
    return simcli.Cell(*map(Tensor, position.unshot[-1]))
"""


@pytest.mark.slow
@pytest.mark.parametrize("more", ["", "def shoot_batch(ps): return map(shoot, ps)"])
def test_a_cell_may_hold_anything_that_stands_for_a_whole_number(more, caplog):
    assert run("a.py", TENSORS + more).faults.empty
    assert not caplog.text
    cup = simcli.contest(strategy=["py:a.py", "easy"], firing="salvo", series=1, duels=2)
    assert cup.faults.empty
    assert simcli.Game().fire(simcli.Cell(np.array(2), np.array(1))).cell == (2, 1)


def test_by_default_a_game_has_the_time_of_all_its_moves():
    for settings, seconds in ({}, 110), ({"move_timeout": 20}, 440), ({"game_timeout": 7}, 7):
        assert (
            simcli.run(strategy="easy", games=1, **SMALL, **settings).config["game_timeout"]
            == seconds
        )


@pytest.mark.slow
@pytest.mark.parametrize("command", [["run", "--games=2"], ["contest", "--series=1", "--duels=2"]])
def test_each_bots_own_time_for_a_move_is_shown_and_kept_out_of_the_csv_files(command):
    works = "    end = time.process_time() + 0.03\n    while time.process_time() < end: pass\n"
    Path("slow.py").write_text("import time\ndef shoot(position):\n" + works + LAST)
    Path("quick.py").write_text("def shoot(position):\n" + LAST)
    flags = (
        *command,
        "-s",
        "py:slow.py",
        "-s",
        "py:quick.py",
        "--board=4x3",
        "--fleet=2",
        "--seed=0",
    )
    assert "ms/move" in battlesim(*flags, "--out=one").out
    times = json.loads(Path("one/run.json").read_text())["move_seconds"]
    assert times["slow"] > 0.015 > times["quick"] > 0
    battlesim(*flags, "--out=two")
    assert csv_bytes("one") == csv_bytes("two")
    simcli.report("one")
    assert "ms a move" in Path("one/bots/slow.html").read_text()


def test_a_position_draws_its_board_and_says_whether_its_odds_are_exact():
    log = ["A1 hit", "B1 sunk A1-B1", "C2 miss", "D3 hit"]
    position = simcli.Position.from_log(log, board="4x3", fleet="2,2")
    assert str(position) == "   A  B  C  D\n1  #  #  .  .\n2  .  .  o  .\n3  .  .  .  X"
    assert position.exact
    assert not simcli.Position.from_log(board="16x16", fleet="6,5,5,4,4,3,3,2,2").exact
