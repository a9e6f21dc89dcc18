"""Cuts a tournament into chunks, keeps the workers fed, and puts the games back in order.

Chunks are sized by the clock, but every game depends only on its number, so how the work was cut
never shows in a result.
"""

import logging
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

import numpy as np

from simcli.base.errors import RunError
from simcli.players.forfeits import Bookmark
from simcli.players.games import Chunk, Played, play_chunk
from simcli.settings.config import Config
from simcli.workers.batch import Batch
from simcli.workers.lane import MAX_CHUNK, Lane, Pace
from simcli.workers.pool import WorkerLost, Workers

_CHUNKS_PER_WORKER = 2  # one in play and one waiting
_MAX_BATCH = 1 << 16  # games of all entries together
# A game is written once every entry has played it, so a chunk of each should fit in this time.
_ROUND_SECONDS = 3.0
_BEAT_SECONDS = 0.5

_log = logging.getLogger(__name__)


def _take_batch(lanes: Sequence[Lane], games: range) -> Batch:
    taken = [lane.take(games) for lane in lanes]
    faults = [(entry, fault) for entry, part in enumerate(taken) for fault in part.faults]
    return Batch(
        games,
        np.stack([part.shots for part in taken]),
        np.array([part.seconds for part in taken]),
        tuple(sorted(faults, key=lambda pair: pair[1].game)),
        tuple((entry, part.log) for entry, part in enumerate(taken) if part.log),
    )


class _Schedule:
    def __init__(self, config: Config, start: Bookmark, workers: Workers) -> None:
        self._config, self._workers, self._done = config, workers, start.games
        self._lanes = [
            Lane(entry, range(start.games, config.games), start.streaks.get(index, range(0)))
            for index, entry in enumerate(config.entries)
        ]
        for index, reason in start.forfeits.items():
            self._lanes[index].forfeit(start.games, reason)
        for lead in start.leads:
            self._lanes[lead.entry].regain(lead)
        self._in_flight: dict[Future[Played], tuple[Lane, range]] = {}
        self._trial: Future[Played] | None = None  # a suspect game, which plays alone
        self._mourned = -1  # the last value of `_done` at which a death was reported

    def batches(self) -> Iterator[Batch]:
        lanes, size = self._lanes, max(1, _MAX_BATCH // len(self._lanes))
        beat = time.monotonic()
        while self._done < self._config.games:
            self._feed()
            self._collect()
            self._feed()
            ready = min(lane.ready for lane in lanes)
            while self._done < ready:
                games = range(self._done, min(ready, self._done + size))
                yield _take_batch(lanes, games)
                self._done = games.stop
            self._blame()
            if time.monotonic() - beat >= _BEAT_SECONDS:
                beat = time.monotonic()
                yield self._beat()

    def _beat(self) -> Batch:
        """Bots are slow to start, so their chunks are long, and a round of many takes minutes."""
        bots = [(index, lane) for index, lane in enumerate(self._lanes) if lane.entry.spec.source]
        leads = (lane.lead(index, self._done) for index, lane in bots)
        return Batch.empty(self._done, len(self._lanes), tuple(it for it in leads if it.shots))

    def _feed(self) -> None:
        config, lanes = self._config, self._lanes
        slots = _CHUNKS_PER_WORKER * self._workers.count()
        deadly = [lane.deadly[0] for lane in lanes if lane.deadly]
        horizon = min(config.games, self._done + 2 * slots * MAX_CHUNK, *deadly)
        while len(self._in_flight) < slots and self._trial not in self._in_flight:
            lane = min(lanes, key=lambda lane: (lane.next_game, not lane.suspect))
            if lane.next_game >= horizon or ((alone := lane.suspect) and self._in_flight):
                return
            chunk = Chunk(lane.entry, config.seed, lane.next_games(), len(lanes), config.limits)
            future = self._workers.submit(play_chunk, chunk)
            self._in_flight[future] = lane, chunk.games
            self._trial = future if alone else None

    def _collect(self) -> None:
        longest = _ROUND_SECONDS * min(1, self._workers.count() / len(self._lanes))
        pace = Pace(min(self._workers.chunk_seconds, longest), longest)
        for future in wait(self._in_flight, _BEAT_SECONDS, FIRST_COMPLETED).done:
            lane, games = self._in_flight.pop(future)
            try:
                lane.receive(games, future.result(), pace)
            except WorkerLost as death:
                lane.lose(games, str(death))
                if self._mourned < self._done:
                    self._mourned = self._done
                    _log.warning("a worker %s; its games are played again", death)
            except MemoryError:
                raise RunError("out of memory") from None

    def _blame(self) -> None:
        """Once every game before a deadly one is out."""
        for lane in self._lanes:
            if lane.deadly and lane.deadly[0] == self._done:
                name, placer, touching = lane.entry.labels
                raise RunError(
                    f"game {self._done} of {name} (placer {placer}, touching "
                    f"{touching}) keeps killing workers: the last {lane.deadly[1]}"
                )


def play_in_order(config: Config, start: Bookmark, workers: Workers) -> Iterator[Batch]:
    """Yields every game from `start` on. Work runs a bounded window ahead of the consumer.

    Twice a second comes a batch of no games, so that the consumer can act on the clock.
    """
    return _Schedule(config, start, workers).batches()
