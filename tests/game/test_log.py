# ruff: noqa: RUF001
"""Shot logs as people keep them."""

import dataclasses
import itertools

import pytest
from hypothesis import given

from simcli.base.errors import InputError
from simcli.game.log import Log, SinkingResolver, parse_log
from simcli.game.notation import Cell, Shot
from simcli.game.rules import Rules, placements_on
from tests.support import all_layouts, game_log, small_positions

RUSSIAN = "rules 4,3,3,2,2,2,1,1,1,1 apart"


def read(lines):
    """The lines come and go between slashes."""
    return " / ".join(map(str, parse_log(lines.replace(" / ", "\n"), "log", {}).shots))


def bare(shots):
    return tuple(Shot(shot.cell, shot.answer) for shot in shots)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("D4 hit / D5 sunk", "D4 hit / D5 sunk D4-D5"),
        ("D4 hit / D5 sunk Destroyer", "D4 hit / D5 sunk D4-D5"),
        ("D4 hit / D5 You sank my battleship!", "D4 hit / D5 sunk D4-D5"),
        ("D3 hit / D4 hit / D5 sunk 3", "D3 hit / D4 hit / D5 sunk D3-D5"),
        ("rules apart / D3 hit / D4 hit / D5 sunk", "D3 hit / D4 hit / D5 sunk D3-D5"),
        ("rules length / D4 hit / D5 sunk Cruiser", "D4 hit / D5 sunk 2"),
        ("A1 hit / B1 hit / C1 sunk / A2 miss", "A1 hit / B1 hit / C1 sunk A1-C1 / A2 miss"),
        ("Д5 мимо / Б2 ранил / Б3 убил", "E5 miss / B2 hit / B3 sunk B2-B3"),
        (f"{RUSSIAN} / К10 убил / А1 sunk А1", "J10 sunk J10-J10 / A1 sunk A1-A1"),
        ("Е5 miss / Б2 hit", "F5 miss / B2 hit"),
        ("В5 miss / А2 мимо", "C5 miss / A2 miss"),
        ("E5 miss / Б2 мимо / Е5 мимо", "E5 miss / B2 miss / F5 miss"),
        ("Shot,Cell,Hit/Miss,Ship / 1,D4,Hit, / 2,D5,Sunk,D4-D5", "D4 hit / D5 sunk D4-D5"),
        ('sep=; / "column";"row";"result" / "D";"4";"hit" / ;;', "D4 hit"),
        ("# . . . / ########## / rules 3x2 2 / C2 hit # X X", "C2 hit"),
        ("# nothing yet / ##########", ""),
        ("#1 E5 miss / #2 D4 hit", "E5 miss / D4 hit"),
        ("Turn #1: E5 miss / Shot 2 - D4 hit / Move: A1 miss", "E5 miss / D4 hit / A1 miss"),
        ("Turn 1: E5 miss / Ход 2: Д4 ранил", "E5 miss / E4 hit"),
        ("1. E5 miss / #2. D4 hit / # 3. A1 miss", "E5 miss"),
        ("#1 rule: never hit twice / E5 miss / #D4 hit / ## 2 A1 miss", "E5 miss"),
        ('Result,Notes,Turn,Cell / miss,"hit A1, / next",1,E5 / hit,#2,2,D4', "E5 miss / D4 hit"),
        ("#,Cell,Result,Notes / #1,E5,miss,a, b / #2,D4,hit / #3,,", "E5 miss / D4 hit"),
        ("| # | Notes | **Cell** | Result | / |:-|-|-|-| / | 1 || E5 | miss |", "E5 miss"),
        ("My game;; / Player;Result;Row;Column / Ann;hit;4;D / ann;miss;E;5", "D4 hit / E5 miss"),
        ("row,col,hit / 0,4,no / 3,2,TRUE", "E1 miss / C4 hit"),
        ("Cell,Result,Sunk? / D4,hit,no / D5,hit,Destroyer", "D4 hit / D5 sunk D4-D5"),
        ("Cell,Result,Ship / D4,hit # a, b / E5 miss / # A1,miss", "D4 hit / E5 miss"),
        ("Turn,Row,Col,Result / 1,E5,miss / 2,4,D,hit", "E5 miss / D4 hit"),
        ("D4 hit Cruiser", "D4 hit"),
        ("rules named / D4 hit Cruiser / E4 h 5 / F4 m", "D4 hit 3 / E4 hit 5 / F4 miss"),
        ("rules named / D4 Hit! My aircraft carrier / hit B2 sub", "D4 hit 5 / B2 hit 3"),
        ("rules named / D4 hit a ship of length 4 / B2 hit Destroyer (3)", "D4 hit 4 / B2 hit 3"),
        ("rules named / D4 hit Destroyer / D5 sunk Destroyer", "D4 hit 2 / D5 sunk 2"),
        ("rules named / D4 hit Destroyer / A1 hit Patrol Boat", "D4 hit 3 / A1 hit 2"),
        ("rules named / D3 hit 3 / D4 hit 2 / D5 sunk", "D3 hit 3 / D4 hit 2 / D5 sunk 2"),
        ("rules named / Cell,Result,Ship / D4,Hit,Battleship / A1,Miss,", "D4 hit 4 / A1 miss"),
        ("rules named / cell,answer,length / D4,hit,3.0 / A1,miss,", "D4 hit 3 / A1 miss"),
        (f"{RUSSIAN} named / Б2 ранил линкор / К10 убил", "B2 hit 4 / J10 sunk 1"),
    ],
)
def test_a_log_as_people_keep_it_reads_as_a_clean_one(typed, clean):
    assert read(typed) == clean


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (
            "D3 hit / D4 hit / D5 sunk Cruiser",
            "line 3: which ship sank. Write 'D5 sunk D3-D5' or 'D5 sunk D4-D5'.*--touching apart",
        ),
        ("rules length / D3 hit / D4 hit / D5 sunk", "line 4: .*'D5 sunk 2' or 'D5 sunk 3'"),
        ("D5 sunk / D6 miss", "line 1: 'D5 sunk' is impossible: the hits up to it make no such"),
        ("D3 hit / D4 hit / D5 sunk / A1 hit / A2 miss / B1 miss / J1 miss", "line 6: 'B1 miss'"),
        ("D3 hit / D4 hit / D5 sunk / nonsense", "line 4: expected a shot"),
        ("D4 hit / Е5 miss # мимо", "line 2: the letter Е is Cyrillic"),
        ("D4 мимо / Е5 мимо", "line 2: the letter Е is Cyrillic"),
        ("Д4 мимо / E5 мимо", "line 2: the letter E is Latin, among Cyrillic columns"),
        ("row,column,result / 4,4,miss", "line 1: .*count from 0 or from 1"),
        ("4,4,miss", "line 1: .*which is the row"),
        ("Player,Cell,Result / Ann,E5,miss / Bob,D4,hit", "line 3: .*two players, 'Ann' and 'Bob'"),
        ("Game,Cell,Result / 1,E5,miss / 2,D4,hit", "line 3: the table has two games"),
        ('Cell,Result,Notes / E5,miss,"so / D4,hit,', "line 2: a quotation mark is never closed"),
        ("Cell,Result,Notes / E5,,hit", "line 2: expected a shot"),
        ("8x8 / Cell,Result / E5,miss", "line 1: expected a shot"),
        ("#1 E5 miss / D4 hit", "line 1: does # number this shot or comment it out"),
        ("# 1 E5 miss / # 2 D4 hit", "line 1: does # number this shot or comment it out"),
        ("#1 E5 miss / #2 D4 hti", "line 2: unknown answer"),
        ("rules 10x10 3x2,2x2", "line 1: .*ships are straight lines"),
        ("apart / E5 miss", "line 1: expected a shot"),
        ("??? / E5 miss", "line 1: expected a shot"),
        ("D4 hit 3", "line 1: only 'sunk'.*use --sunk named"),
        (
            "rules named / D4 hit",
            "line 2: with --sunk named a hit gives its ship's length.*Carrier",
        ),
        ("rules named / D4 hit heavy cruiser", "line 2: .*as in 'D4 hit 3'"),
        ("rules named / D4 hit 6", "line 2: the fleet 5,4,3,3,2 has no ship of length 6"),
        ("rules named / D4 hit 0", "has no ship of length 0"),
        ("rules 3,2 named / D4 hit Carrier", "the fleet 3,2 has no ship of length 5"),
        ("rules named / D4 hit Carrier, Cruiser", "one ship, not carrier and cruiser"),
        ("rules named / D4 miss 3", "write 'D4 miss'"),
        ("rules named / D4 hit 2 / D5 sunk D4-D5", "line 3: .*only its ship's length.*'D5 sunk 2'"),
        ("rules named / D4 hit 2 / D5 hit 2", "line 3: .*last cell; write 'D5 sunk 2'"),
        ("rules named / D4 hit 5 / E5 hit 5", "line 3: .*cannot lie on both D4 and E5"),
        ("rules named / D4 hit 2 / D5 sunk 2 / A1 hit 2", "line 4: .*length 2 is already sunk"),
        ("rules named / D4 hit 3 / D5 sunk 2", "line 3: 'D5 sunk 2' is impossible"),
    ],
)
def test_what_could_mean_two_things_or_none_is_refused_at_its_line(typed, cause):
    with pytest.raises(InputError, match=cause):
        read(typed)


def test_hits_are_named_until_their_ship_is_known_to_have_sunk():
    log = parse_log("rules 5,2,2 named\nA1 hit 2\nB2 hit 2\nE5 hit 5\nB1 sunk 2", "log", {})
    assert {str(cell): n for cell, n in log.named_hits.items()} == {"A1": 2, "B2": 2, "E5": 5}
    assert log.then(Shot(Cell(0, 1), "sunk", 2)).named_hits == {Cell(4, 4): 5}


@pytest.mark.parametrize("sunk", ["reveal", "length"])
def test_whole_games_need_no_ship_named_when_ships_keep_apart(sunk):
    rules = Rules(fleet=(4, 3, 3, 2, 2, 2, 1, 1, 1, 1), touching="apart", sunk=sunk)
    for game in range(5):
        shots = tuple(game_log("normal", rules, game))
        assert parse_log(str(Log(rules, bare(shots))), "log", {}).shots == shots


@given(small_positions(max_side=4, max_ships=3))
def test_a_bare_sinking_is_settled_exactly_when_one_ship_fits(position):
    rules, shots = dataclasses.replace(position[0], sunk="reveal"), position[1]
    if position[0].sunk == "silent":
        return
    ships = placements_on(Log(rules, shots).hits, rules.fleet)
    choices = [
        [Shot(s.cell, "sunk", len(cells), ship) for ship, cells in ships.items() if s.cell in cells]
        if s.answer == "sunk"
        else bare([s])
        for s in shots
    ]
    fitting = [told for told in itertools.product(*choices) if all_layouts(rules, told)]
    if len(fitting) == 1:
        assert SinkingResolver(rules).resolve(bare(shots)) == fitting[0]
    else:
        with pytest.raises(InputError, match="which ship"):
            SinkingResolver(rules).resolve(bare(shots))


@pytest.mark.parametrize("row", ["#REF!,hit", '"#N/A";miss', "#NAME?\tmiss"])
def test_a_row_that_opens_with_a_spreadsheets_error_is_no_comment(row):
    with pytest.raises(InputError, match="line 2"):
        parse_log(f"E5,miss\n{row}\nD4,hit", "game.csv", {})


@pytest.mark.parametrize(
    ("field", "last"),
    [("not yet", "D5 hit"), ("none", "D5 hit"), ("✗", "D5 hit"), ("✔️", "D5 sunk D4-D5")],
)
def test_a_column_of_sinkings_may_say_yes_and_no_in_other_ways(field, last):
    assert read(f"Cell,Hit,Sunk / D4,✓, / D5,yes,{field}") == f"D4 hit / {last}"


@pytest.mark.parametrize(
    "typed", ["D4 hit / D5 sunk? no", "Cell,Hit,Sunk / D4,y, / D5,y,not quite"]
)
def test_a_denied_sinking_is_never_taken_for_one(typed):
    with pytest.raises(InputError, match="expected a shot"):
        read(typed)
