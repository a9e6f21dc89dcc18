"""Finds the options that vary between the settings of one bot."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple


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
    """The settings of each bot that has several, with the options in which they differ."""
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
