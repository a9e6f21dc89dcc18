"""Works out which ship a bare `sunk` sank, and finds the first shot that no layout fits."""

import bisect
from collections.abc import Iterator
from typing import NamedTuple

from simcli.game.fit import is_impossible
from simcli.game.notation import Cell, Shot
from simcli.game.rules import Rules, fleet_text
from simcli.game.sea import sea_for
from simcli.game.tiling import placements_on

Shots = tuple[Shot, ...]

# The budget halves with each search down to a floor, so together they take a second at most.
_SEARCHES, _FIRST_BUDGET, _LEAST_BUDGET = 2000, 4_000_000, 5000


class Flaw(NamedTuple):
    shot: int  # from 0
    reason: str


def _hits(shots: Shots) -> set[Cell]:
    return {shot.cell for shot in shots if shot.answer != "miss"}


class Sinkings:
    """For one log. What its searches cannot settle counts as possible, so nothing is guessed."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._budgets = (max(_FIRST_BUDGET >> n, _LEAST_BUDGET) for n in range(_SEARCHES))

    def settle(self, shots: Shots) -> Shots | Flaw:
        """The shots with every sinking told as the rules have it. Later shots help to decide."""
        while (index := self._first_untold(shots)) is not None:
            ways = self._ways(shots, index)
            if len(ways) > 1:
                ways = [way for way in ways if self._may_happen(way)]
            if not ways:
                return self._blame(shots)
            if len(ways) > 1:
                return Flaw(index, self._question(shots[index], [way[index] for way in ways]))
            [shots] = ways
        return self.first_impossible(shots) or shots

    def first_impossible(self, shots: Shots) -> Flaw | None:
        return self._blame(shots) if shots and self._is_impossible(shots) else None

    def _is_impossible(self, shots: Shots) -> bool:
        if self._first_untold(shots) is None:
            return is_impossible(self._rules, shots)
        return not self._may_happen(shots)

    def _first_untold(self, shots: Shots) -> int | None:
        for index, shot in enumerate(shots):
            told = shot.ship if self._rules.sunk == "reveal" else shot.length
            if shot.answer == "sunk" and not told:
                return index
        return None

    def _ways(self, shots: Shots, index: int) -> list[Shots]:
        """The shots with this sinking told in each way that the hits before it allow."""
        before, shot, after = shots[:index], shots[index], shots[index + 1 :]
        wrecks = {cell for earlier in before if earlier.ship for cell in earlier.ship.cells}
        column, row = shot.cell
        in_line = {c for c in _hits((*before, shot)) - wrecks if c.column == column or c.row == row}
        told = dict.fromkeys(
            Shot(shot.cell, "sunk", len(cells), ship if self._rules.sunk == "reveal" else None)
            for ship, cells in placements_on(in_line, self._rules.fleet).items()
            if shot.cell in cells and shot.length in (None, len(cells))
        )
        return [(*before, sinking, *after) for sinking in told]

    def _may_happen(self, shots: Shots) -> bool:
        if not (budget := next(self._budgets, 0)):
            return True
        index = self._first_untold(shots)
        # A miss says the same whenever it comes, and the later ones end a wrong guess sooner.
        told = (s for n, s in enumerate(shots) if index is None or n < index or s.answer == "miss")
        if sea_for(self._rules).position(told).is_possible(budget) is False:
            return False
        return index is None or any(map(self._may_happen, self._ways(shots, index)))

    def _question(self, shot: Shot, ways: list[Shot]) -> str:
        choices = " or ".join(sorted(f"'{way}'" for way in ways))
        hint = "; if only lengths are told, use --sunk length" if shot.length else ""
        if not hint and self._rules.touching == "allowed":
            hint = "; if ships may not touch, use --touching apart"
        return f"which ship sank? Write {choices}{hint}"

    def _blame(self, shots: Shots) -> Flaw:
        # A search can be slow in a crowded sea, so it is not repeated for every shot.
        index = bisect.bisect_left(
            range(len(shots) - 1), True, key=lambda last: self._is_impossible(shots[: last + 1])
        )
        cause = next(self._causes(shots[: index + 1]))
        return Flaw(index, f"'{shots[index]}' is impossible: {cause}")

    def _causes_in_length(self, shot: Shot, length: int, before: Shots) -> Iterator[str]:
        alike = [each for each in before if each.length == length]
        ships = self._rules.fleet.count(length)
        if sum(each.answer == "sunk" for each in alike) >= ships:
            yield f"every ship of length {length} is already sunk"
        if self._rules.sunk != "named":
            return
        for each in alike if ships == 1 else ():
            gaps = sorted(abs(a - b) for a, b in zip(each.cell, shot.cell, strict=True))
            if gaps[0] or gaps[1] >= length:
                yield f"the ship of length {length} cannot lie on both {each.cell} and {shot.cell}"
        if shot.answer == "hit" and (length == 1 or len(alike) + 1 == ships * length):
            yield f"it is that ship's last cell; write '{shot.cell} sunk {length}'"

    def _causes(self, shots: Shots) -> Iterator[str]:
        """Why the last shot is impossible, the plainest reason first."""
        rules, shot = self._rules, shots[-1]
        for cell in shot.ship.cells if shot.ship else ():
            if cell not in _hits(shots):
                yield f"{cell} has not been hit"
        if shot.length:
            yield from self._causes_in_length(shot, shot.length, shots[:-1])
        if shot.answer == "sunk" and not self._ways(shots, len(shots) - 1):
            yield f"the hits up to it make no such ship of the fleet {fleet_text(rules.fleet)}"
        yield f"no layout fits it and the shots before it (rules {rules})"
