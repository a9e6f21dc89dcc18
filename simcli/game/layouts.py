"""Layouts as people give them: `A1-A5 C3-F3 H1-J1 B8-B10 J9-J10`, a ship a line, or a grid."""

import functools
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from simcli.base import textfile, values
from simcli.base.errors import InputError, blaming
from simcli.game import ships
from simcli.game.alphabet import has_cyrillic
from simcli.game.clash import halo
from simcli.game.drawings import layout_drawn
from simcli.game.grid import drawn_lines, read_grids
from simcli.game.notation import (
    LONGEST_LINE,
    Cell,
    Layout,
    Line,
    Placement,
    content_lines,
    doubtful_letters,
    parse_layout,
    refuse_letters,
    refuse_numbers,
    tidied,
)
from simcli.game.rules import Rules, fleet_text
from simcli.game.sea import sea_for
from simcli.game.tiling import Tiler

_EXAMPLE = "A1-A5 C3-F3 H1-J1 B8-B10 J9-J10"
_MOST_TITLES = 1000  # lines in a row that name no cell


class _Ship(NamedTuple):
    cells: frozenset[Cell]
    halo: frozenset[Cell]
    ends: bytes


@functools.lru_cache(maxsize=4096)
def _on_board(rules: Rules, ship: Placement) -> _Ship:
    with blaming(f"the ship {ship}"):
        ends = bytes(sea_for(rules).ends_of(ship))
    return _Ship(frozenset(ship.cells), frozenset(halo(ship.cells, rules.touching)), ends)


class _Fleet:
    """Checks each ship as it is added."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.left = rules, list(rules.fleet)
        self.placed: dict[Placement, _Ship] = {}

    def add(self, placements: Iterable[Placement]) -> "_Fleet":
        fleet = self.rules.fleet
        for placement in placements:
            ship = _on_board(self.rules, placement)
            if (length := len(ship.cells)) not in self.left:
                raise InputError(
                    f"the ship {placement} has length {length}, and the fleet {fleet_text(fleet)} "
                    f"has {'no more' if length in fleet else 'none'} of that length"
                )
            self.left.remove(length)
            for name, other in self.placed.items():
                if other.halo.isdisjoint(ship.cells):
                    continue
                if other.cells.isdisjoint(ship.cells):
                    raise InputError(f"the ship {placement} touches {name}, which `apart` forbids")
                raise InputError(f"the ship {placement} overlaps {name}")
            self.placed[placement] = ship
        return self

    def whole(self) -> "_Fleet":
        if self.left:
            raise InputError(
                f"a ship of length {self.left[0]} is missing; a layout is the whole fleet, "
                f"{fleet_text(self.rules.fleet)}, on one line or a ship a line"
            )
        return self


def _as_written_here(line: str, rules: Rules) -> _Fleet | None:
    """The quick way, for a legal layout in our own notation."""
    try:
        return _Fleet(rules).add(parse_layout(line)).whole()
    except InputError:
        return None


def _gathered(block: Sequence[tuple[int, ships.Ship]], rules: Rules, source: str) -> _Fleet:
    """Of ships that each come with their line's number."""
    fleet, listed = _Fleet(rules), [ship for _, ship in block]
    for number, ship in block:
        try:
            fleet.add([ship.placement(listed, rules.fleet)])
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
    with blaming(f"{source}, line {block[-1][0]}"):
        return fleet.whole()


def _listed(lines: Sequence[Line], rules: Rules, source: str) -> Iterator[_Fleet]:
    folded = {values.folded(line[:LONGEST_LINE]) for _, line in lines}
    cyrillic = any(map(has_cyrillic, folded))
    doubtful = doubtful_letters(map(ships.spelled_out, folded if cyrillic else ()))
    block: list[tuple[int, ships.Ship]] = []
    titles = 0
    for number, line in lines:
        if not block and not doubtful and (fleet := _as_written_here(line, rules)):
            yield fleet
            continue
        with blaming(f"{source}, line {number}"):
            found = ships.ships_in(tidy := tidied(line), rules.fleet)
            if (titles := 0 if found else titles + 1) > _MOST_TITLES:
                raise InputError(f"expected a ship such as A1-A5, got {values.shown(line)}")
            if doubtful:
                refuse_letters(ships.spelled_out(tidy), doubtful)
        if block and len(found) > 1:
            break
        block.extend((number, ship) for ship in found)
        if len(found) > 1 or len(block) == len(rules.fleet):
            yield _gathered(block, rules, source)
            block = []
    if block:
        yield _gathered(block, rules, source)


def _drawn(lines: Sequence[Line], rules: Rules, source: str) -> Iterator[_Fleet]:
    tiler = Tiler()
    for grid in read_grids(lines, rules.board, source, titled=True):
        with blaming(f"{source}, the grid at line {grid.line}"):
            fleet = _Fleet(rules).add(layout_drawn(grid.marks, rules, tiler))
        yield fleet


def _fleets(text: str, rules: Rules, source: str) -> Iterator[_Fleet]:
    lines = list(content_lines(text))
    drawn = [] if lines and _as_written_here(lines[0][1], rules) else drawn_lines(text, rules.board)
    fleets = _drawn(drawn, rules, source) if drawn else _listed(lines, rules, source)
    if not (first := next(fleets, None)):
        with blaming(source):
            refuse_numbers(" ".join(line for _, line in lines))
            raise InputError(f"no layouts; each is a line such as {_EXAMPLE}")
    yield first
    yield from fleets


def read_layout(text: str, rules: Rules) -> Layout:
    """The one layout in the text, longest ship first. An error explains an illegal one."""
    if "\n" in text.strip() or not (fleet := _as_written_here(text, rules)):
        try:
            fleet, *others = _fleets(text, rules, "the layout")
        except InputError as error:
            if "\n" in text.strip():
                raise
            raise InputError(str(error).removeprefix("the layout, line 1: ")) from None
        if others:
            raise InputError(f"expected one layout, got {len(others) + 1:,}")
    return tuple(sorted(fleet.placed, key=lambda ship: -len(fleet.placed[ship].cells)))


def read_layouts(path: Path, rules: Rules) -> bytes:
    """The end cells of every ship, as a Placer holds them. An error names the line and the ship."""
    with blaming(name := values.printable(str(path))):
        if "," in name and not os.path.exists(path):  # noqa: PTH110 (Path's may raise)
            raise InputError("no such file; to name several placers, repeat --placer")
        text = textfile.read_file(path)
    fleets = _fleets(text, rules, name)
    return b"".join(ship.ends for fleet in fleets for ship in fleet.placed.values())
