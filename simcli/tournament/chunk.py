"""The unit of work that a worker does. Workers import little else, so that they start quickly."""

import functools
import time
from typing import NamedTuple

from simcli.game.rules import Rules
from simcli.strategies.player import BuiltInPlayer
from simcli.strategies.spec import Spec
from simcli.tournament.config import Entry

# A kept player keeps its memo. This many of the largest stay well under 500 MB.
_PLAYERS_KEPT = 12


class Chunk(NamedTuple):
    entry: Entry
    seed: int
    games: range


class Played(NamedTuple):
    shots: bytes  # an unsigned 16-bit count for each game
    seconds: float


@functools.lru_cache(maxsize=_PLAYERS_KEPT)
def _player(spec: Spec, rules: Rules) -> BuiltInPlayer:
    return BuiltInPlayer(spec, rules)


def play_chunk(chunk: Chunk) -> Played:
    player = _player(chunk.entry.spec, chunk.entry.rules)
    start = time.perf_counter()
    shots = player.play(chunk.seed, chunk.games)
    return Played(shots.tobytes(), time.perf_counter() - start)
