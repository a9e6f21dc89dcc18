"""What built-ins and bots make of hits that tell their ship's length."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest

import simcli
from simcli.game.notation import parse_shot
from simcli.game.referee import Referee
from simcli.game.rules import TOUCHING, Board, Rules
from simcli.game.sea import sea_for
from simcli.players.catalogue import BUILT_INS
from tests.support import ROOT, battlesim, game_log, player_for

NAMED = Rules(sunk="named")
SMALL = Rules(Board(6, 6), (4, 3, 3, 2), sunk="named")

# It writes down what it is told, and trips if a hit passes for a sinking.
SCRIBE = """
import simcli

class Scribe(simcli.Strategy):
    def shoot(self, position):
        sunk = sum(shot.answer == "sunk" for shot in position.shots)
        assert len(position.ships_afloat) == 5 - sunk
        return position.unshot[0]

    def on_incoming(self, shot):
        assert (shot.length is None) == (shot.answer == "miss")

    def end_game(self, position):
        with open("told", "a") as told:
            told.writelines(f"{s.answer} {s.length}\\n" for s in position.shots if s.length)
"""
# It takes any length for a sinking, as it may under the other rules.
OLD_BOT = """
import simcli

class Old(simcli.Strategy):
    def shoot(self, position):
        fleet = list(position.rules.fleet)
        for shot in position.shots:
            if shot.length:
                fleet.remove(shot.length)
        return position.unshot[0]
"""


def choices(kind, lines):
    player, found = player_for(kind, NAMED), set()
    for game in range(60):
        player.start(0, game)
        for line in lines.split(" / "):
            player.record(parse_shot(line, names={}))
        found.add(str(player.choose()))
    return found


@pytest.mark.parametrize("kind", ["hunt", "easy:follow=1"])
def test_hunt_keeps_to_the_line_of_hits_that_name_one_ship(kind):
    assert choices(kind, "D4 hit 5 / E4 hit 5") == {"C4", "F4"}
    assert choices(kind, "D4 hit 3 / E4 hit 3") == {"C4", "F4", "D3", "D5", "E3", "E5"}


def test_normal_takes_no_line_through_hits_of_two_lengths():
    assert choices("normal", "D4 hit 4 / E4 hit 5") == {"D3", "D5", "C4"}
    assert choices("normal", "C4 hit 5 / B4 miss / E4 miss") == {"C3", "C5"}


@pytest.mark.parametrize("kind", ["normal", "wary", "hard", "montecarlo", "exact", "expert"])
def test_two_ships_side_by_side_are_followed_across_their_line(kind):
    assert choices(kind, "A1 hit 5 / B1 hit 2 / B2 sunk 2") <= {"A2", "A3", "A4", "A5"}
    assert choices(kind, "C1 hit 5 / D1 hit 4 / E1 hit 2 / F1 miss") <= {
        *(f"C{row}" for row in range(2, 6)),
        *(f"D{row}" for row in range(2, 5)),
        "E2",
    }


@pytest.mark.parametrize("kind", [kind for kind in BUILT_INS if kind != "random"])
def test_every_built_in_gains(kind):
    games = 3000 if kind == "montecarlo" else 6000
    length, named = (
        np.array(
            player_for(kind, Rules(Board(6, 6), (4, 3, 2), "apart", sunk))
            .play(0, range(games))
            .shots,
            float,
        )
        for sunk in ("length", "named")
    )
    assert (length - named).mean() > 3 * (length - named).std() / games**0.5


@pytest.mark.parametrize("kind", ["hard", "exact", "expert", "expert:effort=2"])
def test_the_memo_tells_lengths_apart(kind):
    with_memo = player_for(kind, SMALL).play(2, range(200)).shots
    assert player_for(kind, SMALL, memo_size=0).play(2, range(200)).shots == with_memo


@pytest.mark.parametrize("touching", TOUCHING)
@pytest.mark.parametrize("kind", BUILT_INS)
def test_a_built_in_plays_the_same_through_the_binding(kind, touching):
    rules = Rules(touching=touching, sunk="named")
    refereed = [len(game_log(kind, rules, game)) for game in range(3)]
    assert player_for(kind, rules).play(0, range(3)).shots.tolist() == refereed


def test_the_engine_refuses_a_hit_with_no_length():
    with pytest.raises(ValueError, match="no ship of the fleet has length None"):
        sea_for(NAMED).position([parse_shot("D4 hit")])


def test_a_bots_position_keeps_a_damaged_ship_afloat():
    position = simcli.Position.from_log("A1 hit Destroyer\nB1 hit 5\nA2 sunk", rules="boxed")
    assert [shot.length for shot in position.shots] == [2, 5, 2]
    assert (position.ships_afloat, position.open_hits) == ((5, 4, 3, 3), (simcli.Cell(1, 0),))
    assert position.grid[:2, :2].tolist() == [[3, 2], [3, 0]]


def test_a_python_bot_finds_the_length_in_a_run_and_in_a_contest():
    Path("scribe.py").write_text(SCRIBE)
    simcli.run("boxed", strategy="py:scribe.py", games=1, trust=True)
    told = [f"hit {n}" for n in NAMED.fleet for _ in range(n - 1)]
    told += [f"sunk {n}" for n in NAMED.fleet]
    assert sorted(Path("told").read_text().splitlines()) == sorted(told)

    Path("told").unlink()
    players = ["py:scribe.py", "random"]
    contest = simcli.contest("boxed", strategy=players, series=1, duels=2, trust=True)
    assert contest.standings.faults.sum() == 0
    assert set(Path("told").read_text().splitlines()) == set(told)


def test_a_program_is_sent_the_rule_and_each_length():
    script = (
        "import sys\n"
        "cells = (f'{c}{r}' for r in range(1, 11) for c in 'ABCDEFGHIJ')\n"
        "for line in sys.stdin:\n"
        "    print(line, end='', file=open('heard', 'a'), flush=True)\n"
        "    if line.startswith(('battlesim', 'shoot')):\n"
        "        print(next(cells) if line == 'shoot\\n' else 'ready', flush=True)\n"
    )
    Path("page.py").write_text(script)
    simcli.run("boxed", strategy=f'cmd:"{sys.executable} page.py"', games=1, trust=True)
    heard, sea = Path("heard").read_text().splitlines(), sea_for(NAMED)
    answers, referee = [line for line in heard if line[0].isupper()], Referee(NAMED, sea.deal(0, 0))
    assert any(line.startswith("game 10x10 5,4,3,3,2 allowed named ") for line in heard)
    assert answers == [str(referee.answer(cell)) for cell in sea.cells[: len(answers)]]
    assert sum(line.endswith(" hit 5") for line in answers) == 4


@pytest.mark.slow
def test_check_tries_the_rule_unless_another_is_named():
    Path("old.py").write_text(OLD_BOT)
    assert battlesim("check", "py:old.py", "--games=1", "--sunk=length").code == 0
    assert battlesim("check", "py:old.py", "--games=1").code == 4
    assert battlesim("check", f"py:{ROOT}/kits/python/bot.py", "--rules=boxed").code == 0


def test_a_replayed_log_is_solved():
    simcli.run("boxed", strategy="hard", games=1, workers=1, out="run")
    lines = battlesim("replay", "run", "--format", "log").out.splitlines()
    first_hit = next(n for n, line in enumerate(lines) if " hit " in line and line[0] != "#")
    log = "\n".join(lines[: first_hit + 1])
    assert f"X{lines[first_hit][-1]} " in battlesim("solve", "-", stdin=log).out
    solved = json.loads(battlesim("solve", "-", "--format=json", stdin="\n".join(lines)).out)
    assert (solved["rules"], solved["layouts"], solved["best"]) == (str(NAMED), 1, None)


def test_interactive_advice_takes_names_and_asks_for_a_missing_length():
    typed = "A1 hit\nA1 hit destroyer\nA2 s\nquit\n"
    out = battlesim("solve", "-i", "--rules", "boxed", stdin=typed).out
    assert "Not recorded: with --sunk named a hit gives its ship's length" in out
    assert "Recorded 'A1 hit 2'" in out
    assert out.endswith("allowed named\nA1 hit 2\nA2 sunk 2\n")
