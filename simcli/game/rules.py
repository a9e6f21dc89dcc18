"""The rules of a game and of a duel: how people write them, and where they let ships lie."""

import functools
import itertools
import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from typing import Any, Literal, get_args

from simcli import engine
from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.game.notation import Cell, Placement

Touching = Literal["allowed", "apart"]
Sunk = Literal["reveal", "length", "silent", "named", "unnamed"]

TOUCHING: tuple[Touching, ...] = get_args(Touching)
SUNK: tuple[Sunk, ...] = get_args(Sunk)

_STRAIGHT = "ships are straight lines, so give each ship's length, as in 3,3,2,2"
_RULES_PART = re.compile(
    r"(?P<board>\d+\s*[x×*]\s*\d+)|(?P<fleet>\d+(?:[\s,+;]+\d+\b(?!\s*[x×*]))*)"
    r"|(?:shot.)?limit[\s:=]+(?P<limit>[^\s,;]+)|(?P<equal>equal.turns\b)|[^\s,;]+"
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
    """The rules of a game, but for the firing rule, of which one run may have several."""

    board: Board = Board()
    fleet: tuple[int, ...] = (5, 4, 3, 3, 2)  # longest first
    touching: Touching = "allowed"
    sunk: Sunk = "reveal"
    shot_limit: int | None = None  # within which a solo game is to be won; play goes on past it
    equal_turns: bool = False  # whether a duel's second player always has its last turn

    def __str__(self) -> str:
        return self.text_around("")

    def text_around(self, middle: str) -> str:
        """Returns the four words that all rules have, then `middle`, and then any others."""
        limit = f" limit:{self.shot_limit}" if self.shot_limit else ""
        others = limit + " equal-turns" * self.equal_turns
        return f"{self.board} {fleet_text(self.fleet)} {self.touching} {self.sunk}{middle}{others}"


def fleet_text(fleet: tuple[int, ...], separator: str = ",") -> str:
    return separator.join(map(str, fleet))


def reach(board: Board, fleet: tuple[int, ...]) -> int:
    """Returns the most shots by which two games can differ."""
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


def parse_shot_limit(value: object) -> int | None:
    return None if values.folded(values.written(value)) == "none" else parse_shots(value)


def parse_rules(text: str) -> dict[str, Any]:
    """Returns the fields that a line such as `10x10 5,4,3,3,2 apart` states, in any order."""
    stated: dict[str, Any] = {}
    value: object
    for part in _RULES_PART.finditer(values.folded(text)):
        if part["board"]:
            key, value = "board", parse_board(part["board"])
        elif part["fleet"]:
            key, value = "fleet", parse_fleet(part["fleet"])
        elif part["limit"]:
            key, value = "shot_limit", parse_shot_limit(part["limit"])
        elif part["equal"]:
            key, value = "equal_turns", True
        else:
            value = values.choice(part[0], (*TOUCHING, *SUNK), "rule")
            key = "touching" if value in TOUCHING else "sunk"
        if key in stated:
            hint = _STRAIGHT if key == "board" else f"expected rules such as '{Rules()}'"
            raise InputError(f"{key.replace('_', ' ')} is given twice; {hint}")
        stated[key] = value
    return stated


Firing = str  # one of FIRING, or SALVO, or "salvo:N"

FIRING = ("single", "again")  # under these a player's shots follow from its own game alone
SALVO = "salvo"  # a shot for each of the shooter's own ships afloat


def parse_firing(value: object) -> Firing:
    typed = values.folded(value) if isinstance(value, str) else ""
    if not (fixed := re.fullmatch(rf"{SALVO}[\s:=]*([\d:=+.-].*)", typed, re.DOTALL)):
        return values.choice(value, (*FIRING, SALVO))
    with blaming("the shots of a salvo"):
        return f"{SALVO}:{parse_shots(fixed[1].lstrip(':='))}"


def parse_shots(value: object) -> int:
    return values.whole(value, 1, engine.MAX_CELLS)


def is_salvo(firing: Firing) -> bool:
    return firing.startswith(SALVO)


def fixed_shots(firing: Firing) -> int | None:
    """Returns the shots in a turn, or None under SALVO, where they follow the ships afloat."""
    return None if firing == SALVO else int(firing.partition(":")[2] or 1)


def firing_fields(firing: Firing) -> tuple[int, bool]:
    """Returns the firing rule as the engine takes it."""
    return fixed_shots(firing) or 0, firing == "again"


Cells = frozenset[Cell]


def halo(cells: Iterable[Cell], touching: Touching) -> Cells:
    """Returns the cells that a ship on `cells` denies to others. Some may be off the board."""
    steps = (-1, 0, 1) if touching == "apart" else (0,)
    return frozenset(Cell(c + x, r + y) for c, r in cells for x in steps for y in steps)


@functools.lru_cache(maxsize=1 << 13)
def cells_of(ship: Placement) -> Cells:
    return frozenset(ship.cells)


@functools.lru_cache(maxsize=1 << 13)
def ship_halo(ship: Placement, touching: Touching) -> Cells:
    return halo(ship.cells, touching)


def clashing(ship: Placement, others: Iterable[Placement], touching: Touching) -> Placement | None:
    """Returns the first of the others beside which the ship may not lie."""
    denied = ship_halo(ship, touching)
    return next((other for other in others if not denied.isdisjoint(cells_of(other))), None)


@functools.lru_cache(maxsize=1 << 13)
def placement_from(bow: Cell, length: int, across: bool) -> Placement:
    """It may reach off the board."""
    right, down = (length - 1, 0) if across else (0, length - 1)
    return Placement(bow, Cell(bow.column + right, bow.row + down))


def placements_on(cells: Set[Cell], fleet: Iterable[int]) -> dict[Placement, Cells]:
    """Returns each placement that a ship of the fleet has among the cells, with its cells."""
    lengths = sorted(set(fleet), reverse=True)
    ways = itertools.product(sorted(cells), lengths, (True, False))
    ships = itertools.starmap(placement_from, ways)
    return {ship: covered for ship in ships if (covered := cells_of(ship)) <= cells}
