"""Reads any CSV file of a run, as it was written or as a spreadsheet saved it again.

A file is read in pieces of whole rows. The size of the pieces changes no result and no error.
"""

import contextlib
import csv
import io
import itertools
import math
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simcli.base import textio, values
from simcli.base.errors import InputError, RunError, blaming, reason
from simcli.base.textio import Row
from simcli.game.placer import FILE_PREFIX
from simcli.game.rules import FIRING, SUNK, TOUCHING
from simcli.players.faults import FAULT_KINDS
from simcli.stats.standings import ADJUSTED_COLUMNS, CLEARED_COLUMNS

# What a column holds, in whichever file it stands. Any other is read as pandas sees fit.
_NAMES = {"strategy", "first", "second", "winner", "player", "opponent"}
_CASED = _NAMES | {"cell"}  # the labels that keep their letter case
_CHOICES = {"touching": TOUCHING, "firing": FIRING, "sunk": SUNK} | dict.fromkeys(
    ("fault", "first_fault", "second_fault"), FAULT_KINDS
)
_LABELS = {*_CASED, *_CHOICES, "placer", "first_placer", "second_placer", "board", "fleet"}
_TEXTS = {"detail", "layout", "cells"}
_WHOLES = {
    *("game", "shot", "shots", "turns", "games", "faults", "duels", "first_wins", "both_faulted"),
    *("series", "duel", "first_shots", "second_shots", "wins", "series_won", "rank"),
    *("from_duel", "to_duel", "distinct_series", "distinct_wins", "draws", "distinct_draws"),
    *("min", "p10", "median", "p90", "p99", "max", "shot_limit"),
}
_FRACTIONS = {
    *("mean_shots", "sd_shots", "ci_low", "ci_high", "mean_turns", "win_rate", "elo", "sd_wins"),
    *("distinct_sd_wins", "hides", "opens", "luck", *ADJUSTED_COLUMNS, *CLEARED_COLUMNS),
}

PIECE_BYTES = 3 << 20

_KNOWN = _LABELS | _TEXTS | _WHOLES | _FRACTIONS

_DELIMITERS = ",;\t|"
_HEAD = 1 << 16  # the header is looked for in so many characters
_LONGEST_ROW = 1 << 23
_UNCLOSED = "a quotation mark is never closed; the file may be cut off"
_MORE = "more rows follow"  # a key in a piece's `attrs`
_LARGEST = 2**53
_EMPTY = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
# A mark that is not followed by just three digits cannot be separating thousands.
_DECIMAL_MARK = re.compile(r"\d([.,])(\d{1,2}|\d{4,})\s*%?\s*$")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,]\d{3})+")


class _Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]


def _column_name(typed: str) -> str:
    return re.sub(r"[\s-]+", "_", values.folded(typed.strip("\ufeff \t\"'")))


def _find_header(head: str) -> _Header:
    """Finds the header line, which may come after a title or after Excel's `sep=;`."""
    for number, line in enumerate(head.split("\n"), 1):
        for delimiter in _DELIMITERS:
            fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            names = list(map(_column_name, fields))
            if len(_KNOWN.intersection(names)) >= 3:
                for name in _KNOWN:
                    if names.count(name) > 1:
                        raise InputError(f"line {number} names the column {name} twice")
                unique = (n if n and names.count(n) == 1 else f"_{i}" for i, n in enumerate(names))
                return _Header(number, delimiter, list(unique))
    raise InputError("not a CSV file of results: no line names their columns")


def _row_pattern(delimiter: str) -> str:
    """Returns a regex for one row. As in pandas, only a quote that opens a field is special."""
    field = rf'(?>(?: *"[^"]*(?:""[^"]*)*(?:"|\Z))?[^{delimiter}\n]*)'
    return rf"(?>{field}(?:[{delimiter}]{field})*\n)"


def _end_of(pattern: str, text: str) -> int:
    return found.end() if (found := re.match(pattern, text)) else 0


def _whole_rows(texts: Iterable[str], delimiter: str) -> Iterator[str]:
    """Yields the same text again, in parts that end between rows."""
    rest, rows = "", _row_pattern(delimiter) + "*"
    for text in texts:
        if end := _end_of(rows, rest) if '"' in rest else rest.rfind("\n") + 1:
            yield rest[:end]
        elif len(rest) > _LONGEST_ROW:
            too_long = "a line is too long for a row of results"
            raise InputError(_UNCLOSED if '"' in rest else too_long)
        rest = rest[end:] + text
    yield rest.rstrip("\x1a")


def _is_misread(column: str, dtype: object) -> bool:
    if isinstance(dtype, pd.CategoricalDtype):  # pandas makes numbers of labels such as 1.50
        return not all(isinstance(label, str) for label in dtype.categories.tolist())
    return column in _WHOLES and dtype != np.int64


def _split(data: bytes, header: _Header, line: int) -> pd.DataFrame:
    """Parses rows into columns. Numbers stay text unless the whole column is plain integers."""

    def read(as_text: Iterable[str]) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(data),
            sep=header.delimiter,
            names=header.columns,
            dtype=dict.fromkeys(_LABELS, "category")
            | dict.fromkeys([*_TEXTS, *_FRACTIONS, *as_text], "str"),
            index_col=False,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)
            table = read(())
            odd = [str(c) for c, dtype in table.dtypes.items() if _is_misread(str(c), dtype)]
            table = read(odd) if odd else table
    except (pd.errors.ParserWarning, pd.errors.ParserError) as error:
        wide = re.search(r"fields in line (\d+)", str(error))
        if isinstance(error, pd.errors.ParserError) and not wide:
            raise InputError(_UNCLOSED) from None
        line = line + int(wide[1]) - 1 if wide else header.line + 1
        raise InputError(f"line {line} has more fields than the header") from None
    return table.set_axis(pd.RangeIndex(line, line + len(table)))


def _label(typed: str, column: str) -> str | None:
    if column.endswith("placer") and values.folded(typed).startswith(FILE_PREFIX):
        return FILE_PREFIX + typed.strip()[len(FILE_PREFIX) :]  # a path keeps its letter case
    text = " ".join((typed if column in _CASED else values.folded(typed)).split())
    return values.printable(text, "\ufffd") or None


def _number(typed: str, column: str, decimal_mark: str) -> float:
    if typed.isdecimal() and len(typed) < 16:
        return int(typed)
    text = re.sub(r"[\s'’]", "", values.folded(typed))
    if text in _EMPTY:
        return math.nan
    # No fraction here reaches 1,000, so only a count can have its thousands marked.
    if column in _WHOLES and _GROUPED.fullmatch(text.partition(decimal_mark)[0]):
        text = text.replace("." if decimal_mark == "," else ",", "")
    scale = 100 if text.endswith("%") else 1
    try:
        number = float(text.removesuffix("%").replace(",", ".").replace("−", "-")) / scale
    except ValueError:
        number = math.inf
    if not abs(number) < _LARGEST or (column in _WHOLES and not number.is_integer()):
        kind = "a whole number" if column in _WHOLES else "a number"
        raise InputError(f"{column} should be {kind}, got {values.shown(typed)}")
    return number


def _numbers(texts: "pd.Series[Any]", column: str, decimal_mark: str) -> "pd.Series[Any]":
    """Converts a column of texts to numbers, and parses each distinct text only once."""
    codes, distinct = pd.factorize(texts, use_na_sentinel=False)
    parsed: list[float] = []
    try:
        for text in distinct.tolist():
            parsed.append(_number("" if pd.isna(text) else str(text), column, decimal_mark))
    except InputError as error:
        line = texts.index[codes == len(parsed)][0]
        raise InputError(f"line {line}: {error}") from None
    numbers = pd.Series(np.array(parsed, float)[codes], texts.index)
    return numbers.astype(np.int64) if column in _WHOLES and numbers.notna().all() else numbers


def _is_among(column: "pd.Series[Any]", labels: Collection[str | None]) -> NDArray[np.bool_]:
    """Does what `isin` does, several times faster. None stands for an empty field."""
    held = cast(pd.Categorical, column.array)
    by_code = np.array([label in labels for label in (*held.categories.tolist(), None)])
    return by_code.take(held.codes)


def _is_header(table: pd.DataFrame) -> NDArray[np.bool_]:
    """Marks repeated header rows, by their number columns: a player may be called `player`."""
    found = np.zeros(len(table), np.bool_)
    if any(c in _LABELS and c in map(_column_name, table[c].cat.categories) for c in table.columns):
        for column in _unread(table):
            headings = [it for it in table[column].unique() if _column_name(str(it)) == column]
            found |= table[column].isin(headings).to_numpy()
    return found


def _results(table: pd.DataFrame) -> pd.DataFrame:
    """Normalises the labels, and drops the rows that are not results."""
    labels, filled = [c for c in table.columns if c in _LABELS], np.zeros(len(table), np.int8)
    for column in labels:
        typed = cast(pd.Categorical, table[column].astype("category").array)
        read = pd.Categorical([_label(text, column) for text in typed.categories.tolist()])
        table[column] = read.take(typed.codes, allow_fill=True)
        filled += ~_is_among(table[column], (None,))
    # Blank rows, repeated headers, and totals or notes below the table are not results.
    if not np.all(results := (filled >= min(2, len(labels))) & ~_is_header(table)):
        table = table.loc[results].copy()
        for other in set(table.columns) - _KNOWN:  # the blanks made text of them
            with contextlib.suppress(ValueError):
                table[other] = pd.to_numeric(table[other])
    return table


def _unread(table: pd.DataFrame) -> list[str]:
    """Returns the number columns that are still text."""
    return [c for c in table.columns if c in _WHOLES | _FRACTIONS and table[c].dtype != np.int64]


def _decimal_mark(table: pd.DataFrame, delimiter: str) -> str:
    marks = (_DECIMAL_MARK.search(str(t)) for c in _unread(table) for t in table[c].head(1000))
    return next((found[1] for found in marks if found), "," if delimiter == ";" else ".")


def _open_body(stream: BinaryIO, size: int) -> tuple[_Header, Iterator[str]]:
    if stream.read(4) in (b"PK\3\4", b"\xd0\xcf\x11\xe0"):
        raise InputError("this is a workbook or an archive; save it as CSV")
    head, texts = "", textio.decode_blocks(stream, size, PIECE_BYTES)
    while len(head) < _HEAD and (text := next(texts, None)) is not None:
        head += text
    header = _find_header(head[:_HEAD])
    below = head.split("\n", header.line)[header.line :]
    return header, _whole_rows(itertools.chain(below, texts), header.delimiter)


def _tables(stream: BinaryIO, size: int) -> Iterator[pd.DataFrame]:
    header, body = _open_body(stream, size)
    line, first_row, mark = header.line + 1, "", None
    for rows in body:
        # pandas lets the first row settle how many fields a row may have, so it leads each piece.
        start, lead = line, bool(first_row)
        table = _split((first_row + rows).encode(), header, start - lead)
        line += len(table) - lead
        first_row = first_row or rows[: _end_of(_row_pattern(header.delimiter), rows)]
        table = _results(table)
        if len(table):
            mark = mark or _decimal_mark(table, header.delimiter)
        for column in _unread(table):
            table[column] = _numbers(table[column], column, mark or ".")
        yield table.loc[start:]


def stream_pieces(stream: BinaryIO, size: int = sys.maxsize) -> Iterator[pd.DataFrame]:
    """Does what `read_pieces` does, for a stream that can seek."""
    tables = _tables(stream, size)
    piece = next(tables)
    for following in (table for table in tables if len(table)):
        if len(piece):
            piece.attrs[_MORE] = True
            yield piece
        piece = following
    yield piece


def read_pieces(path: Path, size: int = sys.maxsize) -> Iterator[pd.DataFrame]:
    """Yields the rows in the first `size` bytes. A file with none gives one empty piece.

    The index is each row's line in the file. Labels are categories, which differ between pieces.
    """
    try:
        with blaming(str(path)), path.open("rb") as stream:
            if stream.seekable():
                yield from stream_pieces(stream, size)
                return
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(stream, copy)
                copy.seek(0)
                yield from stream_pieces(copy, size)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {reason(error)}") from None


def joined(path: Path, pieces: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Concatenates the pieces of a file into one table."""
    try:
        tables = list(pieces)
        if len(tables) == 1:
            return tables[0]
        for column in tables[0].select_dtypes("category").columns:
            labels = sorted({label for table in tables for label in table[column].cat.categories})
            tables = [t.assign(**{column: t[column].cat.set_categories(labels)}) for t in tables]
        return pd.concat(tables)
    except MemoryError:
        raise RunError(f"{path} is too large for this machine's memory") from None


def records(table: pd.DataFrame) -> list[Row]:
    """Returns a table's rows as dicts, with None for a missing value."""
    return [
        {str(key): None if pd.isna(value) else value for key, value in row.items()}
        for row in table.to_dict("records")
    ]


def _ends_file(piece: pd.DataFrame, line: object) -> bool:
    return bool(line == piece.index[-1]) and _MORE not in piece.attrs


def require(table: pd.DataFrame, columns: Collection[str]) -> None:
    """Raises unless every row has a value in each of these columns."""
    if absent := [column for column in columns if column not in table]:
        raise InputError(f"has no column {', '.join(absent)}")
    for column in columns:
        if (empty := table[column].isna()).any():
            line = empty.idxmax()
            cut = "; the file may be cut off" if _ends_file(table, line) else ""
            raise InputError(f"line {line} has no {column}{cut}")


def refuse(table: pd.DataFrame, wrong: Any, problem: str) -> None:
    """Raises for the first row that is wrong. `problem` may name its columns in braces."""
    if np.any(wrong):
        place = int(np.argmax(wrong))
        row = {str(column): value for column, value in table.iloc[place].items()}
        raise InputError(f"line {table.index[place]}: {problem.format(**row)}")


def check_words(table: pd.DataFrame) -> None:
    """Raises for an unknown rule or fault."""
    for column, known in _CHOICES.items():
        if column in table and (wrong := ~_is_among(table[column], known)).any():
            line, word = table.index[wrong][0], table[column][wrong].iloc[0]
            cut = " The file may be cut off." if _ends_file(table, line) else ""
            raise InputError(f"line {line}: {values.unknown(column, word, known)}{cut}")


def require_players(table: pd.DataFrame, players: Collection[str]) -> None:
    """Raises for a name that is not among the players, if any are given."""
    for column in (column for column in table.columns if players and column in _NAMES):
        if len(strangers := table[column][~_is_among(table[column], {None, *players})]):
            name = values.shown(strangers.iloc[0])
            raise InputError(f"line {strangers.index[0]}: {name} is no player of this contest")
