"""What each build of the engine offers. A cell is `row * width + column`.

An object may be used from any thread, but by one at a time. A Sea or a Placer may be shared.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, Literal, TypeAlias, TypeVar

Key = TypeVar("Key")
Meaning = TypeVar("Meaning")
Ends: TypeAlias = tuple[int, int]
# The cell, the answer, and what was announced of a sunk ship: its length and its ends.
ShotFields: TypeAlias = tuple[int, Literal["miss", "hit", "sunk"], int | None, Ends | None]
# The layout that was fired at, and the cells in order.
MovesFields: TypeAlias = tuple[list[Ends], bytes]
# The shots of a salvo, or 0 for one with each ship afloat; and whether a hit earns another.
FiringFields: TypeAlias = tuple[int, bool]
# The name, a summary, and the lowest, highest and standard values.
OptionFields: TypeAlias = tuple[str, str, float, float, float]
# The values (int64, row by row), whether they differ by row and by group, their decimals, and any
# labels with their lengths (int64).
ColumnFields: TypeAlias = tuple[bytes, bool, bool, int, bytes, bytes]

BLANK_FIELD: int
LABEL_ALIGNMENT: int
STREAM_VERSION: int
MAX_SIDE: int
MAX_SHIPS: int
SMALL_FLEET: int
MOVE_SAMPLES: int  # the layouts that `exact` draws when it cannot count
OPENING_SHOTS: int  # those of a duel whose cells a contest counts
LUCK_VERSION: int

def cpu_paths() -> list[str]:
    """The instruction sets that this processor has a build for, the best last."""

def strategies() -> list[tuple[str, str, list[OptionFields], tuple[int, ...], bool]]:
    """Each built-in's name, summary, options, versions, and whether it learns; weakest first."""

def weighted_placers() -> dict[str, str]:
    """The name and summary of each placer that weighs every placement."""

def heuristic_placers() -> dict[str, str]:
    """The name and summary of each placer that puts down one ship after another."""

def format_rows(columns: tuple[ColumnFields, ...], groups: int, rows: int) -> memoryview:
    """CSV lines for so many groups of so many rows. csrc/play/rows.h describes a column."""

class Sea:
    """The engine's tables for one set of rules. The fleet is longest first."""

    def __init__(
        self,
        width: int,
        height: int,
        fleet: Sequence[int],
        apart: bool,
        sunk: str,
        shot_limit: int = 0,
        equal_turns: bool = False,
    ) -> None: ...
    def try_layouts(self, attempts: int, enough: int) -> int:
        """Counts the layouts, up to `enough`, that plain rejection sampling accepts."""

    def move_counting_budget(self) -> int:
        """What `exact` gives to `Position.odds` for one move."""

    def retell(self, layout: Sequence[Ends], cells: bytes) -> bytes:
        """Each shot's cell, answer and length, a byte each. Raises ValueError if any is illegal."""

class Placer:
    """The placer of that name. Given `ends`, two bytes a ship, it deals those in turn."""

    def __init__(self, sea: Sea, name: str, ends: bytes = b"") -> None: ...
    @property
    def method(self) -> str:
        """How it deals, such as "MCMC", or why it cannot: "impossible", "undecided", "jammed"
        or "dead ends"."""

    @property
    def deals(self) -> bool: ...
    def deal(self, seed: int, game: int) -> list[Ends]: ...

class AdaptivePlacer:
    """Hides from one opponent, by where it has fired."""

    def __init__(self, fallback: Placer, firing: FiringFields) -> None: ...
    def deal(self, seed: int, game: int) -> list[Ends]: ...
    def observe(self, cells: Sequence[int]) -> None:
        """The opponent's shots at the last layout dealt."""

class Prior:
    def __init__(self, sea: Sea, weights: Placer | Mapping[Ends, float]) -> None:
        """As near as it can come to a placer, or with each placement's weight given."""

class Referee(Generic[Key, Meaning]):
    """Of a duel, or with one layout of a solo game. Each seat fires at its layout."""

    seat: int  # of the next shot, or once it is won, of the winner
    turn: int  # likewise
    due: int  # the shots of this salvo that are still to be answered
    won: bool  # whether it is over; in a draw both have won
    drawn: bool
    cell: int  # of the last shot

    def __init__(
        self,
        sea: Sea,
        layouts: Sequence[Sequence[Ends]],
        firing: FiringFields,
        indices: dict[Key, int],
        misses: list[Meaning],  # for each cell
        shot_from: Callable[[ShotFields], Meaning],
        refuse: Callable[[Key], Exception],
    ) -> None:
        """It takes cells and gives shots in the caller's terms, which is faster for a bot."""

    def check(self, key: Key) -> None:
        """Raises if `answer` would."""

    def answer(self, key: Key) -> Meaning: ...
    @staticmethod
    def answer_each(
        referees: list[Referee[int, Meaning]], cells: bytes, fired: list[bytearray]
    ) -> tuple[dict[int, Meaning], list[int]]:
        """Adds each cell to its game's. Gives the hits' answers by place, and the places won."""

class Position:
    def __init__(self, sea: Sea) -> None: ...
    def record(self, fields: ShotFields) -> None: ...
    def open_hits(self) -> list[int]: ...
    def sunk_cells(self) -> list[int]: ...
    def afloat(self) -> tuple[int, ...]:
        """The lengths of the ships that are not known to have sunk, longest first."""

    def density(self) -> list[float]: ...
    def limit_chance(self, salvo: int, games: int, seed: int) -> tuple[int, int, bool]:
        """The games that `expert` clears from here, those played, and whether that is all."""

    def is_possible(self, budget: int) -> bool | None:
        """Whether any layout fits; None if placing `budget` ships does not settle it."""

    def odds(
        self, budget: int, samples: int, seed: int, prior: Prior | None = None
    ) -> tuple[int, list[float], bool, bool]:
        """The layouts; each cell's chance of a ship; and whether that is exact, and
        whether a Markov chain drew some.

        It samples if counting would place over `budget` ships, or cost as much in closed forms. The
        classic board needs 15,000.
        """

class Sampler:
    """A pool of the layouts that `position` allows."""

    def __init__(self, position: Position, samples: int, seed: int) -> None: ...
    def reset(self) -> None: ...
    def update(self) -> int:
        """Catches up with the position, and returns the number of layouts held."""

    def is_complete(self) -> bool:
        """Whether the pool lists every possible layout."""

    def is_correlated(self) -> bool:
        """Whether the sea is so crowded that some layouts came from a Markov chain."""

    def covering(self) -> list[int]:
        """For each cell, the layouts in the pool with a ship on it."""

class Player:
    def __init__(
        self, sea: Sea, kind: str, options: Mapping[str, float], memo_size: int | None = None
    ) -> None: ...
    def expect(self, placer: Placer) -> None:
        """A strategy that learns starts each series as if it had met this placer before."""

    def start_series(self) -> None: ...
    def end_duel(self, shown: Sequence[Ends] | None) -> None: ...
    def belief(self) -> list[float] | None: ...
    def findings(self) -> tuple[int, str, str] | None:
        """The duels that it has learnt from, and the two fields of a Habit."""

    def start(self, seed: int, game: int) -> None: ...
    def choose(self) -> int: ...
    def choose_salvo(self, count: int, disarms: bool) -> list[int]: ...
    def record(self, fields: ShotFields) -> None: ...
    def play(
        self, placer: Placer, seed: int, first: int, count: int, record: bool
    ) -> tuple[bytearray, list[MovesFields]]:
        """Plays whole games; returns their shot counts (uint16), and with `record` their moves."""

    def duel(
        self,
        other: Player,
        dealers: Sequence[Placer | AdaptivePlacer],
        firing: FiringFields,
        shown: bool,
        duels: int,
        series: Sequence[tuple[Sequence[int], int, int]],
        record: bool,
    ) -> tuple[bytearray, list[MovesFields]]:
        """Returns the records and moves that play/series.h describes.

        Each of `series` has the two seeds, the first game and the opener.
        """

def most_good_luck(water: int) -> int:
    """No game's luck is further below zero."""

def bet_on_hits(sea: Sea, ships: Sequence[Ends], cells: bytes, unit: float) -> list[int]:
    """Returns the logarithm of each wealth in luck/peeking.h, times `unit` and rounded down."""

class CostMeter:
    """As in luck/costs.h."""

    def __init__(self, sea: Sea) -> None: ...
    def measure(self, ships: Sequence[Ends], cells: bytes) -> list[tuple[int, float, float, int]]:
        """For each situation: its shots, their cost, the highest cost, and that shot's place."""

class Assessor:
    """As in luck/luck.h. Both methods raise ValueError for an illegal layout or shot."""

    def __init__(self, sea: Sea, weight: float) -> None: ...
    def assess(
        self, ships: Sequence[Ends], cells: bytes, seed: int, game: int
    ) -> tuple[float, float, float]:
        """The luck of a game or of its start, its hits less their chances, and their variance."""

    def play_perversely(
        self, ships: Sequence[Ends], seed: int, game: int, enough: float
    ) -> bytes: ...

class Episodes:
    """A game for each seed, from game 0 on, as in play/episodes.h. A step gives the stages."""

    # The engine writes to these, so they must not be resized.
    observations: bytearray
    unshot: bytearray

    def __init__(self, placer: Placer, seeds: Sequence[int]) -> None: ...
    def begin(self) -> None:
        """Deals each its next game."""

    def begin_one(self, i: int, seed: int | None = None) -> None: ...
    def games(self) -> list[tuple[int, bytes]]:
        """Each one's game in play: its number, and the cell of each step so far."""

    def restore(self, games: Sequence[tuple[int, bytes]]) -> None: ...
    def step_first(self, cell: int) -> int: ...
    def step(self, cells: bytes) -> bytearray:
        """A cell (int64) for each. If one is off the board, none is stepped."""

SHARED_BYTES: int

class Wire:
    """One end of a bot's pipes. Nearly every shot of a quick bot goes through `ask` and `answer`.

    battlesim's end does not block, and has the bot's `errors`. A Python bot has the other end, and
    shares a file of SHARED_BYTES, through which messages go quicker than by the pipes.
    """

    unsent: bytes
    unread: bytes
    seconds_left: float  # of its game
    pipe_used: bool  # set it after a write of your own, so that the next message comes after that
    ended: bool  # whether the bot can say no more
    hook: int  # shared: which of the bot's methods is running
    own_work: int  # shared: it grows, and is odd while battlesim works in the bot's process

    def __init__(
        self, outgoing: int, incoming: int, errors: int = -1, shared: int = -1
    ) -> None: ...
    def flush(self) -> None:
        """Writes as much of `unsent` as the pipe takes now, or drops it if nobody will read it."""

    def exchange(self, seconds: float) -> tuple[bytes, bytes]:
        """Waits so long at most for a pipe, flushes, and returns the bot's output and errors."""

    def answer(self, reply: bytes) -> bytes:
        """Sends the reply, and waits for the start of the next request, which may be empty."""

    def ask(
        self, text: str, usual: dict[bytes, Meaning], note: Callable[[str | bytes], object]
    ) -> Meaning | None:
        """Sends the text, and gives the meaning of a usual reply that comes alone and at once.

        Otherwise all that is left to do is in `unsent` and `unread`. `note` sees both lines.
        """
