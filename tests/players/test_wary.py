import numpy as np
import pytest

from simcli.game.notation import parse_layout
from simcli.game.placer import Placer
from simcli.game.rules import Rules, parse_rules
from simcli.game.sea import sea_for
from tests.support import player_for

# Where searches have found other strategies blind, and a nook that other ships close off.
BLIND_SPOTS = [
    "D9-H9 E10-H10 D1-F1 H1-J1 A1-B1",
    "F4-F8 C10-F10 J3-J5 A9-C9 A10-B10",
    "I4-I8 B5-E5 C8-E8 G5-G7 G2-H2",
    "A8-E8 C10-F10 C9-E9 H10-J10 A9-A10",
    "A9-E9 E5-E8 A2-A4 J2-J4 C10-D10",
]


def listed(rules, layout):
    ends = (end for ship in parse_layout(layout) for end in sea_for(rules).ends_of(ship))
    return Placer("listed", bytes(ends))


def mean_shots(kind, rules, games, *placer):
    return np.mean(player_for(kind, rules).play(0, range(games), *placer).shots)


@pytest.mark.parametrize("layout", BLIND_SPOTS)
def test_no_known_blind_spot_hides_from_it(layout):
    rules = Rules(sunk="length")
    assert mean_shots("wary", rules, 1000, listed(rules, layout)) < 48.2


@pytest.mark.parametrize(
    "layout", ["J1-J5 C2-F2 F7-H7 F8-H8 G2-H2", "A1-E1 A2-D2 J1-J3 J4-J6 J7-J8"]
)
def test_silent_ships_that_touch_do_not_pass_for_one_wreck(layout):
    rules = Rules(sunk="silent")
    assert mean_shots("wary", rules, 200, listed(rules, layout)) < 50


def test_ships_of_one_cell_do_not_hide_from_it_on_the_border():
    rules = Rules(fleet=(4, 3, 3, 2, 2, 2, 1, 1, 1, 1), touching="apart")
    packed = listed(rules, "A1-D1 F1-H1 H3-H5 A3-B3 J3-J4 J6-J7 J1 F8 C10 J10")
    assert mean_shots("wary", rules, 300, packed) < 62


@pytest.mark.parametrize(
    "rules",
    [
        "10x10 5,4,3,3,2",
        "10x10 5,4,3,3,2 apart",
        "10x10 5,4,3,3,2 silent",
        "10x10 4,3,3,2,2,2,1,1,1,1 apart",
        "15x15 5,4,3,3,2",
        "7x12 6,4,3",
        "6x6 3,2,2 length",
    ],
)
def test_it_needs_no_more_shots_than_normal_on_any_sea(rules):
    rules = Rules(**parse_rules(rules))
    assert mean_shots("wary", rules, 1500) < mean_shots("normal", rules, 1500)
