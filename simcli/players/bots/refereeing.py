"""Plays one game of a bot through the referee, and keeps a trail that outlives a crash."""

import hashlib
import mmap
from typing import Protocol

from simcli.engine import MAX_CELLS
from simcli.game.placer import Placer
from simcli.game.referee import IllegalShot, Referee, Shooter, play_game
from simcli.game.sea import Sea
from simcli.players.faults import as_fault

TRAIL_BYTES = 2 * (1 + MAX_CELLS)


class Bot(Shooter, Protocol):
    def start(self, seed: int, game: int) -> None: ...

    def finish(self) -> None: ...


class Trail:
    """The cells of the game in play. Its memory may be shared with the process that watches."""

    def __init__(self, memory: bytearray | mmap.mmap) -> None:
        self.numbers = memoryview(memory).cast("H")  # the count, then each cell's index

    def __len__(self) -> int:
        return min(self.numbers[0], MAX_CELLS)

    def indices(self) -> list[int]:
        return self.numbers[1 : 1 + len(self)].tolist()


def bot_seed(seed: int, game: int) -> int:
    """Below 2^31, so that any language can hold it. It says nothing of the layout."""
    digest = hashlib.blake2b(f"{seed} {game}".encode(), digest_size=4).digest()
    return int.from_bytes(digest) >> 1


def referee_game(bot: Bot, sea: Sea, placer: Placer, seed: int, game: int, trail: Trail) -> int:
    """Returns the shots that the game took, or raises BotFault."""
    numbers, indices = trail.numbers, sea.indices
    numbers[0] = count = 0
    referee = Referee(sea.rules, sea.deal(seed, game, placer))
    bot.start(seed, game)
    try:
        for count, shot in enumerate(play_game(bot, referee), 1):
            numbers[count] = indices[shot.cell]
            numbers[0] = count
    except IllegalShot as error:
        raise as_fault(error) from None
    bot.finish()
    return count
