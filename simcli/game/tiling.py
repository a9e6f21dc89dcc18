"""Finds the ways in which marked cells make ships."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Set

from simcli.base.errors import InputError
from simcli.game.notation import Cell, Layout, Placement

Cells = frozenset[Cell]

_STEPS = 300_000  # about a second; an ordinary grid takes ten


@functools.lru_cache(maxsize=1 << 13)
def _from_bow(bow: Cell, length: int) -> dict[Placement, Cells]:
    sterns = Cell(bow.column + length - 1, bow.row), Cell(bow.column, bow.row + length - 1)
    return {(ship := Placement(bow, stern)): frozenset(ship.cells) for stern in sterns}


def placements_on(cells: Set[Cell], fleet: Iterable[int]) -> dict[Placement, Cells]:
    """Each that a ship of the fleet could take among the cells, with its own cells."""
    lengths = sorted(set(fleet), reverse=True)
    return {
        ship: covered
        for bow in sorted(cells)
        for length in lengths
        for ship, covered in _from_bow(bow, length).items()
        if covered <= cells
    }


class Tiler:
    """Its searches share one budget, so that a whole file takes a bounded time."""

    def __init__(self) -> None:
        self._steps = _STEPS

    def tilings(
        self, cells: Set[Cell], candidates: Mapping[Placement, Cells], fleet: tuple[int, ...]
    ) -> Iterator[Layout]:
        """Each way to cover the cells with candidates that do not overlap, and are in the fleet."""
        through: dict[Cell, list[Placement]] = {cell: [] for cell in cells}
        for ship, covered in candidates.items():
            for cell in covered & cells:
                through[cell].append(ship)
        order = sorted(cells, key=lambda cell: (len(through[cell]) > 1, cell))
        dead_ends: set[tuple[Cells, tuple[int, ...]]] = set()

        def extend(taken: Cells, left: tuple[int, ...]) -> Iterator[Layout]:
            if not (cell := next((cell for cell in order if cell not in taken), None)):
                yield ()
                return
            if (taken, left) in dead_ends:
                return
            dead = True
            for ship in through[cell]:
                self._spend()
                if len(covered := candidates[ship]) in left and taken.isdisjoint(covered):
                    index = left.index(len(covered))
                    for others in extend(taken | covered, left[:index] + left[index + 1 :]):
                        dead = False
                        yield ship, *others
            if dead:
                dead_ends.add((taken, left))

        return extend(frozenset(), fleet)

    def _spend(self) -> None:
        self._steps -= 1
        if self._steps < 0:
            raise InputError("too many ships touch to tell them apart; list them, with no grid")
