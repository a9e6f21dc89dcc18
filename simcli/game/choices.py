"""Holds shots against the odds at the time, to find those that gave most away."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from simcli.game.notation import Cell, Shot
from simcli.game.odds import Odds

_COSTLIEST = 5
# Anything less would be shown as no cost at all.
_LEAST_COST = 0.0005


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
        """In a salvo, the odds are those before it, and its other cells are no rivals."""
        number = len(before.log.shots) + (salvo.index(shot.cell) if salvo else 0) + 1
        rivals = (cell for cell in before.likeliest if cell == shot.cell or cell not in salvo)
        best = next(rivals, shot.cell)
        return cls(number, shot, before.at(shot.cell), best, before.at(best), before.samples)

    @property
    def cost(self) -> float:
        return self.highest - self.chance


def costliest(choices: Iterable[Choice]) -> list[Choice]:
    costly = (choice for choice in choices if choice.cost >= _LEAST_COST)
    return sorted(costly, key=lambda choice: -choice.cost)[:_COSTLIEST]
