"""The rules of a game, and how people write them."""

import re
from dataclasses import dataclass
from typing import Any, Literal, get_args

from simcli import engine
from simcli.base import values
from simcli.base.errors import InputError

Touching = Literal["allowed", "apart"]
Sunk = Literal["reveal", "length", "silent", "named"]

TOUCHING: tuple[Touching, ...] = get_args(Touching)
SUNK: tuple[Sunk, ...] = get_args(Sunk)
UNNAMED: tuple[Sunk, ...] = ("reveal", "length", "silent")  # where only a sinking has a length

_STRAIGHT = "ships are straight lines, so give each ship's length, as in 3,3,2,2"
_RULES_PART = re.compile(
    r"(?P<board>\d+\s*[x×*]\s*\d+)|(?P<fleet>\d+(?:[\s,+;]+\d+\b(?!\s*[x×*]))*)|[^\s,;]+"
)


@dataclass(frozen=True)
class Board:
    width: int = 10
    height: int = 10

    @property
    def cells(self) -> int:
        return self.width * self.height

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


@dataclass(frozen=True)
class Rules:
    """All that shapes one game. The firing rule only shapes duels, so it is not here."""

    board: Board = Board()
    fleet: tuple[int, ...] = (5, 4, 3, 3, 2)  # longest first
    touching: Touching = "allowed"
    sunk: Sunk = "reveal"

    def __str__(self) -> str:
        return f"{self.board} {fleet_text(self.fleet)} {self.touching} {self.sunk}"


def fleet_text(fleet: tuple[int, ...], separator: str = ",") -> str:
    return separator.join(map(str, fleet))


def reach(board: Board, fleet: tuple[int, ...]) -> int:
    """The most shots by which two games can differ."""
    return board.cells - sum(fleet)


def parse_board(value: object) -> Board:
    sides = value if isinstance(value, list | tuple) else re.split("[xX×*]", values.written(value))
    if len(sides) != 2:
        raise InputError(f"expected width x height, such as {Board()}, got {values.shown(value)}")
    board = Board(*(values.whole(side, 1, engine.common.MAX_SIDE) for side in sides))
    if board.cells > engine.MAX_CELLS:
        raise InputError(f"{board} has {board.cells} cells; the limit is {engine.MAX_CELLS}")
    return board


def parse_fleet(value: object) -> tuple[int, ...]:
    ships = re.findall(r"[^\s,+;]+", value) if isinstance(value, str) else values.several(value)
    if not 1 <= len(ships) <= engine.common.MAX_SHIPS:
        raise InputError(
            f"expected 1 to {engine.common.MAX_SHIPS} ship lengths, such as "
            f"{fleet_text(Rules().fleet)}, got {len(ships)}"
        )
    if isinstance(value, str | list) and re.search(r"\d\s*[x×*]\s*\d", str(value).lower()):
        raise InputError(f"{_STRAIGHT}, got {values.shown(value)}")
    lengths = (values.whole(ship, 1, engine.common.MAX_SIDE) for ship in ships)
    return tuple(sorted(lengths, reverse=True))


def parse_rules(text: str) -> dict[str, Any]:
    """The fields that a line such as `10x10 5,4,3,3,2 apart reveal` states, in any order."""
    stated: dict[str, Any] = {}
    value: object
    for part in _RULES_PART.finditer(values.folded(text)):
        if part["board"]:
            key, value = "board", parse_board(part["board"])
        elif part["fleet"]:
            key, value = "fleet", parse_fleet(part["fleet"])
        else:
            value = values.choice(part[0], (*TOUCHING, *SUNK), "rule")
            key = "touching" if value in TOUCHING else "sunk"
        if key in stated:
            hint = _STRAIGHT if key == "board" else f"expected rules such as '{Rules()}'"
            raise InputError(f"{key} is given twice; {hint}")
        stated[key] = value
    return stated
