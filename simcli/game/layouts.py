"""Reads layouts as people write them: `A1-A5 C3-F3 H1-J1`, a ship a line, a table or a grid."""

import functools
import itertools
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from simcli.base import textio, values
from simcli.base.errors import InputError, blaming
from simcli.game import notation
from simcli.game.grid import Tiler, drawn_lines, layout_drawn, read_grids
from simcli.game.notation import DASH, LETTER, TIGHT_CELL, Cell, Layout, Line, Placement, words_in
from simcli.game.placer import Placer
from simcli.game.rules import Rules, cells_of, clashing, fleet_text, ship_halo
from simcli.game.sea import check_dealable, sea_for
from simcli.game.table import HeadedTable, Record, read_table
from simcli.game.words import DIRECTIONS, SHIP_LENGTHS, WAY_WORDS, ship_lengths

# A line's outline is its text with an @ for each cell, as `carrier @-@` is of `carrier a1-a5`.
_JOINED = rf"@(?: ?(?:{DASH}+>?|:|\.\.+|to|→) ?@|@)*"
_NAME = rf"(?<!{LETTER})(?:{'|'.join(SHIP_LENGTHS)})(?!{LETTER})"
_ONE_LETTER = rf"(?<!\w)[{''.join(WAY_WORDS)}](?!\w)"
# `hide` states the rules above its layouts.
_RULES_LINE = re.compile(
    r'(?im)^(?:\W{0,4}placer \S{1,99})?[ "]{0,8}rules[ ":]+\d+x\d+ \d[\w ,"*]*$'
)
# What may stand between the ships of one line, the likeliest first.
_DIVIDERS = (r"[\]})]", r"[;|/]", ",", f"(?={_NAME})", r"(?=@)")


class _ListedShip(NamedTuple):
    """A ship as listed: by its cells, or by one end, a direction, and a length or a name."""

    cells: tuple[Cell, ...]
    direction: tuple[int, int] | None = None
    length: int | None = None
    name: str = ""

    def placement(
        self, others: Sequence["_ListedShip"], fleet: tuple[int, ...], letters: str
    ) -> Placement:
        if not self.direction:
            return notation.ship_on(self.cells)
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
        return notation.ship_on((start, end))


def _directions(outline: str) -> list[tuple[int, int]]:
    return [DIRECTIONS[word] for word in words_in(outline) if word in DIRECTIONS]


@functools.lru_cache(maxsize=4096)
def _listed_ship(outline: str, names: tuple[str, ...]) -> _ListedShip:
    cells, directions = tuple(map(notation.cell_named, names)), _directions(outline)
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
        return _ListedShip(cells, name=name)
    if directions and not (length or name):
        raise InputError(
            f"how long is the ship {written}? Give its length, as in B2,H,5, or its name in the "
            "boxed game: Carrier, Battleship, Cruiser, Submarine or Destroyer"
        )
    return _ListedShip(cells, directions.pop() if directions else None, length, name)


def _is_one_ship(outline: str, names: Sequence[str]) -> bool:
    spans = len(re.findall(_JOINED, outline))
    if spans == 1 or spans != len(names) or len(_directions(outline)) > 1:
        return spans == 1
    cells = sorted(map(notation.cell_named, names))
    straight = any(len(set(coordinates)) == 1 for coordinates in zip(*cells, strict=True))
    return len(cells) == 2 or (straight and cells == Placement(cells[0], cells[-1]).cells)


@functools.lru_cache(maxsize=64)
def _pieces(outline: str, count: int) -> list[str]:
    """Splits a line's outline into one for each ship, expecting `count` of them."""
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


def _without_false_columns(line: str) -> str:
    """Replaces letters that only look like columns: the H of `B2,H,5` or `1,1,H`, and `x: 1`."""
    if re.search(TIGHT_CELL, line) or re.search(rf"(?<!\w)\d+\W+\d+\W+{_ONE_LETTER}", line):
        line = re.sub(rf"{_ONE_LETTER}(?!{DASH}\d)", lambda way: WAY_WORDS[way[0]], line)
    return re.sub(r"(?<!\w)[xy](?=\W?[:=])|[@%]", " ", line)


@functools.lru_cache(maxsize=4096)
def _ships_in(line: str, fleet: tuple[int, ...]) -> tuple[_ListedShip, ...]:
    """Returns the ships that a tidied line lists. A title or a heading lists none."""
    parts = notation.split_at_cells(_without_false_columns(line))
    outline, names = "@".join(parts[::2]), tuple(parts[1::2])
    if not names:
        notation.refuse_numbers(line)
        return ()
    if fleet[0] > 1 and _is_one_ship(outline, names):
        return (_listed_ship(outline, names),)
    rest = iter(names)
    return tuple(
        _listed_ship(piece.strip(" ,;"), tuple(itertools.islice(rest, piece.count("@"))))
        for piece in _pieces(outline, len(fleet))
    )


_EXAMPLE = "A1-A5 C3-F3 H1-J1 B8-B10 J9-J10"
_MOST_TITLES = 1000  # lines in a row that name no cell
_SHIP_ABOVE = rf"{TIGHT_CELL}.*{TIGHT_CELL}"  # so that the line above a table is no title
_LETTERS_LINE = re.compile(r"(?i)\W*letters?\W+((are|as)\W+)?((?P<rows>rows?)|col(umn)?s?)\W*")


@functools.lru_cache(maxsize=4096)
def _ends(rules: Rules, ship: Placement) -> bytes:
    with blaming(f"the ship {ship}"):
        return bytes(sea_for(rules).ends_of(ship))


def _checked(ships: Iterable[Placement], rules: Rules) -> Layout:
    """Returns the whole fleet. It raises as soon as it has taken a ship that the rules forbid."""
    fleet, left, closed = list[Placement](), list(rules.fleet), set[Cell]()
    for ship in ships:
        _ends(rules, ship)  # raises if it is off the board
        if (length := ship.length) not in left:
            raise InputError(
                f"the ship {ship} has length {length}, and the fleet {fleet_text(rules.fleet)} "
                f"has {'no more' if length in rules.fleet else 'none'} of that length"
            )
        if not closed.isdisjoint(cells_of(ship)):
            other = clashing(ship, fleet, rules.touching)
            if other == clashing(ship, fleet, "allowed"):
                raise InputError(f"the ship {ship} overlaps {other}")
            raise InputError(f"the ship {ship} touches {other}, which `apart` forbids")
        fleet.append(ship)
        left.remove(length)
        closed |= ship_halo(ship, rules.touching)
    if left:
        raise InputError(
            f"a ship of length {left[0]} is missing; a layout is the whole fleet, "
            f"{fleet_text(rules.fleet)}, on one line or a ship a line"
        )
    return tuple(fleet)


class _Reading(NamedTuple):
    fleets: list[Layout]
    letters: str = "columns"  # what they were read as, or "rows"


def _in_own_notation(line: str, rules: Rules) -> Layout | None:
    """Returns the fleet if the line is a legal layout in our own notation, which is quick."""
    try:
        return _checked(notation.parse_layout(line), rules)
    except InputError:
        return None


class _ShipList:
    """Reads layouts that list their ships, with letters as "columns" or as "rows"."""

    def __init__(self, rules: Rules, source: str, letters: str) -> None:
        self._rules, self._source, self._letters = rules, source, letters
        self.has_directions = False  # in the lines read so far

    def _fleet_of(self, block: Sequence[tuple[int, _ListedShip]]) -> Layout:
        """Returns the fleet of these ships, which each come with their line's number."""
        number, listed = 0, [ship for _, ship in block]

        def placements() -> Iterator[Placement]:
            nonlocal number
            for number, ship in block:  # noqa: B007 (it is the line that an error names)
                self.has_directions |= bool(ship.direction)
                yield ship.placement(listed, self._rules.fleet, self._letters)

        try:
            return _checked(placements(), self._rules)
        except InputError as error:
            raise InputError(f"{self._source}, line {number}: {error}") from None

    def fleets(self, lines: Sequence[Line]) -> Iterator[Layout]:
        folded = {values.folded(line[: notation.LONGEST_LINE]) for _, line in lines}
        cyrillic = any(map(notation.has_cyrillic, folded))
        doubtful = notation.doubtful_letters(
            map(_without_false_columns, folded if cyrillic else ())
        )
        block: list[tuple[int, _ListedShip]] = []
        rules, titles = self._rules, 0
        for number, line in lines:
            if not block and not doubtful and (fleet := _in_own_notation(line, rules)):
                yield fleet
                continue
            with blaming(f"{self._source}, line {number}"):
                found = _ships_in(tidy := notation.tidied(line), rules.fleet)
                if (titles := 0 if found else titles + 1) > _MOST_TITLES:
                    raise InputError(f"expected a ship such as A1-A5, got {values.shown(line)}")
                if doubtful:
                    notation.refuse_letters(_without_false_columns(tidy), doubtful)
            if block and len(found) > 1:
                break
            block.extend((number, ship) for ship in found)
            if len(found) > 1 or len(block) == len(rules.fleet):
                yield self._fleet_of(block)
                block = []
        if block:
            yield self._fleet_of(block)


def _stated_letters(lines: Sequence[Line], source: str) -> str:
    """Returns what a line `letters rows` or `letters columns` states, or an empty text."""
    stated = ""
    for number, line in lines:
        if found := _LETTERS_LINE.fullmatch(line):
            letters = "rows" if found["rows"] else "columns"
            if stated not in ("", letters):
                raise InputError(f"{source}, line {number}: letters were {stated} above")
            stated = letters
    return stated


def _from_list(lines: Sequence[Line], rules: Rules, source: str, letters: str) -> _Reading:
    """Reads listed ships. Without `letters`, takes the one reading that makes all legal."""
    legal, errors = [], []
    for tried in [letters] if letters else ["columns", "rows"]:
        reader = _ShipList(rules, source, tried)
        try:
            legal.append(_Reading(list(reader.fleets(lines)), tried))
        except InputError as error:
            errors.append(str(error))
        if not reader.has_directions:
            break
    if not legal:
        others = (error.removeprefix(f"{source}, ") for error in errors if error != errors[0])
        raise InputError("; with letters as rows, ".join([errors[0], *others]))
    for one, other in zip(legal[0].fleets, legal[-1].fleets, strict=True):
        if set(one) != set(other):
            ship, turned = next((a, b) for a, b in zip(one, other, strict=True) if a != b)
            raise InputError(
                f"{source}: a ship given by a direction is {ship} if letters are columns, and "
                f"{turned} if they are rows; add the line 'letters columns' or 'letters rows'"
            )
    return legal[0]


def _from_cells(rows: Sequence[tuple[int, Record]], rules: Rules, source: str) -> _Reading:
    """Reads a table with a row for each cell as a grid, with each ship's name as its mark."""
    fleets, tiler, size = [], Tiler(), sum(rules.fleet)
    for start in range(0, len(rows), size):
        marks = dict.fromkeys(sea_for(rules).cells, ".")
        for number, record in rows[start : start + size]:
            with blaming(f"{source}, line {number}"):
                sea_for(rules).index_of(cell := notation.parse_cell(" ".join(record["cell"][-1:])))
            marks[cell] = values.folded(str([record[role] for role in ("ship", "name", "length")]))
        with blaming(f"{source}, the cells from line {rows[start][0]}"):
            fleets.append(_checked(layout_drawn(marks, rules, tiler), rules))
    return _Reading(fleets)


def _is_one_cell(record: Record) -> bool:
    """Whether a table's row names one cell and no direction."""
    text = values.folded(" ".join([*record["cell"], *record["other"]]))
    outline, *rest = notation.split_at_cells(text)
    return len(rest) == 2 and not _directions(f"{outline} {rest[1]}")


def _ship_text(record: Record) -> str:
    """Returns a table's row as a line that lists a ship, without the numbers that only count."""
    names = [name for name in record["ship"] if not (record["length"] and name.isdecimal())]
    worded = (field for role in ("name", "cell") for field in record[role] if words_in(field))
    return ",".join([*names, *worded, *record["other"], *record["length"]])


def _from_table(table: HeadedTable, rules: Rules, source: str, letters: str) -> _Reading:
    """Reads a table with a row and a column, whose heading tells which has the letters."""
    records = [record for _, record in table.records]
    others = (
        values.folded(field) for r in records for field in (*r["other"], *r["cell"], *r["name"])
    )
    if all(len(r["row"]) < 2 for r in records) and DIRECTIONS.keys().isdisjoint(others):
        rows = [(n, record) for n, record in table.records if record["row"] or record["column"]]
        return _from_cells(rows, rules, source)
    lettered_rows = any(row.isalpha() for record in records for row in record["row"])
    lines = [(number, _ship_text(record)) for number, record in table.records]
    return _from_list(lines, rules, source, letters or ("rows" if lettered_rows else "columns"))


def _from_grids(lines: Sequence[Line], rules: Rules, source: str) -> _Reading:
    fleets, tiler = [], Tiler()
    for grid in read_grids(lines, rules.board, source, titled=True):
        with blaming(f"{source}, the grid at line {grid.line}"):
            fleets.append(_checked(layout_drawn(grid.marks, rules, tiler), rules))
    return _Reading(fleets)


def _read(text: str, rules: Rules, source: str, letters: str) -> _Reading:
    """Reads all the layouts in a text, which is a table, grids or a list of ships."""
    text = _RULES_LINE.sub("", text)
    lines = list(notation.content_lines(text))
    plain = lines and _in_own_notation(lines[0][1], rules)
    table = None if plain else read_table(text, rules.board, source, [{"row", "column"}])
    if table and not any(re.search(_SHIP_ABOVE, line) for n, line in lines if n < table.line):
        reading = _from_table(table, rules, source, letters)
    elif not plain and (drawn := drawn_lines(text, rules.board)):
        reading = _from_grids(drawn, rules, source)
    else:
        try:
            reading = _from_list(lines, rules, source, letters or _stated_letters(lines, source))
        except InputError:
            # A table headed `ship,cell` may have a row for each cell, and not for each ship.
            table = read_table(text, rules.board, source, [{"ship", "cell"}, {"name", "cell"}])
            rows = table.records if table else []
            if len(rows) <= len(rules.fleet) or not all(_is_one_cell(row) for _, row in rows):
                raise
            reading = _from_cells(rows, rules, source)
    if not reading.fleets:
        with blaming(source):
            notation.refuse_numbers(" ".join(line for _, line in lines))
            raise InputError(f"no layouts; each is a line such as {_EXAMPLE}")
    return reading


def read_layout(text: str, rules: Rules, letters: str = "columns") -> Layout:
    """Returns the one layout in the text, longest ship first. An error explains an illegal one.

    A bot's letters are columns. With empty `letters`, the text settles them as a file does.
    """
    if "\n" in text.strip() or not (fleet := _in_own_notation(text, rules)):
        try:
            fleet, *others = _read(text, rules, "the layout", letters).fleets
        except InputError as error:
            if "\n" in text.strip():
                raise
            raise InputError(re.sub("^the layout(, line 1)?: ", "", str(error))) from None
        if others:
            raise InputError(f"expected one layout, got {len(others) + 1:,}")
    return tuple(sorted(fleet, key=lambda ship: -ship.length))


def read_layouts(path: Path, rules: Rules, letters: str = "") -> tuple[bytes, str]:
    """Returns a Placer's `ends` and `letters`. Given `letters` overrule those of the file."""
    with blaming(name := values.printable(str(path))):
        if "," in name and not os.path.exists(path):  # noqa: PTH110 (Path's may raise)
            raise InputError("no such file; to name several placers, repeat --placer")
        text = textio.read_file(path)
    fleets, letters = _read(text, rules, name, letters)
    return b"".join(_ends(rules, ship) for fleet in fleets for ship in fleet), letters


def ready(placer: Placer, rules: Rules, directory: Path = Path()) -> Placer:
    """Returns the placer with its file read, if it has one. Raises unless it can deal."""
    check_dealable(rules, placer)
    if not placer.path:
        return placer
    return Placer(placer.name, *read_layouts(directory / placer.path, rules, placer.letters))
