"""A shot log: its rules, then a shot a line. What is read here is a position that can arise."""

import bisect
import dataclasses
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.game.fit import check_fits, is_impossible
from simcli.game.notation import Cell, Shot, content_lines, parse_shot
from simcli.game.rules import Rules, fleet_text, parse_rules
from simcli.game.sea import sea_for

_RULES_LINE = re.compile(r"rules\b[\s:,;=]*(.*)")


@dataclass(frozen=True)
class Log:
    rules: Rules
    shots: tuple[Shot, ...] = ()

    def __str__(self) -> str:
        return "".join(f"{line}\n" for line in (f"rules {self.rules}", *self.shots))

    @property
    def hits(self) -> set[Cell]:
        return {shot.cell for shot in self.shots if shot.answer != "miss"}

    @property
    def finished(self) -> bool:
        return len(self.hits) == sum(self.rules.fleet)

    def first(self, count: int) -> "Log":
        return Log(self.rules, self.shots[:count])

    def then(self, shot: Shot) -> "Log":
        """Raises unless the rules could give this answer after these shots."""
        _check_form(self, shot)
        longer = Log(self.rules, (*self.shots, shot))
        if is_impossible(longer.rules, longer.shots):
            raise _impossible(self, shot)
        return longer


def _check_form(log: Log, shot: Shot) -> None:
    """All that can be told without looking for a layout."""
    rules, cell = log.rules, shot.cell
    sea_for(rules).fields_of(shot)
    if any(earlier.cell == cell for earlier in log.shots):
        raise InputError(f"{cell} was already shot")
    if shot.answer != "sunk":
        return
    if rules.sunk == "silent":
        raise InputError(f"with --sunk silent no sinking is announced; write '{cell} hit'")
    if rules.sunk == "reveal" and not shot.ship:
        raise InputError(
            "with --sunk reveal a sinking names the ship's ends, as in 'D5 sunk D4-D5'; "
            "if only its length is told, use --sunk length and 'D5 sunk 2'"
        )
    if rules.sunk == "length" and (shot.ship or shot.length is None):
        raise InputError(
            "with --sunk length a sinking gives only the ship's length, "
            f"as in '{cell} sunk {shot.length or rules.fleet[-1]}'"
        )
    if shot.ship and cell not in shot.ship.cells:
        raise InputError(f"the ship {shot.ship} does not lie on {cell}")
    if shot.length not in rules.fleet:
        raise InputError(f"the fleet {fleet_text(rules.fleet)} has no ship of length {shot.length}")


def _impossible(log: Log, shot: Shot) -> InputError:
    ship = shot.ship.cells if shot.ship else []
    unhit = [cell for cell in ship if cell != shot.cell and cell not in log.hits]
    sunk = sum(earlier.length == shot.length for earlier in log.shots)
    if unhit:
        cause = f"{unhit[0]} has not been hit"
    elif shot.length and sunk == log.rules.fleet.count(shot.length):
        cause = f"every ship of length {shot.length} is already sunk"
    else:
        cause = f"no layout fits it and the shots before it (rules {log.rules})"
    return InputError(f"'{shot}' is impossible: {cause}")


def _agreed_rules(line: str, given: Mapping[str, Any]) -> Rules:
    stated = parse_rules(line)
    rules = Rules(**{**given, **stated})
    for key, value in given.items():
        if dataclasses.replace(rules, **{key: value}) != rules:
            raise InputError(f"--{key} contradicts the log's rules, {rules}; drop one of the two")
    return rules


def parse_log(text: str, source: str, given: Mapping[str, Any]) -> Log:
    """`given` holds the fields of Rules that the user set. An error names the first wrong line."""
    lines = list(content_lines(text))
    if lines and (opening := _RULES_LINE.fullmatch(values.folded(lines[0][1]))):
        with blaming(f"{source}, line {lines.pop(0)[0]}"):
            rules = _agreed_rules(opening[1], given)
            check_fits(rules)
    else:
        rules = Rules(**given)
        check_fits(rules)

    log, problem = Log(rules), None
    for _, line in lines:
        try:
            if _RULES_LINE.match(values.folded(line)):
                raise InputError("the rules come once, before the first shot; a log holds one game")
            shot = parse_shot(line)
            _check_form(log, shot)
        except InputError as error:
            problem = error
            break
        log = Log(rules, (*log.shots, shot))

    good = len(log.shots)
    # A search can be slow in a crowded sea, so it is not repeated for every line.
    if log.shots and is_impossible(rules, log.shots):
        good = bisect.bisect_left(
            range(good - 1), True, key=lambda last: is_impossible(rules, log.shots[: last + 1])
        )
        problem = _impossible(log.first(good), log.shots[good])
    if problem:
        raise InputError(f"{source}, line {lines[good][0]}: {problem}")
    return log
