"""Finds each student's row in a roster, by name, by the export's number or by GitHub account.

Other systems number their students too, and Moodle numbers them anew for each assignment. So a
number alone counts only in the export's own roster, and overrules a name only if some others agree.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from simcli.base import values
from simcli.base.errors import InputError
from simcli.jobs.marks.roster import LAST_NUMBER, Roster, plain

_NAME_COLUMNS = 6  # a gradebook has the names among its first so many columns
_NUMBERED = {"id", "identifier"}  # Canvas's and Moodle's columns for the number in a file's name
_OTHER_PEOPLE = re.compile(
    "partner|group|team|section|tutor|teacher|marker|grader|feedback|comment"
)
_GROUP = re.compile(r"(?i)^(.*?\d|(group|team) .*?)-")  # Moodle puts it before a member's name


def _spellings(row: Sequence[str]) -> Iterator[str]:
    """Yields what a student's files may be called: a name either way round, or a user name."""
    for cell in row:
        words = re.split(r"[\s,]+", cell.partition("@")[0])
        yield from ("".join(words[cut:] + words[:cut]) for cut in range(min(len(words), 5)))
    yield from map("".join, itertools.permutations(row[:_NAME_COLUMNS], 2))


class _Candidates(NamedTuple):
    """The places of the rows that might be one student's."""

    key: str  # the export's name for the student
    by_name: set[int]
    by_number: set[int]
    needs_number: bool  # whether the key has a number, and no row spells out all of it


class _Index:
    def __init__(self, roster: Roster, keys: Collection[str]) -> None:
        self._roster, headings = roster, list(map(plain, roster.columns))
        self._named = defaultdict[str, set[int]](set)
        self._numbered = defaultdict[str, set[int]](set)
        self.shares_numbers = "sisuserid" in headings or {"identifier", "fullname"} <= set(headings)
        is_own = [not _OTHER_PEOPLE.search(heading) for heading in headings]
        for place, row in enumerate(roster.rows):
            own = [*itertools.compress(row, is_own)]
            for spelling in filter(None, map(plain, _spellings(own))):
                self._named[spelling].add(place)
            for heading, cell in zip(headings, row, strict=True):
                if heading in _NUMBERED and (digits := LAST_NUMBER.search(cell.strip())):
                    self._numbered[digits[0]].add(place)
        cells = (dict(zip(headings, row, strict=True)) for row in roster.rows)
        self._accounts = [it.get("githubusername", "").strip().casefold() for it in cells]
        found = sum(key.casefold() in self._accounts for key in keys)
        self._on_github = found > (0 if "identifier" in headings else len(keys) / 2)
        self._in_header = set(map(plain, _spellings(roster.columns))) - {"student", "name"}

    def candidates(self, key: str) -> _Candidates:
        name, number = found.groups() if (found := re.fullmatch(r"(.+)_(\d+)", key)) else (key, "")
        by_name = (whole := self._named[plain(key)]) or self._named[plain(name)]
        if number and not by_name:
            by_name = self._named[plain(_GROUP.sub("", name))]
        if self._on_github:  # a row that names an account is that account's alone
            owned = {place for place, it in enumerate(self._accounts) if it == key.casefold()}
            by_name = owned or {place for place in by_name if not self._accounts[place]}
        if not by_name and plain(name) in self._in_header:
            raise InputError(f"{self._roster.path} needs a first row that names its columns")
        return _Candidates(key, by_name, self._numbered[number], bool(number and not whole))


def _best_row(roster: Roster, student: str, key: str, places: Collection[int]) -> int:
    """Returns the one of these rows that has the key letter for letter most often."""
    exact = {place: roster.rows[place].count(key) for place in sorted(places)}
    best, *rivals = (place for place in exact if exact[place] == max(exact.values()))
    if rivals:
        both = roster.rows[best], roster.rows[rivals[0]]
        pairs = [[*map(roster.name, both)], *zip(*both, strict=True)]
        one, other = map(values.shown, next((it for it in pairs if it[0] != it[1]), pairs[0]))
        raise InputError(
            f"{roster.path}: {student} could be {one} and {other}; add a column with "
            f"{values.shown(key)} in the right one's row"
        )
    return best


def _best_claim(roster: Roster, place: int, claims: Mapping[str, _Candidates]) -> str:
    """Returns the student whom a row fits best. A name counts for more than a number."""
    fits = {student: (place in it.by_name, place in it.by_number) for student, it in claims.items()}
    best, *rivals = sorted(student for student in fits if fits[student] == max(fits.values()))
    if rivals:
        name = values.shown(roster.name(roster.rows[place]))
        raise InputError(f"{roster.path}: {name} could be {best} and {rivals[0]}; add a row")
    return best


def match(roster: Roster, students: Mapping[str, str]) -> dict[str, int]:
    """Returns the row of each student who has one. `students` has the export's name for each."""
    index = _Index(roster, students.values())
    found = {student: index.candidates(key) for student, key in students.items()}
    numbers_hold = index.shares_numbers and any(it.by_name & it.by_number for it in found.values())
    claims = defaultdict[int, dict[str, _Candidates]](dict)
    for student, own in found.items():
        either = own.by_name | own.by_number if index.shares_numbers else own.by_name
        by_both = own.by_name & own.by_number
        if places := own.by_number if numbers_hold and own.needs_number else by_both or either:
            claims[_best_row(roster, student, own.key, places)][student] = own
    return {_best_claim(roster, place, own): place for place, own in claims.items()}
