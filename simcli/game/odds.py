"""Each cell's chance of holding a ship, and how the shots that were fired compare with it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from simcli import engine
from simcli.base.errors import InputError
from simcli.game.log import Log
from simcli.game.notation import Cell, Shot
from simcli.game.placer import UNIFORM, Placer
from simcli.game.sea import sea_for

METHODS = ("exact", "montecarlo")
SAMPLES = 100_000
MAX_SAMPLES = 1_000_000
# Two or three seconds, and at most 1 GB. The classic fleet needs 15,000 on its own board and
# 160,000 on the largest, and the German fleet 760,000.
COUNTING_BUDGET = 4_000_000


@dataclass(frozen=True)
class Odds:
    log: Log
    chances: list[float]  # of the cells in reading order
    layouts: int | None = None  # all that are possible, if they were counted
    samples: int | None = None  # otherwise, how many were drawn
    correlated: bool = False  # whether a Markov chain drew them

    @property
    def exact(self) -> bool:
        return self.layouts is not None

    @property
    def grid(self) -> list[list[float]]:
        """The chances as [row][column]."""
        chances, width = self.chances, self.log.rules.board.width
        return [chances[start : start + width] for start in range(0, len(chances), width)]

    def at(self, cell: Cell) -> float:
        return self.chances[cell.row * self.log.rules.board.width + cell.column]

    @property
    def likeliest(self) -> list[Cell]:
        """The unshot cells that may hold a ship, likeliest first."""
        return sorted(filter(self.at, self.log.unshot), key=self.at, reverse=True)


def find_odds(
    log: Log,
    samples: int = SAMPLES,
    seed: int = 0,
    budget: int = COUNTING_BUDGET,
    prior: Placer = UNIFORM,
) -> Odds:
    """Returns the odds, counted if that takes no more than `budget`, and sampled if not."""
    sea = sea_for(log.rules)
    position = sea.position(log.shots)
    total, chances, exact, correlated = position.odds(budget, samples, seed, sea.prior(prior))
    if not total and exact:
        raise InputError(f"no layout fits these shots (rules {log.rules})")
    if not total:
        raise InputError(
            "the sea is too crowded to solve: the search found no layout that fits the shots "
            "within its budget"
        )
    return Odds(log, chances, total if exact else None, None if exact else total, correlated)


def quick_odds(log: Log) -> Odds:
    """Returns the odds with no more work than `exact` gives a move, for use at every shot."""
    budget = sea_for(log.rules).tables.move_counting_budget()
    return find_odds(log, engine.common.MOVE_SAMPLES, budget=budget)


_COSTLIEST = 5
# Anything less would be shown as no cost at all.
LEAST_COST = 0.0005


@dataclass(frozen=True)
class Choice:
    """A shot, beside the likeliest cell at the time."""

    number: int  # from 1
    shot: Shot
    chance: float
    likeliest: Cell
    highest: float
    samples: int | None  # the layouts behind an estimate; None if all were counted

    @classmethod
    def of(cls, shot: Shot, before: Odds, salvo: Sequence[Cell] = ()) -> "Choice":
        """Rates a shot by the odds before it. The other cells of its salvo are no alternatives."""
        number = len(before.log.shots) + (salvo.index(shot.cell) if salvo else 0) + 1
        others = (cell for cell in before.likeliest if cell == shot.cell or cell not in salvo)
        best = next(others, shot.cell)
        return cls(number, shot, before.at(shot.cell), best, before.at(best), before.samples)

    @property
    def cost(self) -> float:
        return self.highest - self.chance


def costliest(choices: Iterable[Choice]) -> list[Choice]:
    costly = (choice for choice in choices if choice.cost >= LEAST_COST)
    return sorted(costly, key=lambda choice: -choice.cost)[:_COSTLIEST]
