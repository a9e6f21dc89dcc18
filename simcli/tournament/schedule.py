"""Cuts a tournament into chunks, keeps the workers fed, and puts the games back in order.

Chunks are sized by the clock, but every game depends only on its number, so how the work was cut
never shows in a result.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from simcli.errors import RunError
from simcli.tournament.chunk import Chunk, Played, play_chunk
from simcli.tournament.config import Entry

BLOCK = 2  # games whose duels belong together; chunks and batches hold whole blocks

_CHUNK_SECONDS = 0.1
_CHUNK_GROWTH = 8
_MAX_CHUNK = 1 << 15
_CHUNKS_PER_WORKER = 2  # one in play and one waiting
_MAX_BATCH = 1 << 16  # games of all entries together


@dataclass(frozen=True)
class Batch:
    """The same consecutive games of every entry."""

    games: range
    shots: NDArray[np.uint16]  # [entry, game]
    seconds: NDArray[np.float64]  # [entry]: the time in workers since the last batch

    def split(self, game: int) -> tuple["Batch", "Batch"]:
        """The games before this one, and the rest."""
        count = game - self.games.start
        return (
            Batch(self.games[:count], self.shots[:, :count], self.seconds),
            Batch(self.games[count:], self.shots[:, count:], np.zeros_like(self.seconds)),
        )


@dataclass
class _Lane:
    """One entry's progress."""

    entry: Entry
    chunk_size: int = BLOCK
    submitted: int = 0
    ready: int = 0  # every game before this one has come back
    shots: bytearray = field(default_factory=bytearray)  # of the ready games not yet handed on
    early: dict[int, tuple[range, bytes]] = field(default_factory=dict)
    seconds: float = 0.0

    def next_games(self, total: int) -> range:
        games = range(self.submitted, min(self.submitted + self.chunk_size, total))
        self.submitted = games.stop
        return games

    def receive(self, games: range, played: Played) -> None:
        fits = int(len(games) * _CHUNK_SECONDS / max(played.seconds, 1e-9))
        size = min(fits, _CHUNK_GROWTH * max(len(games), self.chunk_size), _MAX_CHUNK)
        self.chunk_size = max(BLOCK, size - size % BLOCK)
        self.seconds += played.seconds
        self.early[games.start] = games, played.shots
        while self.ready in self.early:
            games, shots = self.early.pop(self.ready)
            self.shots += shots
            self.ready = games.stop

    def take(self, count: int) -> tuple[NDArray[np.uint16], float]:
        size = count * np.dtype(np.uint16).itemsize
        taken = np.frombuffer(self.shots[:size], np.uint16), self.seconds
        del self.shots[:size]
        self.seconds = 0.0
        return taken


def play_in_order(
    entries: Sequence[Entry], seed: int, games: int, executor: Executor, workers: int
) -> Iterator[Batch]:
    """Yields games 0 to `games` - 1. Work runs a bounded window ahead of the consumer."""
    lanes = [_Lane(entry) for entry in entries]
    in_flight: dict[Future[Played], tuple[_Lane, range]] = {}
    slots = _CHUNKS_PER_WORKER * workers
    batch_size = max(1, _MAX_BATCH // len(lanes) // BLOCK) * BLOCK
    done = 0

    def feed() -> None:
        horizon = min(games, done + 2 * slots * _MAX_CHUNK)
        while len(in_flight) < slots:
            lane = min(lanes, key=lambda lane: lane.submitted)
            if lane.submitted >= horizon:
                return
            chunk = Chunk(lane.entry, seed, lane.next_games(games), len(lanes))
            in_flight[executor.submit(play_chunk, chunk)] = lane, chunk.games

    try:
        while done < games:
            feed()
            for future in wait(in_flight, return_when=FIRST_COMPLETED).done:
                lane, chunk_games = in_flight.pop(future)
                lane.receive(chunk_games, future.result())
            feed()
            ready = min(lane.ready for lane in lanes)
            while done < ready:
                span = range(done, min(ready, done + batch_size))
                shots, seconds = zip(*(lane.take(len(span)) for lane in lanes), strict=True)
                yield Batch(span, np.stack(shots), np.array(seconds))
                done = span.stop
    except BrokenExecutor:
        raise RunError("a worker process died") from None
    except MemoryError:
        raise RunError("out of memory") from None
