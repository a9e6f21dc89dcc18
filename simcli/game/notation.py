"""Cells, placements and shots, and the one way they are written: `E5`, `D4-D5`, `E5 miss`."""

import functools
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from simcli.base import values
from simcli.base.errors import InputError

Answer = Literal["miss", "hit", "sunk"]

_CELL = r"([a-z])\s*(\d{1,3})"
_PLACEMENT = rf"(?P<one>{_CELL})\s*[-–—−]\s*(?P<other>{_CELL})"
_SHOT = re.compile(
    rf"(?P<cell>{_CELL})[\s,:;]*(?P<answer>[a-z]+)[\s,:;]*(?:{_PLACEMENT}|(?P<length>\d{{1,3}}))?"
)
# In a layout, a lone cell is a one-cell ship. Anything else is caught to be named.
_SHIP = re.compile(rf"(?:{_PLACEMENT}|(?P<cell>{_CELL})(?!\s*[-–—−]))(?![^\s,;])|[^\s,;]+")
# What word processors, web pages and spreadsheets put in and around a line.
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\x1a]")
_PADDING = " \t\xa0,;\"'"


class Cell(NamedTuple):
    """Counted from 0: Cell(4, 0) is E1."""

    column: int
    row: int

    def __str__(self) -> str:
        return f"{chr(ord('A') + self.column)}{self.row + 1}"


def column_letters(width: int) -> list[str]:
    return list(string.ascii_uppercase[:width])


class Placement(NamedTuple):
    bow: Cell  # the top or left end
    stern: Cell

    @property
    def cells(self) -> list[Cell]:
        columns = range(self.bow.column, self.stern.column + 1)
        rows = range(self.bow.row, self.stern.row + 1)
        return [Cell(column, row) for row in rows for column in columns]

    def __str__(self) -> str:
        return f"{self.bow}-{self.stern}"


Layout = tuple[Placement, ...]


def layout_text(layout: Layout) -> str:
    return " ".join(map(str, layout))


@dataclass(frozen=True)
class Shot:
    """A shot and its answer. A sinking tells the ship's length, and under `reveal` the ship."""

    cell: Cell
    answer: Answer
    length: int | None = None
    ship: Placement | None = None

    def __str__(self) -> str:
        return f"{self.cell} {self.answer} {self.ship or self.length or ''}".rstrip()


def parse_cell(text: str) -> Cell:
    match = re.fullmatch(_CELL, values.folded(text))
    if not match:
        raise InputError(f"expected a cell such as E5, got {values.shown(text)}")
    return Cell(ord(match[1]) - ord("a"), int(match[2]) - 1)


@functools.lru_cache(maxsize=4096)
def _straight(one_end: str, other_end: str) -> Placement:
    ship = Placement(*sorted((parse_cell(one_end), parse_cell(other_end))))
    if ship.bow.column != ship.stern.column and ship.bow.row != ship.stern.row:
        raise InputError(f"{ship} is not in one row or column")
    return ship


def parse_shot(text: str) -> Shot:
    match = _SHOT.fullmatch(values.folded(text))
    if not match:
        raise InputError(
            "expected a shot such as 'E5 miss', 'D4 hit' or 'D5 sunk D4-D5', "
            f"got {values.shown(text.strip())}"
        )
    answers: tuple[Answer, ...] = ("miss", "hit", "sunk")
    cell, answer = parse_cell(match["cell"]), values.choice(match["answer"], answers, "answer")
    ship = _straight(match["one"], match["other"]) if match["one"] else None
    length = len(ship.cells) if ship else int(match["length"]) if match["length"] else None
    if answer != "sunk" and length is not None:
        raise InputError(f"only 'sunk' is followed by a ship, not '{answer}'")
    return Shot(cell, answer, length, ship)


def parse_layout(text: str) -> Layout:
    ships = []
    for match in _SHIP.finditer(values.folded(text)):
        if not match["one"] and not match["cell"]:
            raise InputError(f"expected a ship such as A1-A5, got {values.shown(match[0].upper())}")
        ships.append(_straight(match["one"] or match["cell"], match["other"] or match["cell"]))
    return tuple(ships)


def content_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold more than a comment, with their numbers."""
    for number, line in enumerate(_INVISIBLE.sub("", text).split("\n"), 1):
        if content := line.partition("#")[0].replace('"', " ").strip().strip(_PADDING):
            yield number, content
