# ruff: noqa: RUF001
import subprocess
import sys

import pytest

from simcli.base.errors import InputError
from simcli.game.notation import Cell, leading_cell, parse_cell, parse_shot


@pytest.mark.parametrize(
    "typed", ["E5", "e 5", "E-5", "E – 5", "5E", "5-e", "5 E", "E,5", "(E, 5)", "'E5'", "E05", "Д5"]
)
def test_a_cell_reads_however_it_is_written(typed):
    assert parse_cell(typed) == leading_cell(typed) == Cell(4, 4)
    assert leading_cell(f"\ufeff{typed} because B2 missed # twice") == Cell(4, 4)


@pytest.mark.parametrize(
    "line", ["E5 4 4", "E5, I think", "E5# note", "E5 а не Б2", "E5 " + "word " * 9999]
)
def test_what_follows_the_cell_of_a_reply_is_ignored(line):
    assert leading_cell(line) == Cell(4, 4)


def test_the_russian_columns_are_the_first_ten():
    cells = [parse_shot(f"{letter}1 мимо").cell for letter in "АБВГДЕЖЗИК"]
    assert cells == [Cell(column, 0) for column in range(10)]
    assert parse_cell("А1") == Cell(0, 0)


@pytest.mark.parametrize("read", [parse_cell, leading_cell])
@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Е5", "the letter Е is Cyrillic: is it the Latin E, or the Russian column that is F"),
        ("5в", "the letter В is Cyrillic: is it the Latin B, or the Russian column that is C"),
        ("С5", "the letter С is Cyrillic; write a Latin C"),
        ("Й5", "Й is not a column"),
        ("Ä5", "saved as UTF-8"),
        ("4 4", "which is the row, and do they count from 0"),
        ("(4,4)", "which is the row, and do they count from 0"),
        ('{"row": 4, "col": 4}', "which is the row, and do they count from 0"),
        *((typed, "expected a cell") for typed in ["", "44", "EE5", "E5x", "E5-E6"]),
        ("1 E 5", "as in E5"),
    ],
)
def test_what_is_no_cell_or_could_be_two_is_refused(read, typed, cause):
    with pytest.raises(InputError, match=cause):
        read(typed)


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("E5 miss", "E5 miss"),
        ("  j10\tHIT ", "J10 hit"),
        ("d5 sunk d5 - d4", "D5 sunk D4-D5"),
        ("D5, sunk, 2", "D5 sunk 2"),
        ("F7 sunk F7–F7", "F7 sunk F7-F7"),
        *((typed, "E5 miss") for typed in ["E-5 miss", "5E miss", "e 5 Missed", "e5miss", "E5 m"]),
        *((typed, "E5 miss") for typed in ["12. E5: miss", "3,E,5,miss", "Д5 мимо", "Д5 не попал"]),
        *((typed, "E5 hit") for typed in ["E5 - Hit!", "E5? It's a hit", "Hit at E5", "Д5 попал"]),
        ("E5 hit my cruiser", "E5 hit"),
        ("Е5 ранил", "F5 hit"),
        ("E5 ранил", "E5 hit"),
        ("S2 h", "S2 hit"),
        *((f"D5 {typed}", "D5 sunk") for typed in ["sank", "sunk Destroyer", "hit and sunk"]),
        *((f"D5 {typed}", "D5 sunk") for typed in ["You sunk my battleship!", "потопил"]),
        ("D5 s 2", "D5 sunk 2"),
        ("D5 sunk Patrol Boat (2)", "D5 sunk 2"),
        *((f"D5 sunk{typed}", "D5 sunk D4-D5") for typed in [",D4,D5", " D-4 - D-5", "D4-D5"]),
        *((f"D5 sunk {typed}", "D5 sunk D4-D5") for typed in ["4D-5D", "d 4-d 5", "2 D4 to D5"]),
        ("D5 sunk D3 D4 D5", "D5 sunk D3-D5"),
        ("F7 sunk F7", "F7 sunk F7-F7"),
    ],
)
def test_a_shot_reads_as_typed_and_is_written_one_way(typed, written):
    assert str(parse_shot(typed)) == written


def test_columns_are_letters_and_rows_are_numbers():
    assert parse_shot("C10 miss").cell == Cell(column=2, row=9)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("E5", "expected a shot"),
        ("S2 mis", "did you mean 'miss'"),
        ("E5 mis", "did you mean 'miss'"),
        ("E5 hit 3", "only 'sunk'"),
        ("E5 sunk E5-F6", "not in one row or column"),
        ("E5 sunk E2 E4 E5", "not the cells of one ship"),
        ("E5 sunk 3 E4-E5", "has length 2, not 3"),
        ("E5 hit, not sunk", "expected a shot"),
        ("E5 not hit", "unknown answer 'not'"),
        ("E5 sunk, E6 hit", "expected a shot"),
        ("miss", "expected a shot"),
        ("Е5 miss", "the letter Е is Cyrillic"),
        ("4 4 miss", "which is the row, and do they count from 0"),
        ("(4,4) miss", "which is the row, and do they count from 0"),
        ("4 4 m", "which is the row, and do they count from 0"),
    ],
)
def test_a_bad_shot_is_refused_with_its_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_shot(typed)


def test_a_shot_hashes_alike_in_every_process():
    script = "from simcli.game.notation import parse_shot; print(hash(parse_shot('E5 miss')))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert int(done.stdout) == hash(parse_shot("E5 miss"))
