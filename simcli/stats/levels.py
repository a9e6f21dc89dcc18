"""How often one strategy beats a sweep, and the value at which it wins as often as is wanted."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from simcli.base.textio import Row
from simcli.stats.sweeps import Sweep

WANTED_RATES = tuple(percent / 100 for percent in range(95, 0, -5))


class Reading(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


def _crossings(values: Sequence[float], rates: Sequence[float], wanted: float) -> list[float]:
    """Returns the values at which straight lines between the points meet the wanted rate."""
    gaps, found = np.array(rates) - wanted, []
    for left, right, before, after in zip(values, values[1:], gaps, gaps[1:], strict=False):
        if before * after <= 0:
            found.append(left + (right - left) * float(before / (before - after) if before else 0))
    return found


class Curve(NamedTuple):
    bot: str  # with those of its other options that vary
    option: str
    placer: str
    touching: str
    rates: dict[float, Reading]  # the opponent's, by the option's value, in its order

    def value_for(self, wanted: float) -> Reading | None:
        """Returns the value that gives this win rate, or None beyond the rates measured."""
        values, columns = list(self.rates), zip(*self.rates.values(), strict=True)
        met, *ends = (_crossings(values, column, wanted) for column in columns)
        if not met:
            return None
        within = [value for value, rate in self.rates.items() if rate.low <= wanted <= rate.high]
        reach = [*met, *ends[0], *ends[1], *within]
        return Reading(met[0], min(reach), max(reach))


def _over_both_seats(first: Row, second: Row) -> Reading:
    """Averages the two seats' win rates. They share their games, so their errors add in full."""
    decided = 1 - (second.get("both_faulted") or 0) / second["duels"]
    ends = ("win_rate", "win_rate"), ("ci_low", "ci_high"), ("ci_high", "ci_low")
    return Reading(*(max(0, (first[own] + decided - second[other]) / 2) for own, other in ends))


def find_curves(sweeps: Iterable[Sweep], matches: Iterable[Row], versus: str) -> Iterator[Curve]:
    """Yields the curves of the first numeric option. The firing rule changes no winner."""
    numeric = [sweep for sweep in sweeps if sweep.is_numeric]
    played = {
        (m["first"], m["second"], m["first_placer"], m["touching"]): m
        for m in matches
        if versus in (m["first"], m["second"]) and m["first_placer"] == m["second_placer"]
        if m["duels"]
    }
    for sweep in (sweep for sweep in numeric if sweep.option == numeric[0].option):
        for others, line in sweep.lines.items():
            for rules in dict.fromkeys(key[2:] for key in played):
                rates = {}
                for value, name in sorted(line.items()):
                    first, second = (
                        played.get((*p, *rules)) for p in ((versus, name), (name, versus))
                    )
                    if first and second:
                        rates[value] = _over_both_seats(first, second)
                if len(rates) > 1:
                    yield Curve(f"{sweep.bot}:{others}".rstrip(":"), sweep.option, *rules, rates)
