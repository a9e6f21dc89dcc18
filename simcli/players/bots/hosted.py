"""Starts a Python bot's host and watches it. The host's side is in host.py."""

import mmap
import pickle
import sys
import tempfile
from collections.abc import Iterator

from simcli.game.placer import Placer
from simcli.game.rules import Rules
from simcli.players import faults
from simcli.players.bots import clock
from simcli.players.bots.program import Program
from simcli.players.bots.refereeing import TRAIL_BYTES, Trail
from simcli.players.bots.source import PythonSource
from simcli.players.faults import FAULT_KINDS, BotFault, BotLog, Limits

# -P keeps the current folder off sys.path; -u loses nothing that was printed before a crash.
_HOST = (sys.executable, "-P", "-u", "-m", "simcli.players.bots.host")
# With a fixed hash seed, sets of names come in the same order in every process.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace"}

_LOOK_SECONDS = 0.02
_FAULT_WORDS = {kind.encode(): kind for kind in FAULT_KINDS}


def _stray_line() -> BotFault:
    return BotFault("protocol", "wrote to a file descriptor that is not its own")


class Hosted(Program):
    """The host referees whole games itself. Its trail is shared, so a shot costs no message."""

    def __init__(self, source: PythonSource, rules: Rules, limits: Limits, log: BotLog) -> None:
        with tempfile.TemporaryFile() as file:
            file.truncate(TRAIL_BYTES)
            shared = file.fileno()
            super().__init__((*_HOST, str(shared)), rules, limits, log, _ENVIRONMENT, [shared])
            self.trail = Trail(mmap.mmap(shared, TRAIL_BYTES))
        self._process.send(pickle.dumps((source, rules)))

    def await_ready(self) -> None:
        self._expect(b"ready", "load")

    def play_each(self, seed: int, games: range, placer: Placer) -> Iterator[int]:
        self._process.send(b"play\n" + pickle.dumps((seed, games, placer)))
        self._expect(b"dealing", "deal")
        for _ in games:
            if not (line := self._await_game()).isdigit():
                raise _stray_line()
            yield int(line)

    def finish(self) -> None:
        if self._move("over\n") != b"ready":
            raise _stray_line()

    def exchange(self) -> list[str]:
        return []

    def _expect(self, word: bytes, doing: str) -> None:
        if (line := self._read(clock.now() + self._limits.start)) is None:
            raise BotFault("timeout", f"took over {self._limits.start:g} s to {doing}")
        if line != word:
            raise _stray_line()

    def _read(self, deadline: float) -> bytes | None:
        if (line := self._process.read_line(deadline)) and line.startswith(b"!"):
            word, _, detail = line[1:].partition(b" ")
            raise BotFault(_FAULT_WORDS.get(word, "protocol"), detail.decode(errors="replace"))
        return line

    def _await_game(self) -> bytes:
        limits = self._limits
        began = moved = now = clock.now()
        seen = -1
        while (line := self._read(now + min(_LOOK_SECONDS, limits.move / 4))) is None:
            now = clock.now()
            if len(self.trail) != seen:
                seen, moved = len(self.trail), now
            elif now - moved > limits.move:
                self._process.abort()  # the host logs where the bot was
                raise faults.move_timeout(limits)
            if now - began > limits.game:
                raise faults.game_timeout(limits)
        return line
