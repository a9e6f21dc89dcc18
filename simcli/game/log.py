"""Reads a shot log (its rules, then shots, a table or a grid), and checks that it is possible."""

import bisect
import contextlib
import itertools
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcli.base import textio, values
from simcli.base.errors import InputError, blaming
from simcli.game import notation
from simcli.game.grid import board_drawn, drawn_lines, read_grids, shots_drawn
from simcli.game.notation import CELL, Cell, Line, Shot, parse_shot, words_in
from simcli.game.rules import SUNK, TOUCHING, Rules, fleet_text, parse_rules, placements_on
from simcli.game.sea import check_fits, is_impossible, sea_for
from simcli.game.table import HeadedTable, Record, read_table
from simcli.game.words import ANSWERS, DENIALS, HEADINGS, MOVE, ship_lengths

Shots = tuple[Shot, ...]

# The budget halves with each search down to a floor, so together they take a second at most.
_SEARCHES, _FIRST_BUDGET, _LEAST_BUDGET = 2000, 4_000_000, 5000


class WrongShot(InputError):
    def __init__(self, index: int, reason: str) -> None:
        super().__init__(reason)
        self.index = index  # in the log, from 0


def _hits(shots: Shots) -> set[Cell]:
    return {shot.cell for shot in shots if shot.answer != "miss"}


def is_incomplete(rules: Rules, shot: Shot) -> bool:
    """Whether it is a sinking that lacks the ship or the length which the rules tell."""
    told = shot.ship if rules.sunk == "reveal" else shot.length
    return shot.answer == "sunk" and not told and rules.sunk != "unnamed"


class SinkingResolver:
    """Works out which ship each bare `sunk` sank. An undecided search counts as possible."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._budgets = (max(_FIRST_BUDGET >> n, _LEAST_BUDGET) for n in range(_SEARCHES))

    def resolve(self, shots: Shots) -> Shots:
        """Returns the shots with every sinking in full. Raises for the first that is at fault."""
        while (index := self._first_incomplete(shots)) is not None:
            ways = self._completions(shots, index)
            if len(ways) > 1:
                ways = [way for way in ways if self._may_be_possible(way)]
            if not ways:
                raise self._first_wrong(shots)
            if len(ways) > 1:
                raise WrongShot(index, self._question(shots[index], [way[index] for way in ways]))
            [shots] = ways
        self.check_possible(shots)
        return shots

    def check_possible(self, shots: Shots) -> None:
        if shots and self._is_impossible(shots):
            raise self._first_wrong(shots)

    def _is_impossible(self, shots: Shots) -> bool:
        if self._first_incomplete(shots) is None:
            return is_impossible(self._rules, shots)
        return not self._may_be_possible(shots)

    def _first_incomplete(self, shots: Shots) -> int | None:
        return next((n for n, shot in enumerate(shots) if is_incomplete(self._rules, shot)), None)

    def _completions(self, shots: Shots, index: int) -> list[Shots]:
        """Returns the shots with this sinking completed in each way that earlier hits allow."""
        before, shot, after = shots[:index], shots[index], shots[index + 1 :]
        sunk_cells = {cell for earlier in before if earlier.ship for cell in earlier.ship.cells}
        column, row = shot.cell
        open_hits = _hits((*before, shot)) - sunk_cells
        in_line = {cell for cell in open_hits if cell.column == column or cell.row == row}
        told = dict.fromkeys(
            Shot(shot.cell, "sunk", len(cells), ship if self._rules.sunk == "reveal" else None)
            for ship, cells in placements_on(in_line, self._rules.fleet).items()
            if shot.cell in cells and shot.length in (None, len(cells))
        )
        return [(*before, sinking, *after) for sinking in told]

    def _may_be_possible(self, shots: Shots) -> bool:
        if not (budget := next(self._budgets, 0)):
            return True
        index = self._first_incomplete(shots)
        # A miss says the same whenever it comes, and the later ones end a wrong guess sooner.
        told = (s for n, s in enumerate(shots) if index is None or n < index or s.answer == "miss")
        if sea_for(self._rules).position(told).is_possible(budget) is False:
            return False
        return index is None or any(map(self._may_be_possible, self._completions(shots, index)))

    def _question(self, shot: Shot, ways: list[Shot]) -> str:
        choices = " or ".join(sorted(f"'{way}'" for way in ways))
        hint = "; if only lengths are told, use --sunk length"
        if not shot.length:
            hint = "; if the game says only 'sunk', use --sunk unnamed"
            if self._rules.touching == "allowed":
                hint += "; if ships may not touch, use --touching apart"
        return f"which ship sank? Write {choices}{hint}"

    def _first_wrong(self, shots: Shots) -> WrongShot:
        # A search can be slow in a crowded sea, so it is not repeated for every shot.
        index = bisect.bisect_left(
            range(len(shots) - 1), True, key=lambda last: self._is_impossible(shots[: last + 1])
        )
        cause = next(self._causes(shots[: index + 1]))
        return WrongShot(index, f"'{shots[index]}' is impossible: {cause}")

    def _causes_in_length(self, shot: Shot, length: int, before: Shots) -> Iterator[str]:
        alike = [each for each in before if each.length == length]
        ships = self._rules.fleet.count(length)
        if sum(each.answer == "sunk" for each in alike) >= ships:
            yield f"every ship of length {length} is already sunk"
        if self._rules.sunk != "named":
            return
        for each in alike if ships == 1 else ():
            gaps = sorted(abs(a - b) for a, b in zip(each.cell, shot.cell, strict=True))
            if gaps[0] or gaps[1] >= length:
                yield f"the ship of length {length} cannot lie on both {each.cell} and {shot.cell}"
        if shot.answer == "hit" and (length == 1 or len(alike) + 1 == ships * length):
            yield f"it is that ship's last cell; write '{shot.cell} sunk {length}'"

    def _causes(self, shots: Shots) -> Iterator[str]:
        """Yields reasons why the last shot is impossible, the plainest first."""
        rules, shot = self._rules, shots[-1]
        for cell in shot.ship.cells if shot.ship else ():
            if cell not in _hits(shots):
                yield f"{cell} has not been hit"
        if shot.length:
            yield from self._causes_in_length(shot, shot.length, shots[:-1])
        if shot.answer == "sunk" and not self._completions(shots, len(shots) - 1):
            yield f"the hits up to it make no such ship of the fleet {fleet_text(rules.fleet)}"
        yield f"no layout fits it and the shots before it (rules {rules})"


_RULES_LINE = re.compile(r"rules\b[\s:,;=]*(.*)")
# The `#` of `#1 E5 miss`, which may number a move or comment it out.
_NUMBER_SIGN = re.compile(rf"(?im)^[ \t\"]*#(?= ?\d+[^\w\n]+(?:{CELL}|(?:{'|'.join(ANSWERS)})\b))")
_TABLE_ROLES = [
    {*cell, answer} for cell in (["cell"], ["row", "column"]) for answer in ("answer", "hit")
]
_YES, _NO = {"yes", "y", "true", "1", "x"}, {"no", "n", "false", "0"}
_AFLOAT = {*_NO, *DENIALS, "not yet", "not sunk"}


@dataclass(frozen=True)
class Log:
    """One player's shots at one fleet, with their answers."""

    rules: Rules
    shots: tuple[Shot, ...] = ()

    def __str__(self) -> str:
        return "".join(f"{line}\n" for line in (f"rules {self.rules}", *self.shots))

    @property
    def hits(self) -> set[Cell]:
        return _hits(self.shots)

    @property
    def unshot(self) -> list[Cell]:
        """In reading order."""
        shot = {shot.cell for shot in self.shots}
        return [cell for cell in sea_for(self.rules).cells if cell not in shot]

    @property
    def finished(self) -> bool:
        return len(self.hits) == sum(self.rules.fleet)

    @property
    def shots_left(self) -> int | None:
        """Of the shot limit, or None without one."""
        return (limit := self.rules.shot_limit) and max(0, limit - len(self.shots))

    @property
    def afloat(self) -> tuple[int, ...]:
        """The lengths of the ships that are not known to have sunk."""
        return sea_for(self.rules).position(self.shots).afloat()

    @property
    def named_hits(self) -> dict[Cell, int]:
        """Under `named`, the length told at each hit that is not known to be on a sunk ship."""
        if self.rules.sunk != "named":
            return {}
        sea = sea_for(self.rules)
        cells = {sea.cells[index] for index in sea.position(self.shots).open_hits()}
        hits = (shot for shot in self.shots if shot.answer == "hit" and shot.cell in cells)
        afloat = self.afloat
        return {shot.cell: shot.length for shot in hits if shot.length and shot.length in afloat}

    def first(self, count: int) -> "Log":
        return Log(self.rules, self.shots[:count])

    def then(self, shot: Shot) -> "Log":
        """Returns the log with one more shot. Raises unless the rules could give its answer."""
        return Log(self.rules, SinkingResolver(self.rules).resolve(self.plus(shot).shots))

    def plus(self, shot: Shot) -> "Log":
        """Like `then`, but raises only for what shows without a search for a layout."""
        _check_form(self, shot)
        return Log(self.rules, (*self.shots, shot))


def limit_words(log: Log) -> str:
    """Returns a clause on whether a finished game kept to its shot limit, if it has one."""
    if not (limit := log.rules.shot_limit):
        return ""
    return f", {'within' if len(log.shots) <= limit else 'over'} the limit of {limit}"


def names_for(rules: Rules, text: str) -> Mapping[str, int] | None:
    """Returns the `names` with which `parse_shot` reads a line of this text."""
    return ship_lengths(values.folded(text)) if rules.sunk == "named" else None


def _check_form(log: Log, shot: Shot) -> None:
    rules, cell = log.rules, shot.cell
    sea_for(rules).fields_of(shot)
    if any(earlier.cell == cell for earlier in log.shots):
        raise InputError(f"{cell} was already shot")
    if shot.answer == "miss" or (shot.answer == "hit" and rules.sunk != "named"):
        return
    if rules.sunk == "named" and (shot.ship or (shot.answer == "hit" and shot.length is None)):
        length = shot.length or rules.fleet[len(rules.fleet) // 2]
        boxed = ", or its name: Carrier, Battleship, Cruiser, Submarine or Destroyer"
        raise InputError(
            f"with --sunk named a hit gives {'only ' * bool(shot.ship)}its ship's length, as in "
            f"'{cell} {shot.answer} {length}'{boxed * (rules.fleet == Rules.fleet)}"
        )
    if rules.sunk == "silent":
        raise InputError(f"with --sunk silent no sinking is announced; write '{cell} hit'")
    if rules.sunk == "unnamed" and shot.length is not None:
        raise InputError(f"with --sunk unnamed a sinking tells of no ship; write '{cell} sunk'")
    if rules.sunk == "length" and shot.ship:
        raise InputError(
            "with --sunk length a sinking gives only the ship's length, "
            f"as in '{cell} sunk {shot.length}'"
        )
    if shot.ship and cell not in shot.ship.cells:
        raise InputError(f"the ship {shot.ship} does not lie on {cell}")
    if shot.length not in (None, *rules.fleet):
        raise InputError(f"the fleet {fleet_text(rules.fleet)} has no ship of length {shot.length}")


def _agreed_rules(line: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Merges a log's rules line with the rules that were given. Raises if they conflict."""
    merged = {**given, **parse_rules(line)}
    for key in (key for key, value in given.items() if merged[key] != value):
        flag, rules = f"--{key.replace('_', '-')}", Rules(**merged)
        raise InputError(f"{flag} contradicts the log's rules, {rules}; drop one of the two")
    return merged


def _from_lines(rules: Rules, lines: Sequence[Line], source: str) -> Log:
    lines = list(itertools.dropwhile(lambda line: _is_heading(line[1]), lines))
    # Past one shot for each cell, a line is wrong whatever it says.
    texts = [text for _, text in lines[: rules.board.cells + 1]]
    try:
        return _parse_shots(rules, texts)
    except WrongShot as wrong:
        raise InputError(f"{source}, line {lines[wrong.index][0]}: {wrong}") from None


def _parse_shots(rules: Rules, texts: Sequence[str]) -> Log:
    log, sinkings, doubtful = Log(rules), SinkingResolver(rules), notation.doubtful_letters(texts)
    names = names_for(rules, " ".join(text[: notation.LONGEST_LINE] for text in texts))
    for index, text in enumerate(texts):
        try:
            if _RULES_LINE.match(values.folded(text)):
                raise InputError("the rules come once, before the first shot; a log holds one game")
            log = log.plus(parse_shot(text, doubtful, names=names))
        except InputError as error:
            sinkings.check_possible(log.shots)  # an earlier shot that is impossible comes first
            raise WrongShot(index, str(error)) from None
    return Log(rules, sinkings.resolve(log.shots))


def _is_shot(line: str) -> bool:
    """Whether the line has an answer. One letter is not enough: `A 1 h` may begin a grid."""
    return any(len(word) > 1 and word in ANSWERS for word in words_in(values.folded(line)))


def _is_heading(line: str) -> bool:
    words = set(words_in(values.folded(line)))
    if {"hit", "miss"} <= words:  # as in `Hit/Miss`
        words -= {"hit", "miss", "sunk"}
    return words <= HEADINGS.keys() - ANSWERS and not re.search(r"\d|^\W*$", line)


def _is_title(line: str) -> bool:
    """Whether a line above a table can be skipped, because it states no rule and no shot."""
    rule = rf"\d ?[x×*] ?\d|\d(,\d){{2}}|\b(rules|{'|'.join((*TOUCHING, *SUNK))})\b"
    return not (re.search(rule, values.folded(line)) or _is_shot(line))


def _without_number_signs(text: str, source: str) -> str:
    """Removes each `#` that numbers a move, so that it is not taken for a comment."""
    text = re.sub(rf"(?im)^([^\w\n#]*{MOVE} *)#(?= ?\d)", r"\1", text)
    signs = list(_NUMBER_SIGN.finditer(text))
    shots = [
        line for _, line in notation.content_lines(text) if _is_shot(line) and not _is_heading(line)
    ]
    tight = [sign for sign in signs if text[sign.end()] != " "]
    if not signs or (shots and (not tight or all(line[0].isdigit() for line in shots))):
        return text
    if not shots and tight == signs:
        return _NUMBER_SIGN.sub("", text)
    line = text.count("\n", 0, (tight or signs)[0].start()) + 1
    raise InputError(
        f"{source}, line {line}: does # number this shot or comment it out? Remove the # to keep "
        "the shot, or write ## to leave it out"
    )


def _shot_text(record: Record) -> str:
    """Returns a table's row as a line of a log, or an empty text if it holds no shot."""
    worded = [field for field in record["cell"] if words_in(field)]  # not the move's number
    cells = [field for field in worded if re.search(CELL, field)] or worded
    answers, details = record["answer"], [*record["ship"], *record["length"]]
    for field in [] if answers else map(values.folded, record["hit"]):
        answers.append("hit" if field in _YES else "miss" if field in _NO else field)
    for field in map(values.folded, record["sunk"]):
        if field not in _AFLOAT and not {*map(values.folded, answers)} & {"miss", "m"}:
            answers, details = ["sunk"], details + [field] * (field not in {*_YES, "sunk"})
    return " ".join([*(cells or record["cell"]), *answers, *details]) if cells or answers else ""


def _table_lines(table: HeadedTable, source: str) -> list[Line]:
    lines, first = [], dict[str, str]()
    for number, record in table.records:
        if not (line := _shot_text(record)):
            continue
        for role in ("player", "game"):
            for name in record[role][:1]:
                if values.folded(first.setdefault(role, name)) != values.folded(name):
                    raise InputError(
                        f"{source}, line {number}: the table has two {role}s, "
                        f"{values.shown(first[role])} and {values.shown(name)}; a log holds the "
                        f"shots of one player at one fleet, so keep the rows of one {role}"
                    )
        lines.append((number, line))
    return lines


def log_text(given: object) -> tuple[str, str]:
    """Returns the text and the name of a log that is given as a file, a text or lines."""
    # A shot is two words, so one can only be the name of a file.
    if isinstance(given, os.PathLike) or (
        isinstance(given, str) and (re.fullmatch(r"[^\s,;|]+", given) or os.path.isfile(given))  # noqa: PTH113 (Path's may raise)
    ):
        with blaming(source := os.fspath(given)):
            return textio.read_file(Path(given)), source
    lines = given.splitlines() if isinstance(given, str) else () if given is None else given
    if not isinstance(lines, Iterable):
        raise InputError(f"expected a log's lines, its text or its file, got {values.shown(given)}")
    return "\n".join(str(line).rstrip("\r\n") for line in lines), "position"


def parse_log(text: str, source: str, given: Mapping[str, Any]) -> Log:
    """Reads a log, under the fields of Rules in `given`. An error names the first wrong line."""
    text = _without_number_signs(text, source)
    lines = list(notation.content_lines(text))
    opening = _RULES_LINE.fullmatch(values.folded(lines[0][1])) if lines else None
    rules_end = lines.pop(0)[0] if opening else 0
    with blaming(f"{source}, line {rules_end}") if opening else contextlib.nullcontext():
        given = _agreed_rules(opening[1], given) if opening else given
        listed = lines and _is_shot(lines[0][1])
        # `solve` draws a named hit on a 3-ship as X3.
        grid_text = re.sub(r"(?i)[x×](?=\d)", "", text) if given.get("sunk") == "named" else text
        if "board" not in given and not listed:
            given = {**given, "board": board_drawn(grid_text, rules_end)}
        check_fits(rules := Rules(**given))

    if table := read_table(text, rules.board, source, _TABLE_ROLES):
        above = [(n, line) for n, line in lines if n < table.line and not _is_title(line)]
        return _from_lines(rules, above + _table_lines(table, source), source)
    if listed or not (drawn := drawn_lines(grid_text, rules.board, rules_end)):
        return _from_lines(rules, lines, source)
    grid, *others = itertools.islice(read_grids(drawn, rules.board, source), 2)
    if others:
        raise InputError(f"{source}, line {others[0].line}: a second grid; a position is one")
    with blaming(f"{source}, the grid at line {grid.line}"):
        return Log(rules, shots_drawn(grid.marks, rules))
