"""Reads a board that is drawn as text, as a layout or as the shots of a position."""

import contextlib
import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from simcli import engine
from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.base.values import counted
from simcli.game import notation
from simcli.game.notation import LETTER, Cell, Layout, Line, Placement, Shot, layout_text
from simcli.game.rules import Board, Cells, Rules, fleet_text, halo, placements_on
from simcli.game.sea import is_impossible, sea_for

MISS, HIT, SUNK = "o", "X", "#"
PLAIN = frozenset(["", *".·~_-–—"])  # the marks of a cell with nothing in it

_MOST_LINES = 12_000
_LONGEST_GRID = 10_000  # characters, with borders and notes, of one that may give its own size
_SAMPLE_LINES = 40  # that decide whether a file is a grid
_BETWEEN = r"\s,;|:'\"`()\[\]"
_SEPARATORS = re.compile(f"[{_BETWEEN}]+")
_LOOKALIKES = notation.AS_LATIN | str.maketrans("│┃║", "|||")
_BORDER = re.compile(r"(?=.*?[+=─-╿])[-+=|─-╿\s]*+$|(?=.*?[-:]-)(?=.*?\|.*?\|.*?\|)[-|:\s]*+$")
# A cell as two numbers, as in `(1;1) (2;1)` or `1,1 2,1`.
_PAIR = re.compile(r"[(\[] ?\d+ ?[,;] ?\d+ ?[)\]]|\d[,;]\d+ \d+[,;]\d+(?![\d,;])")
# `#` is also a mark, so only words make it a comment.
_COMMENT = re.compile(rf"(?<!#)#++[^#]*?(?![xomh]{{2}}){LETTER}{{2}}.*")


class Drawing(NamedTuple):
    line: int  # where it begins
    marks: dict[Cell, str]


class _Labels(NamedTuple):
    kind: str  # "letters", "numbers" or "from 0"
    names: Sequence[str]
    rising: bool = True


def _labels(count: int) -> Iterator[_Labels]:
    """Yields the ways to label one side of a board."""
    yield _Labels("letters", notation.LATIN[:count])
    if count <= len(notation.RUSSIAN):
        yield _Labels("letters", notation.RUSSIAN[:count].translate(notation.AS_LATIN))
    numbers = [str(n) for n in range(count + 1)]
    yield _Labels("numbers", numbers[1:])
    yield _Labels("numbers", [number[-1] for number in numbers[1:]])
    yield _Labels("numbers", numbers[:0:-1], rising=False)
    yield _Labels("from 0", numbers[:-1])


def _compact(text: str) -> str:
    """Removes the separators between marks."""
    return _SEPARATORS.sub("", text)


def _fields(text: str) -> list[str]:
    return text.split(max("|,;\t", key=text.count))


def _is_row(text: str, board: Board) -> bool:
    """Whether the text looks like a row of a grid, even one of another size."""
    if board.width != 2 and _PAIR.search(text):
        return False
    marks, side = _compact(text), min(board.width, board.height, 5)
    words = re.findall(f"[^{_BETWEEN}]+", text)
    spaced = all(len(word) == 1 or re.fullmatch(r"\d\d", word) for word in words)
    usual = sum(mark in PLAIN or mark in "ox#" for mark in marks)
    commonest = max(Counter(re.sub(r"\d", "", marks)).values(), default=0)
    return (
        2 * usual > len(marks)
        or 2 * commonest > len(marks) >= side
        or (spaced and max(len(words), len(_fields(text))) >= side)
        or bool(re.fullmatch(rf"(\w{{1,2}} +|{LETTER})?\d{{{side},}}", text))
    )


def _cleaned(text: str, board: Board, after: int) -> Iterator[Line]:
    for number, typed in notation.numbered_lines(text):
        if number <= after or not typed.strip(" "):
            continue
        line = (
            unicodedata.normalize("NFKC", typed[: notation.LONGEST_LINE])
            .lower()
            .translate(_LOOKALIKES)
        )
        line = _COMMENT.sub("", line).replace("[ ]", ".").strip(" \r")
        comment = line.startswith("#") and len(_compact(line)) != board.width
        if line and not _BORDER.match(line) and not (comment and len(_fields(line)) < board.width):
            yield number, line


def drawn_lines(text: str, board: Board, after: int = 0) -> list[Line]:
    """Returns the lines past `after` without comments and borders, or none if they are no grid."""
    lines = _cleaned(text, board, after)
    first = list(itertools.islice(lines, _SAMPLE_LINES))
    sample = [line for _, line in first if _compact(line)]
    # Lines that could all be comments are a grid only if there are just enough of them.
    if len(first) != board.height or any(line[0] != "#" for line in sample):
        sample = [line for line in sample if line[0] != "#"]
    if 2 * sum(_is_row(line, board) for line in sample) <= len(sample):
        return []
    return [*first, *itertools.islice(lines, _MOST_LINES)]


def _marks(text: str, count: int, label: str = "") -> list[str] | None:
    """Returns a row's marks, or None unless it has this label and `count` cells."""
    if label:
        if not (labelled := re.match(f"[{_BETWEEN}]*+0?{label}", text)):
            return None
        text = text[labelled.end() :]
    if len(marks := _compact(text)) == count:
        return list(marks)
    # Only the separators show blank cells. A row without a label must have all its fields.
    fields = [_compact(field) for field in _fields(text)]
    if label or (text.startswith("|") and len(fields) == count + 2):
        if fields[0] or any(fields[count + 1 :]):
            return None
        fields = fields[1 : count + 1]
    if label and re.fullmatch(r"([,;\t](#|[^\W0_])?)*", text):  # it ends at its last mark
        fields += [""] * (count - len(fields))
    return fields if len(fields) == count and max(map(len, fields)) < 2 else None


def _top_labels(line: str, board: Board) -> _Labels | None:
    """Returns the column labels if the line holds them. A word may stand in the corner."""
    for labels in (*_labels(board.width), *_labels(board.height)):
        heading = rf"([^\d]{{3,12}}|[#/\\*+])?{''.join(labels.names)}"
        distinctive = labels.rising and (len(labels.names) > 1 or _compact(line) == "a")
        if distinctive and re.fullmatch(heading, _compact(line)):
            return labels
    return None


def _side_labels(rows: Sequence[Line], board: Board) -> _Labels | None:
    def matches(labels: _Labels) -> float:
        filled = (text for _, row in rows if (text := _compact(row)))
        pairs = zip(labels.names, filled, strict=False)
        found = [text.startswith((name, f"0{name}")) for name, text in pairs]
        # Under a line that is no heading of this board, rows from 1 would pass for rows from 0.
        return sum(found) / len(labels.names) if any(found[:1]) or labels.kind != "from 0" else 0

    bare = (_marks(row, board.width) for _, row in rows[: board.height])
    if len(rows) % board.height == 0 and all(bare):
        return None
    letters = (labels for labels in _labels(board.width) if labels.kind == "letters")
    numbers = (labels for labels in _labels(board.height) if labels.kind != "letters")
    best = max((*letters, *numbers), key=matches)
    return best if matches(best) > 0.5 else None


def _is_title(line: str, board: Board) -> bool:
    """Whether the line is a title: it has a word, and is neither a row nor the labels."""
    word = re.search(rf"({LETTER})(?!\1)({LETTER})(?!\1|\2){LETTER}|^{LETTER}{{3,4}}\W*$", line)
    return bool(word) and not _is_row(line, board) and not _top_labels(line, board)


def _rows(lines: Sequence[Line], board: Board) -> tuple[Sequence[Line], _Labels | None]:
    """Returns the lines that hold cells, and the labels beside them."""
    filled = [line for _, line in lines if _compact(line)] or [""]
    heading = filled[0] if _top_labels(filled[0], board) else filled[-1]
    if top := _top_labels(heading, board):
        lines = [(n, line) for n, line in lines if _compact(line) != _compact(heading)]
    side = _side_labels(lines, board)
    kinds = sorted(labels.kind for labels in (top, side) if labels)
    if kinds in (["from 0", "letters"], ["letters", "letters"]):
        raise InputError("label one side of a grid with letters, and the other with numbers from 1")
    # A spreadsheet's empty line is a row only where blank cells are drawn with no label.
    if side or all(len(_compact(line)) in (0, board.width) for _, line in lines):
        lines = [(n, line) for n, line in lines if _compact(line)] or lines
    return lines, side


def read_grids(
    lines: Sequence[Line], board: Board, source: str, titled: bool = False
) -> Iterator[Drawing]:
    """Yields each grid in `drawn_lines`. All are labelled alike, and letters are columns."""
    with blaming(f"{source}, line {(number := lines[0][0])}"):
        if len(lines) > _MOST_LINES:
            raise InputError(f"the limit for grids is {_MOST_LINES:,} lines")
        untitled = [(n, text) for n, text in lines if not (titled and _is_title(text, board))]
        rows, side = _rows(untitled, board)
    transposed = bool(side and side.kind == "letters")
    count = board.height if transposed else board.width
    labels = side.names if side else [""] * board.height
    downs = range(len(labels))[:: -1 if side and not side.rising else 1]
    for start in range(0, len(rows) or 1, len(labels)):
        block, marks = rows[start : start + len(labels)], {}
        for (number, text), label, down in zip(block, labels, downs, strict=False):
            if not (row := _marks(text, count, label)):
                raise InputError(
                    f"{source}, line {number}: expected a row {label and f'labelled {label} '}with "
                    f"{counted(count, 'cell')} for the {board} board, or # before a note, "
                    f"got {values.shown(text)}"
                )
            for across, mark in enumerate(row):
                marks[Cell(down, across) if transposed else Cell(across, down)] = mark
        if len(block) < len(labels):
            raise InputError(
                f"{source}, line {number}: expected {counted(len(labels), 'row')} in a grid of "
                f"the {board} board, got {len(block)}"
            )
        yield Drawing(block[0][0], marks)


def board_drawn(text: str, after: int) -> Board:
    """Returns the board on which the lines past `after` are one grid, or else the usual board.

    Of several it is the smallest, on which labels are not taken for cells.
    """
    sides = range(2, engine.common.MAX_SIDE + 1)
    boards = (Board(w, h) for w in sides for h in sides if w * h <= engine.MAX_CELLS)
    is_short = bool(text.strip()) and len(text) < _LONGEST_GRID
    for board in (Board(), *sorted(boards, key=lambda it: it.cells)) if is_short else ():
        with contextlib.suppress(InputError):
            lines = drawn_lines(text, board, after)
            if lines and len(list(read_grids(lines, board, ""))) == 1:
                return board
    return Board()


_STEPS = 300_000  # about a second; an ordinary grid takes ten


class Tiler:
    """Splits marked cells into ships. Its searches share one budget, to bound a file's time."""

    def __init__(self) -> None:
        self._steps = _STEPS

    def tilings(
        self, cells: Set[Cell], candidates: Mapping[Placement, Cells], fleet: tuple[int, ...]
    ) -> Iterator[Layout]:
        """Yields each way to cover the cells with ships of the fleet that do not overlap."""
        through: dict[Cell, list[Placement]] = {cell: [] for cell in cells}
        for ship, covered in candidates.items():
            for cell in covered & cells:
                through[cell].append(ship)
        order = sorted(cells, key=lambda cell: (len(through[cell]) > 1, cell))
        dead_ends: set[tuple[Cells, tuple[int, ...]]] = set()

        def extend(taken: Cells, left: tuple[int, ...]) -> Iterator[Layout]:
            if not (cell := next((cell for cell in order if cell not in taken), None)):
                yield ()
                return
            if (taken, left) in dead_ends:
                return
            dead = True
            for ship in through[cell]:
                self._spend()
                if len(covered := candidates[ship]) in left and taken.isdisjoint(covered):
                    index = left.index(len(covered))
                    for others in extend(taken | covered, left[:index] + left[index + 1 :]):
                        dead = False
                        yield ship, *others
            if dead:
                dead_ends.add((taken, left))

        return extend(frozenset(), fleet)

    def _spend(self) -> None:
        self._steps -= 1
        if self._steps < 0:
            raise InputError("too many ships touch to tell them apart; list them, with no grid")


_MEANINGS = {"o": MISS, "m": MISS, "x": HIT, "×": HIT, "h": HIT, "#": SUNK}
# Each may take a search of half a second.
_MOST_READINGS = 8


def _water(marks: Mapping[Cell, str]) -> set[str]:
    """Returns the marks that mean water. `0` and `o` do in some drawings only."""
    counts = Counter(marks.values())
    most = {mark for mark, count in counts.items() if 2 * count > len(marks) and count < len(marks)}
    return counts.keys() & PLAIN or counts.keys() & {"0"} or most or {"o"}


def layout_drawn(marks: Mapping[Cell, str], rules: Rules, tiler: Tiler) -> Layout:
    """Returns the one layout that the marks show, longest ship first. Each ship has one mark."""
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
    return tuple(sorted(ways[0], key=lambda ship: -ship.length))


def _lengths_drawn(marks: Mapping[Cell, str], rules: Rules) -> dict[Cell, int]:
    """Returns the ship's length at each hit, as it is drawn under `named`."""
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


def _cells_by_meaning(marks: Mapping[Cell, str], rules: Rules) -> Iterator[Cells]:
    """Yields the cells that are marked as a miss, as a hit and as sunk."""
    hit = "the ship's length" if rules.sunk == "named" else HIT
    legend = f"draw . for a cell not shot, {MISS} for a miss, {hit} for a hit and {SUNK} for sunk"
    for cell, mark in marks.items():
        if mark not in PLAIN and mark not in _MEANINGS:
            raise InputError(f"{cell} is marked {values.shown(mark)}; {legend}")
    # On paper, a dot is often a miss.
    if len(plain := sorted(PLAIN.intersection(marks.values()))) > 1:
        one, other = (repr(mark) if mark else "blank" for mark in plain[:2])
        raise InputError(f"which is a miss, {one} or {other}? Please {legend}")
    for meaning in MISS, HIT, SUNK:
        yield frozenset(cell for cell, mark in marks.items() if _MEANINGS.get(mark) == meaning)


class _DrawnPosition:
    """The shots that a grid marks, which leave open which cells make each sunk ship."""

    def __init__(self, marks: Mapping[Cell, str], rules: Rules) -> None:
        self._rules, self._lengths = rules, _lengths_drawn(marks, rules)
        marks = {**marks, **dict.fromkeys(self._lengths, "x")}
        self._misses, self._hits, self.sunk = _cells_by_meaning(marks, rules)

    def sunk_ships(self) -> Iterator[Layout]:
        """Yields the sets of ships that may be sunk, one for each choice of cells and lengths."""
        rules, sunk, struck = self._rules, self.sunk, self._hits | self.sunk
        readings = [placements_on(sunk, rules.fleet)]
        if rules.sunk in ("length", "named"):
            # Only a ship's last hit is known to be sunk, and that is all that `solve` marks.
            whole = placements_on(struck, rules.fleet).items()
            readings.append({ship: cells for ship, cells in whole if len(cells & sunk) == 1})
        tiler, seen = Tiler(), set()
        for reading in readings:
            candidates = {
                ship: cells
                for ship, cells in reading.items()
                if halo(cells, rules.touching) & struck == cells
                and all(self._lengths.get(cell, len(cells)) == len(cells) for cell in cells)
            }
            for ships in tiler.tilings(sunk, candidates, rules.fleet):
                cells = [candidates[ship] for ship in ships]
                if (key := (sunk.union(*cells), *sorted(map(len, cells)))) not in seen:
                    seen.add(key)
                    yield ships

    def shots(self, sunk_ships: Layout) -> list[Shot]:
        """Returns the shots, sunk ships before other hits, so that a length alone locates each."""
        rule, shots = self._rules.sunk, [Shot(cell, "miss") for cell in sorted(self._misses)]
        for ship in sunk_ships:
            *first, last = sorted(ship.cells, key=self.sunk.__contains__)
            length = None if rule == "unnamed" else ship.length
            shots += [Shot(cell, "hit", length if rule == "named" else None) for cell in first]
            shots.append(Shot(last, "sunk", length, ship if rule == "reveal" else None))
        afloat = self._hits.difference(*(ship.cells for ship in sunk_ships))
        return shots + [Shot(cell, "hit", self._lengths.get(cell)) for cell in sorted(afloat)]


def _locates(rules: Rules, shots: Sequence[Shot], ships: Layout) -> bool:
    """Whether unnamed sinkings show where these ships lie, beyond the cells that sank them."""
    sea, cells = sea_for(rules), [cell for ship in ships for cell in ship.cells]
    known = sea.position(shots).sunk_cells()
    return len(cells) > len(ships) and all(sea.indices[cell] in known for cell in cells)


def shots_drawn(marks: Mapping[Cell, str], rules: Rules) -> tuple[Shot, ...]:
    """Returns shots that lead to the drawn position. A grid does not tell their order."""
    drawn = _DrawnPosition(marks, rules)
    if (sunk := drawn.sunk) and rules.sunk == "silent":
        raise InputError(f"with --sunk silent no sinking is announced; draw {min(sunk)} as {HIT}")
    readings, possible = 0, []
    if rules.sunk == "unnamed":  # as `solve` draws it, with only each ship's last hit marked sunk
        shots = drawn.shots(()) + [Shot(cell, "sunk") for cell in sorted(sunk)]
        if not is_impossible(rules, shots):
            possible.append((f"one at each {SUNK}", tuple(shots)))
    for readings, sunk_ships in enumerate(drawn.sunk_ships(), 1):
        shots = drawn.shots(sunk_ships)
        if rules.sunk == "unnamed" and not _locates(rules, shots, sunk_ships):
            continue
        if readings > _MOST_READINGS or not is_impossible(rules, shots):
            possible.append((layout_text(sunk_ships), tuple(shots)))
        if len(possible) > 1:
            raise InputError(
                f"the sunk ships may be {possible[0][0]} or {possible[1][0]}; write the shots "
                f"one a line, as in 'D4 hit{' 3' * (rules.sunk == 'named')}'"
            )
    if possible and readings <= _MOST_READINGS:
        return possible[0][1]
    if possible:
        raise InputError("the sunk ships may lie in many ways; write the shots one a line")
    hints = {
        "silent": "",
        "unnamed": f"; {SUNK} is the shot that sank a ship, and {HIT} any other hit",
    }
    hint = hints.get(rules.sunk, f"; every cell of a sunk ship is {SUNK}, and no other")
    raise InputError(f"no layout fits it (rules {rules}){hint}")
