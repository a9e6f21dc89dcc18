import pytest

from simcli.base.errors import InputError
from simcli.game.notation import listed_cells, parse_layout
from simcli.game.referee import IllegalShot, Referee
from simcli.game.rules import Board, Rules, parse_firing

RULES = Rules(Board(4, 3), (3, 2, 1))
FLEET = parse_layout("A1-C1 A3-B3 D3")


def fire(referee, cells):
    return [shot.answer for shot in referee.answer_salvo(listed_cells(cells))]


@pytest.mark.parametrize("typed", ["salvo:5", " Salvo: 5", "SALVO=5", "salvo 5", "salvo5"])
def test_a_fixed_salvo_has_one_spelling(typed):
    assert parse_firing(typed) == "salvo:5"


@pytest.mark.parametrize(
    "typed", ["salvo:0", "salvo:", "salvo:-1", "salvo:x", "salvo:257", "salvo:1.5"]
)
def test_a_wrong_salvo_names_its_range(typed):
    with pytest.raises(InputError, match="from 1 to 256"):
        parse_firing(typed)


@pytest.mark.parametrize(
    "line",
    [
        "A1 C7 J10",
        "a1,c7,j10\r\n",
        "['A1', 'C7', 'J10']",
        "A 1; C 7; J 10 # why",
        "\ufeff1A 7C 10J",
    ],
)
def test_a_salvo_is_read_as_programs_print_it(line):
    assert list(map(str, listed_cells(line))) == ["A1", "C7", "J10"]


@pytest.mark.parametrize("line", ["A1 C J2", "A1 7 J2", "fire A1", "0 0 1 1"])
def test_a_garbled_cell_is_not_dropped(line):
    with pytest.raises(InputError):
        listed_cells(line)


def test_a_lost_ship_costs_a_shot_from_the_next_turn_on():
    referee = Referee(RULES, FLEET, FLEET, firing="salvo")
    state = referee.state
    assert state.due == 3
    assert fire(referee, "D3 A3 B3") == ["sunk", "hit", "sunk"]
    assert (state.seat, state.turn, state.due) == (1, 1, 1)
    assert fire(referee, "D3") == ["sunk"]
    assert (state.seat, state.turn, state.due) == (0, 2, 2)


def test_answers_stop_at_the_shot_that_wins():
    referee = Referee(RULES, FLEET, FLEET, firing="salvo:8")
    assert len(fire(referee, "A2 A1 B1 C1 A3 B3 D3 D1")) == 7
    assert (referee.state.won, referee.state.seat, referee.state.turn) == (True, 0, 1)


def test_a_salvo_is_never_larger_than_the_cells_left():
    referee = Referee(RULES, FLEET, firing="salvo:7")
    fire(referee, "A2 B2 C2 D2 D1 C3 A1")
    assert referee.state.due == 5


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("A1", "named 1 cell for a salvo of 2"),
        ("A1 B1 C1", "named 3 cells for a salvo of 2"),
        ("A1 A1", "named A1 twice in one salvo"),
        ("A1 D2", "fired at D2 a second time"),
        ("A1 E1", "fired at E1, off the 4x3 board"),
    ],
)
def test_an_illegal_salvo_changes_nothing(cells, message):
    referee = Referee(RULES, FLEET, firing="salvo:2")
    fire(referee, "C2 D2")
    with pytest.raises(IllegalShot, match=message):
        fire(referee, cells)
    assert fire(referee, "A1 B1") == ["hit", "hit"]
