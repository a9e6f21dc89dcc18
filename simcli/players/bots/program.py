"""Talks to an outside program in the bot protocol. docs/protocol.md defines it."""

import collections
import contextlib
import functools
from collections.abc import Iterator

from simcli.base import values
from simcli.base.errors import InputError
from simcli.game.notation import Cell, Shot, parse_cell
from simcli.game.placer import Placer
from simcli.game.sea import Sea
from simcli.players.bots import clock
from simcli.players.bots.allowance import Allowance
from simcli.players.bots.process import BotLog, BotProcess
from simcli.players.bots.refereeing import TRAIL_BYTES, Trail, referee_game
from simcli.players.bots.source import ProgramSource
from simcli.players.faults import BotFault, Limits

GREETING = "battlesim 1\n"

_LINES_KEPT = 6


@functools.lru_cache(maxsize=1 << 12)
def _first_word(line: bytes) -> str:
    """Empty for a blank line or a comment."""
    words = line.decode("utf-8-sig", "replace").partition("#")[0].split()
    return words[0] if words else ""


_cell = functools.lru_cache(maxsize=1 << 12)(parse_cell)
_line = functools.lru_cache(maxsize=1 << 12)("{}\n".format)


class ProgramSession:
    """One life of a program. It is the referee's player too."""

    def __init__(
        self,
        source: ProgramSource,
        sea: Sea,
        placer: Placer,
        seed: int,
        limits: Limits,
        log: BotLog,
    ) -> None:
        self.trail = Trail(bytearray(TRAIL_BYTES))
        self._sea, self._placer, self._seed, self._limits = sea, placer, seed, limits
        self._exchange: collections.deque[str | bytes] = collections.deque(maxlen=_LINES_KEPT)
        self._pending = ""  # goes out with the next request, to save a write
        self._process = BotProcess(source.words, log)

    def await_ready(self) -> None:
        line = self._ask(GREETING, clock.now() + self._limits.start)
        if line is None:
            limit = f"{self._limits.start:.3g} s"
            raise BotFault("timeout", f"did not answer 'ready' within {limit}{self._hint()}")
        if _first_word(line).lower() != "ready":
            raise BotFault("protocol", f"answered {self._shown(line)} where 'ready' was due")

    def play(self, games: range) -> Iterator[int]:
        for game in games:
            yield referee_game(self, self._sea, self._placer, self._seed, game, self.trail)

    def close(self, politely: bool) -> None:
        self._process.close(f"{self._pending}quit\n".encode() if politely else b"")

    def kill(self) -> None:
        self._process.kill()

    def exchange(self) -> list[str]:
        """The last lines sent (>) and received (<)."""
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
            return self._process.read_line(clock.now() + seconds) is not None
        return False

    def start(self, seed: int) -> None:
        self._pending += f"game {self._sea.rules} {seed}\n"
        self._allowance = Allowance(self._limits)

    def choose(self) -> Cell:
        line = self._ask("shoot\n", self._allowance.begin_move())
        if line is None:
            raise self._allowance.timeout(self._hint())
        self._allowance.end_move()
        try:
            return _cell(_first_word(line))
        except InputError:
            raise BotFault("protocol", f"answered {self._shown(line)}, which is no cell") from None

    def record(self, shot: Shot) -> None:
        self._pending = _line(shot)

    def finish(self) -> None:
        self._pending += "over\n"

    def _ask(self, request: str, deadline: float) -> bytes | None:
        text, self._pending = self._pending + request, ""
        self._exchange.append(text)
        self._process.send(text.encode())
        while (line := self._process.read_line(deadline)) is not None:
            if _first_word(line):
                self._exchange.append(line)
                return line
            if clock.now() > deadline:
                break
        return None

    def _hint(self) -> str:
        line = self._process.unfinished_line
        held = b"\n" not in line and _first_word(line)
        return f"; it wrote {self._shown(line)} without ending the line" if held else ""

    @staticmethod
    def _shown(line: bytes) -> str:
        return values.shown(line.decode(errors="replace").strip())
