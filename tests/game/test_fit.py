import pytest

from simcli.base.errors import InputError
from simcli.game.placer import Placer
from simcli.game.rules import Board, Rules
from simcli.game.sea import check_dealable
from tests.support import assert_refused, battlesim, game_log


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (Rules(Board(4, 4), (5,)), "length 5 does not fit"),
        (Rules(Board(3, 3), (3, 3, 3, 1)), "needs 10 cells"),
        (Rules(Board(3, 3), (2, 2, 2), "apart"), "no way to place.*water between them"),
        (Rules(Board(6, 6), (4,) * 9), "no way to place.*cells enough"),
        (Rules(Board(16, 16), (9,) * 13, "apart"), "could not decide.*budget"),
        (Rules(Board(10, 10), (6,) * 15), "fits, but too tightly.*--placer sequential"),
    ],
    ids=str,
)
def test_a_fleet_that_cannot_be_hidden_is_refused_with_the_reason(rules, cause):
    with pytest.raises(InputError, match=cause):
        check_dealable(rules)


def test_a_placer_that_only_meets_dead_ends_is_refused():
    with pytest.raises(InputError, match=r"too tightly for the edge placer.*--placer uniform"):
        check_dealable(Rules(fleet=(2,) * 20, touching="apart"), Placer("edge"))


@pytest.mark.parametrize(
    "rules",
    [Rules(Board(4, 1), (2, 2)), Rules(Board(4, 4), (2,) * 8), Rules(fleet=(5,) * 20)],
    ids=str,
)
def test_a_tight_fleet_plays(rules):
    check_dealable(rules)
    assert len(game_log("montecarlo:samples=200", rules, game=0)) == rules.board.cells


@pytest.mark.parametrize("command", ["run", "solve", "compare -s hard -s normal", "check hard"])
def test_every_command_refuses_an_impossible_fleet(command):
    result = battlesim(*command.split(), "--board", "6x6", "--fleet", "4,4,4,4,4,4,4,4,4")
    assert_refused(result, "no way to place")
