"""What every player does, whether it is a built-in, a Python bot or a program."""

import abc
from typing import NamedTuple, Self

from simcli.game.notation import Cell, Shot
from simcli.game.placer import Placer
from simcli.players.notes import Fault, Moves


class Played(NamedTuple):
    shots: memoryview  # each game's, as unsigned 16-bit numbers; a faulted one has all the cells
    notes: tuple[Fault | Moves, ...] = ()


class Player(abc.ABC):
    """Make one with `open_player`. Any call may raise BotFault, after which it can only be closed.

    Leaving a `with` block ends it, and all that it started.
    """

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.close(politely=not failure)

    @abc.abstractmethod
    def play(self, seed: int, games: range, placer: Placer) -> Played:
        """Whole games, by the quickest way to the same shots. A fault is the last game played."""

    @abc.abstractmethod
    def start(self, seed: int, game: int) -> None: ...

    @abc.abstractmethod
    def choose(self) -> Cell: ...

    @abc.abstractmethod
    def record(self, shot: Shot) -> None: ...

    def await_ready(self) -> None:
        """Comes before any other call."""

    def finish(self) -> None:
        """The game is over."""

    def kill(self) -> None:
        """Any thread may call this, to end another's wait."""

    def close(self, politely: bool) -> None:
        """If it is polite, a bot has a moment to exit by itself."""
