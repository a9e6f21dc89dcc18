"""Sweeps: the options that vary between entries of one bot, and the win rate at each value."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from simcli.base.textio import Row

WANTED_RATES = tuple(percent / 100 for percent in range(95, 0, -5))
_WIDEST_STEP = 0.25  # of the win rate; across more, a straight line can be far from the curve


class Entrant(NamedTuple):
    name: str
    bot: str  # the same for each of its settings
    options: Mapping[str, Any]
    is_bot: bool  # or else a built-in


class Sweep(NamedTuple):
    """One option of one bot."""

    bot: str
    option: str
    lines: dict[str, dict[Any, str]]  # by the other options that vary: each value's strategy

    @property
    def values(self) -> list[Any]:
        found = list(dict.fromkeys(value for line in self.lines.values() for value in line))
        return sorted(found) if self.is_numeric else found

    @property
    def is_numeric(self) -> bool:
        return all(type(value) in (int, float) for line in self.lines.values() for value in line)


def keep_text(entrants: Sequence[Entrant], specs: Sequence[str]) -> list[Entrant]:
    """Gives all of an option's values as they were typed if one is text, as `fast` or `007` is."""
    typed, is_text = {}, set()
    for name, bot, options, _ in (entrant for entrant in entrants if entrant.is_bot):
        spec = next((spec[len(name) :] for spec in specs if spec.startswith(f"{name}=")), "")
        for option, text in re.findall(r"[:,](\w+)=((?:[^,]|,(?=\d))*)", spec):
            typed[name, option] = text
            if isinstance(options.get(option), str) or re.match(r"0\d", text):
                is_text.add((bot, option))

    def options_of(entrant: Entrant) -> Iterator[tuple[str, Any]]:
        for option, value in entrant.options.items():
            text = typed.get((entrant.name, option), value)
            yield option, text if (entrant.bot, option) in is_text else value

    return [entrant._replace(options=dict(options_of(entrant))) for entrant in entrants]


def _families(entrants: Iterable[Entrant]) -> Iterator[tuple[list[Entrant], list[str]]]:
    """Yields the entries of each bot that has several, with the options in which they differ."""
    alike = defaultdict(list)
    for entrant in entrants:
        alike[entrant.bot].append(entrant)
    for family in alike.values():
        options = dict.fromkeys(option for entrant in family for option in entrant.options)
        if varying := [o for o in options if len({e.options.get(o) for e in family}) > 1]:
            yield family, varying


def option_columns(entrants: Iterable[Entrant]) -> list[str]:
    return list(dict.fromkeys(option for _, varying in _families(entrants) for option in varying))


def find_sweeps(entrants: Iterable[Entrant]) -> Iterator[Sweep]:
    for family, varying in _families(entrants):
        stems = {entrant.name.partition(":")[0] for entrant in family}
        bot = stems.pop() if len(stems) == 1 else family[0].bot.rpartition("/")[2]
        for option in varying:
            lines: dict[str, dict[Any, str]] = defaultdict(dict)
            for name, _, options, _ in (entrant for entrant in family if option in entrant.options):
                others = (f"{o}={options[o]}" for o in varying if o != option and o in options)
                lines[",".join(others)].setdefault(options[option], name)
            if len((sweep := Sweep(bot, option, dict(lines))).values) > 1:
                yield sweep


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
        for step in itertools.pairwise(values):
            low, high = sorted(self.rates[value].value for value in step)
            reach += step * (low < wanted < high and high - low > _WIDEST_STEP)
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
                    first = played.get((versus, name, *rules))
                    second = played.get((name, versus, *rules))
                    if first and second:
                        rates[value] = _over_both_seats(first, second)
                if len(rates) > 1:
                    yield Curve(f"{sweep.bot}:{others}".rstrip(":"), sweep.option, *rules, rates)
