# ruff: noqa: RUF001
"""Layouts as people list them."""

import json
import re

import pytest

from simcli.base.errors import InputError
from simcli.game.layouts import read_layout
from simcli.game.notation import layout_text
from simcli.game.rules import Board, Rules

CLEAN = "B2-F2 A4-A7 H1-J1 C8-C10 I9-J9"
NAMED = "Carrier,B2,H / Battleship,A4,V / Cruiser,H1,H / Submarine,C8,V / Destroyer,I9,H"
ENDS = [ship.split("-") for ship in CLEAN.split()]
CELLS = "B2 C2 D2 E2 F2 / A4 A5 A6 A7 / H1 I1 J1 / C8 C9 C10 / I9 J9"
SMALL = Rules(Board(6, 6), (3, 2, 1, 1))


def read(lines, rules=Rules()):  # noqa: B008
    return layout_text(read_layout(lines.replace(" / ", "\n"), rules))


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN,
        "I9-J9 H1-J1 A7-A4 C8-C10 B2-F2  # any order\r\n",
        CLEAN.replace(" ", " / "),
        *(CLEAN.replace(" ", " / ").replace("-", gap) for gap in [" ", ",", "\t", " to ", ":", ""]),
        *(CLEAN.replace("-", gap) for gap in [" ", " to ", "..", ""]),
        CLEAN.replace(" ", ", ").replace("-", " "),
        "B-2 - F-2 / 4A-7A / h 1 j 1 / C,8,C,10 / (I9, J9)",
        "Б2-Е2 / А4-А7 / З1-К1 / В8-В10 / И9-К9",
        "Б2-Е2 А4-А7 З1-К1 В8-В10 И9-К9",
        f"Alice,{CLEAN.replace(' ', ',')}",
        "|Ship|From|To| / |---|---|---| / |A|B2|F2| / |B|A4|A7| / |C|H1|J1| / S C8 C10 / D I9 J9",
        CELLS,
        CELLS.replace(" / ", ", "),
        json.dumps(ENDS),
        json.dumps(CLEAN.split(), indent=2),
        json.dumps(dict(zip(["carrier", "big", "one", "two", "boat"], ENDS, strict=True))),
        f"Ship,Start,Direction / {NAMED}",
        f"My fleet, 2024-05-01;; / ;; / Ship;Start;Direction / {NAMED.replace(',', ';')}",
        NAMED.replace(" / ", "; ").replace(",", " "),
        "Ship,Col,Row,Position / " + re.sub(r",([A-J])(?=\d)", r",\1,", NAMED),
        "Col,Row,Last col,Last row / B,2,F,2 / A,4,A,7 / H,1,J,1 / C,8,C,10 / I,9,J,9",
        NAMED.replace(" / ", ","),
        NAMED.replace(",H ", ",across ").replace(",V", " - Vertical").replace(",", ": "),
        NAMED.replace("Cruiser", "Destroyer").replace("Destroyer,I9", "Patrol Boat,I9"),
        NAMED.replace("Carrier,B2,H", "Aircraft carrier,F2,left"),
        "1,Carrier,B2,H / 2,Battleship,A4,V / 3. Cruiser H1 H / 4) 3 C8 V / 5,Sub,2,I9,H",
        "5,B2,H / 4,A,4,V / H1 H 3 / Nautilus (3),C8,V / Minnow: I9-J9",
        "B2 H 5, A4 V 4, H1 H 3, C8 V 3, I9 H 2",
        "Б2,H,5 / А4,V,4 / З1,H,3 / В8,V,3 / И9,H,2",
        "Б2 г 5 / линкор А4 в / крейсер З1 г / крейсер В8 вниз / эсминец И9 г",
    ],
)
def test_a_layout_reads_as_the_clean_one_longest_ship_first(typed):
    assert read(typed) == CLEAN


@pytest.mark.parametrize(
    "typed",
    ["A1 C1 / A3 A4 / F6 / D6 D6", "A1-C1 A3-A4 F6 D6", "A1,H,3 / A3,V,2 / F6,H,1 / Dinghy D6"],
)
def test_a_lone_cell_is_a_ship_of_one_cell(typed):
    assert read(typed, SMALL) == "A1-C1 A3-A4 F6-F6 D6-D6"


def test_two_cells_are_two_ships_only_where_they_are_the_whole_fleet():
    assert read("A1 C1", Rules(fleet=(1, 1))) == "A1-A1 C1-C1"
    assert read("1A 1C", Rules(fleet=(1, 1))) == "A1-A1 C1-C1"
    assert read("A1 C1", Rules(fleet=(3,))) == "A1-C1"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "no layouts"),
        pytest.param("A1-A5 " * 400, "longer than 1,000 characters", id="long line"),
        pytest.param("prose / " * 2000, "line 1001: expected a ship", id="long text"),
        (f"{CLEAN} / {CLEAN}", "expected one layout, got 2"),
        (CLEAN.replace("A4-A7", "B1-B4"), "the ship B1-B4 overlaps B2-F2"),
        (NAMED.replace("A4", "B1"), "line 2: the ship B1-B4 overlaps B2-F2"),
        (NAMED.replace("B2", "H2"), "line 1: the ship H2-L2: L2 is off the 10x10 board"),
        (NAMED.replace("B2,H", "B2,up"), "line 1: a ship of length 5 from B2 runs off the board"),
        (NAMED.replace("Cruiser", "Frigate"), "line 3: how long is the ship 'FRIGATE,H1,ACROSS'"),
        (NAMED.replace("A4,V", "A4,D"), "line 2: expected a ship"),
        (NAMED.rpartition(" / ")[0], "line 4: a ship of length 2 is missing"),
        (f"B2 F2 / {CLEAN}", "line 1: a ship of length 4 is missing"),
        ("B2 F3", "B2-F3 is not in one row or column"),
        (CLEAN.replace("B2", "В2"), "the letter В is Cyrillic"),
        ("Б2-Е2 / B4-B7", "line 1: the letter Е is Cyrillic"),
        ("[[1, 1], [1, 5]]", "which is the row, and do they count from 0"),
        ("1 1 1 5 / 3 0 6 0 / 0 7 0 9", "which is the row, and do they count from 0"),
        ("ship,row,col,way / Carrier,1,1,H", "line 1: .*count from 0 or from 1"),
        ("Carrier,1,1,H,5", "which is the row"),
        ('[{"x": 1, "y": 1, "length": 5}]', "which is the row"),
        (json.dumps([[[1, n] for n in range(5)]] * 5, indent=1), "which is the row"),
        (json.dumps([{"row": 1, "col": 2, "size": 5}] * 5, indent=1), "which is the row"),
    ],
)
def test_a_layout_that_is_illegal_or_could_be_two_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        read(typed)


def test_the_boxed_names_serve_no_other_fleet():
    with pytest.raises(InputError, match=r"carrier has length 5.*give each length"):
        read(NAMED, SMALL)
