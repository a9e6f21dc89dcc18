"""What every player does, whether it is a built-in, a Python bot or a program."""

import abc
import array
import hashlib
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Self

from simcli.game.notation import Cell, Layout, Shot
from simcli.game.placer import Placer
from simcli.game.rules import Firing, Rules
from simcli.game.sea import SECRET_SEED_BYTES, is_secret
from simcli.players.faults import BotFault
from simcli.players.notes import Fault, Moves
from simcli.players.spec import Spec

Ending = Literal["won", "lost", "drawn"]  # of a duel, for one player


class Findings(NamedTuple):
    """What a built-in that learns has noticed of its opponent, as in learning/habit.h."""

    duels: int
    habit: str
    noticed: str


class Played(NamedTuple):
    shots: memoryview  # each game's, as unsigned 16-bit numbers; a faulted one has all the cells
    notes: tuple[Fault | Moves, ...] = ()

    @classmethod
    def of(cls, shots: Iterable[int], notes: Iterable[Fault | Moves]) -> Self:
        return cls(memoryview(array.array("H", shots)), tuple(notes))

    @property
    def faulted(self) -> bool:
        return bool(self.notes) and isinstance(self.notes[-1], Fault)


class Seat(NamedTuple):
    """A player's place in a live duel."""

    firing: Firing
    first: bool


class Side(NamedTuple):
    """One of the two players of a series."""

    spec: Spec
    placer: Placer  # hides its fleet, unless it does that itself
    seed: int


class Terms(NamedTuple):
    """Of a series."""

    rules: Rules
    firing: Firing
    shown: bool  # whether each side sees the other's layout after a duel
    games: range  # the number of each duel, for its sides' seeds and placers
    opener: int  # the side that fires first in the first duel


class SeriesPlan(NamedTuple):
    number: int
    sides: Sequence[Side]
    terms: Terms


def bot_seed(seed: int, game: int, is_python: bool = True) -> int:
    """Returns the seed that a bot is given. It is below 2^31, so that any language can hold it.

    Under a secret seed a Python bot's is long instead, so that no rival can search for it.
    """
    size = SECRET_SEED_BYTES if is_python and is_secret(seed) else 4
    digest = hashlib.blake2b(f"{seed} {game}".encode(), digest_size=size).digest()
    return int.from_bytes(digest) >> 1


class Player(abc.ABC):
    """Make one with `open_player`. Any call may raise BotFault, after which it can only be closed.

    Leaving a `with` block ends it, and all that it started.
    """

    abilities: frozenset[str] = frozenset()  # once it is ready: the protocol's words for them
    batch_size = 0  # the games that it will next play at once, if it does that
    batch_fault: BotFault | None = None  # for which it has stopped doing that

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.close(politely=not failure)

    @abc.abstractmethod
    def play(self, seed: int, games: range, placer: Placer, record: bool = False) -> Played:
        """Whole games, by the quickest way to the same shots. A fault is the last game played.

        A bot's moves are always noted, and a built-in's with `record`.
        """

    @abc.abstractmethod
    def start(self, seed: int, game: int, seat: Seat | None = None) -> None:
        """A solo game has no seat."""

    @abc.abstractmethod
    def choose(self) -> Cell: ...

    @abc.abstractmethod
    def choose_salvo(self, count: int) -> Sequence[Cell]:
        """Takes the place of `choose` under a salvo rule. A bot may name any number of cells."""

    @abc.abstractmethod
    def record(self, shot: Shot) -> None: ...

    def await_ready(self) -> None:
        """Comes before any other call."""

    def time_to_ready(self) -> float:
        """Takes the place of `await_ready`, and returns its seconds. Nothing may follow it."""
        return 0.0

    def check_firing(self, firing: Firing) -> None:
        """Raises BotFault if it is known not to play under this rule."""

    def begin_series(self, duels: int) -> None:
        """So many duels against one opponent are to come."""

    def hide(self) -> Layout | None:
        """Comes after `start` in a duel. None leaves the fleet to a placer."""
        return None

    def incoming(self, shot: Shot) -> None:
        """The opponent's shot, and its answer."""

    def end_duel(self, ending: Ending, layout: Layout | None) -> None:
        """Comes before `finish`. The layout is the opponent's, if it is shown."""

    def finish(self) -> None:
        """The game is over."""

    def belief(self) -> list[float] | None:
        """Each cell's chance of a hit as it sees it, if it has learnt to see it its own way."""
        return None

    def findings(self) -> Findings | None:
        """What it has noticed of the opponent, if it can tell."""
        return None

    def exchange(self) -> list[str]:
        """The last lines sent to a program (>) and received from it (<)."""
        return []

    def kill(self) -> None:
        """Any thread may call this, to end another's wait."""

    def close(self, politely: bool) -> None:
        """If it is polite, a bot has a moment to exit by itself."""
