"""Reads a gradebook's CSV file, and finds each student's row in it."""

import contextlib
import csv
import io
import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from simcli.base import textio, values
from simcli.base.errors import InputError, blaming

_MOST_BYTES = 16 << 20
_NAME_COLUMNS = 6  # a gradebook has the names among its first so many columns
_NUMBERED = {"id", "identifier"}  # Canvas's and Moodle's columns for the number in a file's name
_FULL_NAMES = ("fullname", "student", "studentname", "name")
_NAME_PARTS = ("firstname", "givenname", "lastname", "surname", "familyname")
_NO_STUDENT = {"pointspossible", "manualposting", "muted", "readonly", "studenttest", "total"}
_OTHER_PEOPLE = re.compile(
    "partner|group|team|section|tutor|teacher|marker|grader|feedback|comment"
)
_NUMBER = re.compile(r"\d+$")
_GROUP = re.compile(r"(?i)^(.*?\d|(group|team) .*?)-")  # Moodle puts it before a member's name


def _plain(text: str) -> str:
    """Returns the letters and digits alone, without case or accents. Vowel signs stay."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return "".join(char for char in bare if unicodedata.category(char)[0] in "LMN")


class Roster(NamedTuple):
    path: Path
    columns: list[str]
    rows: list[list[str]]

    def name(self, row: Sequence[str]) -> str:
        cells = dict(zip(map(_plain, self.columns), map(str.strip, row), strict=True))
        parts = " ".join(filter(None, map(cells.get, _NAME_PARTS)))
        others = sorted(map(str.strip, row), key=lambda cell: bool(_NUMBER.search(cell)))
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
    is_student = (_plain(next(filter(str.strip, row))) not in _NO_STUDENT for row in rows)
    return Roster(path, columns, list(itertools.compress(rows, is_student)))


def _spellings(row: Sequence[str]) -> Iterator[str]:
    """Yields what a student's files may be called: a name either way round, or a user name."""
    for cell in row:
        words = re.split(r"[\s,]+", cell.partition("@")[0])
        yield from ("".join(words[cut:] + words[:cut]) for cut in range(min(len(words), 5)))
    yield from map("".join, itertools.permutations(row[:_NAME_COLUMNS], 2))


def match(roster: Roster, students: Mapping[str, str]) -> dict[str, int]:
    """Returns the row of each student who has one. `students` has the export's name for each.

    Other systems number their students too, and Moodle numbers them anew for each assignment. So a
    number alone counts only in the export's own, and overrules a name only if some others agree.
    """
    named, numbered = defaultdict[str, set[int]](set), defaultdict[str, set[int]](set)
    headings = list(map(_plain, roster.columns))
    is_own = [not _OTHER_PEOPLE.search(heading) for heading in headings]
    shares_numbers = "sisuserid" in headings or {"identifier", "fullname"} <= set(headings)
    in_header = set(map(_plain, _spellings(roster.columns)))
    for place, row in enumerate(roster.rows):
        for spelling in filter(None, map(_plain, _spellings([*itertools.compress(row, is_own)]))):
            named[spelling].add(place)
        for heading, cell in zip(headings, row, strict=True):
            if heading in _NUMBERED and (digits := _NUMBER.search(cell.strip())):
                numbered[digits[0]].add(place)
    cells = (dict(zip(headings, row, strict=True)) for row in roster.rows)
    accounts = [it.get("githubusername", "").strip().casefold() for it in cells]
    found_there = sum(key.casefold() in accounts for key in students.values())
    on_github = found_there > (0 if "identifier" in headings else len(students) / 2)
    candidates = {}
    for student, key in students.items():
        name, number = found.groups() if (found := re.fullmatch(r"(.+)_(\d+)", key)) else (key, "")
        by_name = named[_plain(key)] or named[_plain(name)]
        if number and not by_name:
            by_name = named[_plain(_GROUP.sub("", name))]
        if on_github:  # a row that names an account is that account's alone
            owned = {place for place, it in enumerate(accounts) if it == key.casefold()}
            by_name = owned or {place for place in by_name if not accounts[place]}
        if not by_name and _plain(name) in in_header - {"student", "name"}:
            raise InputError(f"{roster.path} needs a first row that names its columns")
        candidates[student] = key, number, by_name, numbered[number]
    numbers_hold = shares_numbers and any(a & b for *_, a, b in candidates.values())
    claims = defaultdict[int, list[tuple[int, str]]](list)
    for student, (key, number, by_name, by_number) in candidates.items():
        rows = by_name & by_number or by_name | (by_number if shares_numbers else set())
        if numbers_hold and number and not named[_plain(key)]:
            rows = by_number
        exact = {place: roster.rows[place].count(key) for place in rows}
        rows = {place for place in rows if exact[place] == max(exact.values())}
        if len(rows) > 1:
            both = [roster.rows[it] for it in sorted(rows)[:2]]
            pairs = [[*map(roster.name, both)], *zip(*both, strict=True)]
            one, other = map(values.shown, next((it for it in pairs if it[0] != it[1]), pairs[0]))
            raise InputError(
                f"{roster.path}: {student} could be {one} and {other}; add a column with "
                f"{values.shown(key)} in the right one's row"
            )
        for place in rows:
            claims[place].append((2 * (place in by_name) + (place in by_number), student))
    for place, own in claims.items():
        own.sort(reverse=True)
        if own[1:] and own[0][0] == own[1][0]:
            name = values.shown(roster.name(roster.rows[place]))
            raise InputError(
                f"{roster.path}: {name} could be {own[1][1]} and {own[0][1]}; add a row"
            )
    return {own[0][1]: place for place, own in claims.items()}
