import copy
import gc
import pickle

import numpy as np
import pytest

import simcli
from simcli.game.notation import Placement, parse_shot
from simcli.game.referee import Referee
from simcli.game.rules import Board, Rules
from simcli.game.sea import sea_for
from simcli.pybot.position import History, Position
from simcli.pybot.strategy import Strategy
from tests.support import CASES, game_log

RULES = Rules(Board(4, 3), (3, 2))


def history_of(rules, shots):
    history = History(sea_for(rules), seed=0)
    for shot in shots:
        history.record(shot)
    return history


def names(cells):
    return " ".join(map(str, cells))


def test_a_position_shows_the_game_so_far_and_never_changes():
    history = history_of(RULES, map(parse_shot, ["D3 miss", "A1 hit", "B2 hit", "A2 sunk A1-A2"]))
    position = Position(history)
    history.record(parse_shot("C2 hit"))
    assert names(position.unshot) == "B1 C1 D1 C2 D2 A3 B3 C3"
    assert (names(position.open_hits), position.ships_afloat) == ("B2", (3,))
    assert names(position.neighbours("B2")) == "B1 C2 B3"
    assert position.grid.tolist() == [[3, 0, 0, 0], [3, 2, 0, 0], [0, 0, 0, 1]]
    assert position.probabilities.tolist() == [[1, 0.5, 0, 0], [1, 1, 0.5, 0.5], [0, 0.5, 0, 0]]
    assert str(position.best(position.probabilities)) == "B1"
    with pytest.raises(ValueError, match="3 rows of 4"):
        position.best(position.density.T)
    with pytest.raises(AttributeError):
        position.unshot = ()
    with pytest.raises(ValueError, match="read-only"):
        position.probabilities[0, 0] = 0


@pytest.mark.parametrize(
    "twin_of", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_of_a_past_position_is_that_position(twin_of):
    history = history_of(RULES, [parse_shot("A1 hit")])
    position = Position(history, (simcli.Cell(3, 2),))
    history.record(parse_shot("B1 sunk A1-B1"))
    assert twin_of(position).grid.tolist() == [[2, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 1]]


@pytest.mark.parametrize("case", CASES[::9], ids=str)
def test_probabilities_are_the_exact_ones(case):
    position = Position(history_of(case.rules, case.shots))
    assert position.probabilities.ravel().tolist() == [n / case.layouts for n in case.covering]


def test_density_is_highest_where_hard_fires():
    log = game_log("hard", Rules(), game=0)
    assert Position(history_of(Rules(), [])).density[0, 0] == 10
    for turn, shot in enumerate(log):
        density = Position(history_of(Rules(), log[:turn])).density
        assert density[shot.cell.row, shot.cell.column] == np.max(density)


def test_nothing_handed_to_a_bot_leads_to_the_referee_or_the_layout():
    sea = sea_for(Rules(Board(9, 7), (4, 3)))

    class Snoop(Strategy):
        def start_game(self, position):
            found, pending = {}, [position]
            while pending:
                item = pending.pop()
                if id(item) not in found and not callable(item) and "__name__" not in dir(item):
                    found[id(item)] = item
                    pending += gc.get_referents(item)
            self.found = list(found.values())

        def shoot(self, position):
            return position.unshot[0]

    snoop, game = Snoop(), simcli.Game(123_456_789, board="9x7", fleet="4,3")
    snoop.start_game(game.position)
    assert sea in snoop.found
    assert not [item for item in snoop.found if isinstance(item, Referee | Placement)]
    assert 123_456_789 not in snoop.found


@pytest.mark.parametrize("name", ["grid", "density", "probabilities"])
def test_a_grid_indexed_by_a_cell_gives_that_cell(name):
    history = History(sea_for(Rules(Board(6, 4), (3, 2))), 0)
    for line in ("E1 miss", "B3 hit"):
        history.record(parse_shot(line))
    grid, cells = getattr(Position(history), name), history.sea.cells
    plain = np.asarray(grid)
    for derived in (grid, grid * 1, grid.copy(), np.where(grid > 0, grid, 0), plain + 0 * grid):
        assert [derived[cell] for cell in cells] == plain.ravel().tolist()
    assert grid[cells].tolist() == [grid.item(cell) for cell in cells] == plain.ravel().tolist()
    assert [grid[row, column] for column, row in cells] == plain.ravel().tolist()
    assert [grid.T[cell] for cell in cells] == plain.ravel().tolist()
    assert type(grid.max()) is type(plain.max())
    written = grid.copy()
    written[cells[4]] = 7
    assert written[0, 4] == 7


@pytest.mark.parametrize(("fleet", "afloat"), [("3,2", (3,)), ("3,2,2", (3, 2))])
def test_an_unnamed_sinking_that_fits_one_ship_takes_it_from_those_afloat(fleet, afloat):
    position = Position.from_log(["A1 hit", "A2 sunk"], board="5x5", fleet=fleet, sunk="unnamed")
    assert position.ships_afloat == afloat
