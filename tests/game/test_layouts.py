"""`--placer file:PATH`, from the file to the results."""

import hashlib
import json
import re
from pathlib import Path

import pytest

import simcli
from simcli.base.errors import InputError
from simcli.game.layouts import read_layouts
from simcli.game.notation import parse_layout
from simcli.game.rules import Board, Rules
from tests.support import ROOT, assert_refused, battlesim, csv_bytes

APART = "A1-A5 C3-F3 H1-J1 B8-B10 J9-J10"
TOUCHING = "A1-A5 B1-B4 C1-C3 D1-D3 E1-E2"
QUICK = ("-s", "hard", "--games", 6, "--firing", "single", "--workers", 1)


def read(text, rules=Rules()):  # noqa: B008
    Path("mine.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_layouts(Path("mine.txt"), rules)[0]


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


@pytest.mark.parametrize("heading", ["ship,cell", "Name,Square"])
def test_a_table_may_name_the_ship_on_each_cell(heading):
    names = "Carrier", "Battleship", "Cruiser", "Submarine", "Destroyer"
    ships = zip(names, parse_layout(TOUCHING), strict=True)
    rows = [f"{name},{cell}" for name, ship in ships for cell in ship.cells]
    assert read("\n".join([heading, *rows])) == read(TOUCHING)
    with pytest.raises(InputError, match="from line 2: it marks 16 cells"):
        read("\n".join([heading, *rows[1:]]))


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
    assert battlesim("run", "contest/cup.toml", *QUICK, "--reuse=whole", "--out=again").code == 0
    assert csv_bytes("again") == csv_bytes("other")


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


EITHER_WAY = "a1 5 v\nc3 4 h\nc8 3 v\nh1 3 h\ni9 2 h\n"
AS_COLUMNS, AS_ROWS = "A1-A5 C3-F3 C8-C10 H1-J1 I9-J9", "A1-E1 C3-C6 C8-E8 H1-H3 I9-I10"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (f"letters rows\n{EITHER_WAY}", AS_ROWS),
        (f"{EITHER_WAY}Letters: columns,,", AS_COLUMNS),
        (EITHER_WAY.replace("h1 3 h", "j1 3 h"), AS_ROWS.replace("H1-H3", "J1-J3")),
        (EITHER_WAY.replace("h1 3 h", "j1 3 v"), AS_COLUMNS.replace("H1-J1", "J1-J3")),
        (f"letters rows\n{AS_COLUMNS}", AS_COLUMNS),
        ("Row,Col,Size,Way\n" + re.sub(r"(?m)^(.)| ", r"\1,", EITHER_WAY), AS_ROWS),
        ("Col,Row,Size,Way\n" + re.sub(r"(?m)^(.)| ", r"\1,", EITHER_WAY), AS_COLUMNS),
    ],
)
def test_a_direction_is_read_as_the_file_says_or_in_the_one_legal_way(typed, meant):
    assert read(typed) == read(meant)
    assert simcli.Game(layout=typed).layout == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (EITHER_WAY, "A1-A5 if letters are columns, and A1-E1 if .*'letters rows'"),
        (f"letters rows\n{EITHER_WAY}letters columns", "line 7: letters were rows above"),
        (
            EITHER_WAY.replace("h1 3 h", "j1 3 h") + EITHER_WAY.replace("h1 3 h", "j1 3 v"),
            "line 4: .*off the 10x10 board; with letters as rows, line 9: ",
        ),
    ],
)
def test_directions_that_can_be_read_in_two_ways_or_none_are_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        read(typed)


def sunk_ships(*replay):
    code, out, err = battlesim("replay", *replay, "-s", "hard", "--format", "log")
    assert (code, err) == (0, "")
    return set(re.findall(r"sunk (\w+-\w+)", out))


def played_with_letters_as_columns(command, text, *flags):
    """Leaves the folder `old` as the release did, which skipped a `letters` line as a title."""
    Path("mine.txt").write_text(AS_COLUMNS)
    assert battlesim(command, *flags, "--out", "old").code == 0
    Path("mine.txt").write_bytes(text.encode())
    manifest = json.loads(Path("old/run.json").read_text())
    assert "letters" not in manifest
    manifest["inputs"]["mine.txt"] = hashlib.sha256(text.encode()).hexdigest()
    Path("old/run.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize("text", [EITHER_WAY, f"letters rows\n{EITHER_WAY}"])
def test_a_stored_run_keeps_letters_as_columns(text):
    flags = (*QUICK, "--touching", "allowed", "--placer", "file:mine.txt")
    played_with_letters_as_columns("run", text, *flags)
    assert battlesim("run", "--out", "old", "--resume", "--games", 9).code == 0
    assert sunk_ships("old", "--game", 8) == set(AS_COLUMNS.split())
    assert battlesim("report", "old", "--out", "page.html").code == 0


def test_two_readings_of_one_file_are_other_layouts(caplog):
    flags = (*QUICK, "--touching", "allowed", "--placer", "file:mine.txt")
    played_with_letters_as_columns("run", f"letters rows\n{EITHER_WAY}", *flags)
    assert battlesim("run", *flags, "--reuse", "old", "--out", "new").code == 0
    assert "taking over nothing from old: mine.txt has changed" in caplog.text
    assert "layouts of file:mine.txt changed" in battlesim("compare", "old", "new").out
    assert battlesim("run", "--out", "new", "--resume", "--games", 9).code == 0
    assert sunk_ships("new", "--game", 8) == set(AS_ROWS.split())


def test_a_contest_keeps_its_reading_too(caplog):
    flags = ("-s", "hard", "-s", "hunt", "--series", 2, "--duels", 2, "--placer", "file:mine.txt")
    played_with_letters_as_columns("contest", f"letters rows\n{EITHER_WAY}", *flags)
    assert battlesim("contest", "--out", "old", "--resume", "--series", 3).code == 0
    assert battlesim("contest", *flags, "--reuse", "old", "--out", "new").code == 0
    assert "taking over nothing from old: mine.txt has changed" in caplog.text
    assert "layouts of file:mine.txt changed" in battlesim("compare", "old", "new").out
    for folder, meant in (("old", AS_COLUMNS), ("new", AS_ROWS)):
        assert sunk_ships(folder, "-s", "hunt") == set(meant.split())


def cell_table(layout, first, heading="ship_id,row,col", row="{0},{1},{2}"):
    ships = enumerate(parse_layout(layout))
    cells = [(n, cell.row + first, cell.column + first) for n, ship in ships for cell in ship.cells]
    return "\n".join([heading, *(row.format(*cell) for cell in cells)])


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize(
    "form",
    [
        (),
        ("Fleet of Ann\nColumn;Notes;Row;Ship", '{2};"a; b";{1};boat {0}'),
        ("| Ship | Row | Col |\n|---|--:|--:|", "| {0} | {1} | {2} |"),
        ("row\tcol", "{1}\t{2}"),
    ],
)
def test_a_table_of_cells_is_read_by_its_heading(first, form):
    inner = "B2-B6 D3-G3 D7-D9 G5-I5 " + ("J7-J8" if first else "F1-G1")
    assert read(cell_table(inner, first, *form)) == read(inner)


def test_a_table_may_hold_several_layouts_or_a_ship_on_each_line():
    both = cell_table(APART, 0) + cell_table(TOUCHING, 0, heading="")
    assert read(both) == read(f"A1-A5 C3-F3 B8-B10 H1-J1 J9-J10\n{TOUCHING}")
    rows = "1,0,0,5,V\n2,2,2,4,H\n3,7,2,3,V\n4,0,7,3,H\n5,8,8,2,H"
    assert read(f"ship_id,row,col,length,direction\n{rows}") == read(AS_COLUMNS)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (cell_table("B2-B6 D3-G3 G5-I5 D7-D9 F7-G7", 1), "from 0 or from 1.*neither a 0 nor"),
        (cell_table(APART, 1) + "\n9,0,0", "both a 0 and the full size"),
        (cell_table(APART, 0).rpartition("\n")[0], "it marks 16 cells"),
        (cell_table(APART, 0) + "\n9,12,3", "line 19: D13 is off the 10x10 board"),
        (cell_table(APART, 0) + "\n9,,3", "line 19: expected a row and a column"),
        ("4,(1;1) (2;1) (3;1) (4;1)", "line 1: .* has numbers for a cell: which is the row"),
        ("1,1 2,1 3,1 4,1 5,1", "line 1: .* has numbers for a cell: which is the row"),
    ],
    ids=lambda text: text[-20:],
)
def test_numbers_that_settle_no_layout_are_refused_for_that_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        read(typed)


@pytest.mark.parametrize("form", ["json", "markdown", "csv"])
def test_what_hide_prints_is_read_back_and_a_run_says_what_it_leaves_out(form, caplog):
    Path("dealt").write_text(battlesim("hide", "--count", 7, "--seed", 1, "--format", form).out)
    assert battlesim("run", *QUICK, "--touching", "allowed", "--placer", "file:dealt").code == 0
    assert "only the first 6 of 7 layouts in dealt" in caplog.text
