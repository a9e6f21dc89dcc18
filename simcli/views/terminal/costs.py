"""A game's costliest shots, as `replay` and the review in `play` list them."""

from collections.abc import Iterator, Sequence

from simcli.base.words import counted, marked_percent
from simcli.game.choices import Choice
from simcli.views.terminal.table import Column, Table

COST = "Cost: how far a shot's chance of a hit fell below the best on the board."

_COLUMNS = [
    Column(head, numeric=bool(head)) for head in ("Shot", "", "Chance", "Likeliest", "Cost")
]


def cost_table(title: str, choices: Sequence[Choice]) -> Table:
    def row(choice: Choice) -> list[str]:
        chance, highest, cost = (
            marked_percent(value, exact=not choice.samples)
            for value in (choice.chance, choice.highest, choice.cost)
        )
        shot = f"{choice.shot.cell} {choice.shot.answer}"
        return [str(choice.number), shot, chance, f"{choice.likeliest} {highest:>6}", cost]

    return Table(title, _COLUMNS, list(map(row, choices)))


def estimate_notes(choices: Sequence[Choice]) -> Iterator[str]:
    if samples := [choice.samples for choice in choices if choice.samples]:
        yield f"~ is an estimate, from at least {counted(min(samples), 'sampled layout')}."


def crowding_notes(unsolved: int) -> Iterator[str]:
    if unsolved:
        yield f"The sea was too crowded to judge {counted(unsolved, 'shot')}."
