"""The games at which a bot starts afresh follow from their numbers and its faults alone."""

from pathlib import Path
from unittest.mock import Mock

import pytest

import simcli
from simcli.jobs.run.work import block_of
from simcli.players.bots.process import BotProcess
from tests.support import csv_bytes, posix_only

SEA = {"board": "4x4", "fleet": "2", "touching": "allowed", "firing": "single"}

# It crashes in the 25th game of each life.
REMEMBERS = """
import random, simcli

random.seed(42)

class Bot(simcli.Strategy):
    games = 0

    def start_game(self, position):
        self.games += 1
        print(self.games)
        assert self.games != 25

    def shoot(self, position):
        return random.choice(position.unshot)
"""


@pytest.fixture
def settings():
    Path("bot.py").write_text(REMEMBERS)
    return {**SEA, "strategy": "py:bot.py", "games": 70}


def test_blocks_cover_the_games_and_end_at_faults():
    starts = sorted({block_of(game).start for game in range(4001)})
    assert starts == [0, 10, 50, 100, *range(250, 2001, 250), 3000, 4000]
    assert [block_of(start).stop for start in starts[:-1]] == starts[1:]
    assert block_of(30, faulted=[3, 20, 30, 40]) == range(21, 50)
    assert block_of(1007, first=1000) == range(1000, 1010)


@pytest.mark.parametrize("workers", [1, pytest.param(3, marks=pytest.mark.slow)])
def test_a_bot_starts_afresh_only_at_a_block_or_after_a_fault(settings, workers):
    run = simcli.run(**settings, workers=workers)
    lines = (run.path / "logs/bot.log").read_text().splitlines()
    counts = [int(line) for line in lines if line.isdigit()]
    assert [game for game, count in enumerate(counts) if count == 1] == [0, 10, 35, 50]


@pytest.mark.parametrize(
    ("trust", "starts"), [pytest.param(False, 2, marks=posix_only("confinement")), (True, 3)]
)
def test_only_a_confined_bot_plays_on_in_the_process_that_showed_that_it_starts(
    settings, monkeypatch, trust, starts
):
    """A trusted one might be killed on standby, halfway through writing a file of its own."""
    monkeypatch.setattr("simcli.players.bots.program.BotProcess", spy := Mock(wraps=BotProcess))
    simcli.run(**settings | {"games": 11, "strategy": ["easy", "py:bot.py"]}, trust=trust)
    assert spy.call_count == starts


@pytest.mark.parametrize("stop", [7, 10, 35, 41])
@pytest.mark.slow
def test_a_run_that_goes_on_from_any_game_is_an_unbroken_one(settings, stop):
    whole = csv_bytes(simcli.run(**settings).path)
    simcli.run(**settings | {"games": stop}, out="part")
    assert csv_bytes(simcli.run(**settings, reuse="part").path) == whole
    assert csv_bytes(simcli.run(out="part", resume=True, games=70).path) == whole


@pytest.mark.parametrize("how", ["resume", "reuse"])
@pytest.mark.slow
def test_a_fault_that_does_not_come_again_still_started_the_bot_afresh(settings, how, monkeypatch):
    Path("bot.py").write_text(REMEMBERS.replace("25", "int(__import__('os').environ['CRASH'])"))
    monkeypatch.setenv("CRASH", "25")
    settings["trust"] = True
    whole = csv_bytes((run := simcli.run(**settings)).path)
    assert 0 < len(run.faults) < 5
    simcli.run(**settings | {"games": 41}, out="part")
    monkeypatch.setenv("CRASH", "0")
    more = {"out": "part", "resume": True} if how == "resume" else {"reuse": "part"}
    assert csv_bytes(simcli.run(**settings, **more).path) == whole
