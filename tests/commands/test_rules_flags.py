"""How the commands take their rules."""

import json
from pathlib import Path

import pytest

import simcli
from tests.players.bots.support import python_bot
from tests.support import assert_refused, battlesim

SMALL = 'board = "4x4"\nfleet = [3, 2]\ntouching = ["allowed", "apart"]\ngames = 3\nseed = 9'


def test_solve_takes_the_rules_of_a_config_under_its_own_flags():
    Path("small.toml").write_text(SMALL)
    assert simcli.solve(rules="small.toml", touching="allowed").layouts == 264
    assert_refused(battlesim("solve", "--rules", "small.toml"), "line 3", "expected one value")
    out = battlesim("solve", "--rules", "hasbro", "--format", "json").out
    assert "length" in str(json.loads(out)["rules"])


def test_compare_takes_only_the_rules_of_a_config():
    Path("small.toml").write_text(SMALL)
    rows = simcli.compare(strategy=["random", "hard"], rules="small.toml", workers=1, out="run")
    assert set(rows.verdict) == {"better"}
    config = simcli.load("run").config
    assert (config["board"], config["seed"]) == ("4x4", 0)
    assert_refused(battlesim("compare", "run", "--rules", "hasbro"), "--rules does not apply")


@pytest.mark.slow
def test_check_takes_the_rules_of_a_config():
    Path("small.toml").write_text(SMALL)
    bot = python_bot("small.py", "assert position.rules.board.width == 4", games=[0])
    assert battlesim("check", bot, "--rules", "small.toml", "--sunk", "reveal").code == 0
    assert battlesim("check", bot, "--sunk", "reveal").code == 4


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("solve russian", "give --rules russian"),
        ("compare russian -s hunt -s hard", "give --rules russian"),
        ("solve --rules rusian", "did you mean 'russian'"),
        ("run --sunk reveal,silent", "expected one value"),
        ("run . --resume", "goes in --out"),
        ("run --placer file:a.txt,edge", "repeat --placer"),
    ],
)
def test_a_near_miss_is_told_what_to_type(command, words):
    assert_refused(battlesim(*command.split()), words)


def test_a_repeated_rule_that_takes_one_value_is_pointed_out(caplog):
    out = battlesim("solve", "--board", "4x4", "--board", "5x5", "--fleet", "2").out
    assert "5x5" in out
    assert caplog.messages == ["--board takes one value, so the last counts"]


def test_in_python_a_run_and_a_contest_take_rules_as_a_game_does():
    run = simcli.run(rules="russian", strategy="easy", games=1, board="12x12")
    cup = simcli.contest(rules="russian", strategy=["easy", "hunt"], series=1, duels=1)
    assert (list(run.names), run.config["board"]) == (["easy"], "12x12")
    assert run.config["fleet"] == cup.config["fleet"] == "4,3,3,2,2,2,1,1,1,1"
