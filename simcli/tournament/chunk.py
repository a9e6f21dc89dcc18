"""The unit of work that a worker does. Workers import little else, so that they start quickly."""

import functools
import time
from typing import NamedTuple

from simcli.game.rules import Rules
from simcli.strategies.player import BuiltInPlayer
from simcli.strategies.spec import Spec
from simcli.tournament.config import Entry

# The memos of all a run's entries share this many nodes, of 12 bytes each.
_MEMO_NODES = 24 << 20


class Chunk(NamedTuple):
    entry: Entry
    seed: int
    games: range
    entries: int = 1  # in the whole run


class Played(NamedTuple):
    shots: bytes  # an unsigned 16-bit count for each game
    seconds: float


@functools.cache
def _player(spec: Spec, rules: Rules, memo_size: int) -> BuiltInPlayer:
    """Kept for the worker's life: without its memo, `exact` plays a hundred times slower."""
    return BuiltInPlayer(spec, rules, memo_size)


def play_chunk(chunk: Chunk) -> Played:
    player = _player(chunk.entry.spec, chunk.entry.rules, _MEMO_NODES // chunk.entries)
    start = time.perf_counter()
    shots = player.play(chunk.seed, chunk.games)
    return Played(shots.tobytes(), time.perf_counter() - start)
