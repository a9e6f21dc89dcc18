from collections import Counter

import pytest
from scipy.stats import chisquare

from simcli.game.rules import Board, Rules
from simcli.game.sea import sea_for
from simcli.strategies.reference import bitboard
from tests.support import all_layouts


@pytest.mark.parametrize(
    "rules",
    [
        Rules(Board(6, 1), (3, 2)),
        Rules(Board(4, 4), (3, 2)),
        Rules(Board(4, 4), (2, 2, 1), "apart"),
    ],
    ids=str,
)
def test_every_legal_layout_is_equally_likely(rules):
    expected = Counter(all_layouts(rules))
    games = 12_000
    layouts = (sea_for(rules).deal(0, game) for game in range(games))
    dealt = Counter(
        bitboard(rules, (c for ship in layout for c in ship.cells)) for layout in layouts
    )
    assert dealt.keys() == expected.keys()
    shares = [games * expected[cells] / expected.total() for cells in dealt]
    assert chisquare(list(dealt.values()), shares).pvalue > 0.001


def test_a_layout_follows_from_the_seed_and_the_game_and_not_the_sunk_rule():
    layout = sea_for(Rules()).deal(0, 0)
    assert " ".join(map(str, layout)) == "E5-E9 F5-F8 A9-C9 H1-J1 H3-H4"
    assert sea_for(Rules(sunk="silent")).deal(0, 0) == layout
    assert layout not in (sea_for(Rules()).deal(1, 0), sea_for(Rules()).deal(0, 1))
