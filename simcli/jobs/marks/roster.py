"""Reads a gradebook's CSV file."""

import contextlib
import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from simcli.base import textio, values
from simcli.base.errors import InputError, blaming

_MOST_BYTES = 16 << 20
_FULL_NAMES = ("fullname", "student", "studentname", "name")
_NAME_PARTS = ("firstname", "givenname", "lastname", "surname", "familyname")
_NO_STUDENT = {"pointspossible", "manualposting", "muted", "readonly", "studenttest", "total"}
LAST_NUMBER = re.compile(r"\d+$")


def plain(text: str) -> str:
    """Returns the letters and digits alone, without case or accents. Vowel signs stay."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return "".join(char for char in bare if unicodedata.category(char)[0] in "LMN")


class Roster(NamedTuple):
    path: Path
    columns: list[str]
    rows: list[list[str]]

    def name(self, row: Sequence[str]) -> str:
        cells = dict(zip(map(plain, self.columns), map(str.strip, row), strict=True))
        parts = " ".join(filter(None, map(cells.get, _NAME_PARTS)))
        others = sorted(map(str.strip, row), key=lambda cell: bool(LAST_NUMBER.search(cell)))
        return next(filter(None, (*map(cells.get, _FULL_NAMES), parts, *others)))


def _table(text: str) -> list[list[str]]:
    """Returns the rows, split at the delimiter that gives them the most fields."""
    lines = re.sub(r'(?i)\A"?sep=.*\n', "", text)
    tables = []
    for delimiter in ",;\t":
        with contextlib.suppress(csv.Error):
            reader = csv.reader(io.StringIO(lines), delimiter=delimiter, skipinitialspace=True)
            tables.append([row for row in reader if any(map(str.strip, row))])
    if not (table := max(tables, key=lambda rows: sum(map(len, rows)), default=None)):
        raise InputError("is empty, or is not a CSV file")
    return table


def read_roster(path: Path) -> Roster:
    with blaming(str(path)):
        table = _table(textio.read_file(path, _MOST_BYTES).rstrip("\x1a"))
        filled = [sum(map(bool, row)) for row in table]
        # A title above the header fills one field.
        start = next((place for place, count in enumerate(filled[:5]) if count > 1), 0)
        columns, *rows = table[start:]
        if wide := [row for row in rows if any(row[len(columns) :])]:
            first = values.shown(wide[0][0])
            raise InputError(f"the row of {first} has more fields than the header")
    width = len(columns)
    rows = [(row + [""] * width)[:width] for row in rows if row != columns]
    is_student = (plain(next(filter(str.strip, row))) not in _NO_STUDENT for row in rows)
    return Roster(path, columns, list(itertools.compress(rows, is_student)))
