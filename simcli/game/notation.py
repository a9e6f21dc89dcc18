# ruff: noqa: RUF001, RUF003
"""Cells, placements and shots. Each is written one way, `E5`, `D4-D5`, `E5 miss`, and read in many.

Every bot's process imports this, so its patterns are compiled when they are first used.
"""

import functools
import re
import string
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Literal, NamedTuple

from simcli.base import values
from simcli.base.errors import InputError
from simcli.game.words import (
    ANSWERS,
    BEFORE_SPLITTING,
    DENIALS,
    FILLERS,
    PHRASES,
    SHIP_WORDS,
    SIZE_WORDS,
)

Answer = Literal["miss", "hit", "sunk"]

LATIN = string.ascii_lowercase
RUSSIAN = "абвгдежзик"
AS_LATIN = str.maketrans("авекмнорстухіј", "abekmhopctyxij")  # by their looks

# A Cyrillic Е is the sixth column and a Latin E the fifth, and either may be typed for the other.
_COLUMNS = {letter: column for each in (LATIN, RUSSIAN) for column, letter in enumerate(each)}
# А is the first column in both alphabets, so it is never in doubt.
_RUSSIAN_TWINS, _LATIN_TWINS = frozenset("век"), frozenset("bek")


def has_cyrillic(text: str) -> bool:
    return not text.isascii() and bool(re.search("[а-я]", text))


def _is_plainly_latin(line: str) -> bool:
    """Whether the line can only be Latin, whatever the rest of its file holds."""
    return not has_cyrillic(line) and bool(re.search("[dfgijlnqrsuvwz]", line))


def _doubtful_columns(columns: Set[str], text: str) -> Set[str]:
    """Returns those of the column letters whose alphabet nothing in `text` settles."""
    latin, russian = not columns.isdisjoint(LATIN[1:]), not columns.isdisjoint("бгджзи")
    if latin and russian:
        return columns & (_RUSSIAN_TWINS | _LATIN_TWINS)
    if not latin and (russian or re.search("[а-я]{3}", text)):
        return frozenset()
    return columns & _RUSSIAN_TWINS


def _doubt(letter: str) -> InputError:
    twin = letter.translate(AS_LATIN)
    russian = next(each for each in _RUSSIAN_TWINS if each.translate(AS_LATIN) == twin)
    meant = LATIN[_COLUMNS[russian]]
    found = "Latin, among Cyrillic columns" if letter == twin else "Cyrillic"
    return InputError(
        f"the letter {letter.upper()} is {found}: is it the Latin {twin.upper()}, or the Russian "
        f"column that is {meant.upper()} here? Write the columns in Latin letters"
    )


def _column_of(letter: str) -> int:
    if letter in _COLUMNS:
        return _COLUMNS[letter]
    if (twin := letter.translate(AS_LATIN)) != letter:
        raise InputError(f"the letter {letter.upper()} is Cyrillic; write a Latin {twin.upper()}")
    # An old Russian code page is read as accented Latin letters.
    saving = "" if has_cyrillic(letter) else ", saved as UTF-8"
    raise InputError(
        f"{letter.upper()} is not a column; they are A to Z, or {' '.join(RUSSIAN.upper())}{saving}"
    )


LETTER = r"[^\W\d_]"
DASH = "[-\u2010–—−]"
_GAP = r"[-\u2010–—−\s,;:./|'\"]{0,4}"
_LETTER_FIRST = rf"(?<!{LETTER}){LETTER}{_GAP}\d{{1,3}}(?!\d)"
_NUMBER_FIRST = rf"(?<!\w)\d{{1,3}}{_GAP}{LETTER}(?!\w)"
TIGHT_CELL = rf"(?<!\w){LETTER}{DASH}?\d"
CELL = f"(?:{_LETTER_FIRST}|{_NUMBER_FIRST})"
# The move's number and the cell may be missing. The words begin with the answer.
_SHOT = rf"(?:(?:\d++\W++)?\W*+(?P<cell>{CELL}))?\W*+(?P<words>{LETTER}.*)"
# In a layout, a lone cell is a one-cell ship. Anything else is caught to be named.
_END = r"([a-z]\s*\d{1,3})"
_SHIP = rf"{_END}(?:\s*{DASH}\s*{_END}|(?!\s*{DASH}))(?![^\s,;])|[^\s,;]+"
# What word processors, web pages and spreadsheets put in and around a line.
_INVISIBLE = "[\ufeff\u200b-\u200f\u2060\ufe0f\x1a]"
_WRAPPING = r"(?m)^(sep=.|```\w*)$"
# It opens a row, not a comment.
_SHEET_ERROR = r"\"?#(N/A|NAME\?|(REF|VALUE|NUM|NULL|DIV/0)!)\"?[,;\t]"
_PADDING = " \t\xa0,;\"'"
LONGEST_LINE = 1000


class Cell(NamedTuple):
    """A cell of the board, counted from 0: Cell(4, 0) is E1."""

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

    @property
    def length(self) -> int:
        return self.stern.column - self.bow.column + self.stern.row - self.bow.row + 1

    def __str__(self) -> str:
        return f"{self.bow}-{self.stern}"


Layout = tuple[Placement, ...]
Line = tuple[int, str]  # of a file, with its number


_ship_text = functools.lru_cache(maxsize=1 << 14)(Placement.__str__)


def layout_text(layout: Layout) -> str:
    return " ".join(map(_ship_text, layout))


@dataclass(frozen=True)
class Shot:
    """A shot and its answer. A sinking tells the ship's length, and under `reveal` the ship.

    Under `named` every hit tells the length, and under `unnamed` no shot does.
    """

    cell: Cell
    answer: Answer
    length: int | None = None
    ship: Placement | None = None

    def __hash__(self) -> int:
        """Avoids the hash of None, which differs between processes before Python 3.12."""
        return hash((self.cell, len(self.answer), self.length or 0, self.ship or ()))

    def __str__(self) -> str:
        return self.text

    @functools.cached_property
    def text(self) -> str:
        return f"{self.cell} {self.answer} {self.ship or self.length or ''}".rstrip()


def tidied(text: str) -> str:
    """Returns a line as the patterns take it: folded, single-spaced and of bounded length."""
    if len(text) > LONGEST_LINE:
        # A spreadsheet may have saved thousands of empty columns.
        text = re.sub(r"([\s,;])[\s,;]+", r"\1", text)
    if len(text) > LONGEST_LINE:
        raise InputError(f"the line is longer than {LONGEST_LINE:,} characters")
    return " ".join(values.folded(text).split())


def words_in(line: str) -> list[str]:
    return re.findall(f"{LETTER}+", line)


def split_at_cells(line: str) -> list[str]:
    """Splits a line so that its cells are the odd items. `5 B2 H` holds only the cell B2."""
    for clue, cell in (
        (TIGHT_CELL, _LETTER_FIRST),
        (rf"(?<!\w)\d+{LETTER}(?!\w)", _NUMBER_FIRST),
        (_LETTER_FIRST, _LETTER_FIRST),
    ):
        if re.search(clue, line):
            return re.split(f"({cell})", line)
    return re.split(f"({_NUMBER_FIRST})", line)


def _letters(line: str) -> list[str]:
    """Returns the column letters of the line's cells, unless they can only be Latin."""
    cells = [] if _is_plainly_latin(line) else split_at_cells(line)[1::2]
    return words_in(" ".join(cells))


def doubtful_letters(lines: Iterable[str]) -> Set[str]:
    """Returns the column letters in these lines that could be Latin or Russian."""
    text = values.folded("\n".join(line[:LONGEST_LINE] for line in lines))
    if not has_cyrillic(text):
        return frozenset()
    distinct = {" ".join(line.split()) for line in text.split("\n")}
    return _doubtful_columns({each for line in distinct for each in _letters(line)}, text)


def refuse_letters(line: str, doubtful: Set[str]) -> None:
    for letter in _letters(line) if doubtful else ():
        if letter in doubtful:
            raise _doubt(letter)


def refuse_numbers(line: str) -> None:
    """Raises if a line that names no cell has a pair of numbers, other than a date or time."""
    if len(re.findall(r"(?<!\w)(?<!\d[-/.:])\d{1,2}(?!\w|[-/.:]\d)", line)) > 1:
        raise InputError(
            f"{values.shown(line)} has numbers for a cell: which is the row, and do they count "
            "from 0? Write the column's letter and the row's number from 1, as in E5"
        )


@functools.lru_cache(maxsize=4096)
def cell_named(name: str) -> Cell:
    """Returns the cell for a text that matches CELL."""
    return Cell(_column_of(words_in(name)[0]), int(re.sub(r"\D", "", name)) - 1)


def _opening_cell(text: str, end: str) -> Cell:
    line = tidied(re.sub(_INVISIBLE, "", text))
    if not (match := re.match(rf"[\s(\[\"'`*]*+({CELL})[)\]\"'`*.!]*+{end}", line)):
        refuse_numbers(line)
        raise InputError(f"expected a cell such as E5, got {values.shown(text)}")
    if has_cyrillic(match[1]):
        refuse_letters(match[1], doubtful_letters([line]))
    return cell_named(match[1])


def parse_cell(text: str) -> Cell:
    return _opening_cell(text, "$")


def leading_cell(line: str) -> Cell:
    """Returns the cell that a program's reply begins with. `1 E 5` is refused as ambiguous."""
    reply = line.partition("#")[0].strip()[:LONGEST_LINE]
    return _opening_cell(reply, rf"(?=$|[\s,;:])(?!(?<=\W{LETTER}){_GAP}\d)")


def listed_cells(line: str, due: int | None = None) -> list[Cell]:
    """Returns a salvo's cells. Words may follow the `due` cells, but not stand among them, as a
    garbled cell would be lost."""
    parts = split_at_cells(re.sub(_INVISIBLE, "", values.folded(line.partition("#")[0])))
    if due and re.match(r"\W+\w", "".join(parts[2 * due : 2 * due + 1])):
        del parts[2 * due :]
    if re.search(r"\w", "".join(parts[::2])):
        if not parts[1:]:
            refuse_numbers(line)
        raise InputError(f"expected cells such as A1 C7 J2, got {values.shown(line)}")
    refuse_letters(cells := " ".join(parts[1::2]), doubtful_letters([cells]))
    return list(map(cell_named, parts[1::2]))


def ship_on(cells: Sequence[Cell]) -> Placement:
    """Returns the ship with these cells, which are its ends or all of its cells."""
    ship = Placement(min(cells), max(cells))
    if ship.bow.column != ship.stern.column and ship.bow.row != ship.stern.row:
        raise InputError(f"{ship} is not in one row or column")
    if len(cells) > 2 and sorted(cells) != ship.cells:
        raise InputError(f"{values.shown(' '.join(map(str, cells)))} are not the cells of one ship")
    return ship


def _answer(words: str) -> tuple[Answer | None, str]:
    """Returns the answer that the words begin with, and what follows it."""
    match = re.match(rf"(?:\W|(?:{'|'.join(FILLERS)})(?:['’]s)?\b)*+({LETTER}+)(.*)", words)
    return (ANSWERS.get(match[1]), match[2]) if match else (None, "")


def _no_shot(text: str, line: str, aimed: Cell | None) -> InputError:
    first, *others = split_at_cells(line)
    if not others or re.match(r"\W*\d+\W+\d+\b", line):
        refuse_numbers(line)
    elif not words_in(first) and (words := words_in(others[1])) and words[0] not in ANSWERS:
        cell_named(others[0])
        return values.unknown("answer", words[0], ("miss", "hit", "sunk"))
    shot = "a shot such as 'E5 miss', 'D4 hit' or 'D5 sunk D4-D5'"
    if not others:
        shot += ", or # before a note"
    return InputError(
        f"expected {'miss, hit, sunk, undo or help' if aimed else shot}, "
        f"got {values.shown(text.strip())}"
    )


def _length_named(words: Set[str], names: Mapping[str, int]) -> int | None:
    """Returns the named ship's length, or None if a word is unknown, as in `heavy cruiser`."""
    lengths = {names[word] for word in words if word in names}
    if len(lengths) > 1:
        raise InputError(f"a shot hits one ship, not {' and '.join(sorted(words & names.keys()))}")
    return lengths.pop() if lengths and words <= SHIP_WORDS else None


def parse_shot(
    text: str,
    doubtful: Set[str] | None = None,
    aimed: Cell | None = None,
    names: Mapping[str, int] | None = None,
) -> Shot:
    """Parses a shot. A bare answer is for `aimed`, and `doubtful` is from the whole file.

    A sinking may come back with no length and no ship. A ship's name tells neither, as editions of
    the game differ, unless hits are named: `names` then has the length of each name. Such a hit too
    may come back with no length.
    """
    line = tidied(text)
    for phrase, word in PHRASES.items():
        line = re.sub(phrase, word, line)
    match = re.fullmatch(_SHOT, line)
    named, (answer, rest) = match and match["cell"], _answer(match["words"] if match else "")
    parts = split_at_cells(rest)
    ends, others = parts[1::2], " ".join(parts[::2])
    if not named and len(ends) == 1:  # as in `hit D4`
        named = ends.pop()
    words, numbers = set(words_in(others)) - FILLERS, re.findall(r"(\d{1,3})(?:\.0\b)?", others)
    sized = answer == "sunk" or (answer == "hit" and names is not None)
    if sized:
        stray = any(len(word) == 1 or word in ANSWERS or word in DENIALS for word in words)
    else:
        stray = not words <= SHIP_WORDS
    is_clear = not stray and len(numbers) < 2
    if not (answer and is_clear and (cell := cell_named(named) if named else aimed)):
        raise _no_shot(text, line, aimed)
    refuse_letters(line, doubtful_letters([line]) if doubtful is None else doubtful)
    if not sized and (ends or numbers):
        if names:
            raise InputError(f"a miss is followed by no ship; write '{cell} miss'")
        hint = "; if every hit tells a length, use --sunk named" * (answer == "hit" and not ends)
        raise InputError(f"only 'sunk' is followed by a ship, not '{answer}'{hint}")
    ship = ship_on([cell_named(end) for end in ends]) if ends else None
    length = int(numbers[0]) if numbers else ship.length if ship else None
    if names and sized and length is None:
        length = _length_named(words - SIZE_WORDS, names)
    if ship and length != ship.length:
        raise InputError(f"the ship {ship} has length {ship.length}, not {length}")
    return Shot(cell, answer, length, ship)


_TIGHT = rf"\b{LETTER}\d+"  # a cell
_ANSWER_WORD = rf"(?<!\w['’])\b(?:{'|'.join(ANSWERS)})\b"
_ANSWER = rf"(?!{LETTER}\W*\d+\W+{_ANSWER_WORD}){_ANSWER_WORD}"  # `h 3 miss` is a miss at H3


def _split_clause(clause: str) -> list[str]:
    """Splits answers with no comma between. Each cell must be on the same side of its answer."""
    if len(re.findall(_ANSWER, clause)) < 2:
        return [clause]
    cell_first = re.match(rf"\W*{_TIGHT}", clause)
    starts = rf"(?<![-\w])(?={_TIGHT}\W+{_ANSWER})" if cell_first else rf"(?={_ANSWER})"
    parts = [part for part in re.split(starts, clause) if re.search(r"\w", part)]
    with_cell = {bool(re.search(_TIGHT, part)) for part in parts if " sunk " not in f" {part} "}
    if len(with_cell) > 1 or not all(len(re.findall(_ANSWER, part)) == 1 for part in parts):
        raise InputError("put commas between the answers, as in 'miss, B7 hit, miss'")
    return parts


def split_answers(reply: str) -> list[str]:
    """Splits a reply to a salvo, such as `miss, B7 hit, sunk 3`, into one text a shot."""
    for phrase, word in BEFORE_SPLITTING.items():
        reply = re.sub(phrase, word, reply)
    clauses = [""]
    for piece in re.split("[,;]", reply):
        if re.search(_ANSWER, piece) and re.search(_ANSWER, clauses[-1]):
            clauses.append(piece)
        else:
            clauses[-1] += f" {piece}"
    return [answer.strip() for clause in clauses for answer in _split_clause(clause)]


@functools.lru_cache(maxsize=4096)
def _between(one_end: str, other_end: str) -> Placement:
    return ship_on((cell_named(one_end), cell_named(other_end)))


def parse_layout(text: str) -> Layout:
    """Parses what `layout_text` writes. `layouts.read_layout` reads all other forms."""
    ships = []
    for match in re.finditer(_SHIP, values.folded(text)):
        if not match[1]:
            raise InputError(f"expected a ship such as A1-A5, got {values.shown(match[0].upper())}")
        ships.append(_between(match[1], match[2] or match[1]))
    return tuple(ships)


def numbered_lines(text: str) -> Iterator[Line]:
    return enumerate(re.sub(_WRAPPING, "", re.sub(_INVISIBLE, "", text)).split("\n"), 1)


def content_lines(text: str) -> Iterator[Line]:
    """Yields the lines that hold more than a comment, with their numbers."""
    for number, line in numbered_lines(text):
        bare = line if re.match(_SHEET_ERROR, line) else line.partition("#")[0]
        if content := bare.replace('"', " ").strip().strip(_PADDING):
            yield number, content
