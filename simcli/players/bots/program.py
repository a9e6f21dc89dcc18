"""Talks to a bot in a process of its own, by the protocol that docs/protocol.md defines."""

import collections
import contextlib
import functools
import re
from collections.abc import Sequence

from simcli.base import values
from simcli.base.errors import InputError
from simcli.game.layouts import read_layout
from simcli.game.notation import Cell, Layout, Shot, layout_text, leading_cell, listed_cells
from simcli.game.placer import Placer
from simcli.game.referee import IllegalShot, Referee
from simcli.game.rules import Firing, Rules, is_salvo
from simcli.game.sea import Sea, sea_for
from simcli.players import faults
from simcli.players.bots.process import BotProcess
from simcli.players.bots.source import Source
from simcli.players.faults import BotFault, BotLog, Limits, reason_for
from simcli.players.notes import Fault, Moves
from simcli.players.player import Ending, Played, Player, Seat, bot_seed

_GREETING = "battlesim 1\n"
ABILITIES = frozenset({"place", "watch", "salvo"})

_HOW_TO_START = "it must print that once it has read its first line, and then flush its output"
_LINES_KEPT = 6
_BANNER_LINES = 1000
_SHOT_ALONE = re.compile(rb"\s*[A-Za-z]\d{1,2}\s*")


def _decoded(line: bytes) -> str:
    return line.decode("utf-8-sig", "replace").removesuffix("\r")


def _text(line: bytes) -> str:
    """Without any comment."""
    return _decoded(line).partition("#")[0]


@functools.lru_cache(maxsize=1 << 12)
def _first_word(line: bytes) -> str:
    """Empty for a blank line or a comment."""
    words = _text(line).split()
    return words[0] if words else ""


@functools.lru_cache(maxsize=1 << 12)
def _cell(line: bytes) -> Cell:
    return leading_cell(_decoded(line))


def _shown(line: bytes) -> str:
    return values.shown(line.decode(errors="replace").strip())


def is_ready(line: bytes) -> bool:
    return _first_word(line).lower() == "ready"


@functools.lru_cache(maxsize=16)
def _plain_replies(sea: Sea) -> dict[bytes, Cell]:
    return {f"{cell}{end}".encode(): cell for cell in sea.cells for end in ("\n", "\r\n")}


class Program(Player):
    """A bot that speaks the protocol. Its time runs only from each request to its answer."""

    is_python = False

    def __init__(self, source: Source, rules: Rules, limits: Limits, log: BotLog) -> None:
        # Of the solo game that was played last, even if it faulted:
        self.fired: list[int] = []  # the legal cells
        self.moves: Moves | None = None
        self.cleanup = contextlib.ExitStack()  # closed after the bot has ended
        self._sea, self._limits, self._faulted = sea_for(rules), limits, False
        self._exchange: collections.deque[str | bytes] = collections.deque(maxlen=_LINES_KEPT)
        self._pending = ""  # goes out with the next request, to save a write
        self._log, self._source = log, source
        self._note, self._plain_replies = self._exchange.append, _plain_replies(self._sea)
        self._launch()

    def _launch(self) -> None:
        self._process = BotProcess(self._source, self._sea.rules, self._limits, self._log)
        self._clock, self._wire = self._process.clock, self._process.wire
        self._counted_to = 0.0  # the wire's `seconds_left` when the log was last given the time

    def _start_clock(self) -> None:
        self._wire.seconds_left = self._counted_to = self._limits.game

    def _count_time(self, shots: int = 0) -> None:
        self._log.shots += shots
        self._log.seconds += self._counted_to - self._wire.seconds_left
        self._counted_to = self._wire.seconds_left

    def await_ready(self) -> None:
        self._send(_GREETING)
        self._read_ready()

    def time_to_ready(self) -> float:
        """Returns how long it takes to start, even if it never flushes. This ends its input."""
        self._send(_GREETING)
        self._process.end_input()
        self._read_ready()
        return self._clock.now()

    def _read_ready(self) -> None:
        """Reads up to `ready`. A banner may come first, and goes to the log."""
        deadline, banner = self._clock.now() + self._limits.start, b""
        for _ in range(_BANNER_LINES):
            if (line := self._await_line(deadline)) is None:
                limit = f"{self._limits.start:.3g} s"
                last = banner and f"its last line was {_shown(banner)}"
                hint = self._hint() or last or _HOW_TO_START
                raise BotFault("timeout", f"did not answer 'ready' within {limit}", hint)
            if is_ready(line):
                self._take_abilities(line)
                return
            if _SHOT_ALONE.fullmatch(line):
                break
            self._log.add(line + b"\n")
            banner = line
        raise BotFault("protocol", f"answered {_shown(line or b'')} where 'ready' was due")

    def play(self, seed: int, games: range, placer: Placer, record: bool = False) -> Played:
        shots, notes = list[int](), list[Fault | Moves]()
        try:
            for game in games:
                notes.append(self.play_game(seed, game, placer))
                shots.append(len(self.fired))
        except BotFault as error:
            assert self.moves is not None
            shot = len(self.fired) + 1 if error.at_shot else None
            notes += self.moves, Fault(game, shot, error.kind, str(error))
            shots.append(len(self._sea.cells))
        return Played.of(shots, notes)

    def play_game(self, seed: int, game: int, placer: Placer) -> Moves:
        """Referees one solo game. Raises BotFault."""
        layout = self._sea.deal(seed, game, placer)
        referee, self.fired = Referee(self._sea.rules, layout), []
        state, answer, keep = referee.state, referee.answer, self.fired.append
        choose, record = self.choose, self.record
        try:
            self.start(seed, game)
            while not state.won:
                record(answer(choose()))
                keep(state.cell)
            self.finish()
        except (BotFault, IllegalShot) as error:
            self._faulted, fault = True, faults.as_fault(error)
            fault.at_shot &= not state.won
            raise fault from None
        finally:
            self._count_time(len(self.fired))
            self.moves = Moves(game, layout_text(layout), self._sea.cells_text(self.fired))
        return self.moves

    def close(self, politely: bool) -> None:
        farewell = f"{self._pending}quit\n" if politely and not self._faulted else ""
        self._count_time()
        with self.cleanup:
            self._process.close(farewell.encode())

    def kill(self) -> None:
        self._process.kill()

    def exchange(self) -> list[str]:
        texts = (
            (">", text) if isinstance(text, str) else ("<", text.decode(errors="replace"))
            for text in self._exchange
        )
        return [f"{mark} {line}" for mark, text in texts for line in text.splitlines()]

    def answers_once_input_ends(self, seconds: float) -> bool:
        """A program that does has been holding its output back: exiting flushes it."""
        self._process.end_input()
        with contextlib.suppress(BotFault):
            return self._process.read_line(self._clock.now() + seconds) is not None
        return False

    def check_firing(self, firing: Firing) -> None:
        if is_salvo(firing) and "salvo" not in self.abilities:
            ready = " ".join(["ready", *sorted(self.abilities), "salvo"])
            raise BotFault(
                "protocol",
                "it does not list salvo",
                f"it must answer `{_GREETING.strip()}` with `{ready}`, and `shoot 3` with that "
                "many cells on one line, as in `A1 C7 J2`",
            )

    def begin_series(self, duels: int) -> None:
        if "watch" in self.abilities:
            self._pending += f"series {duels}\n"

    def start(self, seed: int, game: int, seat: Seat | None = None) -> None:
        duel = f" {seat.firing} {'first' if seat.first else 'second'}" if seat else ""
        terms = self._sea.rules.text_around(f" {bot_seed(seed, game, self.is_python)}{duel}")
        self._pending += f"game {terms}\n"
        self._count_time()
        self._start_clock()

    def hide(self) -> Layout | None:
        if "place" not in self.abilities:
            return None
        try:
            return read_layout(self._layout_text(self._move("place\n", "layout")), self._sea.rules)
        except InputError as error:
            raise BotFault("illegal", f"placed an illegal fleet: {error}") from None

    def choose(self) -> Cell:
        text, self._pending = self._pending + "shoot\n", ""
        if cell := self._wire.ask(text, self._plain_replies, self._note):
            return cell
        self._process.send()
        line = self._await_move("shot")
        try:
            return _cell(line)
        except InputError as error:
            detail = f"answered {_shown(line)}, which is no cell"
            raise BotFault("protocol", detail, reason_for(error)) from None

    def choose_salvo(self, count: int) -> Sequence[Cell]:
        self._send(f"shoot {count}\n")
        line = self._await_move("salvo", count)
        with contextlib.suppress(KeyError):
            return [self._plain_replies[word + b"\n"] for word in line.split()]
        try:
            return listed_cells(_decoded(line), count)
        except InputError as error:
            detail = f"answered {_shown(line)}, which is no list of cells such as A1 C7 J2"
            raise BotFault("protocol", detail, reason_for(error)) from None

    def record(self, shot: Shot) -> None:
        self._pending += f"{shot.text}\n"

    def incoming(self, shot: Shot) -> None:
        if "watch" in self.abilities:
            self._pending += f"incoming {shot.text}\n"

    def end_duel(self, ending: Ending, layout: Layout | None) -> None:
        if "watch" in self.abilities:
            shown = f" {layout_text(layout)}" if layout else ""
            self._pending += f"result {ending}{shown}\n"

    def finish(self) -> None:
        self._pending += "over\n"

    def _take_abilities(self, ready: bytes) -> None:
        self.abilities = ABILITIES.intersection(re.findall(r"\w+", _text(ready).lower()))

    def _layout_text(self, line: bytes) -> str:
        return _text(line)

    def _move(self, request: str, awaited: str) -> bytes:
        self._send(request)
        return self._await_move(awaited)

    def _await_move(self, awaited: str, moves: int = 1) -> bytes:
        limits, asked = self._limits, self._clock.now()
        allowed = moves * limits.move
        try:
            if (line := self._await_line(asked + min(allowed, self._wire.seconds_left))) is None:
                if allowed < self._wire.seconds_left:
                    raise self._move_timeout(awaited, moves)
                raise faults.GameTimeout(limits)
        except BotFault as fault:
            raise self._located(fault) from None
        self._wire.seconds_left -= max(0.0, self._clock.now() - asked)
        return line

    def _move_timeout(self, awaited: str, moves: int = 1) -> BotFault:
        return faults.move_timeout(self._limits, f"no {awaited}", self._hint(), moves)

    def _located(self, fault: BotFault) -> BotFault:
        """Adds that the program may have failed on a line that was sent along with the request."""
        request = next(text for text in reversed(self._exchange) if isinstance(text, str))
        *earlier, asked = (line.split()[0] for line in request.splitlines())
        words = [f"`{word}`" for word in ("incoming", "result", "over") if word in earlier]
        if not words or fault.kind == "protocol" or isinstance(fault, faults.GameTimeout):
            return fault
        whose = "the previous game's" if "over" in earlier else "the"
        where = f"it failed on {whose} {' or '.join(words)} line, or on the `{asked}` that followed"
        fault = BotFault(fault.kind, fault.detail, fault.hint or where)
        fault.at_shot = "over" not in earlier
        return fault

    def _send(self, request: str) -> None:
        text, self._pending = self._pending + request, ""
        self._wire.ask(text, {}, self._note)
        self._process.send()

    def _await_line(self, deadline: float) -> bytes | None:
        while (line := self._read(deadline)) is not None:
            if _first_word(line):
                self._exchange.append(line)
                return line
            if self._clock.is_past(deadline):
                break
        return None

    def _read(self, deadline: float) -> bytes | None:
        return self._process.read_line(deadline)

    def _hint(self) -> str:
        line = self._wire.unread
        held = b"\n" not in line and _first_word(line)
        return f"it wrote {_shown(line)} without ending the line" if held else ""
