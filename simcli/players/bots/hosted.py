"""Starts a Python bot's host and watches it. The host's side is in host.py."""

import mmap
import os
import pickle
import tempfile
import time
from collections.abc import Iterator

from simcli.game.notation import Layout
from simcli.game.placer import Placer
from simcli.game.rules import Firing, Rules
from simcli.players import faults
from simcli.players.bots.nursery import HOST
from simcli.players.bots.program import Program, is_ready
from simcli.players.bots.refereeing import TRAIL_BYTES, Trail, fleet_indices
from simcli.players.bots.source import WRITTEN, ProgramSource, PythonSource
from simcli.players.faults import BotFault, BotLog, FaultKind, Limits

_GATHERING_SECONDS = 0.002  # a quick bot's results pile up meanwhile, and are read together

_FAULT_WORDS: dict[str, FaultKind] = {"crash": "crash", "illegal": "illegal"}


def _stray_line() -> BotFault:
    return BotFault("protocol", "wrote to a file descriptor that is not its own")


class Hosted(Program):
    """The host referees whole games itself. Its trail is shared, so a shot costs no message."""

    def __init__(self, source: PythonSource, rules: Rules, limits: Limits, log: BotLog) -> None:
        with tempfile.TemporaryFile() as file:
            file.truncate(TRAIL_BYTES)
            shared = file.fileno()
            super().__init__(ProgramSource(HOST), rules, limits, log, shared)
            self.trail = Trail(mmap.mmap(shared, TRAIL_BYTES))
        self._clock.excused = self.trail.saw_own_work
        self._process.send(pickle.dumps((source, rules)))

    def await_ready(self) -> None:
        if (line := self._read(self._clock.now() + self._limits.start)) is None:
            raise BotFault("timeout", f"took over {self._limits.start:g} s to load")
        if not is_ready(line):
            raise _stray_line()
        self._take_abilities(line)

    def check_firing(self, firing: Firing) -> None:
        """Its host asks a bot without `shoot_salvo` for one shot after another."""

    def play_each(self, seed: int, games: range, placer: Placer) -> Iterator[tuple[Layout, bytes]]:
        self._process.send(b"play\n" + pickle.dumps((seed, games, placer)))
        for game in games:
            layout = self._sea.deal(seed, game, placer)
            try:
                line = self._await_game()
            except BotFault as fault:
                raise self._located(fault) from None
            yield layout, self._checked(line, game, layout)

    def _checked(self, line: bytes, game: int, layout: Layout) -> bytes:
        """The cells of a result, if it is this game's and they end by sinking its fleet."""
        try:
            number, text = line.decode().split()
            cells, fleet = bytes.fromhex(text), fleet_indices(self._sea, layout)
        except ValueError:
            raise _stray_line() from None
        fired = set(cells)
        legal = len(fired) == len(cells) and max(fired) < len(self._sea.cells)
        if number != str(game) or not legal or not fleet <= fired or cells[-1] not in fleet:
            raise BotFault("protocol", f"its process sent a result that is not game {game}'s")
        return cells

    def finish(self) -> None:
        if self._move("over\n", "end to its game") != b"ready":
            raise _stray_line()

    def exchange(self) -> list[str]:
        return []

    def _move_timeout(self, awaited: str, moves: int = 1) -> BotFault:
        what = f"{hook} did not return" if (hook := self.trail.hook) else f"no {awaited}"
        return faults.move_timeout(self._limits, what, moves=moves)

    def _located(self, fault: BotFault) -> BotFault:
        fault.at_shot = not self.trail.hook
        return fault

    def _layout_text(self, line: bytes) -> str:
        try:
            return bytes.fromhex(line.removeprefix(b"layout").decode()).decode()
        except ValueError:
            raise _stray_line() from None

    def _read(self, deadline: float) -> bytes | None:
        while (line := self._process.read_line(deadline)) and line.startswith(b"@"):
            try:
                state, text = line[1:].decode().split()
                path = os.fsdecode(bytes.fromhex(text))
            except ValueError:
                raise _stray_line() from None
            if state == WRITTEN or path not in self._log.opened:
                self._log.opened[path] = state
            if self._clock.is_past(deadline):
                return None
        if line and line.startswith(b"!"):
            line = self._log.without_root(line)
            kind, detail, hint, *_ = f"{line[1:].decode(errors='replace')}\t\t".split("\t")
            raise BotFault(_FAULT_WORDS.get(kind, "protocol"), detail, hint)
        return line

    def _await_game(self) -> bytes:
        limits, clock = self._limits, self._clock
        began = moved = clock.now()
        seen = -1
        if not self._wire.unread:
            time.sleep(_GATHERING_SECONDS)
        while (line := self._read(clock.now() + clock.period)) is None:
            if len(self.trail) != seen:
                seen, moved = len(self.trail), clock.now()
            elif clock.is_past(moved + limits.move):
                self._process.abort()  # the host logs where the bot was
                raise self._move_timeout("shot")
            if clock.is_past(began + limits.game):
                raise faults.GameTimeout(limits)
        return line
