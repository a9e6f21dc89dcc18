import pytest

from simcli.errors import InputError
from simcli.game.fit import check_dealable
from simcli.game.rules import Board, Rules
from tests.support import game_log


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (Rules(Board(4, 4), (5,)), "length 5 does not fit"),
        (Rules(Board(3, 3), (3, 3, 3, 1)), "needs 10 cells"),
        (Rules(Board(3, 3), (2, 2, 2), "apart"), "no way to place"),
        (Rules(Board(6, 6), (4,) * 9), "no way to place"),
        (Rules(Board(10, 10), (5,) * 20), "too crowded"),
    ],
)
def test_a_fleet_that_cannot_be_hidden_is_refused_with_the_reason(rules, cause):
    with pytest.raises(InputError, match=cause):
        check_dealable(rules)


@pytest.mark.parametrize("rules", [Rules(Board(4, 1), (2, 2)), Rules(Board(4, 4), (2,) * 8)])
def test_a_tight_fleet_plays(rules):
    check_dealable(rules)
    assert len(game_log("montecarlo", rules, game=0)) == rules.board.cells
