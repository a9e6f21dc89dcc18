"""Gets a salvo out of a bot that was written for single shots.

Such a bot may count on each call bringing one new answer, or on an open hit having an unshot
neighbour. A salvo breaks both, so what follows from that is not held against it.
"""

import copy
import functools
import sys
from collections.abc import Callable

from simcli.game.notation import Cell, Shot
from simcli.players.bots.choices import cell_chosen
from simcli.players.bots.position import History, Position

Shoot = Callable[[Position], object]


class _Feigned(Position):
    """The pending cells are among its shots, as misses. The shot at `latest` comes last."""

    __slots__ = ("_latest",)

    def __init__(self, history: History, pending: tuple[Cell, ...], latest: Cell | None) -> None:
        super().__init__(history, pending)
        self._latest = latest

    @property
    def shots(self) -> tuple[Shot, ...]:
        shots = *super().shots, *(Shot(cell, "miss") for cell in self._pending)
        return tuple(sorted(shots, key=lambda shot: shot.cell == self._latest))


def _ask(shoot: Shoot, position: Position) -> Cell | Exception:
    try:
        return cell_chosen(shoot(position))
    except Exception as error:
        return error


@functools.cache
def _tell_of_lots() -> None:
    print(
        "battlesim: shoot found no further cell for a salvo, so one was drawn at random. "
        "To choose them all, read position.pending or define shoot_salvo.",
        file=sys.stderr,
    )


def _understudy(shoot: Shoot) -> Shoot:
    """Of a copy of the bot, so that the bot itself never takes a feigned miss for an answer."""
    try:
        return copy.deepcopy(shoot)
    except Exception:
        return shoot


def _reminded(shoot: Shoot, position: Position, choice: Cell | Exception) -> Cell | None:
    """Asks with the pending cells as misses; then with each cell that it wrongly names as the
    latest shot, until it repeats itself."""
    history, tried = position._history, set[Cell | None]()
    latest = choice if isinstance(choice, Cell) and not position._pending else None
    while latest not in tried and len(tried) <= len(history.sea.cells):
        tried.add(latest)
        choice = _ask(shoot, _Feigned(history, position._pending, latest))
        latest = choice if isinstance(choice, Cell) else None
        if latest in position._unshot:
            return latest
    return None


def _next_cell(shoot: Shoot, understudy: Callable[[], Shoot], position: Position) -> Cell:
    history, pending, read = position._history, position._pending, position._history.read
    read.clear()
    choice = _ask(shoot, position)
    legal = isinstance(choice, Cell) and choice in history.unshot and choice not in pending
    if not legal and history.has_salvos and read and "pending" not in read:
        if "shots" in read and (cell := _reminded(understudy(), position, choice)):
            return cell
        if pending:
            _tell_of_lots()
            return position.rng.choice(position.unshot)
    if isinstance(choice, Exception):
        raise choice
    return choice


def shot_by_shot(shoot: Shoot, position: Position, count: int) -> list[Cell]:
    history, cells = position._now, list[Cell]()
    understudy = functools.cache(lambda: _understudy(shoot))
    while len(cells) < count:
        history.has_salvos |= bool(cells)
        now = Position(history, (*position._pending, *cells))
        cells.append(cell := _next_cell(shoot, understudy, now))
        if cell in cells[:-1] or cell not in history.unshot:  # the referee will say what is wrong
            return cells + [cell] * (count - len(cells))
    return cells
