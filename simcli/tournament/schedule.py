"""Cuts a tournament into chunks, keeps the workers fed, and puts the games back in order.

Chunks are sized by the clock, but every game depends only on its number, so how the work was cut
never shows in a result.
"""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait

import numpy as np

from simcli.errors import RunError
from simcli.tournament.batch import BLOCK, Batch
from simcli.tournament.chunk import Chunk, Played, play_chunk
from simcli.tournament.config import Config
from simcli.tournament.lane import MAX_CHUNK, Lane

_CHUNKS_PER_WORKER = 2  # one in play and one waiting
_MAX_BATCH = 1 << 16  # games of all entries together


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


def play_in_order(
    config: Config, absent: Mapping[str, str], executor: Executor, workers: int
) -> Iterator[Batch]:
    """Yields every game. Work runs a bounded window ahead of the consumer.

    `absent` gives the reason for each strategy that forfeits without playing.
    """
    lanes = [Lane(entry, config.games) for entry in config.entries]
    for lane in lanes:
        if reason := absent.get(lane.entry.spec.name):
            lane.forfeit(0, f"could not start: {reason}")
    in_flight: dict[Future[Played], tuple[Lane, range]] = {}
    slots = _CHUNKS_PER_WORKER * workers
    batch_size = max(1, _MAX_BATCH // len(lanes) // BLOCK) * BLOCK
    done = 0

    def feed() -> None:
        horizon = min(config.games, done + 2 * slots * MAX_CHUNK)
        while len(in_flight) < slots:
            lane = min(lanes, key=lambda lane: lane.submitted)
            if lane.submitted >= horizon:
                return
            chunk = Chunk(lane.entry, config.seed, lane.next_games(), len(lanes), config.limits)
            in_flight[executor.submit(play_chunk, chunk)] = lane, chunk.games

    try:
        while done < config.games:
            feed()
            for future in wait(in_flight, return_when=FIRST_COMPLETED).done:
                lane, games = in_flight.pop(future)
                lane.receive(games, future.result())
            feed()
            ready = min(lane.ready for lane in lanes)
            while done < ready:
                games = range(done, min(ready, done + batch_size))
                yield _take_batch(lanes, games)
                done = games.stop
    except BrokenExecutor:
        raise RunError("a worker process died") from None
    except MemoryError:
        raise RunError("out of memory") from None
