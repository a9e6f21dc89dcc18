"""`serve`: plays a built-in as a program, by the protocol that docs/protocol.md defines."""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import cast

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.game.layouts import read_layout
from simcli.game.log import Log, is_incomplete, names_for
from simcli.game.notation import layout_text, parse_cell, parse_shot
from simcli.game.placer import UNIFORM
from simcli.game.rules import FIRING, Firing, Rules, parse_firing, parse_rules, parse_shots
from simcli.game.sea import MAX_ENGINE_SEED, Hider, check_dealable, check_fits, sea_for
from simcli.players.builtin import BuiltInPlayer
from simcli.players.player import Ending, Seat
from simcli.players.spec import Spec
from simcli.settings.config import ready_spec

# These stop short of the extra words that the protocol allows at the end of a line.
_SHIP = r"[a-z]\d+(?:-[a-z]\d+)?"
_ANSWER = re.compile(rf"[a-z]\d+ (?:miss|hit(?: \d+)?|sunk(?: {_SHIP}| \d+)?)\b")
_RESULT = re.compile(rf"result (\w+)((?: {_SHIP})*)")


class ServedSeries:
    """The games against one opponent, under one set of rules."""

    def __init__(self, spec: Spec, rules: Rules, firing: Firing) -> None:
        check_fits(rules)
        self.rules, self.firing, self._spec = rules, firing, ready_spec(spec, rules)
        self._player, self._games = BuiltInPlayer(self._spec, rules), 0

    @functools.cached_property
    def _hider(self) -> Hider:
        check_dealable(self.rules, placer := self._spec.hides_by or UNIFORM)
        return Hider(self.rules, placer, self.firing)

    def start(self, seed: int, first: bool) -> None:
        self._seed, self._log, self._incoming = seed, Log(self.rules), list[int]()
        self._placed, self._games = False, self._games + 1
        self._player.start(seed, 0, Seat(self.firing, first))

    def reply(self, words: list[str]) -> str | None:
        if answer := _ANSWER.match(line := " ".join(words)):
            self._record(answer[0])
        elif words[0] == "shoot":
            return self._shoot(parse_shots(words[1]) if re.match(r"shoot \d", line) else 1)
        elif words[0] == "place":
            self._placed, placer = True, self._spec.placer
            number = self._games - 1 if placer and placer.path else 0  # a file's come in turn
            return layout_text(self._hider.deal(self._seed, number))
        elif words[0] == "incoming":
            self._incoming.append(sea_for(self.rules).index_of(parse_cell("".join(words[1:2]))))
        elif result := _RESULT.match(line):
            shown = read_layout(result[2], self.rules) if result[2] else None
            self._player.end_duel(cast(Ending, result[1]), shown)
            if self._placed:
                self._hider.watch(list(dict.fromkeys(self._incoming)))
        return None

    def _shoot(self, count: int) -> str:
        if self._log.finished or count > len(self._log.unshot):
            raise InputError("every ship is sunk" if self._log.finished else "too few cells left")
        return " ".join(map(str, self._player.choose_salvo(count)))

    def _record(self, text: str) -> None:
        if self.rules.sunk != "named":
            text = re.sub(r"hit \d+", "hit", text)
        if self.rules.sunk == "unnamed":
            text = re.sub(r"sunk .*", "sunk", text)
        shot = parse_shot(text, names=names_for(self.rules, text))
        # In a crowded sea, a needless search for a layout that fits could cost the game on time.
        add = self._log.then if is_incomplete(self.rules, shot) else self._log.plus
        self._log = add(shot)
        self._player.record(self._log.shots[-1])


def _start_game(spec: Spec, series: ServedSeries | None, words: list[str]) -> ServedSeries:
    if len(words) < 6:
        raise InputError(f"expected the rules and a seed, as in 'game {Rules()} 81723'")
    options = (word for word in words[6:] if re.fullmatch(r"limit:.*|equal-turns", word))
    rules = Rules(**parse_rules(" ".join([*words[1:5], *options])))
    firing = parse_firing(words[6]) if {"first", "second"} & {*words[7:8]} else FIRING[0]
    if not series or (series.rules, series.firing) != (rules, firing):
        series = ServedSeries(spec, rules, firing)
    series.start(values.whole(words[5], 0, MAX_ENGINE_SEED), "second" not in words)
    return series


def serve_lines(spec: Spec, lines: Iterable[str]) -> Iterator[str]:
    """Yields the replies. A line that is known but wrong raises InputError."""
    series, playing = None, False
    for number, line in enumerate(lines, 1):
        words = line.lower().split() or [""]
        with blaming(f"line {number}"):
            if words[0] == "quit":
                return
            if words[0] == "battlesim":
                yield "ready place watch salvo"
            elif words[0] == "game":
                series, playing = _start_game(spec, series, words), True
            elif words[0] in ("series", "over"):
                series, playing = series if words[0] == "over" else None, False
            elif series and playing and (reply := series.reply(words)):
                yield reply
            elif words[0] in ("place", "shoot"):
                raise InputError(f"'{words[0]}' needs a 'game' line before it")
