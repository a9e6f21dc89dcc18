"""The class that a Python bot extends, and how its answers become cells."""

import abc
import functools
import inspect
import itertools
import operator
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from simcli.base import values
from simcli.base.errors import InputError
from simcli.engine import MAX_CELLS
from simcli.game.notation import Cell, Shot, listed_cells, parse_cell
from simcli.players.faults import BotFault, reason_for
from simcli.pybot.position import LayoutText, Position


class Result(NamedTuple):
    """How a duel ended."""

    won: bool
    layout: LayoutText | None  # the opponent's, unless it is hidden

    @property
    def drawn(self) -> bool:
        """Whether neither won, under equal turns. It is no field, as bots may unpack the two."""
        return isinstance(self, Draw)


class Draw(Result):
    __slots__ = ()


class Strategy(abc.ABC):
    """A Battleship bot. Write `shoot`; the keyword arguments of `__init__` are its options.

    In a run, one instance plays a block of games that their numbers fix. Set up each game in
    `start_game`, and draw random numbers from `position.rng`, so that the games are independent.
    In a contest, one instance plays one series, and may remember all of it.
    """

    def __init_subclass__(cls, **keywords: object) -> None:
        super().__init_subclass__(**keywords)
        if cls.shoot is Strategy.shoot and cls.shoot_batch is not Strategy.shoot_batch:
            cls.shoot = _shoot_as_batch  # type: ignore[method-assign, assignment]

    @abc.abstractmethod
    def shoot(self, position: Position) -> Cell | str:
        """Returns an unshot cell: a Cell, or its name, such as "E5"."""

    def shoot_batch(self, positions: Sequence[Position]) -> Iterable[Cell | str]:
        """Returns what `shoot` would for each position. With it, `shoot` may be left out.

        A run then plays many games at once, so keep nothing of one game on `self`.
        """
        return map(self.shoot, positions)

    def shoot_salvo(self, position: Position, count: int) -> Iterable[Cell | str]:
        """Returns `count` different unshot cells, under a salvo rule.

        Left out, it asks `shoot` for each, with those named so far in `position.pending`.
        """
        history, cells = position._now, list[Cell]()
        while len(cells) < count:
            cell = cell_chosen(self.shoot(Position(history, (*position.pending, *cells))))
            if cell in cells or cell not in history.unshot():  # the referee will say what is wrong
                return cells + [cell] * (count - len(cells))
            cells.append(cell)
        return cells

    def start_game(self, position: Position) -> None:
        """Called before a game's first shot, and before `place_fleet`."""

    def end_game(self, position: Position) -> None:
        """Called once either side's last ship has sunk."""

    def place_fleet(self, position: Position) -> str:
        """Returns the bot's layout for a duel. Left out, the contest's placer hides its fleet."""
        return position.random_layout()

    def on_incoming(self, shot: Shot) -> None:
        """Called in a duel with each of the opponent's shots, and its answer."""

    def end_duel(self, result: Result) -> None:
        """Called after a duel, before `end_game`."""


# The methods of a bot, each with the number of its arguments.
METHODS = {
    name: method.__code__.co_argcount - 1
    for name, method in vars(Strategy).items()
    if not name.startswith("_")
}


def takes(function: object, arguments: int) -> bool:
    """Whether it can be called with so many arguments."""
    try:
        inspect.signature(function).bind(*[None] * arguments)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return False
    return True


def has_outdated_batch(bot: object) -> bool:
    """Whether its `shoot` overrides the one that its `shoot_batch` was written to agree with."""
    owners = (getattr(it, "__dict__", {}) for it in (bot, *type(bot).__mro__))
    first = next((own for own in owners if "shoot" in own or "shoot_batch" in own), {})
    return "shoot_batch" not in first


def _shoot_as_batch(bot: Strategy, position: Position) -> Cell:
    return batch_chosen(bot.shoot_batch([position]), 1)[0]


class Adapter(Strategy):
    """Makes a Strategy of any object, from those of its methods that fit."""

    shoot = _shoot_as_batch

    def __init__(self, bot: object) -> None:
        for name, arguments in METHODS.items():
            if takes(method := getattr(bot, name, None), arguments):
                setattr(self, name, method)
        if has_outdated_batch(bot):
            vars(self).pop("shoot_batch", None)


_named = functools.lru_cache(maxsize=1 << 10)(parse_cell)


def cell_chosen(choice: object, how: str = "shoot returned") -> Cell:
    if isinstance(choice, Cell):
        try:
            return Cell(*map(operator.index, choice))  # a tensor may stand for a number
        except TypeError:
            return choice
    hint = ""
    if isinstance(choice, str):
        try:
            return _named(choice)
        except InputError as error:
            hint = reason_for(error)
    elif hasattr(choice, "__len__") and getattr(choice, "ndim", 1) == 1 and len(choice) == 2:
        hint = (
            "of two numbers, which is the row, and do they count from 0? Write "
            "simcli.Cell(column, row), which counts from 0"
        )
    detail = f"{how} {values.shown(choice)}, not a Cell or a name such as 'E5'"
    raise BotFault("protocol", detail, hint)


def cells_chosen(salvo: object) -> list[Cell]:
    """A lone Cell is a salvo of one, and so is no pair of numbers."""
    hint = ""
    if isinstance(salvo, str):
        try:
            return listed_cells(salvo)
        except InputError as error:
            hint = reason_for(error)
    elif isinstance(salvo, Cell):
        return [cell_chosen(salvo)]
    elif isinstance(salvo, Iterable):
        named = itertools.islice(salvo, MAX_CELLS + 1)
        return [cell_chosen(choice, "shoot_salvo named") for choice in named]
    raise BotFault(
        "protocol", f"shoot_salvo returned {values.shown(salvo)}, not a list of cells", hint
    )


def batch_chosen(choices: object, count: int) -> list[Cell]:
    if isinstance(choices, str | Cell) or not isinstance(choices, Iterable):
        shown = values.shown(choices)
        raise BotFault("protocol", f"shoot_batch returned {shown}, not a list of cells")
    given = itertools.islice(choices, count + 1)
    cells = [it if type(it) is Cell else cell_chosen(it, "shoot_batch named") for it in given]
    if len(cells) != count:
        named = values.counted(len(cells), "cell") if len(cells) < count else "too many cells"
        detail = f"shoot_batch returned {named} for {values.counted(count, 'position')}"
        raise BotFault("protocol", detail)
    return cells
