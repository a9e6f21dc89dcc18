"""One entry's way through a tournament: its next chunk, and its games put back in order."""

from collections import Counter, deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcli.players.faults import FAULTS_BEFORE_FORFEIT, MAX_LOG, Fault
from simcli.players.forfeits import extend_streak
from simcli.players.games import Played
from simcli.settings.config import Entry
from simcli.workers.batch import Lead

MAX_CHUNK = 1 << 15

_CHUNK_GROWTH = 8
# A bot starts anew for each chunk, so its chunks last this many starts, and get there sooner.
_FEWEST_STARTS, _MOST_STARTS = 4, 10
_BOT_CHUNK_GROWTH = 64

# A chunk whose worker died is played again in this many parts, and so on down to one game.
_PARTS = 8
_LOSSES_TO_SUSPECT, _LOSSES_TO_BLAME = 2, 5

_SHOTS_SIZE = np.dtype(np.uint16).itemsize


class Pace(NamedTuple):
    """How many seconds a chunk should last."""

    usual: float
    longest: float  # for a bot that is slow to start


class Taken(NamedTuple):
    shots: NDArray[np.uint16]
    seconds: float
    faults: list[Fault]
    log: bytes


class Lane:
    def __init__(self, entry: Entry, games: range, streak: range = range(0)) -> None:
        """`streak` is the latest games before these that faulted one after another."""
        self.entry, self._end = entry, games.stop
        self.ready = games.start  # every game before this one has its result
        self.deadly: tuple[int, str] | None = None  # a game that kills workers, and how they die
        self._submitted, self._chunk_size = games.start, 1
        self._again: list[range] = []  # lost with their workers; the earliest is last
        self._losses: Counter[int] = Counter()  # by game, when it was a chunk of its own
        self._early: dict[int, tuple[range, Played]] = {}
        self._forfeit: Fault | None = None  # the first game that is forfeit
        # Not yet taken:
        self._shots, self._seconds, self._log = bytearray(), 0.0, b""
        self._faults: deque[Fault] = deque()
        self._set_streak(streak)

    @property
    def next_game(self) -> int:
        return self._again[-1].start if self._again else self._submitted

    @property
    def suspect(self) -> bool:
        """Whether the next game must be played with no other beside it, to settle the blame."""
        return bool(self._again) and self._losses[self.next_game] >= _LOSSES_TO_SUSPECT

    def next_games(self) -> range:
        if self._again:
            return self._again.pop()
        games = range(self._submitted, min(self._submitted + self._chunk_size, self._end))
        self._submitted = games.stop
        return games

    def forfeit(self, first: int, reason: str) -> None:
        self._forfeit = Fault(first, None, "forfeit", reason)
        self._submitted = self.ready = self._end
        self._early, self._again, self.deadly = {}, [], None

    def lead(self, entry: int, first: int) -> Lead:
        """What is ready and not yet taken, which begins at game `first`."""
        shots = np.frombuffer(bytes(self._shots), np.uint16).tolist()
        return Lead(entry, first, shots, list(self._faults))

    def regain(self, lead: Lead) -> None:
        """Takes over the lead of a run that was stopped."""
        games = range(self.ready, min(lead.first + len(lead.shots), self._end))
        if games:
            shots = np.array(lead.shots[games.start - lead.first :][: len(games)], np.uint16)
            faults = tuple(fault for fault in lead.faults if fault.game in games)
            self._submitted = games.stop
            self._accept(games, Played(shots.tobytes(), 0.0, faults))

    def lose(self, games: range, death: str) -> None:
        """Their worker died."""
        if self._forfeit:
            return
        if len(games) == 1:
            self._losses[games.start] += 1
        if self._losses[games.start] == _LOSSES_TO_BLAME:
            self.deadly = min(filter(None, [self.deadly, (games.start, death)]))
            return
        size = -(-len(games) // _PARTS)
        self._again += (games[start : start + size] for start in range(0, len(games), size))
        self._again.sort(key=lambda part: -part.start)

    def receive(self, games: range, played: Played, pace: Pace) -> None:
        if self._forfeit:
            return
        self._losses.pop(games.start, None)
        self._resize(games, played, pace)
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

    def _resize(self, games: range, played: Played, pace: Pace) -> None:
        start = played.overhead
        target = max(pace.usual, _FEWEST_STARTS * start, min(_MOST_STARTS * start, pace.longest))
        fits = int(len(games) * target / max(played.seconds - start, 1e-9))
        growth = _BOT_CHUNK_GROWTH if self.entry.spec.source else _CHUNK_GROWTH
        self._chunk_size = max(1, min(fits, growth * max(len(games), self._chunk_size), MAX_CHUNK))

    def _accept(self, games: range, played: Played) -> None:
        self._seconds += played.seconds
        self._log = (self._log + played.log)[: MAX_LOG + 1]
        for fault in played.faults:
            self._faults.append(fault)
            self._set_streak(extend_streak(self._streak, fault.game))
            if self._forfeit:
                self._shots += played.shots[: (fault.game + 1 - games.start) * _SHOTS_SIZE]
                return
        self._shots += played.shots
        self.ready = games.stop

    def _set_streak(self, streak: range) -> None:
        self._streak = streak
        if len(streak) == FAULTS_BEFORE_FORFEIT:
            self.forfeit(streak.stop, f"after {FAULTS_BEFORE_FORFEIT} faults in a row")
