"""Reads any CSV file of a run, as it was written or as a spreadsheet saved it again."""

import contextlib
import csv
import functools
import io
import math
import re
import warnings
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simcli.base import textfile, values
from simcli.base.errors import InputError, RunError, blaming, reason
from simcli.game.placer import FILE_PREFIX
from simcli.runfolder.schema import FRACTIONS, NAMES, WHOLES, WORDS

_LABELS = NAMES | WORDS
_KNOWN = _LABELS | WHOLES | FRACTIONS

_DELIMITERS = ",;\t|"
_HEAD_BYTES = 1 << 16  # the header is looked for in these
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
    """It may come after a title, or after Excel's `sep=;`."""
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


def _load(path: Path, size: int | None) -> tuple[bytes, _Header]:
    try:
        with path.open("rb") as stream:
            head = stream.read(_HEAD_BYTES)
            if head.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
                raise InputError("this is a workbook or an archive; save it as CSV")
            header = _find_header(textfile.decode(head))
            data = (head + stream.read())[:size]
            return textfile.decode(data).rstrip("\x1a").encode(), header
    except OSError as error:
        raise InputError(f"cannot be read: {reason(error)}") from None


def _split(data: bytes, header: _Header) -> pd.DataFrame:
    """A column of plain integers comes back as such, and any other that we know as its texts."""

    def read(as_text: Iterable[str]) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(data),
            sep=header.delimiter,
            names=header.columns,
            skiprows=header.line,
            dtype=dict.fromkeys(_LABELS, "category") | dict.fromkeys([*FRACTIONS, *as_text], "str"),
            index_col=False,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            warnings.simplefilter("error", pd.errors.ParserWarning)
            table = read(())
            odd = [c for c in header.columns if c in WHOLES and table[c].dtype != np.int64]
            table = read(odd) if odd else table
    except pd.errors.ParserWarning:
        raise InputError(f"line {header.line + 1} has more fields than the header") from None
    except pd.errors.ParserError as error:
        if wide := re.search(r"fields in line (\d+)", str(error)):
            raise InputError(f"line {wide[1]} has more fields than the header") from None
        raise InputError("a quotation mark is never closed; the file may be cut off") from None
    return table.set_axis(pd.RangeIndex(header.line + 1, header.line + 1 + len(table)))


def _label(typed: str, column: str) -> str | None:
    if column.endswith("placer") and values.folded(typed).startswith(FILE_PREFIX):
        return FILE_PREFIX + typed.strip()[len(FILE_PREFIX) :]  # a path keeps its letter case
    text = " ".join((typed if column in NAMES else values.folded(typed)).split())
    return values.printable(text, "\ufffd") or None


def _number(typed: str, column: str, decimal_mark: str) -> float:
    if typed.isdecimal() and len(typed) < 16:
        return int(typed)
    text = re.sub(r"[\s'’]", "", values.folded(typed))
    if text in _EMPTY:
        return math.nan
    # No fraction here reaches 1,000, so only a count can have its thousands marked.
    if column in WHOLES and _GROUPED.fullmatch(text.partition(decimal_mark)[0]):
        text = text.replace("." if decimal_mark == "," else ",", "")
    scale = 100 if text.endswith("%") else 1
    try:
        number = float(text.removesuffix("%").replace(",", ".").replace("−", "-")) / scale
    except ValueError:
        number = math.inf
    if not abs(number) < _LARGEST or (column in WHOLES and not number.is_integer()):
        kind = "a whole number" if column in WHOLES else "a number"
        raise InputError(f"{column} should be {kind}, got {values.shown(typed)}")
    return number


def _convert(texts: "pd.Series[Any]", parse: Callable[[str], object]) -> "pd.Series[Any]":
    """Parses each different text once."""
    codes, distinct = pd.factorize(texts, use_na_sentinel=False)
    parsed: list[Any] = []
    try:
        for text in distinct.tolist():
            parsed.append(parse("" if pd.isna(text) else str(text)))
    except InputError as error:
        line = texts.index[codes == len(parsed)][0]
        raise InputError(f"line {line}: {error}") from None
    if texts.name in _LABELS:
        return pd.Series(pd.Categorical(parsed).take(codes), texts.index)
    return pd.Series(np.array(parsed, float)[codes], texts.index)


def _tidy(table: pd.DataFrame, delimiter: str) -> pd.DataFrame:
    labels = [column for column in table.columns if column in _LABELS]
    for column in labels:
        table[column] = _convert(table[column], functools.partial(_label, column=column))
    # Blank rows, repeated headers, and totals or notes below the table are not results.
    filled = sum(table[c].notna() & ~table[c].isin([c, c.capitalize()]) for c in labels)
    if not np.all(results := np.asarray(filled) >= min(2, len(labels))):
        table = table.loc[results].copy()
        for other in set(table.columns) - _KNOWN:  # the blanks made text of them
            with contextlib.suppress(ValueError):
                table[other] = pd.to_numeric(table[other])

    texts = [c for c in table.columns if c in WHOLES | FRACTIONS and table[c].dtype != np.int64]
    marks = (_DECIMAL_MARK.search(str(text)) for c in texts for text in table[c].head(1000))
    mark = next((found[1] for found in marks if found), "," if delimiter == ";" else ".")
    for column in texts:
        parse = functools.partial(_number, column=column, decimal_mark=mark)
        table[column] = numbers = _convert(table[column], parse)
        if column in WHOLES and numbers.notna().all():
            table[column] = numbers.astype(np.int64)
    return table


def read_csv(path: Path, size: int | None = None) -> pd.DataFrame:
    """Up to `size` bytes. The index is each row's line in the file. Labels are categories."""
    try:
        with blaming(str(path)):
            data, header = _load(path, size)
            return _tidy(_split(data, header), header.delimiter)
    except MemoryError:
        raise RunError(f"{path} is too large for this machine's memory") from None


def require(table: pd.DataFrame, columns: Collection[str]) -> None:
    """Raises unless every row has a value in each of these columns."""
    if absent := [column for column in columns if column not in table]:
        raise InputError(f"has no column {', '.join(absent)}")
    for column in columns:
        if (empty := table[column].isna()).any():
            line = empty.idxmax()
            cut = "; the file may be cut off" if line == table.index[-1] else ""
            raise InputError(f"line {line} has no {column}{cut}")
