"""The unit of work that a worker does. Workers import little else, so that they start quickly."""

import array
import threading
import time
from typing import NamedTuple

from simcli.game.rules import Rules
from simcli.players.bots.source import Source
from simcli.players.builtin import BuiltInPlayer
from simcli.players.faults import Fault, Limits
from simcli.players.spec import Spec
from simcli.settings.config import Entry

# The memos of all a run's entries share this many nodes, of 12 bytes each.
_MEMO_NODES = 24 << 20


class Chunk(NamedTuple):
    entry: Entry
    seed: int
    games: range
    entries: int = 1  # in the whole run
    limits: Limits = Limits()


class Played(NamedTuple):
    shots: bytes  # an unsigned 16-bit count for each game; short if a bot is sure to forfeit
    seconds: float
    faults: tuple[Fault, ...] = ()
    log: bytes = b""
    overhead: float = 0.0  # of `seconds`, what it took a bot to start and to quit


class _Players(threading.local):
    """Kept between chunks: without its memo, `exact` plays a hundred times slower.

    A cluster's worker plays on several threads, and outlives the run.
    """

    def __init__(self) -> None:
        self._kept: dict[tuple[Spec, Rules, int], BuiltInPlayer] = {}

    def for_chunk(self, chunk: Chunk) -> BuiltInPlayer:
        key = chunk.entry.spec, chunk.entry.rules, _MEMO_NODES // chunk.entries
        if key not in self._kept:
            if sum(nodes for _, _, nodes in (*self._kept, key)) > _MEMO_NODES:
                self._kept.clear()  # some are an earlier run's
            self._kept[key] = BuiltInPlayer(*key)
        return self._kept[key]


_players = _Players()


def _play_bot(source: Source, chunk: Chunk) -> Played:
    """The bot lives for this chunk alone, so there are never more bots than workers."""
    from simcli.players.bots.session import play_series

    start = time.perf_counter()
    _, placer, rules = chunk.entry
    series = play_series(source, rules, chunk.seed, chunk.games, chunk.limits, placer)
    shots, seconds = array.array("H", series.shots).tobytes(), time.perf_counter() - start
    return Played(shots, seconds, tuple(series.faults), bytes(series.log.start), series.overhead)


def play_chunk(chunk: Chunk) -> Played:
    if source := chunk.entry.spec.source:
        return _play_bot(source, chunk)
    player = _players.for_chunk(chunk)
    start = time.perf_counter()
    shots = player.play(chunk.seed, chunk.games, chunk.entry.placer)
    return Played(shots.tobytes(), time.perf_counter() - start)
