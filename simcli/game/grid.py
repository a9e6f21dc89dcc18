"""Reads a board that is drawn as text, into a mark for each cell."""

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.base.words import counted
from simcli.game.alphabet import AS_LATIN, LATIN, RUSSIAN
from simcli.game.notation import LETTER, LONGEST_LINE, Cell, Line, numbered_lines
from simcli.game.rules import Board

MISS, HIT, SUNK = "o", "X", "#"
PLAIN = frozenset(["", *".·~_-–—"])  # the marks of a cell with nothing in it

_MOST_LINES = 12_000
_LINES_JUDGED = 40
_BETWEEN = r"\s,;|:'\"`()\[\]"
_SEPARATORS = re.compile(f"[{_BETWEEN}]+")
_PLAINER = AS_LATIN | str.maketrans("│┃║", "|||")
_BORDER = re.compile(r"(?=.*?[+=─-╿])[-+=|─-╿\s]*+$|(?=.*?[-:]-)(?=.*?\|.*?\|.*?\|)[-|:\s]*+$")
# A cell as two numbers, as in `(1;1) (2;1)` or `1,1 2,1`.
_PAIR = re.compile(r"[(\[] ?\d+ ?[,;] ?\d+ ?[)\]]|\d[,;]\d+ \d+[,;]\d+(?![\d,;])")
# `#` is also a mark, so only words make it a comment.
_COMMENT = re.compile(rf"(?<!#)#++[^#]*?(?![xomh]{{2}}){LETTER}{{2}}.*")


class ParsedGrid(NamedTuple):
    line: int  # where it begins
    marks: dict[Cell, str]


class _Labels(NamedTuple):
    kind: str  # "letters", "numbers" or "from 0"
    names: Sequence[str]
    rising: bool = True


def _labels(count: int) -> Iterator[_Labels]:
    """The ways to label one side of a board."""
    yield _Labels("letters", LATIN[:count])
    if count <= len(RUSSIAN):
        yield _Labels("letters", RUSSIAN[:count].translate(AS_LATIN))
    numbers = [str(n) for n in range(count + 1)]
    yield _Labels("numbers", numbers[1:])
    yield _Labels("numbers", [number[-1] for number in numbers[1:]])
    yield _Labels("numbers", numbers[:0:-1], rising=False)
    yield _Labels("from 0", numbers[:-1])


def _squeezed(text: str) -> str:
    return _SEPARATORS.sub("", text)


def _fields(text: str) -> list[str]:
    return text.split(max("|,;\t", key=text.count))


def _is_row(text: str, board: Board) -> bool:
    """Whether it looks like a line of a grid, even of another size."""
    if board.width != 2 and _PAIR.search(text):
        return False
    marks, side = _squeezed(text), min(board.width, board.height, 5)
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
    for number, typed in numbered_lines(text):
        if number <= after or not typed.strip(" "):
            continue
        line = unicodedata.normalize("NFKC", typed[:LONGEST_LINE]).lower().translate(_PLAINER)
        line = _COMMENT.sub("", line).replace("[ ]", ".").strip(" \r")
        comment = line.startswith("#") and len(_squeezed(line)) != board.width
        if line and not _BORDER.match(line) and not (comment and len(_fields(line)) < board.width):
            yield number, line


def drawn_lines(text: str, board: Board, after: int = 0) -> list[Line]:
    """The lines past line `after`, less comments and borders, if they are a drawing. Else none."""
    lines = _cleaned(text, board, after)
    first = list(itertools.islice(lines, _LINES_JUDGED))
    judged = [line for _, line in first if _squeezed(line)]
    # Lines that could all be comments are a grid only if there are just enough of them.
    if len(first) != board.height or any(line[0] != "#" for line in judged):
        judged = [line for line in judged if line[0] != "#"]
    if 2 * sum(_is_row(line, board) for line in judged) <= len(judged):
        return []
    return [*first, *itertools.islice(lines, _MOST_LINES)]


def _marks(text: str, count: int, label: str = "") -> list[str] | None:
    """Those of one row, if it has this label and that many."""
    if label:
        if not (labelled := re.match(f"[{_BETWEEN}]*+0?{label}", text)):
            return None
        text = text[labelled.end() :]
    if len(marks := _squeezed(text)) == count:
        return list(marks)
    # Blank cells are told by the separators. Without a label, none can be spared.
    fields = [_squeezed(field) for field in _fields(text)]
    if label or (text.startswith("|") and len(fields) == count + 2):
        if fields[0] or any(fields[count + 1 :]):
            return None
        fields = fields[1 : count + 1]
    if label and re.fullmatch(r"([,;\t](#|[^\W0_])?)*", text):  # it ends at its last mark
        fields += [""] * (count - len(fields))
    return fields if len(fields) == count and max(map(len, fields)) < 2 else None


def _top_labels(line: str, board: Board) -> _Labels | None:
    """A word or a sign may stand in the corner."""
    for labels in (*_labels(board.width), *_labels(board.height)):
        heading = rf"([^\d]{{3,12}}|[#/\\*+])?{''.join(labels.names)}"
        telling = labels.rising and (len(labels.names) > 1 or _squeezed(line) == "a")
        if telling and re.fullmatch(heading, _squeezed(line)):
            return labels
    return None


def _side_labels(rows: Sequence[Line], board: Board) -> _Labels | None:
    def matches(labels: _Labels) -> float:
        filled = (text for _, row in rows if (text := _squeezed(row)))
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
    """A short word, or three different letters together, unless they are ships side by side."""
    word = re.search(rf"({LETTER})(?!\1)({LETTER})(?!\1|\2){LETTER}|^{LETTER}{{3,4}}\W*$", line)
    return bool(word) and not _is_row(line, board) and not _top_labels(line, board)


def _rows(lines: Sequence[Line], board: Board) -> tuple[Sequence[Line], _Labels | None]:
    """The lines that hold cells, and the labels beside them."""
    filled = [line for _, line in lines if _squeezed(line)] or [""]
    heading = filled[0] if _top_labels(filled[0], board) else filled[-1]
    if top := _top_labels(heading, board):
        lines = [(n, line) for n, line in lines if _squeezed(line) != _squeezed(heading)]
    side = _side_labels(lines, board)
    kinds = sorted(labels.kind for labels in (top, side) if labels)
    if kinds in (["from 0", "letters"], ["letters", "letters"]):
        raise InputError("label one side of a grid with letters, and the other with numbers from 1")
    # A spreadsheet's empty line is a row only where blank cells are drawn with no label.
    if side or all(len(_squeezed(line)) in (0, board.width) for _, line in lines):
        lines = [(n, line) for n, line in lines if _squeezed(line)] or lines
    return lines, side


def read_grids(
    lines: Sequence[Line], board: Board, source: str, titled: bool = False
) -> Iterator[ParsedGrid]:
    """Of `drawn_lines`. The grids of a file are labelled alike, and a letter is always a column."""
    with blaming(f"{source}, line {(number := lines[0][0])}"):
        if len(lines) > _MOST_LINES:
            raise InputError(f"the limit for grids is {_MOST_LINES:,} lines")
        rows, side = _rows(
            [(n, t) for n, t in lines if not (titled and _is_title(t, board))], board
        )
    turned = bool(side and side.kind == "letters")
    count = board.height if turned else board.width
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
                marks[Cell(down, across) if turned else Cell(across, down)] = mark
        if len(block) < len(labels):
            raise InputError(
                f"{source}, line {number}: expected {counted(len(labels), 'row')} in a grid of "
                f"the {board} board, got {len(block)}"
            )
        yield ParsedGrid(block[0][0], marks)
