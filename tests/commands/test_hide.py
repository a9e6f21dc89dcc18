"""`battlesim hide`, as a user meets it."""

import json
import os
import signal
from pathlib import Path
from unittest import mock

import pytest

import simcli
from simcli.game.layouts import read_layout
from simcli.game.notation import layout_text
from simcli.game.placer import Placer
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from simcli.jobs.hide import SEARCH_GAMES
from simcli.jobs.hide.space import Evaluator
from tests.players.bots.support import program, python_bot
from tests.support import assert_refused, battlesim, battlesim_started, size_of, wait_until

SEARCH = ("hide", "--against", "hard", "--games", 3000)


def test_a_placer_prints_the_layouts_of_a_run_with_that_seed():
    dealt = [layout_text(sea_for(Rules()).deal(7, game, Placer("edge"))) for game in range(3)]
    result = battlesim("hide", "--placer", "edge", "--count", 3, "--seed", 7)
    assert result == (0, "\n".join(dealt) + "\n", "")
    assert list(simcli.hide(placer="edge", count=3, seed=7).layout) == dealt


def test_without_a_seed_each_deal_is_new_and_can_be_repeated():
    first, second = (json.loads(battlesim("hide", "--format=json").out) for _ in range(2))
    assert first["layouts"] != second["layouts"]
    assert battlesim("hide", "--seed", first["seed"]).out == first["layouts"][0]["layout"] + "\n"


def test_one_layout_on_a_terminal_is_drawn(monkeypatch):
    monkeypatch.setattr("simcli.views.terminal.listings._on_terminal", lambda: True)
    lines = battlesim("hide", "--board=3x1", "--fleet=3", "--seed=1").out.splitlines()
    assert lines[1:] == ["A1-C1", "", "   A  B  C", "1  S  S  S"]


def test_a_run_reads_the_output_and_bears_out_its_figures():
    flags = (*SEARCH, "--count", 2, "--touching", "apart")
    Path("worst.txt").write_text(battlesim(*flags).out)
    rows = json.loads(battlesim(*flags, "--format", "json").out)["layouts"]
    for row in rows:
        assert f"{row['mean_shots']:.2f} shots" in Path("worst.txt").read_text()
        assert row["uniform_ci_high"] < row["ci_low"] <= row["mean_shots"] <= row["ci_high"]
    run = simcli.run(strategy="hard", placer="file:worst.txt", touching="apart", firing="single")
    expected = sum(row["mean_shots"] for row in rows) / 2
    assert run.games.shots.mean() == pytest.approx(expected, abs=1)


def test_csv_has_the_columns_of_the_python_function():
    table = simcli.hide(against="hard", games=100)
    heading, row = battlesim(*SEARCH, "--games=100", "--format=csv").out.splitlines()
    assert heading.startswith("layout,mean_shots,ci_low,ci_high,games,")
    assert (heading.split(","), row.split(",")[0]) == (list(table.columns), table.layout[0])
    assert f"| {table.layout[0]} |" in battlesim(*SEARCH, "--games=100", "--format=markdown").out


@pytest.mark.parametrize("strategy", ["hard", "normal"])
@pytest.mark.slow
def test_the_answer_follows_from_the_seed_alone(strategy):
    flags = ("hide", "--against", strategy, "--games", 1500, "--count", 2, "--format=csv")
    alone = battlesim(*flags, "--workers", 1)
    assert alone == battlesim(*flags, "--workers", 2) != battlesim(*flags, "--seed", 1)


@pytest.mark.parametrize(("flags", "faults"), [((), 20), (("--max-faults", 1), 1)])
@pytest.mark.slow
def test_a_bot_that_only_faults_has_no_worst_layout(flags, faults):
    Path("broken.py").write_text(
        "import simcli\nclass Broken(simcli.Strategy):\n    def shoot(self, _): return 1 / 0\n"
    )
    code, out, err = battlesim("hide", "--against=py:broken.py", "--format=json", *flags)
    document = json.loads(out)
    assert (code, document["layouts"], document["faults"]) == (4, [], faults)
    assert not document["complete"]
    assert "ZeroDivisionError" in err


@pytest.mark.slow
def test_a_program_can_be_searched():
    flags = ("--board=3x2", "--fleet=2", "--games=100", "--format=json")
    [row] = json.loads(battlesim("hide", "--against", program("scan.py"), *flags).out)["layouts"]
    assert (row["layout"][-2:], row["mean_shots"]) == ("C2", 6)


def test_an_interrupted_search_measures_its_best_so_far():
    def exact(evaluator, layouts, real=Evaluator.exact):
        if evaluator.played > 1500:
            raise KeyboardInterrupt
        return real(evaluator, layouts)

    with mock.patch.object(Evaluator, "exact", exact):
        code, out, err = battlesim(*SEARCH, "--format=json")
        [row] = json.loads(out)["layouts"]
        with pytest.raises(KeyboardInterrupt, match=row["layout"]):
            simcli.hide(against="hard", games=3000)
    assert (code, json.loads(out)["interrupted"]) == (130, True)
    assert row["games"] > 0
    assert "best so far" in err


@pytest.mark.slow
def test_ctrl_c_prints_a_layout_and_leaves_no_process():
    count = "def count():\n    with open('games', 'a') as file:\n        file.write('.')"
    bot = python_bot("slow.py", top=count)
    Path("slow.py").write_text(Path("slow.py").read_text().replace("bad =", "count(); bad ="))
    with battlesim_started("hide", "--against", bot, "--workers=2", "--trust") as process:
        wait_until(lambda: size_of("games") > 50_000)
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "J10" in layout_text(read_layout(out, Rules()))
    assert "Interrupted after" in err
    assert "fault" not in err


def test_the_help_names_the_default_budget():
    assert f"[default: {SEARCH_GAMES}]" in " ".join(battlesim("hide", "--help").out.split())


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--against hard --placer edge", "give one"),
        ("--against hard --against easy", "--against: expected one value"),
        ("--against hrad", "did you mean 'hard'"),
        ("--against hard:placer=edge", "no placer of its own"),
        ("--against cmd:./missing", "cannot start"),
        ("--against hard --method anneal", "--method: unknown value"),
        ("--against hard --games 5", "--games: expected a whole number from 20"),
        ("--against hard --games 100 --count 6", "needs --games 120"),
        ("--against hard --count 1001", "at most 1,000"),
        ("--against hard --board 3x3", "does not fit"),
        ("--touching allowed,apart", "--touching: expected one value"),
        ("--games 1000", "--against"),
        ("--count 0", "--count: expected a whole number"),
        ("--placer file:missing.txt", "cannot be read"),
    ],
)
def test_bad_input(flags, words):
    assert_refused(battlesim("hide", *flags.split()), words)
