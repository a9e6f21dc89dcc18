"""A file of layouts, one a line: `A1-A5 C3-F3 H1-J1 B8-B10 J9-J10`."""

import functools
import os
from pathlib import Path
from typing import NamedTuple

from simcli.base import textfile, values
from simcli.base.errors import InputError, blaming
from simcli.game.clash import halo
from simcli.game.notation import Cell, Layout, Placement, content_lines, parse_layout
from simcli.game.rules import Rules, fleet_text
from simcli.game.sea import sea_for


class _Ship(NamedTuple):
    cells: frozenset[Cell]
    halo: frozenset[Cell]
    ends: bytes


@functools.lru_cache(maxsize=4096)
def _on_board(rules: Rules, ship: Placement) -> _Ship:
    with blaming(f"the ship {ship}"):
        ends = bytes(sea_for(rules).ends_of(ship))
    return _Ship(frozenset(ship.cells), frozenset(halo(ship.cells, rules.touching)), ends)


def _checked_ends(rules: Rules, layout: Layout) -> bytes:
    left, placed = list(rules.fleet), dict[Placement, _Ship]()
    for placement in layout:
        ship = _on_board(rules, placement)
        if (length := len(ship.cells)) not in left:
            has = "no more" if length in rules.fleet else "none"
            raise InputError(
                f"the ship {placement} has length {length}, and the fleet "
                f"{fleet_text(rules.fleet)} has {has} of that length"
            )
        left.remove(length)
        for name, other in placed.items():
            if not other.cells.isdisjoint(ship.cells):
                raise InputError(f"the ship {placement} overlaps {name}")
            if not other.halo.isdisjoint(ship.cells):
                raise InputError(f"the ship {placement} touches {name}, which `apart` forbids")
        placed[placement] = ship
    if left:
        raise InputError(
            f"a ship of length {left[0]} is missing; a line holds the whole fleet, "
            f"{fleet_text(rules.fleet)}"
        )
    return b"".join(ship.ends for ship in placed.values())


def read_layouts(path: Path, rules: Rules) -> bytes:
    """The end cells of every ship, as a Placer holds them. An error names the line and the ship."""
    name, layouts = values.printable(str(path)), []
    with blaming(name):
        if "," in name and not os.path.exists(path):  # noqa: PTH110 (Path's may raise)
            raise InputError("no such file; to name several placers, repeat --placer")
        lines = list(content_lines(textfile.read_file(path)))
        if not lines:
            raise InputError("no layouts; each is a line such as A1-A5 C3-F3 H1-J1 B8-B10 J9-J10")
    for number, line in lines:
        with blaming(f"{name}, line {number}"):
            layouts.append(_checked_ends(rules, parse_layout(line)))
    return b"".join(layouts)
