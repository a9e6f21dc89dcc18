"""The search space: layouts as arrays, so that thousands can be changed and scored at once.

Each placement has a number, those of the longest ships first. A layout is a sorted row of them.
"""

import functools
import logging
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from simcli.game.notation import layout_text
from simcli.game.placer import UNIFORM, Placer
from simcli.game.rules import Rules, placements_on
from simcli.game.sea import sea_for
from simcli.jobs.run.progress import Bar
from simcli.jobs.run.work import Games, block_of
from simcli.players.faults import FAULTS_BEFORE_FORFEIT
from simcli.players.notes import Fault
from simcli.settings.config import Config, Entry
from simcli.settings.parsing import FEWEST_GAMES_EACH
from simcli.workers.pool import Workers
from simcli.workers.records import Work
from simcli.workers.schedule import Schedule

Numbers = NDArray[np.intp]
Layouts = NDArray[np.intp]  # [layout, ship]
Scores = NDArray[np.float64]

_BLOCK = 1 << 14  # layouts that are extended at once
_MOST_PARTIAL = 1 << 20  # in a crowded sea, most part-placed fleets lead nowhere


def _symmetries(rules: Rules) -> list[Numbers]:
    """Returns each symmetry of the board as a permutation of its cells, the identity first."""
    grid = np.arange(rules.board.cells).reshape(rules.board.height, rules.board.width)
    flips = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    turns = [flip.T for flip in flips] if rules.board.width == rules.board.height else []
    return [image.ravel() for image in (*flips, *turns)]


def first_of_each(layouts: Layouts) -> Numbers:
    """Returns the indices of the rows that repeat no earlier one, in order."""
    return np.sort(np.unique(layouts, axis=0, return_index=True)[1])


class Space:
    def __init__(self, rules: Rules, symmetric: bool) -> None:
        """If `symmetric`, the shooter fares alike on a layout and on its mirror images."""
        self.rules, self.symmetric, self._sea = rules, symmetric, sea_for(rules)
        lengths, cells = dict.fromkeys(rules.fleet), set(self._sea.cells)
        self._ships = [ship for n in lengths for ship in sorted(placements_on(cells, [n]))]
        self.lengths = np.array([ship.length for ship in self._ships])
        self.options = [np.flatnonzero(self.lengths == n) for n in rules.fleet]  # by ship
        self._ends = np.array([self._sea.ends_of(ship) for ship in self._ships], np.uint8)
        self._numbers = np.zeros((rules.board.cells,) * 2, np.intp)  # by both ends
        bows, sterns = self._ends.T
        self._numbers[bows, sterns] = self._numbers[sterns, bows] = range(len(bows))
        # [symmetry, placement]
        self.mirrors = np.array([self._numbers[to[bows], to[sterns]] for to in _symmetries(rules)])
        self.orbit = self.mirrors.min(axis=0)  # the same for a placement and its mirror images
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
        """Returns [image, layout, ship]: the mirror images on which the shooter fares alike."""
        return np.sort(self.mirrors[: None if self.symmetric else 1, layouts])

    def canonical(self, layouts: Layouts) -> Layouts:
        """Returns the lexicographically first image of each layout."""
        images = self.images(layouts)
        first = np.lexsort(images.T[::-1])[:, 0]
        return images[first, np.arange(len(layouts))]

    def distinct(self, layouts: Layouts) -> Layouts:
        """Returns the layouts without those that repeat an earlier one or its image."""
        return layouts[first_of_each(self.canonical(layouts))]

    def free(self, others: Layouts, ship: int) -> NDArray[np.bool_]:
        """Returns [layout, option]: whether this ship could lie there beside the others."""
        options = self.options[ship]
        clashes = self.clashes[:, options[0] : options[-1] + 1]
        free = np.ones((len(others), len(options)), np.bool_)
        for other in others.T:
            free &= ~clashes[other]
        return free

    def all_layouts(self, limit: int) -> Layouts | None:
        """Returns all distinct layouts, or None if they and their images exceed `limit`."""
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


_MOST_LISTED = 1 << 14  # layouts in one placer, which is sent to a worker with each chunk
_UNCLEARED = 4  # boards of shots. The shots still guide a search while all games end alike
_PACE_KNOWN_SECONDS, _LONG_SECONDS, _SHORT_SECONDS = 10, 1800, 300

_log = logging.getLogger(__name__)


class TooManyFaults(Exception):
    """The strategy has faulted too often for the search to go on."""


class Evaluator:
    """Plays the strategy on layouts. No game number is used twice, so later games are fresh."""

    def __init__(self, config: Config, space: Space, workers: Workers, bar: Bar) -> None:
        self.space, self._config, self._workers, self._bar = space, config, workers, bar
        self.played, self.faults, self.first_fault = 0, Counter[str](), ""
        # The best so far, in order. Until a search names some, those of the longest games stand in.
        self.leaders: Layouts = np.zeros((0, len(config.fleet)), np.intp)
        self._provisional, self._longest = self.leaders, float(sum(config.fleet))
        self.exact_cost = len(space.images(self.leaders))  # in games a layout
        self._next_game, self._streak = 0, range(0)
        self._began: float | None = time.monotonic()

    def games(self, placers: Sequence[Placer], count: int) -> Iterator[Scores]:
        """Plays each placer's next games, and yields shots as [placer, game], NaN for a fault."""
        config, [spec] = self._config, self._config.strategy
        entries = (Entry(spec, placer, self.space.rules) for placer in placers)
        plays = (Games(entry, config.seed, config.limits, with_moves=False) for entry in entries)
        block = functools.partial(block_of, first=self._next_game) if spec.source else None
        works = [Work(play, f"game {{}} of {spec.name}", block=block) for play in plays]
        units = range(self._next_game, self._next_game + count)
        self._next_game = units.stop
        for batch in Schedule(works, np.dtype(np.uint16), units, self._workers).batches():
            shots = batch.table.astype(np.float64)
            for lane, fault in batch.noted(Fault):
                game = fault.unit - batch.units.start
                shots[lane, game] = np.nan
                if limit := self._count_fault(fault, self.played + game * len(placers) + lane):
                    self.played += game * len(placers) + lane + 1
                    yield shots[:, :game]
                    raise TooManyFaults(limit)
            self.played += shots.size
            self._bar.update(shots.size)
            self._warn_if_slow()
            yield shots

    def in_turn(self, layouts: Layouts) -> Placer:
        """Returns a placer that deals these layouts in turn, from the next game on."""
        return self.space.placer(np.roll(layouts, self._next_game % len(layouts), axis=0))

    def scores(self, shots: Scores) -> Scores:
        """Returns the games' worth to the hider: their shots, and much more past a shot limit.

        A fault counts as a game without a miss, so that no search is drawn to it.
        """
        config = self._config
        shots = np.nan_to_num(shots, nan=sum(config.fleet))
        return shots + _UNCLEARED * config.board.cells * (shots > (config.shot_limit or np.inf))

    def sample(self, layouts: Layouts, games: int) -> Scores:
        """Returns each layout's mean score over so many games of its own."""
        return self._means(layouts[None], games)

    def exact(self, layouts: Layouts) -> Scores:
        """Returns the true means, if the shooter's only random choice is a board symmetry.

        Games with one number share that symmetry, so a layout's images cover each one once.
        """
        return self._means(self.space.images(layouts), 1)

    def _means(self, lanes: Layouts, games: int) -> Scores:
        parts = np.split(lanes, range(_MOST_LISTED, lanes.shape[1], _MOST_LISTED), axis=1)
        return np.concatenate([self._round(part, games) for part in parts])

    def _round(self, lanes: Layouts, games: int) -> Scores:
        count, done = lanes.shape[1], 0
        totals, plays = np.zeros((2, count))
        try:
            for shots in self.games(list(map(self.in_turn, lanes)), count * games):
                places = np.arange(done, done := done + shots.shape[1]) % count
                totals += np.bincount(places, self.scores(shots).sum(axis=0), count)
                plays += np.bincount(places, minlength=count) * len(lanes)
        finally:
            means: Scores = totals / np.maximum(plays, 1)
            if self.leaders is self._provisional and means.max() > self._longest:
                order = np.argsort(-means, kind="stable")
                self._longest, order = means.max(), order[means[order] > sum(self._config.fleet)]
                self.leaders = self._provisional = lanes[0, order]
        return means

    def _count_fault(self, fault: Fault, place: int) -> str | None:
        """Counts a fault, and returns the limit that it reaches, if any."""
        self.faults[fault.kind] += 1
        self.first_fault = self.first_fault or fault.detail
        self._streak = range(self._streak.start if place == self._streak.stop else place, place + 1)
        if len(self._streak) == FAULTS_BEFORE_FORFEIT:
            return f"{FAULTS_BEFORE_FORFEIT} faults in a row"
        return "--max-faults" if self.faults.total() == self._config.max_faults else None

    def _warn_if_slow(self) -> None:
        if self._began is None or not self.played:
            return
        seconds, budget = time.monotonic() - self._began, self._config.games
        whole = budget * seconds / self.played
        if seconds > _PACE_KNOWN_SECONDS and whole > _LONG_SECONDS:
            self._began = None
            self._bar.clear()
            fewer = max(FEWEST_GAMES_EACH, int(float(f"{budget * _SHORT_SECONDS / whole:.1g}")))
            _log.warning(
                f"at this pace, {budget:,} games will take {whole / 3600:,.1f} hours, and "
                f"--games {fewer} would take {whole * fewer / budget / 60:.0f} minutes; "
                "Ctrl-C prints the best so far"
            )
