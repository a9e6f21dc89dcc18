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
]


def mean_shots(kind, rules, games, *placer):
    return np.mean(player_for(kind, rules).play(0, range(games), *placer).shots)


@pytest.mark.parametrize("layout", BLIND_SPOTS)
def test_no_known_blind_spot_hides_from_it(layout):
    sea = sea_for(Rules(sunk="length"))
    ends = bytes(end for ship in parse_layout(layout) for end in sea.ends_of(ship))
    assert mean_shots("wary", sea.rules, 600, Placer("listed", ends)) < 49.2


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
