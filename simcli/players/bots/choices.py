"""Turns what a Python bot returns into cells."""

import functools
import itertools
from collections.abc import Iterable

from simcli.base import values
from simcli.base.errors import InputError
from simcli.engine import MAX_CELLS
from simcli.game.notation import Cell, listed_cells, parse_cell
from simcli.players.faults import BotFault, reason_for

_named = functools.lru_cache(maxsize=1 << 10)(parse_cell)


def cell_chosen(choice: object, how: str = "shoot returned") -> Cell:
    if isinstance(choice, Cell):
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
        return [salvo]
    elif isinstance(salvo, Iterable):
        named = itertools.islice(salvo, MAX_CELLS + 1)
        return [cell_chosen(choice, "shoot_salvo named") for choice in named]
    raise BotFault(
        "protocol", f"shoot_salvo returned {values.shown(salvo)}, not a list of cells", hint
    )
