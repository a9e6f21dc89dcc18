import pytest

from simcli.game.notation import Placement, parse_cell
from simcli.game.referee import IllegalShot, Referee, replay_duel
from simcli.game.rules import Board, Rules

LAYOUT = tuple(
    Placement(parse_cell(bow), parse_cell(stern)) for bow, stern in (("A1", "C1"), ("A2", "A3"))
)


def referee(sunk="reveal"):
    return Referee(Rules(Board(4, 4), (3, 2), sunk=sunk), LAYOUT)


def scripted(cells):
    return map(parse_cell, cells.split())


@pytest.mark.parametrize(
    ("sunk", "last"), [("reveal", "A2 sunk A2-A3"), ("length", "A2 sunk 2"), ("silent", "A2 hit")]
)
def test_a_sinking_tells_only_what_the_rule_allows(sunk, last):
    judge = referee(sunk)
    answers = [str(judge.answer(parse_cell(cell))) for cell in ("D4", "A3", "A1", "A2")]
    assert answers == ["D4 miss", "A3 hit", "A1 hit", last]
    assert not judge.state.won


def test_a_named_hit_tells_its_length_and_no_cells():
    judge = referee("named")
    answers = [str(judge.answer(parse_cell(cell))) for cell in ("D4", "A3", "A1", "A2")]
    assert answers == ["D4 miss", "A3 hit 2", "A1 hit 3", "A2 sunk 2"]


@pytest.mark.parametrize("cell", ["A1", "E1", "A5"])
def test_a_repeated_or_off_board_shot_is_refused(cell):
    judge = referee()
    judge.answer(parse_cell("A1"))
    with pytest.raises(IllegalShot, match=rf"fired at {cell}(, off the 4x4 board| a second time)"):
        judge.answer(parse_cell(cell))


def test_a_shot_at_row_0_is_told_where_rows_begin():
    with pytest.raises(IllegalShot, match="fired at A0, off the 4x4 board; rows count from 1"):
        referee().answer(parse_cell("A0"))


@pytest.mark.parametrize(
    ("firing", "seats", "turns"), [("single", "01010101010", 6), ("again", "0001000", 2)]
)
def test_the_firing_rule_decides_whose_shot_it_is(firing, seats, turns):
    players = scripted("A1 B1 D4 C1 A2 A3"), scripted("D4 A1 B1 C1 A2 A3")
    duel = list(
        replay_duel(Referee(Rules(Board(4, 4), (3, 2)), LAYOUT, LAYOUT, firing=firing), players)
    )
    assert "".join(str(shot.seat) for shot in duel) == seats
    assert duel[-1].turn == turns
