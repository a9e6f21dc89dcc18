"""`--placer file:PATH`, from the file to the results."""

import json
from pathlib import Path

import pytest

import simcli
from simcli.base.errors import InputError
from simcli.game.layouts import read_layouts
from simcli.game.rules import Board, Rules
from tests.support import ROOT, assert_refused, battlesim, csv_bytes

APART = "A1-A5 C3-F3 H1-J1 B8-B10 J9-J10"
TOUCHING = "A1-A5 B1-B4 C1-C3 D1-D3 E1-E2"
QUICK = ("-s", "hard", "--games", 6, "--firing", "single", "--workers", 1)


def read(text, rules=Rules()):  # noqa: B008
    Path("mine.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_layouts(Path("mine.txt"), rules)


@pytest.mark.parametrize(
    "typed",
    [
        f"\ufeff# my fleet\r\n\r\n  {APART.lower()}  # the best\r\n",
        "A5-A1, F3 - C3; H1–J1\tB8-B10\xa0J9-J10",
        '"A1-A5","C3-F3","H1-J1","B8-B10","J9-J10",,',
        APART.encode("utf-16"),
    ],
)
def test_a_file_as_people_type_it_reads_as_a_clean_one(typed):
    assert read(typed) == read(APART)


def test_a_one_cell_ship_may_be_written_once():
    rules = Rules(Board(5, 5), (2, 1, 1))
    assert read("C3 A1-A2 E5", rules) == read("C3-C3 A1-A2 E5-E5", rules)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("A1-A5 A3-D3 H1-J1 B8-B10 J9-J10", "the ship A3-D3 overlaps A1-A5"),
        ("A1-A5 B6-E6 H1-J1 B8-B10 J9-J10", "the ship B6-E6 touches A1-A5"),
        ("A1-A5 C3-F3 H1-J1 B8-B10 J10-J11", "the ship J10-J11: J11 is off the 10x10 board"),
        ("A1-A5 C3-F4 H1-J1 B8-B10 J9-J10", "C3-F4 is not in one row or column"),
        ("A1-A6 C3-F3 H1-J1 B8-B10 J9-J10", "the ship A1-A6 has length 6.*has none"),
        (f"{APART} F9-F10", "the ship F9-F10 has length 2.*has no more"),
        ("A1-A5 C3-F3 H1-J1 J9-J10", "a ship of length 3 is missing"),
        ("A1-A5 C3-F3 H1-J1 B8-B10 J9-", "expected a ship such as A1-A5, got 'J9-'"),
        ("carrier A1-A5", "a ship of length 4 is missing"),
    ],
)
def test_an_illegal_layout_is_refused_with_its_line_and_ship(line, cause):
    with pytest.raises(InputError, match=f"mine.txt, line 3: {cause}"):
        read(f"{APART}\n\n{line}\n", Rules(touching="apart"))


@pytest.mark.parametrize(
    ("placer", "cause"),
    [
        ("file:absent.txt", "absent.txt: cannot be read"),
        ("file:empty.txt", "empty.txt: no layouts"),
        ("file:", "expected a path"),
        ("empty.txt", "as in file:layouts.txt"),
        ("egde", "did you mean 'edge'"),
    ],
)
def test_a_placer_that_is_none_is_refused(placer, cause):
    Path("empty.txt").write_text("# to do\n")
    assert_refused(battlesim("run", "--placer", placer), cause)


def test_layouts_are_used_in_turn_by_built_ins_and_bots_alike():
    Path("My, Fleets.txt").write_text(f"{APART}\n{' '.join(reversed(TOUCHING.split()))}\n")
    Path("scan.py").write_text(
        "import simcli\n"
        "class Scan(simcli.Strategy):\n"
        "    def shoot(self, position):\n"
        "        return position.unshot[0]\n"
    )
    placer = "file:My, Fleets.txt"
    run = simcli.run(strategy=["py:scan.py", "hard"], placer=placer, games=5, firing="single")
    assert set(run.games.placer) == {placer}
    assert run.games.query("strategy == 'scan'").shots.tolist() == [100, 41, 100, 41, 100]
    for game, layout in enumerate([APART, TOUCHING, APART]):
        code, out, err = battlesim(
            "replay", run.path, "-s", "hard", "--game", game, "--format", "log"
        )
        assert (code, err) == (0, "")
        assert {line.split()[2] for line in out.splitlines() if "sunk" in line} == set(
            layout.split()
        )


def test_ships_that_touch_are_played_only_where_they_may(caplog):
    Path("mine.txt").write_text(TOUCHING)
    code, out, _ = battlesim("run", *QUICK, "--placer", "file:mine.txt", "--format", "json")
    assert (code, [row["touching"] for row in json.loads(out)["standings"]]) == (0, ["allowed"])
    assert "touches A1-A5" in caplog.text
    assert "playing only with touching allowed" in caplog.text
    refused = battlesim("run", *QUICK, "--placer", "file:mine.txt", "--touching", "apart")
    assert_refused(refused, "line 1", "touches")


def test_a_run_knows_its_layouts_from_anywhere_and_notices_when_they_change(monkeypatch):
    Path("contest").mkdir()
    Path("contest/mine.txt").write_text(APART)
    Path("contest/cup.toml").write_text('placer = ["file:mine.txt", "edge"]\ncross_placers = true')
    for out, games in (("whole", 9), ("part", 5)):
        assert (
            battlesim("run", "contest/cup.toml", *QUICK, "--games", games, "--out", out).code == 0
        )

    monkeypatch.chdir("whole")
    assert battlesim("run", "--out", "../part", "--resume", "--games", 9).code == 0
    assert csv_bytes("../part") == csv_bytes(".")
    assert battlesim("replay", ".").code == 0
    assert "paired" in battlesim("compare", ".", "../part", "--format", "csv").out

    monkeypatch.chdir("..")
    Path("contest/mine.txt").write_text(APART.replace("J9-J10", "F9-F10"))
    assert_refused(
        battlesim("run", "--out", "part", "--resume", "--games", 20), "mine.txt has changed"
    )
    assert battlesim("run", "contest/cup.toml", *QUICK, "--out", "other").code == 0
    result = battlesim("compare", "whole", "other")
    assert "layouts of file:contest/mine.txt changed" in result.out + result.err


def test_a_file_is_the_same_placer_however_its_path_is_spelled(monkeypatch):
    Path("sub").mkdir()
    Path("mine.txt").write_text(APART)
    battlesim("run", *QUICK, "--placer", "file:mine.txt", "--out", "here")
    monkeypatch.chdir("sub")
    battlesim("run", *QUICK, "--placer", "file:../mine.txt", "--out", "there")
    assert battlesim("compare", "../here", "there", "--identical").code == 0
    assert battlesim("replay", "there", "--placer", "file:./mine.txt").code == 0
    assert_refused(battlesim("replay", "there", "--placer", "file:yours.txt"), "played only")

    Path("mine.txt").write_text(APART.replace("J9-J10", "F9-F10"))
    battlesim("run", *QUICK, "--placer", "file:./mine.txt", "--out", "changed")
    assert "layouts of file:mine.txt changed" in battlesim("compare", "../here", "changed").out
    battlesim("run", *QUICK, "--out", "uniform")
    assert "share no placer" in battlesim("compare", "uniform", "there").out


def test_the_example_is_legal_under_both_rules():
    assert read_layouts(ROOT / "examples/layouts.txt", Rules(touching="apart"))
