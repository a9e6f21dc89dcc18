"""Each cell's chance of holding a ship, when layouts are uniform or like a placer's."""

from dataclasses import dataclass

from simcli import engine
from simcli.base.errors import InputError
from simcli.game.log import Log
from simcli.game.notation import Cell
from simcli.game.placer import UNIFORM, Placer
from simcli.game.sea import sea_for

METHODS = ("exact", "montecarlo")
SAMPLES = 100_000
MAX_SAMPLES = 1_000_000
# Two or three seconds. The classic fleet needs 15,000 on its own board, and 160,000 on the largest.
COUNTING_BUDGET = 4_000_000


@dataclass(frozen=True)
class Odds:
    log: Log
    grid: list[list[float]]  # [row][column]
    layouts: int | None  # all that are possible, if they were counted
    samples: int | None  # otherwise, how many were drawn
    correlated: bool = False  # whether a Markov chain drew them

    @property
    def exact(self) -> bool:
        return self.layouts is not None

    def at(self, cell: Cell) -> float:
        return self.grid[cell.row][cell.column]

    @property
    def likeliest(self) -> list[Cell]:
        """The unshot cells that may hold a ship, likeliest first."""
        shot = {shot.cell for shot in self.log.shots}
        cells = (Cell(c, r) for r, row in enumerate(self.grid) for c, p in enumerate(row) if p)
        return sorted((cell for cell in cells if cell not in shot), key=self.at, reverse=True)


def as_grid(log: Log, chances: list[float]) -> list[list[float]]:
    width = log.rules.board.width
    return [chances[start : start + width] for start in range(0, len(chances), width)]


def find_odds(
    log: Log,
    samples: int = SAMPLES,
    seed: int = 0,
    budget: int = COUNTING_BUDGET,
    prior: Placer = UNIFORM,
) -> Odds:
    """Counts if that takes no more than `budget`, and samples if not. A budget of 0 samples."""
    sea = sea_for(log.rules)
    position = sea.position(log.shots)
    total, covering, exact, correlated = position.odds(budget, samples, seed, sea.prior(prior))
    if not total and exact:
        raise InputError(f"no layout fits these shots (rules {log.rules})")
    if not total:
        raise InputError(
            "the sea is too crowded to solve: the search found no layout that fits the shots "
            "within its budget"
        )
    grid = as_grid(log, [count / total for count in covering])
    return Odds(log, grid, total if exact else None, None if exact else total, correlated)


def quick_odds(log: Log) -> Odds:
    """For callers that need the odds at every shot: with no more work than `exact` gives a move."""
    budget = sea_for(log.rules).tables.move_counting_budget()
    return find_odds(log, engine.common.MOVE_SAMPLES, budget=budget)
