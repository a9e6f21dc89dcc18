"""A bot in a process of its own, which speaks the bot protocol. docs/protocol.md defines it."""

import array
import collections
import contextlib
import functools
import re
from collections.abc import Iterator, Sequence

from simcli.base import values
from simcli.base.errors import InputError
from simcli.game.layouts import read_layout
from simcli.game.notation import Cell, Layout, Shot, layout_text, leading_cell, listed_cells
from simcli.game.placer import Placer
from simcli.game.rules import Firing, Rules, is_salvo
from simcli.game.sea import Sea, sea_for
from simcli.players import faults
from simcli.players.bots.process import BotProcess
from simcli.players.bots.refereeing import TRAIL_BYTES, Trail, fleet_indices, referee_game
from simcli.players.bots.source import ProgramSource
from simcli.players.faults import BotFault, BotLog, Limits, reason_for
from simcli.players.notes import Fault, Moves
from simcli.players.player import Played, Player, Seat, bot_seed

GREETING = "battlesim 1\n"
ABILITIES = frozenset({"place", "watch", "salvo"})

_LINES_KEPT = 6
BANNER_LINES = 1000
_SHOT_ALONE = re.compile(rb"\s*[A-Za-z]\d{1,2}\s*")


def _text(line: bytes) -> str:
    """Without any comment."""
    return line.decode("utf-8-sig", "replace").partition("#")[0]


@functools.lru_cache(maxsize=1 << 12)
def _first_word(line: bytes) -> str:
    """Empty for a blank line or a comment."""
    words = _text(line).split()
    return words[0] if words else ""


@functools.lru_cache(maxsize=1 << 12)
def _cell(line: bytes) -> Cell:
    return leading_cell(line.decode("utf-8-sig", "replace"))


def is_ready(line: bytes) -> bool:
    return _first_word(line).lower() == "ready"


@functools.lru_cache(maxsize=16)
def _plain_replies(sea: Sea) -> dict[bytes, Cell]:
    return {f"{cell}{end}".encode(): cell for cell in sea.cells for end in ("\n", "\r\n")}


class Program(Player):
    """Its time runs only from a request to its answer, so a slow opponent costs it nothing."""

    def __init__(
        self,
        source: ProgramSource,
        rules: Rules,
        limits: Limits,
        log: BotLog,
        shared: int | None = None,
    ) -> None:
        self.trail = Trail(bytearray(TRAIL_BYTES))
        self._sea, self._limits, self._faulted = sea_for(rules), limits, False
        self._exchange: collections.deque[str | bytes] = collections.deque(maxlen=_LINES_KEPT)
        self._pending = ""  # goes out with the next request, to save a write
        self._process = BotProcess(source, log, limits.finest, shared)
        self._clock, self._log = self._process.clock, log
        self._note = self._exchange.append
        self._wire, self._plain_replies = self._process.wire, _plain_replies(self._sea)

    def await_ready(self) -> None:
        """A banner may come first, and goes to the log."""
        deadline, banner = self._clock.now() + self._limits.start, b""
        self._send(GREETING)
        for _ in range(BANNER_LINES):
            if (line := self._await_line(deadline)) is None:
                limit = f"{self._limits.start:.3g} s"
                hint = self._hint() or (
                    f"its last line was {self._shown(banner)}" if banner else ""
                )
                raise BotFault("timeout", f"did not answer 'ready' within {limit}", hint)
            if is_ready(line):
                self._take_abilities(line)
                return
            if _SHOT_ALONE.fullmatch(line):
                break
            self._log.add(line + b"\n")
            banner = line
        raise BotFault("protocol", f"answered {self._shown(line or b'')} where 'ready' was due")

    def play(self, seed: int, games: range, placer: Placer, record: bool = False) -> Played:
        sea, shots, notes = self._sea, array.array("H"), list[Fault | Moves]()

        def note_moves(game: int, layout: Layout, cells: Sequence[int]) -> None:
            notes.append(Moves(game, layout_text(layout), sea.cells_text(cells)))

        try:
            for game, (layout, cells) in enumerate(
                self.play_each(seed, games, placer), games.start
            ):
                note_moves(game, layout, cells)
                shots.append(len(cells))
        except BotFault as fault:
            self._faulted, game = True, games[len(shots)]
            layout = sea.deal(seed, game, placer)
            fired = list(dict.fromkeys(i for i in self.trail.indices() if i < len(sea.cells)))
            # The game may be over, as when a bot's `end_game` fails.
            over = fleet_indices(sea, layout) <= set(fired)
            shot = len(fired) + 1 if fault.at_shot and not over else None
            note_moves(game, layout, fired)
            notes.append(Fault(game, shot, fault.kind, str(fault)))
            shots.append(len(sea.cells))
        return Played(memoryview(shots), tuple(notes))

    def play_each(self, seed: int, games: range, placer: Placer) -> Iterator[tuple[Layout, bytes]]:
        """Each game's layout and cells. After a fault, `trail` has that game's cells."""
        for game in games:
            layout = self._sea.deal(seed, game, placer)
            yield layout, referee_game(self, self._sea, layout, seed, game, self.trail)

    def close(self, politely: bool) -> None:
        farewell = f"{self._pending}quit\n" if politely and not self._faulted else ""
        self._process.close(farewell.encode())

    def kill(self) -> None:
        self._process.kill()

    def exchange(self) -> list[str]:
        return [
            f"> {line}" if isinstance(text, str) else f"< {line}"
            for text in self._exchange
            for line in (
                text if isinstance(text, str) else text.decode(errors="replace")
            ).splitlines()
        ]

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
                f"it must answer `{GREETING.strip()}` with `{ready}`, and `shoot 3` with that many "
                "cells on one line, as in `A1 C7 J2`",
            )

    def begin_series(self, duels: int) -> None:
        if "watch" in self.abilities:
            self._pending += f"series {duels}\n"

    def start(self, seed: int, game: int, seat: Seat | None = None) -> None:
        duel = f" {seat.firing} {'first' if seat.first else 'second'}" if seat else ""
        self._pending += f"game {self._sea.rules} {bot_seed(seed, game)}{duel}\n"
        self._wire.seconds_left = self._limits.game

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
            detail = f"answered {self._shown(line)}, which is no cell"
            raise BotFault("protocol", detail, reason_for(error)) from None

    def choose_salvo(self, count: int) -> Sequence[Cell]:
        self._send(f"shoot {count}\n")
        line = self._await_move("salvo", count)
        with contextlib.suppress(KeyError):
            return [self._plain_replies[word + b"\n"] for word in line.split()]
        try:
            return listed_cells(line.decode("utf-8-sig", "replace"), count)
        except InputError as error:
            detail = f"answered {self._shown(line)}, which is no list of cells such as A1 C7 J2"
            raise BotFault("protocol", detail, reason_for(error)) from None

    def record(self, shot: Shot) -> None:
        self._pending += f"{shot.text}\n"

    def incoming(self, shot: Shot) -> None:
        if "watch" in self.abilities:
            self._pending += f"incoming {shot.text}\n"

    def end_duel(self, won: bool, layout: Layout | None) -> None:
        if "watch" in self.abilities:
            shown = f" {layout_text(layout)}" if layout else ""
            self._pending += f"result {'won' if won else 'lost'}{shown}\n"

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
        self._exchange.append(text)
        self._process.send(text.encode())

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
        return f"it wrote {self._shown(line)} without ending the line" if held else ""

    @staticmethod
    def _shown(line: bytes) -> str:
        return values.shown(line.decode(errors="replace").strip())
