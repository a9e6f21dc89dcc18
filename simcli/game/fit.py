"""Decides whether a fleet fits its board, before anything waits for a layout that cannot come."""

from collections.abc import Iterable

from simcli.errors import InputError
from simcli.game.notation import Shot
from simcli.game.rules import Rules, fleet_text
from simcli.game.sea import sea_for

# Each is about half a second of work.
_SEARCH_BUDGET = 10_000_000
_ATTEMPTS = 12_000_000

_ENOUGH_LAYOUTS = 3


class FleetDoesNotFit(InputError):
    pass


def _describe(rules: Rules) -> str:
    apart = " with ships apart" if rules.touching == "apart" else ""
    return f"the fleet {fleet_text(rules.fleet)} on a {rules.board} board{apart}"


def is_impossible(rules: Rules, shots: Iterable[Shot] = ()) -> bool:
    """Whether a bounded search proves that no layout gives these answers."""
    return sea_for(rules).position(shots).is_possible(_SEARCH_BUDGET) is False


def check_fits(rules: Rules) -> None:
    """Raises if no layout exists. A fleet that a bounded search cannot settle passes."""
    board, fleet = rules.board, rules.fleet
    if fleet[0] > max(board.width, board.height):
        raise FleetDoesNotFit(f"a ship of length {fleet[0]} does not fit on a {board} board")
    if sum(fleet) > board.cells:
        raise FleetDoesNotFit(
            f"the fleet needs {sum(fleet)} cells, and a {board} board has {board.cells}"
        )
    # Ships that keep apart, each grown by a row and a column, tile a board grown the same way.
    too_wide = sum(2 * (ship + 1) for ship in fleet) > (board.width + 1) * (board.height + 1)
    if (rules.touching == "apart" and too_wide) or is_impossible(rules):
        raise FleetDoesNotFit(f"there is no way to place {_describe(rules)}")


def check_dealable(rules: Rules) -> None:
    """Raises unless uniform layouts can be drawn at a usable rate."""
    check_fits(rules)
    if sea_for(rules).tables.try_layouts(_ATTEMPTS, _ENOUGH_LAYOUTS) < _ENOUGH_LAYOUTS:
        raise InputError(
            f"{_describe(rules)} is too crowded to hide at random: fewer than {_ENOUGH_LAYOUTS} "
            f"of {_ATTEMPTS:,} tries were legal; use a larger board or fewer ships"
        )
