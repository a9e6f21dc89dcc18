"""`marks`: a row for each student of a run or a contest, with the level that they have reached."""

import re
from collections import UserString, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from simcli.base import textio, values
from simcli.base.errors import InputError, blaming
from simcli.base.textio import Precise, Row
from simcli.jobs.marks.levels import ContestResults, Reached, Results, RunResults, reached
from simcli.jobs.marks.matching import match
from simcli.jobs.marks.roster import Roster, read_roster
from simcli.players.faults import NO_START
from simcli.players.names import name_among
from simcli.players.notes import Fault
from simcli.stats.forfeits import seats_of
from simcli.store.changes import listed
from simcli.store.folder import resume_command, unfinished
from simcli.store.manifest import read_move_seconds
from simcli.store.store import Store

_UNSURE = "too few games to tell"
_SHORT_SCALE = 6
_NUMBER = re.compile(r"[+-]?[\d.,]*")


@dataclass(frozen=True)
class Marks:
    columns: Sequence[str]
    rows: list[Row]
    roster: Roster | None
    kept: list[Sequence[str]]  # each row's fields of the roster
    unsure: list[str]  # the students whose games are too few to tell their level
    problems: Mapping[str, str]  # why each broken one is
    sentences: Mapping[str, str]  # the mark of each student who handed something in, for a page
    notes: list[str]

    def table(self) -> Iterator[list[object]]:
        """Yields the rows of marks.csv: the roster's columns, and then ours."""
        theirs = self.roster.columns if self.roster else []
        ours = [column for column in self.columns if column != "student" or column not in theirs]
        yield [*(f"roster_{column}" if column in ours else column for column in theirs), *ours]
        for row, kept in zip(self.rows, self.kept, strict=True):
            kept = kept or [row["student"] * (column == "student") for column in theirs]
            # A spreadsheet runs no number, so a negative one needs no guard.
            fields = (UserString(it) if _NUMBER.fullmatch(it) else it for it in kept)
            yield [*fields, *map(row.get, ours)]


def _levels(typed: str, store: Store, results: Results) -> dict[str, str]:
    """Returns each level's mark by its entrant, the best first."""
    levels = {}
    for item in filter(str.strip, re.split(r",(?!\d)", typed)):
        name, _, mark = (part.strip() for part in item.rpartition("="))
        if not (name and mark):
            raise InputError(f"expected NAME=MARK, as in easy=50,hard=90, got {values.shown(item)}")
        try:
            name = name_among(name, [spec.name for spec in store.config.strategy])
        except InputError:
            raise InputError(
                f"{values.shown(name)} did not play; enter it with -s, and --reuse keeps the rest"
            ) from None
        if name in levels:
            raise InputError(f"{name} is given twice")
        if name in store.plan.too_lucky or results.figures(name)["faults"]:
            raise InputError(f"{name} faulted or peeked, so nobody can be measured by it")
        levels[name] = mark
    if not levels:
        raise InputError("expected NAME=MARK, as in easy=50,hard=90")
    ranked = sorted(levels, key=results.weakness)
    try:
        numbers = {
            name: values.real(mark.strip("%").replace(",", "."), -1e9, 1e9)
            for name, mark in levels.items()
        }
    except InputError:  # grades such as A go by strength alone
        return {name: levels[name] for name in ranked}
    ranked.sort(key=lambda name: -numbers[name])
    top, bottom = ranked[0], ranked[-1]
    # On some short scales, such as the German one, a lower number is a better mark.
    if any(test.verdict == "worse" for test in results.tests(top, bottom)):
        ranked.reverse()
    elif numbers[top] <= _SHORT_SCALE and results.weakness(top) > results.weakness(bottom):
        raise InputError(
            f"{top} and {bottom} are too close to tell whether {levels[top]} or {levels[bottom]} "
            "is the better mark; play more games, or add a level that is far weaker"
        )
    return {name: levels[name] for name in ranked}


def _problems(store: Store, results: Results) -> dict[str, str]:
    """Returns the first fault of each bot that finished no game without one."""
    seats, found = seats_of(store.config), dict[str, str]()
    sides = len(seats) // len(store.config.lanes)
    broken = set(filter(results.is_broken, set(seats)))
    for batch in store.reader.batches(kinds=[Fault]) if broken else ():
        for lane, fault in batch.noted(Fault):
            found.setdefault(seats[lane * sides + fault.side], fault.detail.removeprefix(NO_START))
        if found.keys() >= broken:
            break
    return {name: found.get(name, "") for name in broken}


def _sentence(row: Row, level: Reached | None) -> str:
    if not (level and level.name):
        return "It reached none of the levels." if level else ""
    doubt = " More games might lower that." * level.is_unsure
    return f"Mark {row['mark']}: it is not shown to be worse than {level.name}.{doubt}"


def _with_roster(
    rows: list[Row], roster: Roster | None, keys: Mapping[str, str]
) -> list[tuple[Row, Sequence[str]]]:
    """Returns the rows in the roster's order, and then those of students who are not in it."""
    if not roster:
        return [(row, ()) for row in rows]
    places = match(roster, keys)
    found = {places.get(row["student"]): row for row in rows}
    enrolled = (
        (found.get(place) or {"student": roster.name(own), "status": "missing"}, own)
        for place, own in enumerate(roster.rows)
    )
    return [*enrolled, *((row, ()) for row in rows if row["student"] not in places)]


def find_marks(store: Store, typed_levels: str | None, gradebook: Path | None) -> Marks:
    if not store.plan.complete:
        raise InputError(unfinished(store.folder))
    roster, too_lucky = read_roster(gradebook) if gradebook else None, store.plan.too_lucky
    results = ContestResults(store) if store.kind == "contest" else RunResults(store)
    with blaming("--levels"):
        levels = {} if typed_levels is None else _levels(typed_levels, store, results)
    bots = (s for s in store.config.strategy if s.source and (s.submission or s.name not in levels))
    if not (keys := {s.name: s.submission.student if s.submission else s.name for s in bots}):
        raise InputError(f"{store.folder} has no students; enter them with --submissions")
    problems, times = _problems(store, results), read_move_seconds(store.manifest)
    rows, sentences, noted = list[Row](), dict[str, str](), defaultdict[str, list[str]](list)
    for name in keys:
        status = "peeking" if name in too_lucky else "broken" if name in problems else "ok"
        row, level = {"student": name, "status": status, **results.figures(name)}, None
        if status != "ok":
            row |= dict.fromkeys(results.columns)
        elif levels and (level := reached(results, name, list(levels))):
            row |= {"level": level.name, "mark": levels.get(level.name or "")}
            noted["unsure" if level.is_unsure else "" if level.name else "below"].append(name)
        elif levels:
            noted["unmet"].append(name)
        row["note"] = problems.get(name) or (_UNSURE if level and level.is_unsure else None)
        row["seconds"] = Precise(times[name]) if name in times else None
        rows.append(textio.rounded(row))
        sentences[name] = _sentence(row, level)
    merged = _with_roster(rows, roster, keys)
    noted["strangers"] = [row["student"] for row, kept in merged if roster and not kept]
    noted["missing"] = [row["student"] for row, _ in merged if row["status"] == "missing"]
    more = f"{resume_command(store.folder)} --{store.config_type.unit_key} {4 * store.plan.units}"
    words = {
        "unsure": f"The games are too few to tell these students' level from the next one down, so "
        f"their marks may be too high. After `{more}`, mark again",
        "below": "These are worse than every level, and so have no mark",
        "unmet": "These did not meet every level, and so have no mark; let every two players meet",
        "missing": "These handed in nothing",
        "strangers": "These are not in the roster",
    }
    notes = [f"{text}: {listed(noted[key])}." for key, text in words.items() if noted[key]]
    if roster and noted["strangers"] and not "".join(noted["missing"]).isascii():
        notes.append(f"If names look garbled, save {roster.path} as CSV UTF-8.")
    columns = ["student", "status", *results.columns, "faults", "seconds", "level", "mark", "note"]
    own_problems = {name: problems[name] for name in keys if name in problems}
    rows, kept = [row for row, _ in merged], [kept for _, kept in merged]
    return Marks(columns, rows, roster, kept, noted["unsure"], own_problems, sentences, notes)
