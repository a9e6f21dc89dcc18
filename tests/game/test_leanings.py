import itertools

import numpy as np
import pytest

from simcli.game.placer import Placer
from simcli.game.rules import Board, Rules
from simcli.game.sea import sea_for
from tests.support import RUSSIAN, player_for

# Percent of games with a ship on each cell, in cliambrown/battleship-data (MIT licence).
PEOPLE = np.loadtxt(
    """
18.4 17.8 19.5 19.2 19.5 18.9 18.7 19.0 17.8 17.2
18.2 16.6 17.0 17.2 17.0 17.0 17.0 16.9 16.8 19.0
20.2 17.0 15.7 15.2 14.9 14.8 15.4 15.8 17.0 20.6
19.8 17.5 15.5 15.0 14.9 15.3 15.6 15.6 17.4 19.9
19.9 17.7 15.4 15.2 15.5 15.9 15.2 15.5 16.6 19.5
19.2 17.7 15.4 15.3 15.4 15.8 15.1 15.4 16.3 19.0
18.9 17.5 15.8 15.4 15.2 15.2 14.9 15.3 16.3 18.5
19.0 16.6 15.7 15.4 15.2 15.2 15.0 15.5 16.0 18.8
17.1 16.3 16.8 17.0 16.4 16.5 16.3 16.2 15.7 18.1
16.9 18.3 19.9 19.2 19.0 18.2 18.1 18.5 18.4 18.7
""".strip().splitlines()
)


def percentages(rules, name, games, ships=slice(None)):
    dealer, board = sea_for(rules).dealer(Placer(name)), rules.board
    ends = np.array([dealer.deal(0, game)[ships] for game in range(games)]).reshape(-1, 2)
    held = np.zeros(board.cells)
    for (bow, stern), count in zip(*np.unique(ends, axis=0, return_counts=True), strict=True):
        held[bow : stern + 1 : 1 if stern - bow < board.width else board.width] += count
    return 100 * held.reshape(board.height, board.width) / games


@pytest.mark.slow
def test_human_is_within_half_a_point_of_people_on_every_cell():
    assert np.abs(percentages(Rules(), "human", 150_000) - PEOPLE).max() < 0.5


@pytest.mark.parametrize("rules", [Rules(Board(15, 12)), Rules(Board(7, 7)), RUSSIAN], ids=str)
def test_human_favours_the_border_on_other_seas_too(rules):
    held = percentages(rules, "human", 2000)
    assert 1.05 < held[0].mean() / held[2:-2, 2:-2].mean() < 1.45


def test_guarded_is_even_for_the_fleet_and_for_its_shortest_ship_where_it_is_not_trained():
    rules = Rules(fleet=(5, 4, 4, 2, 2))
    assert percentages(rules, "guarded", 15_000) == pytest.approx(17, abs=1.3)
    assert percentages(rules, "guarded", 15_000, slice(3, 5)) == pytest.approx(4, abs=0.65)


@pytest.mark.slow
def test_guarded_is_trained_to_slow_a_shooter_who_knows_it():
    player = player_for("champion:prior=guarded", Rules())
    assert np.mean(player.play(0, range(2000), Placer("guarded")).shots) > 44.7


def test_guarded_seldom_lays_ships_end_to_end():
    """A shooter that follows one would run into the other."""

    def in_line(placer):
        layouts = (sea_for(Rules()).deal(0, game, Placer(placer)) for game in range(4000))
        return sum(
            one.bow.row == one.stern.row == other.bow.row == other.stern.row
            and one.stern.column + 1 == other.bow.column
            for layout in layouts
            for one, other in itertools.permutations(layout, 2)
        )

    assert 0 < in_line("guarded") < 0.8 * in_line("uniform")
