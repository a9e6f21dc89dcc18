"""Reads a line of ships as people list them: `B2 F2`, `Carrier,B2,H`, or a whole fleet of those."""

import functools
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from simcli.base import values
from simcli.base.errors import InputError
from simcli.game.notation import (
    DASH,
    LETTER,
    TIGHT_CELL,
    Cell,
    Placement,
    cell_named,
    refuse_numbers,
    ship_on,
    split_at_cells,
    words_in,
)
from simcli.game.rules import fleet_text
from simcli.game.vocabulary import DIRECTIONS, SHIP_LENGTHS, WAY_WORDS, ship_lengths

# In an outline, each cell is an @.
_JOINED = rf"@(?: ?(?:{DASH}+>?|:|\.\.+|to|→) ?@|@)*"
_NAME = rf"(?<!{LETTER})(?:{'|'.join(SHIP_LENGTHS)})(?!{LETTER})"
_ONE_LETTER = rf"(?<!\w)[{''.join(WAY_WORDS)}](?!\w)"
# What may stand between the ships of one line, the likeliest first.
_DIVIDERS = (r"[\]})]", r"[;|/]", ",", f"(?={_NAME})", r"(?=@)")


class Ship(NamedTuple):
    """It is given by its cells, or by one end, a direction, and a length or a name."""

    cells: tuple[Cell, ...]
    direction: tuple[int, int] | None = None
    length: int | None = None
    name: str = ""

    def placement(
        self, others: Sequence["Ship"], fleet: tuple[int, ...], letters: str
    ) -> Placement:
        if not self.direction:
            return ship_on(self.cells)
        if not (length := self.length):
            length = ship_lengths(" ".join(ship.name for ship in others))[self.name]
            if length not in fleet:
                raise InputError(
                    f"the boxed game's {self.name} has length {length}, and the fleet "
                    f"{fleet_text(fleet)} has none; give each length, as in B2,H,{fleet[0]}"
                )
        [start], (across, down) = self.cells, self.direction
        if letters == "rows":
            across, down = down, across
        end = Cell(start.column + across * (length - 1), start.row + down * (length - 1))
        if start.row >= 0 and not (0 <= end.column < 26 and end.row >= 0):
            raise InputError(f"a ship of length {length} from {start} runs off the board")
        return ship_on((start, end))


def _directions(outline: str) -> list[tuple[int, int]]:
    return [DIRECTIONS[word] for word in words_in(outline) if word in DIRECTIONS]


@functools.lru_cache(maxsize=4096)
def _ship(outline: str, names: tuple[str, ...]) -> Ship:
    cells, directions = tuple(map(cell_named, names)), _directions(outline)
    # Before the cells, a letter may be the ship's name.
    letters = {word for word in words_in(outline.partition("@")[2]) if len(word) == 1}
    stray = letters - DIRECTIONS.keys() or re.search(rf"@ ?{DASH}[^\w@]*$", outline)
    name = found[0] if (found := re.search(_NAME, outline)) else ""
    # A number before the name, or with a point after it, is the ship's place in the list.
    rest = outline[found.end() :] if found else re.sub(r"^\d+[.)]", "", outline)
    numbers = re.findall(r"\b\d{1,3}\b", rest)
    length = int(numbers[0]) if len(numbers) == 1 else None
    written = values.shown(outline.replace("@", "%s") % names).upper()
    if stray or len(directions) > 1:
        raise InputError(f"expected a ship such as A1-A5, got {written}")
    if len(cells) > 1:
        return Ship(cells, name=name)
    if directions and not (length or name):
        raise InputError(
            f"how long is the ship {written}? Give its length, as in B2,H,5, or its name in the "
            "boxed game: Carrier, Battleship, Cruiser, Submarine or Destroyer"
        )
    return Ship(cells, directions.pop() if directions else None, length, name)


def _is_one_ship(outline: str, names: Sequence[str]) -> bool:
    spans = len(re.findall(_JOINED, outline))
    if spans == 1 or spans != len(names) or len(_directions(outline)) > 1:
        return spans == 1
    cells = sorted(map(cell_named, names))
    straight = any(len(set(coordinates)) == 1 for coordinates in zip(*cells, strict=True))
    return len(cells) == 2 or (straight and cells == Placement(cells[0], cells[-1]).cells)


@functools.lru_cache(maxsize=64)
def _pieces(outline: str, count: int) -> list[str]:
    """The outline of each ship in a line that should hold `count` of them."""
    spans = [f"{piece} " for piece in re.findall(rf"[^@]*?{_JOINED}(?:[^@]*$)?", outline)]
    if len(spans) < outline.count("@") and len(spans) == count:
        return spans
    for divider in _DIVIDERS:
        pieces = [p for p in re.split(divider, outline) if "@" in p or _directions(p)]
        if len(pieces) == count and all("@" in piece for piece in pieces):
            return pieces
    if len(spans) == outline.count("@") == 2 * count:
        return [one + other for one, other in zip(spans[::2], spans[1::2], strict=True)]
    return spans


def spelled_out(line: str) -> str:
    """Without the letters that only look like columns: the H of `B2,H,5` or `1,1,H`, and `x: 1`."""
    if re.search(TIGHT_CELL, line) or re.search(rf"(?<!\w)\d+\W+\d+\W+{_ONE_LETTER}", line):
        line = re.sub(rf"{_ONE_LETTER}(?!{DASH}\d)", lambda way: WAY_WORDS[way[0]], line)
    return re.sub(r"(?<!\w)[xy](?=\W?[:=])|[@%]", " ", line)


@functools.lru_cache(maxsize=4096)
def ships_in(line: str, fleet: tuple[int, ...]) -> tuple[Ship, ...]:
    """Of a tidied line. A title or a heading has none."""
    parts = split_at_cells(spelled_out(line))
    outline, names = "@".join(parts[::2]), tuple(parts[1::2])
    if not names:
        refuse_numbers(line)
        return ()
    if fleet[0] > 1 and _is_one_ship(outline, names):
        return (_ship(outline, names),)
    rest = iter(names)
    return tuple(
        _ship(piece.strip(" ,;"), tuple(itertools.islice(rest, piece.count("@"))))
        for piece in _pieces(outline, len(fleet))
    )
