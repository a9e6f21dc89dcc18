"""What a Python bot sees. It is built from the answers alone, and never holds the layout.

Everything is worked out when first asked for, so a bot pays only for what it reads.
"""

import contextlib
import copy
import functools
import importlib
import os
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from simcli.game.notation import (
    Cell,
    Layout,
    Shot,
    column_letters,
    layout_text,
    parse_cell,
    parse_layout,
)
from simcli.game.placer import UNIFORM
from simcli.game.rules import Board, Rules
from simcli.game.sea import Sea, sea_for
from simcli.players.player import bot_seed

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from simcli.engine import binding

UNSHOT, MISS, HIT, SUNK = range(4)
_STATES = {"miss": MISS, "hit": HIT, "sunk": SUNK}

# The host puts in its own, which stops the bot's clock.
own_work: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext


class LayoutText(str):
    """A layout as it is written, such as "A1-A5 C3-F3 H1-J1 B8-B10 J9-J10"."""

    __slots__ = ()

    @property
    def ships(self) -> Layout:
        """Each has its `cells`."""
        return parse_layout(self)

    @property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(cell for ship in self.ships for cell in ship.cells)


class History:
    """One game's shots so far."""

    def __init__(self, sea: Sea, seed: int) -> None:
        self.sea, self.seed = sea, seed
        self.shots: list[Shot] = []
        self._planes = bytearray(2 * len(sea.cells))
        self._open: dict[int, Cell] = {}  # the hits, oldest first, until they are known to be sunk
        self._in_engine, self._infers = 0, sea.rules.sunk != "reveal"

    def __getstate__(self) -> tuple[Any, ...]:
        return self.sea.rules, self.seed, self.shots, vars(self).get("rng")

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        """Even a shallow copy goes its own way, with its own `rng`."""
        rules, seed, shots, rng = state
        History.__init__(self, sea_for(rules), seed)
        for shot in shots:
            self.record(shot)
        if rng:
            self.rng = copy.copy(rng)

    def record(self, shot: Shot) -> None:
        self.shots.append(shot)
        index = self.sea.indices[shot.cell]
        self._planes[index] = state = _STATES[shot.answer]
        if state == MISS:
            return
        if state == HIT:
            self._open[index] = shot.cell
        if shot.length:
            self._planes[len(self.sea.cells) + index] = shot.length
        if shot.ship:
            self._sink(map(self.sea.indices.__getitem__, shot.ship.cells))

    @staticmethod
    def record_each(histories: Sequence["History"], cells: bytes, hits: Mapping[int, Shot]) -> None:
        """Each has a miss on its cell, unless `hits` has its place. It is quicker than `record`."""
        misses = histories[0].sea.misses
        for place, history in enumerate(histories):
            if place in hits:
                history.record(hits[place])
            else:
                history.shots.append(misses[cell := cells[place]])
                history._planes[cell] = MISS

    def _sink(self, indices: Iterable[int]) -> None:
        for index in indices:
            self._planes[index] = SUNK
            self._open.pop(index, None)

    def _infer_sinkings(self) -> None:
        """Where no sinking tells its cells, even a miss may show which they were."""
        self._sink(self._open.keys() - self.engine().open_hits())

    def first(self, count: int) -> "History":
        earlier = History(self.sea, self.seed)
        for shot in self.shots[:count]:
            earlier.record(shot)
        return earlier

    @functools.cached_property
    def rng(self) -> random.Random:
        return random.Random(self.seed)

    @functools.cached_property
    def _unshot(self) -> dict[Cell, int]:
        return self.sea.indices.copy()

    def unshot(self) -> Mapping[Cell, int]:
        """Returns each such cell's index, in reading order."""
        unshot = self._unshot
        for shot in self.shots[len(self.sea.cells) - len(unshot) :]:
            unshot.pop(shot.cell, None)  # another thread of the bot may be here too
        return unshot

    @functools.cached_property
    def _position(self) -> "binding.Position":
        return self.sea.position()

    def engine(self) -> "binding.Position":
        for shot in self.shots[self._in_engine :]:
            self._position.record(self.sea.fields_of(shot))
        self._in_engine = len(self.shots)
        return self._position

    def open_hits(self) -> tuple[Cell, ...]:
        if self._infers and self._open:
            self._infer_sinkings()
        return tuple(self._open.values())

    def planes(self) -> bytearray:
        """Returns each cell's state, and then the length that each cell's answer told. No copy."""
        if self._infers and self._open:
            self._infer_sinkings()
        return self._planes


def draw(board: Board, states: Iterable[int]) -> str:
    """Returns a grid of cell states as text, with its letters and numbers."""
    margin, marks = len(str(board.height)), [".oX#"[state] for state in states]
    rows = (marks[start : start + board.width] for start in range(0, board.cells, board.width))
    lines = [("", column_letters(board.width)), *enumerate(rows, 1)]
    return "\n".join(f"{name:>{margin}}  {'  '.join(row)}" for name, row in lines)


@functools.cache
def _set_up() -> None:
    """Loads what only some bots need."""
    with own_work():
        for module in ("pybot.grid", "game.log", "game.odds"):
            importlib.import_module(f"simcli.{module}")


@functools.cache
def _set_up_dealer(sea: Sea) -> None:
    with own_work():
        sea.dealer(UNIFORM)


@functools.cache
def _grid_maker() -> Callable[..., "NDArray[Any]"]:
    _set_up()
    from simcli.pybot.grid import grid_of

    return grid_of


def _grid(sea: Sea, values: "ArrayLike | bytearray", kind: type | None = None) -> "NDArray[Any]":
    return _grid_maker()(sea.rules.board, values, kind)


@functools.lru_cache(maxsize=1 << 14)
def _probabilities(sea: Sea, shots: tuple[Shot, ...]) -> "tuple[NDArray[np.float64], bool]":
    """Kept, since the openings that cost the most come up in game after game."""
    _set_up()
    from simcli.game.log import Log
    from simcli.game.odds import quick_odds

    odds = quick_odds(Log(sea.rules, shots))
    return _grid(sea, odds.grid), odds.exact


@functools.lru_cache(maxsize=1 << 10, typed=True)
def _sides(column: int, row: int) -> tuple[Cell, ...]:
    steps = (0, -1), (-1, 0), (1, 0), (0, 1)
    return tuple(Cell(column + across, row + down) for across, down in steps)


class Position:
    """The rules, and the shots so far with their answers. It is read-only, and never changes.

    Grids are NumPy arrays, indexed by a Cell or by [row, column] from 0.
    """

    __slots__ = ("_count", "_history", "_pending")

    def __init__(self, history: History, pending: tuple[Cell, ...] = ()) -> None:
        self._history, self._count, self._pending = history, len(history.shots), pending

    @staticmethod
    def from_log(
        lines: str | os.PathLike[str] | Iterable[str | Shot] = (), **rules: object
    ) -> "Position":
        """The position after these shots: a log or a grid, as its lines, its text or its file.

        The keyword arguments are rules, board, fleet, touching and sunk. Raises InputError, with
        the first wrong line, if no layout gives these answers.
        """
        from simcli.game.log import log_text, parse_log
        from simcli.settings.configfile import parse_keywords
        from simcli.settings.parsing import POSITION_PARSERS

        log = parse_log(*log_text(lines), parse_keywords(rules, POSITION_PARSERS))
        history = History(sea_for(log.rules), bot_seed(0, 0))
        for shot in log.shots:
            history.record(shot)
        return Position(history)

    def __repr__(self) -> str:
        return f"<Position: {self.rules}, after {self._count} shots>"

    def __str__(self) -> str:
        """The board: `.` is unshot, `o` a miss, `X` an open hit, and `#` part of a sunk ship."""
        return draw(self.rules.board, self._planes()[: self.rules.board.cells])

    def _planes(self) -> bytearray:
        """They must be copied before the next shot."""
        if not self._pending and len(self._history.shots) == self._count:
            return self._history.planes()
        planes = self._now.planes().copy()
        for cell in self._pending:
            planes[self._history.sea.indices[cell]] = MISS
        return planes

    @property
    def _now(self) -> History:
        history = self._history
        return history if len(history.shots) == self._count else history.first(self._count)

    @property
    def rules(self) -> Rules:
        """With `board.width`, `board.height`, `fleet`, `touching`, `sunk`, and the options."""
        return self._history.sea.rules

    @property
    def shots_left(self) -> int | None:
        """Of `rules.shot_limit`, or None without one. At 0 the game is lost, but is played out."""
        return (limit := self.rules.shot_limit) and max(0, limit - self._count)

    @property
    def rng(self) -> random.Random:
        """The game's own generator. The same run gives it the same seed."""
        return self._history.rng

    @property
    def shots(self) -> tuple[Shot, ...]:
        """Oldest first. Each has a `cell` and an `answer`: "miss", "hit" or "sunk".

        A sinking has its ship's `length`, and under the rule "named" so has every hit.
        """
        return tuple(self._now.shots)

    @property
    def pending(self) -> tuple[Cell, ...]:
        """The cells already named in this salvo. They are not `unshot`, and have no answer yet.

        Each reads as a miss in `grid`, `density` and `probabilities`; no other cell changes there.
        """
        return self._pending

    @property
    def _unshot(self) -> Mapping[Cell, int]:
        unshot = self._now.unshot()
        if not self._pending:
            return unshot
        return {cell: index for cell, index in unshot.items() if cell not in self._pending}

    def _with_pending(self, grid: "NDArray[Any]", value: int) -> "NDArray[Any]":
        if not self._pending:
            return grid
        flat, sea = grid.flatten(), self._history.sea
        flat[[sea.indices[cell] for cell in self._pending]] = value
        return _grid(sea, flat)

    @property
    def unshot(self) -> tuple[Cell, ...]:
        """Row by row."""
        return tuple(self._unshot)

    @property
    def open_hits(self) -> tuple[Cell, ...]:
        """The hits that are not known to belong to a sunk ship, oldest first."""
        return self._now.open_hits()

    @property
    def ships_afloat(self) -> tuple[int, ...]:
        """The lengths of the ships not announced as sunk, longest first."""
        return self._now.engine().afloat()

    @property
    def grid(self) -> "NDArray[np.int64]":
        """0 for an unshot cell, 1 for a miss, 2 for an open hit, 3 for part of a sunk ship."""
        sea = self._history.sea
        return _grid(sea, self._planes()[: len(sea.cells)], int)

    @property
    def density(self) -> "NDArray[np.float64]":
        """The placements on each unshot cell, as `hard` counts them: those on hits count most."""
        return self._with_pending(_grid(self._history.sea, self._now.engine().density()), 0)

    @property
    def probabilities(self) -> "NDArray[np.float64]":
        """Each cell's chance of holding a ship; a hit is 1. Exact, unless the fleet is large."""
        return self._with_pending(_probabilities(self._history.sea, self.shots)[0], 0)

    @property
    def exact(self) -> bool:
        """Whether `probabilities` were counted. If not, they come from a sample of layouts."""
        return _probabilities(self._history.sea, self.shots)[1]

    def random_layout(self) -> LayoutText:
        """Any legal layout is as likely as another. It is drawn from `rng`, whatever the shots."""
        sea = self._history.sea
        _set_up_dealer(sea)
        return LayoutText(layout_text(sea.deal(self.rng.getrandbits(64), 0)))

    def neighbours(self, cell: Cell | str) -> tuple[Cell, ...]:
        """The unshot cells that share a side with `cell`."""
        column, row = parse_cell(cell) if isinstance(cell, str) else cell
        unshot = self._unshot
        return tuple([side for side in _sides(column, row) if side in unshot])

    def best(self, grid: "ArrayLike") -> Cell:
        """The unshot cell with the highest value in `grid`; of a tie, the first."""
        _set_up()
        import numpy as np

        board = self.rules.board
        if (shape := np.shape(grid)) != (board.height, board.width):
            raise ValueError(f"expected {board.height} rows of {board.width}, got shape {shape}")
        unshot = list(self._unshot.values())
        return self._history.sea.cells[unshot[np.nanargmax(np.ravel(grid)[unshot])]]
