"""What the marks of a grid mean: a layout, or the shots of a position."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping

from simcli.base import values
from simcli.base.errors import InputError
from simcli.base.words import counted
from simcli.game.clash import halo
from simcli.game.fit import is_impossible
from simcli.game.grid import HIT, MISS, PLAIN, SUNK
from simcli.game.notation import Cell, Layout, Shot, layout_text
from simcli.game.rules import Rules, fleet_text
from simcli.game.tiling import Cells, Tiler, placements_on

_MEANINGS = {"o": MISS, "m": MISS, "x": HIT, "×": HIT, "h": HIT, "#": SUNK}
# Each may take a search of half a second.
_MOST_READINGS = 8


def _water(marks: Mapping[Cell, str]) -> set[str]:
    """`0` and `o` are water in some drawings, and ships in others."""
    counts = Counter(marks.values())
    most = {mark for mark, count in counts.items() if 2 * count > len(marks) and count < len(marks)}
    return counts.keys() & PLAIN or counts.keys() & {"0"} or most or {"o"}


def layout_drawn(marks: Mapping[Cell, str], rules: Rules, tiler: Tiler) -> Layout:
    """Longest ship first. A ship's cells have one mark, so other marks tell neighbours apart."""
    fleet, water = rules.fleet, _water(marks)
    cells = {cell for cell, mark in marks.items() if mark not in water}
    if len(cells) != sum(fleet):
        raise InputError(
            f"it marks {counted(len(cells), 'cell')}, and the fleet {fleet_text(fleet)} "
            f"has {sum(fleet)}"
        )
    candidates = {
        ship: covered
        for ship, covered in placements_on(cells, fleet).items()
        if len({marks[cell] for cell in covered}) == 1
    }
    ways = list(itertools.islice(tiler.tilings(cells, candidates, fleet), 2))
    if not ways:
        raise InputError(f"its marks do not make the straight ships of {fleet_text(fleet)}")
    if len(ways) > 1:
        one, other = (layout_text(tuple(sorted({*a} - {*b}))) for a, b in (ways, ways[::-1]))
        raise InputError(
            f"its ships may be {one} or {other}; draw ships that touch with different letters"
        )
    return tuple(sorted(ways[0], key=lambda ship: -len(candidates[ship])))


def _lengths_drawn(marks: Mapping[Cell, str], rules: Rules) -> dict[Cell, int]:
    """Under `named`, a hit is drawn as its ship's length."""
    if rules.sunk != "named":
        return {}
    lengths = {cell: int(mark) for cell, mark in marks.items() if mark.isdecimal()}
    for cell, mark in marks.items():
        if _MEANINGS.get(mark) == HIT:
            raise InputError(f"with --sunk named, draw the hit at {cell} as its ship's length")
        if lengths.get(cell) not in (None, *rules.fleet):
            fleet = fleet_text(rules.fleet)
            raise InputError(f"{cell} is marked {mark}; the fleet {fleet} has no such length")
    return lengths


def _cells_by_meaning(marks: Mapping[Cell, str], rules: Rules) -> tuple[Cells, ...]:
    hit = "the ship's length" if rules.sunk == "named" else HIT
    legend = f"draw . for a cell not shot, {MISS} for a miss, {hit} for a hit and {SUNK} for sunk"
    for cell, mark in marks.items():
        if mark not in PLAIN and mark not in _MEANINGS:
            raise InputError(f"{cell} is marked {values.shown(mark)}; {legend}")
    # On paper, a dot is often a miss.
    if len(plain := sorted(PLAIN.intersection(marks.values()))) > 1:
        one, other = (repr(mark) if mark else "blank" for mark in plain[:2])
        raise InputError(f"which is a miss, {one} or {other}? Please {legend}")
    return tuple(
        frozenset(cell for cell, mark in marks.items() if _MEANINGS.get(mark) == meaning)
        for meaning in (MISS, HIT, SUNK)
    )


def _wrecks(
    hits: Cells, sunk: Cells, lengths: Mapping[Cell, int], rules: Rules
) -> Iterator[Layout]:
    """The ships that may be sunk: one layout of them for each set of cells and lengths."""
    readings = [placements_on(sunk, rules.fleet)]
    if rules.sunk in ("length", "named"):
        # Only a ship's last hit is known to be sunk, and that is all that `solve` marks.
        struck = placements_on(hits | sunk, rules.fleet)
        readings.append({ship: cells for ship, cells in struck.items() if len(cells & sunk) == 1})
    tiler, seen = Tiler(), set()
    for reading in readings:
        candidates = {
            ship: cells
            for ship, cells in reading.items()
            if halo(cells, rules.touching) & (hits | sunk) == cells
            and all(lengths.get(cell, len(cells)) == len(cells) for cell in cells)
        }
        for ships in tiler.tilings(sunk, candidates, rules.fleet):
            cells = [candidates[ship] for ship in ships]
            if (key := (sunk.union(*cells), *sorted(map(len, cells)))) not in seen:
                seen.add(key)
                yield ships


def _shots(
    misses: Cells,
    hits: Cells,
    wrecks: Layout,
    sunk: Cells,
    lengths: Mapping[Cell, int],
    rules: Rules,
) -> list[Shot]:
    """The wrecks come before the other hits, so that even a length alone says where each lies."""
    shots = [Shot(cell, "miss") for cell in sorted(misses)]
    for ship in wrecks:
        *first, last = sorted(ship.cells, key=sunk.__contains__)
        named = len(ship.cells) if rules.sunk == "named" else None
        shots += [Shot(cell, "hit", named) for cell in first]
        shots.append(Shot(last, "sunk", len(first) + 1, ship if rules.sunk == "reveal" else None))
    afloat = hits.difference(*(ship.cells for ship in wrecks))
    return shots + [Shot(cell, "hit", lengths.get(cell)) for cell in sorted(afloat)]


def shots_drawn(marks: Mapping[Cell, str], rules: Rules) -> tuple[Shot, ...]:
    """Shots that lead to the position. A grid does not tell their order."""
    lengths = _lengths_drawn(marks, rules)
    misses, hits, sunk = _cells_by_meaning({**marks, **dict.fromkeys(lengths, "x")}, rules)
    if sunk and rules.sunk == "silent":
        raise InputError(f"with --sunk silent no sinking is announced; draw {min(sunk)} as {HIT}")
    readings, possible = 0, []
    for readings, wrecks in enumerate(_wrecks(hits, sunk, lengths, rules), 1):
        shots = _shots(misses, hits, wrecks, sunk, lengths, rules)
        if readings > _MOST_READINGS or not is_impossible(rules, shots):
            possible.append((layout_text(wrecks), tuple(shots)))
        if len(possible) > 1:
            raise InputError(
                f"the sunk ships may be {possible[0][0]} or {possible[1][0]}; write the shots "
                f"one a line, as in 'D4 hit{' 3' * (rules.sunk == 'named')}'"
            )
    if possible and readings <= _MOST_READINGS:
        return possible[0][1]
    if possible:
        raise InputError("the sunk ships may lie in many ways; write the shots one a line")
    hint = "" if rules.sunk == "silent" else f"; every cell of a sunk ship is {SUNK}, and no other"
    raise InputError(f"no layout fits it (rules {rules}){hint}")
