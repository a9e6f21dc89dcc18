"""Starts a Python bot's host and watches it. The host's side is in host.py."""

import json
import mmap
import pickle
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

from simcli.game.notation import Cell, Shot
from simcli.game.placer import Placer
from simcli.game.sea import Sea
from simcli.players import faults
from simcli.players.bots import clock
from simcli.players.bots.allowance import Allowance
from simcli.players.bots.process import BotLog, BotProcess
from simcli.players.bots.refereeing import TRAIL_BYTES, Trail
from simcli.players.bots.source import PythonSource
from simcli.players.faults import BotFault, Limits

# -P keeps the current folder off sys.path; -u loses nothing that was printed before a crash.
_HOST = (sys.executable, "-P", "-u", "-m", "simcli.players.bots.host")
# With a fixed hash seed, sets of names come in the same order in every process.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace"}

_LOOK_SECONDS = 0.02


class HostedSession:
    """One life of a Python bot. Its trail is shared memory, so a shot costs no message.

    It can also be the player of a referee in this process, at the cost of a message a shot.
    """

    def __init__(
        self, source: PythonSource, sea: Sea, placer: Placer, seed: int, limits: Limits, log: BotLog
    ) -> None:
        self._sea, self._limits = sea, limits
        with tempfile.TemporaryFile() as file:
            file.truncate(TRAIL_BYTES)
            shared = file.fileno()
            self.trail = Trail(mmap.mmap(shared, TRAIL_BYTES))
            self._process = BotProcess((*_HOST, str(shared)), log, _ENVIRONMENT, [shared])
        self._process.send(pickle.dumps((source, sea.rules, placer, seed)))

    def await_ready(self) -> None:
        if self._answer(clock.now() + self._limits.start) is None:
            raise BotFault("timeout", f"took over {self._limits.start:g} s to load")

    def play(self, games: range) -> Iterator[int]:
        self._process.send(pickle.dumps(games))
        for _ in games:
            yield self._await_game()

    def close(self, politely: bool) -> None:
        self._process.close(pickle.dumps(None) if politely else b"")

    def kill(self) -> None:
        self._process.kill()

    def exchange(self) -> list[str]:
        return []

    def start(self, seed: int) -> None:
        self._allowance = Allowance(self._limits)
        self._call("start", seed)

    def choose(self) -> Cell:
        self._call("choose")
        index = self._answer(self._allowance.begin_move())
        if index is None:
            raise self._allowance.timeout()
        self._allowance.end_move()
        return self._sea.cells[int(index)]

    def record(self, shot: Shot) -> None:
        self._call("record", shot)

    def finish(self) -> None:
        self._call("finish")

    def _call(self, *method_and_arguments: object) -> None:
        self._process.send(pickle.dumps(method_and_arguments))

    def _answer(self, deadline: float) -> Any:
        line = self._process.read_line(deadline)
        try:
            answer = None if line is None else json.loads(line)
        except ValueError:
            raise BotFault("protocol", "wrote to a file descriptor that is not its own") from None
        if isinstance(answer, list):
            raise BotFault(*answer)
        return answer

    def _await_game(self) -> int:
        limits = self._limits
        began = moved = now = clock.now()
        seen = -1
        while (shots := self._answer(now + min(_LOOK_SECONDS, limits.move / 4))) is None:
            now = clock.now()
            if len(self.trail) != seen:
                seen, moved = len(self.trail), now
            elif now - moved > limits.move:
                self._process.abort()  # the host logs where the bot was
                raise faults.move_timeout(limits)
            if now - began > limits.game:
                raise faults.game_timeout(limits)
        return int(shots)
