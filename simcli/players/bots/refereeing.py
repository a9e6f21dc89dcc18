"""Plays one game of a bot through the referee, and keeps a trail that outlives a crash."""

import contextlib
import functools
import mmap
from collections.abc import Iterator
from typing import Protocol

from simcli.engine import MAX_CELLS
from simcli.game.notation import Layout, Placement
from simcli.game.referee import IllegalShot, Referee, Shooter
from simcli.game.sea import Sea
from simcli.players.faults import as_fault

TRAIL_BYTES = 2 * (3 + MAX_CELLS)
# The methods of a Python bot that are called without being asked for an answer.
HOOKS = ("", "start_game", "on_incoming", "end_duel", "end_game")


class Bot(Shooter, Protocol):
    def start(self, seed: int, game: int) -> None: ...

    def finish(self) -> None: ...


class Trail:
    """The cells of the game in play. Its memory may be shared with the process that watches."""

    def __init__(self, memory: bytearray | mmap.mmap) -> None:
        # The count, each cell's index, the hook that is running, and last a number that is odd
        # during our own work.
        self.numbers, self._seen = memoryview(memory).cast("H"), 0

    def __len__(self) -> int:
        return min(self.numbers[0], MAX_CELLS)

    def indices(self) -> list[int]:
        return self.numbers[1 : 1 + len(self)].tolist()

    @property
    def hook(self) -> str:
        return HOOKS[self.numbers[-2] % len(HOOKS)]

    @contextlib.contextmanager
    def own_work(self) -> Iterator[None]:
        """Whoever watches does not charge the bot for the time in this block."""
        self.numbers[-1] |= 1
        try:
            yield
        finally:
            self.numbers[-1] = (self.numbers[-1] + 1) & 0xFFFF

    def saw_own_work(self) -> bool:
        """Since the last call."""
        seen, self._seen = self._seen, self.numbers[-1]
        return bool(self._seen % 2 or self._seen != seen)


@functools.lru_cache(maxsize=1 << 14)
def _ship_indices(sea: Sea, ship: Placement) -> tuple[int, ...]:
    return tuple(map(sea.indices.__getitem__, ship.cells))


def fleet_indices(sea: Sea, layout: Layout) -> set[int]:
    return {index for ship in layout for index in _ship_indices(sea, ship)}


def referee_game(bot: Bot, sea: Sea, layout: Layout, seed: int, game: int, trail: Trail) -> bytes:
    """Returns the index of each cell that it fired at, or raises BotFault."""
    numbers = trail.numbers
    numbers[0] = 0
    bot.start(seed, game)
    referee, count = Referee(sea.rules, layout), 0
    state, answer, choose, record = referee.state, referee.answer, bot.choose, bot.record
    try:
        while not state.won:
            record(answer(choose()))
            count += 1
            numbers[count] = state.cell
            numbers[0] = count
    except IllegalShot as error:
        raise as_fault(error) from None
    bot.finish()
    return bytes(trail.indices())
