"""One entry's way through a tournament: its next chunk, and its games put back in order."""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcli.bots.faults import FAULTS_BEFORE_FORFEIT, MAX_LOG, Fault
from simcli.tournament.batch import BLOCK
from simcli.tournament.chunk import Played
from simcli.tournament.config import Entry

MAX_CHUNK = 1 << 15

_CHUNK_SECONDS = 0.1
_CHUNK_GROWTH = 8
# A bot starts anew for each chunk, so its chunks last this many starts, and get there sooner.
_STARTS_PER_CHUNK = 10
_BOT_CHUNK_GROWTH = 64

_SHOTS_SIZE = np.dtype(np.uint16).itemsize


class Taken(NamedTuple):
    shots: NDArray[np.uint16]
    seconds: float
    faults: list[Fault]
    log: bytes


class Lane:
    def __init__(self, entry: Entry, games: int) -> None:
        self.entry, self._games = entry, games
        self.submitted = 0
        self.ready = 0  # every game before this one has its result
        self._chunk_size = BLOCK
        self._early: dict[int, tuple[range, Played]] = {}
        self._streak = range(0)  # the latest games that faulted one after another
        self._forfeit: Fault | None = None  # the first game that is forfeit
        # Not yet taken:
        self._shots, self._seconds, self._log = bytearray(), 0.0, b""
        self._faults: deque[Fault] = deque()

    def next_games(self) -> range:
        games = range(self.submitted, min(self.submitted + self._chunk_size, self._games))
        self.submitted = games.stop
        return games

    def forfeit(self, first: int, reason: str) -> None:
        self._forfeit = Fault(first, None, "forfeit", reason)
        self.submitted = self.ready = self._games
        self._early.clear()

    def receive(self, games: range, played: Played) -> None:
        if self._forfeit:
            return
        self._resize(games, played)
        self._early[games.start] = games, played
        while self.ready in self._early:
            self._accept(*self._early.pop(self.ready))

    def take(self, games: range) -> Taken:
        """The next of the ready games."""
        played = np.frombuffer(self._shots[: len(games) * _SHOTS_SIZE], np.uint16)
        del self._shots[: len(games) * _SHOTS_SIZE]
        shots = np.full(len(games), self.entry.rules.board.cells, np.uint16)
        shots[: len(played)] = played
        faults = []
        while self._faults and self._faults[0].game in games:
            faults.append(self._faults.popleft())
        if self._forfeit:
            faults += [self._forfeit._replace(game=game) for game in games[len(played) :]]
        taken = Taken(shots, self._seconds, faults, self._log)
        self._seconds, self._log = 0.0, b""
        return taken

    def _resize(self, games: range, played: Played) -> None:
        target = max(_CHUNK_SECONDS, _STARTS_PER_CHUNK * played.overhead)
        fits = int(len(games) * target / max(played.seconds - played.overhead, 1e-9))
        growth = _BOT_CHUNK_GROWTH if self.entry.spec.source else _CHUNK_GROWTH
        size = min(fits, growth * max(len(games), self._chunk_size), MAX_CHUNK)
        self._chunk_size = max(BLOCK, size - size % BLOCK)

    def _accept(self, games: range, played: Played) -> None:
        self._seconds += played.seconds
        self._log = (self._log + played.log)[: MAX_LOG + 1]
        for fault in played.faults:
            self._faults.append(fault)
            first = self._streak.start if fault.game == self._streak.stop else fault.game
            self._streak = range(first, fault.game + 1)
            if len(self._streak) == FAULTS_BEFORE_FORFEIT:
                self._shots += played.shots[: (fault.game + 1 - games.start) * _SHOTS_SIZE]
                self.forfeit(fault.game + 1, f"after {FAULTS_BEFORE_FORFEIT} faults in a row")
                return
        self._shots += played.shots
        self.ready = games.stop
