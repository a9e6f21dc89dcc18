"""A bot as the player of a referee in this process."""

import contextlib
import sys
import threading
from pathlib import Path

import pytest

from simcli.game.placer import UNIFORM
from simcli.game.referee import Referee
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from simcli.players.factory import open_player
from simcli.players.faults import BotFault, Limits
from simcli.players.spec import parse_spec
from tests.players.bots.support import program, python_bot
from tests.support import ROOT, play_game, wait_until

RULES = Rules()
both_kinds = pytest.mark.parametrize("write", [python_bot, program])


@contextlib.contextmanager
def game_of(spec, **limits):
    """The player, and the shots of game 0 as they are asked for."""
    with open_player(parse_spec(spec), RULES, Limits(**limits)) as player:
        player.await_ready()
        player.start(0, 0)
        yield player, play_game(player, Referee(RULES, sea_for(RULES).deal(0, 0)))


def test_python_bot_fires_as_it_does_in_a_tournament():
    spec = f"py:{ROOT / 'kits/python/bot.py'}"
    with game_of(spec) as (player, shots):
        cells = [sea_for(RULES).indices[shot.cell] for shot in shots]
        player.finish()
        assert player.play(0, range(1), UNIFORM).shots.tolist() == [len(cells)]
        assert cells == player.fired


@both_kinds
def test_time_between_requests_is_not_the_bots(write):
    with game_of(write("bot.py", "time.sleep(0.05)", games=[0])) as (player, shots):
        for _ in shots:
            player._clock._charged += 1000


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("trust", [False, True])
def test_the_clock_watches_all_that_a_bot_starts(trust):
    spec = python_bot("bot.py", top="subprocess.Popen(['sleep', '60'])")
    with game_of(spec, trust=trust) as (player, _):
        player._clock._look()
        assert len(player._clock._threads) == 2


@both_kinds
@pytest.mark.parametrize("limit", ["move", "game"])
def test_each_timeout_is_named(write, limit):
    with (
        pytest.raises(BotFault, match=f"--{limit}-timeout"),
        game_of(write("bot.py", "time.sleep(600)", games=[0]), **{limit: 0.2}) as (_, shots),
    ):
        list(shots)


def test_python_bot_may_not_fire_off_the_board():
    spec = python_bot("bot.py", "return simcli.Cell([], 3)", games=[0])
    with pytest.raises(BotFault, match="off the 10x10 board"), game_of(spec) as (_, shots):
        list(shots)


@both_kinds
@pytest.mark.slow
def test_another_thread_can_end_the_wait(write):
    spec = write("bot.py", "open('stuck', 'w').close(); time.sleep(600)", games=[0])
    with game_of(spec, move=600, game=600, trust=True) as (player, shots):
        killer = threading.Thread(target=lambda: (wait_until(Path("stuck").exists), player.kill()))
        killer.start()
        with pytest.raises(BotFault, match="killed"):
            list(shots)
        killer.join()
