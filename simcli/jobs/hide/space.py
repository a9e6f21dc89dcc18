"""The layouts of one sea as arrays, so that a search can handle thousands at once.

Each placement has a number, those of the longest ships first. A layout is a sorted row of them.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from simcli.game import reference
from simcli.game.notation import layout_text
from simcli.game.placer import UNIFORM, Placer
from simcli.game.rules import Rules
from simcli.game.sea import sea_for

Numbers = NDArray[np.intp]
Layouts = NDArray[np.intp]  # [layout, ship]
Scores = NDArray[np.float64]

_BLOCK = 1 << 14  # layouts that are extended at once
_MOST_PARTIAL = 1 << 20  # in a crowded sea, most part-placed fleets lead nowhere


def _symmetries(rules: Rules) -> list[Numbers]:
    """Where each takes every cell. The first moves none."""
    grid = np.arange(rules.board.cells).reshape(rules.board.height, rules.board.width)
    flips = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    turns = [flip.T for flip in flips] if rules.board.width == rules.board.height else []
    return [image.ravel() for image in (*flips, *turns)]


def first_of_each(layouts: Layouts) -> Numbers:
    """The places of the rows that repeat no earlier one, in order."""
    return np.sort(np.unique(layouts, axis=0, return_index=True)[1])


class Space:
    def __init__(self, rules: Rules, symmetric: bool) -> None:
        """If `symmetric`, the shooter fares alike on a layout and on its mirror images."""
        self.rules, self.symmetric, self._sea = rules, symmetric, sea_for(rules)
        lengths = dict.fromkeys(rules.fleet)
        self._ships = [ship for n in lengths for ship in reference.placements(rules, n)]
        self.lengths = np.array([len(ship.cells) for ship in self._ships])
        self.options = [np.flatnonzero(self.lengths == n) for n in rules.fleet]  # by ship
        self._ends = np.array([self._sea.ends_of(ship) for ship in self._ships], np.uint8)
        self._numbers = np.zeros((rules.board.cells,) * 2, np.intp)  # by both ends
        bows, sterns = self._ends.T
        self._numbers[bows, sterns] = self._numbers[sterns, bows] = range(len(bows))
        # [symmetry, placement]
        self.mirrors = np.array([self._numbers[to[bows], to[sterns]] for to in _symmetries(rules)])
        self.kin = self.mirrors.min(axis=0)  # the same for a placement and its mirror images
        low, high = np.array(self._ships, np.int8).swapaxes(0, 1)  # [placement, axis]
        self.upright = low[:, 0] == high[:, 0]
        # [placement, placement, axis]: the steps between two; 0 or less where they lie abreast.
        self.gaps = np.maximum(low[:, None], low) - np.minimum(high[:, None], high)
        steps = np.maximum(self.gaps[..., 0], self.gaps[..., 1])
        self.touches, self.clashes = steps <= 1, steps <= (rules.touching == "apart")

    def text(self, layout: Iterable[int]) -> str:
        return layout_text(tuple(self._ships[number] for number in layout))

    def placer(self, layouts: Layouts) -> Placer:
        return Placer("listed", self._ends[layouts].tobytes())

    def uniform(self, count: int, rng: np.random.Generator) -> Layouts:
        dealer, seed = self._sea.dealer(UNIFORM), int(rng.integers(1 << 63))
        ends = np.array([dealer.deal(seed, game) for game in range(count)])
        return np.sort(self._numbers[ends[..., 0], ends[..., 1]])

    def images(self, layouts: Layouts) -> NDArray[np.intp]:
        """[image, layout, ship]: all that the shooter takes alike."""
        return np.sort(self.mirrors[: None if self.symmetric else 1, layouts])

    def canonical(self, layouts: Layouts) -> Layouts:
        """The first in order of each one's images."""
        images = self.images(layouts)
        first = np.lexsort(images.T[::-1])[:, 0]
        return images[first, np.arange(len(layouts))]

    def distinct(self, layouts: Layouts) -> Layouts:
        """In order, without those that repeat an earlier one or its image."""
        return layouts[first_of_each(self.canonical(layouts))]

    def free(self, others: Layouts, ship: int) -> NDArray[np.bool_]:
        """[layout, option]: where this ship could lie beside the others."""
        options = self.options[ship]
        clashes = self.clashes[:, options[0] : options[-1] + 1]
        free = np.ones((len(others), len(options)), np.bool_)
        for other in others.T:
            free &= ~clashes[other]
        return free

    def every(self, limit: int) -> Layouts | None:
        """All the distinct layouts; None if, with their images, there are more than `limit`."""
        layouts, fleet = np.zeros((1, 0), np.intp), self.rules.fleet
        for ship, options in enumerate(self.options):
            room, parts = limit if ship == len(fleet) - 1 else max(limit, _MOST_PARTIAL), []
            for block in self._blocks(layouts):
                free = self.free(block, ship)
                if ship and fleet[ship] == fleet[ship - 1]:
                    free &= options > block[:, -1:]
                rows, columns = np.nonzero(free)
                if (room := room - len(rows)) < 0:
                    return None
                parts.append(np.column_stack([block[rows], options[columns]]))
            layouts = np.concatenate(parts)
        return np.concatenate(
            [block[(self.canonical(block) == block).all(axis=1)] for block in self._blocks(layouts)]
        )

    @staticmethod
    def _blocks(layouts: Layouts) -> list[Layouts]:
        return np.split(layouts, range(_BLOCK, len(layouts), _BLOCK))
