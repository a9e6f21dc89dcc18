"""The value of an option for each win rate that a game's designer may want."""

import math
from collections.abc import Iterator, Sequence

from simcli.stats.levels import WANTED_RATES, Curve
from simcli.views.terminal.standings import rule_words
from simcli.views.terminal.table import Column, Table, figures

MOST_CURVES = 4  # in one table or chart


def curve_names(curves: Sequence[Curve]) -> tuple[str, list[str]]:
    """What they all share, and what tells each from the others."""
    parts = [(c.bot, rule_words(c.touching).lower(), f"{c.placer} layouts") for c in curves]
    differs = [len(set(column)) > 1 for column in zip(*parts, strict=True)]

    def joined(words: Sequence[str], wanted: bool) -> str:
        return ", ".join(word for word, own in zip(words, differs, strict=True) if own == wanted)

    return joined(parts[0], False), [joined(words, True) for words in parts]


def value_style(curve: Curve) -> str:
    """To about a hundredth of the values swept, or as whole numbers if they all are."""
    if all(isinstance(value, int) for value in curve.rates):
        return ",.0f"
    return f"z.{max(0, round(2.2 - math.log10(max(curve.rates) - min(curve.rates))))}f"


def _cells(curve: Curve, wanted: float) -> list[str]:
    if not (found := curve.value_for(wanted)):
        return ["-", "-"]
    value, low, high = (format(figure, value_style(curve)) for figure in found)
    return [value, f"{low} to {high}"]


def _level_columns(curves: Sequence[Curve], names: Sequence[str], versus: str) -> Iterator[Column]:
    bots, option = {curve.bot.partition(":")[0] for curve in curves}, curves[0].option
    bot = bots.pop() if len(bots) == 1 else "Its opponent"
    wins = f"The share of duels that {versus} wins. It starts in half."
    yield figures(f"{versus} wins", wins)._replace(pinned=True)
    yield figures(f"{bot} wins", "The rest of the duels, apart from any in which both fault.")
    for name in names:
        yield figures(name or option, f"The value of {option} that gives these win rates.")
        yield figures("95% interval", f"The values of {option} that may give them.", minor=True)


def level_tables(curves: Sequence[Curve], versus: str) -> Iterator[Table]:
    for start in range(0, len(curves), MOST_CURVES):
        shared, names = curve_names(own := curves[start : start + MOST_CURVES])
        rows = [
            [f"{rate:.0%}", f"{1 - rate:.0%}", *(text for c in own for text in _cells(c, rate))]
            for rate in WANTED_RATES
            if any(curve.value_for(rate) for curve in own)
        ]
        if rows:
            title = f"The {own[0].option} for each win rate: {shared}".rstrip(": ")
            yield Table(title, list(_level_columns(own, names, versus)), rows)
