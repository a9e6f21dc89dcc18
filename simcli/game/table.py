"""Reads a log or a layout that is kept as a table with a heading, as CSV or Markdown."""

import csv
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.game.notation import LETTER, LONGEST_LINE, Cell, Line, numbered_lines, words_in
from simcli.game.rules import Board
from simcli.game.words import HEADINGS

_LINES_SEARCHED = 40  # for the heading
_END = "\uffff"  # a last line, which only an open quotation mark can swallow
_COMMENT = re.compile(r"\s*#(?!\d+\s*[,;\t|]|N/A|[A-Z/0]+[?!])")
_NUMBER = re.compile(r"\d{1,3}")

Record = dict[str, list[str]]  # the fields of a row that are filled, by their columns' roles


class HeadedTable(NamedTuple):
    line: int  # of the heading
    records: list[tuple[int, Record]]


def _role(heading: str) -> str:
    """Returns a column's role in HEADINGS, or "other" if a word of its heading is unknown."""
    roles = {HEADINGS.get(word) for word in words_in(values.folded(heading))}
    known = (role for role in HEADINGS.values() if role in roles and None not in roles)
    return next(known, "other")


def _split(lines: Sequence[Line], delimiter: str, source: str) -> Iterator[tuple[int, list[str]]]:
    """Yields each row's line number and fields."""
    texts = [text.strip().removeprefix("|") if delimiter == "|" else text for _, text in lines]
    quote = None if delimiter == "|" else '"'
    rows = csv.reader([*texts, _END], delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    while rows.line_num < len(lines):
        number = lines[rows.line_num][0]
        try:
            fields = next(rows)
        except csv.Error as error:
            raise InputError(f"{source}, line {number}: {error}") from None
        if rows.line_num > len(lines):
            raise InputError(f"{source}, line {number}: a quotation mark is never closed")
        yield number, [field.strip() for field in fields]


def _record(fields: Sequence[str], roles: Sequence[str], wanted: Set[str]) -> Record:
    """Groups a row's fields by role. Surplus fields join the last column."""
    record = defaultdict(list)
    all_roles = itertools.chain(roles, itertools.repeat(roles[-1]))
    for field, role in zip(fields, all_roles, strict=False):
        value, *comment = re.split(r"#(?!\d+$|N/A|[A-Z/0]+[?!])", field, maxsplit=1)
        value = re.sub("[✓✔☑✅]\ufe0f?", "yes", value) if role in ("hit", "sunk") else value
        if re.search(r"\w", value):
            record[role].append(value.strip())
        if comment and role != "other":
            break
    if record and not wanted <= set(roles[: len(fields)]):  # it ignores the columns, as `E5 miss`
        return defaultdict(list, cell=[",".join(fields).partition("#")[0]])
    return record


def read_table(
    text: str, board: Board, source: str, wanted: Sequence[Set[str]]
) -> HeadedTable | None:
    """Returns the table under the first heading that has all the roles of a set in `wanted`."""
    lines = [(number, line) for number, line in numbered_lines(text) if line.strip()]
    for place, (number, line) in enumerate(lines[:_LINES_SEARCHED]):
        delimiter = max("|,;\t", key=line.count)
        headings = line[:LONGEST_LINE].strip(" ").removeprefix("|").rstrip(" |").split(delimiter)
        roles = list(map(_role, headings))
        is_comment = re.match(rf"\s*#+ *{LETTER}", line)
        if not is_comment and (found := next((w for w in wanted if w <= set(roles)), None)):
            body = [(n, t) for n, t in lines[place + 1 :] if t != line and not _COMMENT.match(t)]
            rows = _split(body, delimiter, source)
            records = ((n, _record(fields, roles, found)) for n, fields in rows)
            table = HeadedTable(number, [(n, record) for n, record in records if record])
            return _with_cells(table, board, source)
    return None


def _first_number(pairs: Sequence[tuple[str, str]], board: Board) -> int:
    """Returns the number of the first row and column, 0 or 1, from pairs of a column and a row."""
    from_0 = any(int(number) == 0 for pair in pairs for number in pair)
    from_1 = any(int(column) == board.width or int(row) == board.height for column, row in pairs)
    if pairs and from_0 == from_1:
        found = "both a 0 and" if from_0 else "neither a 0 nor"
        raise InputError(
            f"do rows and columns count from 0 or from 1? The table has {found} the full size of "
            f"the {board} board; write the columns as letters, and the rows as numbers from 1"
        )
    return int(from_1)


def _pairs(record: Record) -> Iterator[tuple[str, str]]:
    for column, row in itertools.zip_longest(record["column"], record["row"], fillvalue=""):
        yield column.removesuffix(".0"), row.removesuffix(".0")


def _with_cells(table: HeadedTable, board: Board, source: str) -> HeadedTable:
    """Adds each cell that a record gives as a column and a row to its "cell" fields."""
    pairs = [(line, record, pair) for line, record in table.records for pair in _pairs(record)]
    numbered = dict.fromkeys(pair for *_, pair in pairs if all(map(_NUMBER.fullmatch, pair)))
    with blaming(f"{source}, line {table.line}"):
        first = _first_number(list(numbered), board)
    for line, record, (column, row) in pairs:
        if (column, row) in numbered and int(column) - first < board.width:
            record["cell"].append(str(Cell(int(column) - first, int(row) - first)))
        elif re.fullmatch(rf"{LETTER} \d+|\d+ {LETTER}", f"{column} {row}"):
            record["cell"].append(column + row if column.isalpha() else row + column)
        else:
            raise InputError(
                f"{source}, line {line}: expected a row and a column of the {board} board, got "
                f"{values.shown(row)} and {values.shown(column)}"
            )
    return table
