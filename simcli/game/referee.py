"""The referee, which answers shots and applies the firing rule, as the engine's duel.h does.

A run plays each game once, and derives its duels from the shot counts with `first_wins`
and `draws`. Both players need the same hits, so fewer shots means fewer turns. Tests compare that
with the referee.
"""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from simcli.base.values import counted
from simcli.engine import MAX_CELLS
from simcli.game.notation import Cell, Layout, Shot
from simcli.game.rules import Firing, Rules, firing_fields
from simcli.game.sea import Sea, sea_for


class IllegalShot(ValueError):
    pass


def illegal_shot(sea: Sea, cell: Cell) -> IllegalShot:
    """Returns the error for a cell that is shot or off the board. A bot's may hold any values."""
    with contextlib.suppress(KeyError, TypeError):
        return IllegalShot(f"fired at {sea.cells[sea.indices[cell]]} a second time")
    whole = all(isinstance(n, int) for n in cell)
    named = whole and 0 <= cell.column < len(ascii_uppercase) and cell.row >= -1
    name, hint = cell if named else repr(cell), "; rows count from 1" * (named and cell.row == -1)
    return IllegalShot(f"fired at {name}, off the {sea.rules.board} board{hint}")


def check_salvo(cells: Sequence[Cell], due: int, check: Callable[[Cell], object]) -> None:
    """Raises IllegalShot unless there are `due` different cells that each pass `check`."""
    if len(cells) != due:
        named = counted(len(cells), "cell") if len(cells) <= MAX_CELLS else "too many cells"
        raise IllegalShot(f"named {named} for a salvo of {due}")
    for place, cell in enumerate(cells):
        check(cell)
        if cell in cells[:place]:
            raise IllegalShot(f"named {cell} twice in one salvo")


class Referee:
    """Holds the layout that each seat fires at: one for a game, and two for a duel."""

    def __init__(self, rules: Rules, *layouts: Layout, firing: Firing = "single") -> None:
        sea = sea_for(rules)
        ends = [list(map(sea.ends_of, layout)) for layout in layouts]
        refuse = functools.partial(illegal_shot, sea)
        terms = firing_fields(firing), sea.indices, sea.misses, sea.shot_from, refuse
        self.state = sea.build.Referee(sea.tables, ends, *terms)
        # An illegal shot raises IllegalShot, and changes nothing.
        self.answer: Callable[[Cell], Shot] = self.state.answer

    def answer_salvo(self, cells: Sequence[Cell], due: int = 0) -> Iterator[Shot]:
        """Yields the answers, firing one cell at a time, up to the shot that sinks the fleet.

        An illegal salvo raises IllegalShot at once, and changes nothing. `due` cuts a salvo short.
        """
        check_salvo(cells, due or self.state.due, self.state.check)
        state, seat = self.state, self.state.seat
        return (self.answer(cell) for cell in cells if state.seat == seat and not state.won)


class DuelShot(NamedTuple):
    seat: int  # 0 for the first player
    turn: int  # of that player, from 1
    shot: Shot


def replay_duel(referee: Referee, cells: Sequence[Iterable[Cell]]) -> Iterator[DuelShot]:
    """Replays a duel from each seat's cells, until it is won or a seat has no more."""
    state, scripts = referee.state, list(map(iter, cells))
    while not state.won and (cell := next(scripts[state.seat], None)):
        yield DuelShot(state.seat, state.turn, referee.answer(cell))


def shots_saved(fleet: tuple[int, ...], firing: Firing) -> int:
    """Returns a won game's shots less its turns: under `again`, all hits but the last."""
    return sum(fleet) - 1 if firing == "again" else 0


def first_wins(first: Any, second: Any, fault: int) -> Any:
    """Whether the first seat wins or draws, by shots or arrays. A faulted game counts `fault`."""
    return (first <= second) & (first != fault)


def draws(first: Any, second: Any, fault: int) -> Any:
    """Whether the duel is a draw under equal turns."""
    return (first == second) & (first != fault)
