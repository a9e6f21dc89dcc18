"""Decides whether a fleet fits its board, before anything waits for a layout that cannot come."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from simcli.base.background import interruptible
from simcli.base.errors import InputError
from simcli.game.notation import Shot
from simcli.game.placer import UNIFORM, Placer
from simcli.game.rules import Rules, fleet_text
from simcli.game.sea import sea_for

if TYPE_CHECKING:
    from simcli.engine import binding

_SEARCH_BUDGET = 10_000_000  # about half a second
# Placing a ship prunes the candidates of every length, so past this many a step costs more.
_CHEAP_LENGTHS = 5


def _describe(rules: Rules) -> str:
    apart = " with ships apart" if rules.touching == "apart" else ""
    return f"the fleet {fleet_text(rules.fleet)} on a {rules.board} board{apart}"


def is_impossible(rules: Rules, shots: Iterable[Shot] = ()) -> bool:
    """Whether a bounded search proves that no layout gives these answers."""
    budget = _SEARCH_BUDGET * _CHEAP_LENGTHS // max(_CHEAP_LENGTHS, len(set(rules.fleet)))
    return interruptible(sea_for(rules).position(shots).is_possible, budget) is False


def _dealer(rules: Rules, placer: Placer = UNIFORM) -> "binding.Placer":
    """Returns the engine's placer. It is cached, so later deals do not wait for it."""
    return interruptible(sea_for(rules).dealer, placer)


def _check_sizes(rules: Rules) -> None:
    board, fleet = rules.board, rules.fleet
    if fleet[0] > max(board.width, board.height):
        raise InputError(f"a ship of length {fleet[0]} does not fit on a {board} board")
    if sum(fleet) > board.cells:
        raise InputError(
            f"the fleet needs {sum(fleet)} cells, and a {board} board has {board.cells}"
        )
    # Ships that keep apart, each grown by a row and a column, tile a board grown the same way.
    too_wide = sum(2 * (ship + 1) for ship in fleet) > (board.width + 1) * (board.height + 1)
    if rules.touching == "apart" and too_wide:
        raise InputError(
            f"there is no way to place {_describe(rules)}: "
            "the ships and the water between them need more room than there is"
        )


def check_fits(rules: Rules) -> None:
    """Raises if no layout exists. A fleet that a bounded search cannot settle passes."""
    _check_sizes(rules)
    if _dealer(rules).method == "impossible":
        raise InputError(
            f"there is no way to place {_describe(rules)}: "
            "there are cells enough, but the ships clash in every arrangement"
        )


def check_dealable(rules: Rules, placer: Placer = UNIFORM) -> None:
    """Raises unless the placer can hide the fleet. A file's layouts are checked as it is read."""
    _check_sizes(rules)
    if placer.path or _dealer(rules, placer).deals:
        return
    check_fits(rules)
    if _dealer(rules).method == "undecided":
        raise InputError(
            f"could not decide whether there is a way to place {_describe(rules)}: the search "
            "found none within its budget; use a larger board or fewer ships"
        )
    other = Placer("sequential") if placer == UNIFORM else UNIFORM
    instead = other.name if _dealer(rules, other).deals else "file:PATH"
    raise InputError(
        f"{_describe(rules)} fits, but too tightly for the {placer.name} placer; use a larger "
        f"board, fewer ships or --placer {instead}"
    )
