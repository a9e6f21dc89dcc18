"""Ranks the strategies of a run under each rules option."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any, NamedTuple

from simcli.base.tables import Row

STANDINGS_COLUMNS = (
    *("placer", "touching", "firing", "rank", "strategy", "games", "mean_shots", "ci_low"),
    *("ci_high", "median", "p90", "mean_turns", "win_rate", "faults"),
)
ADJUSTED_COLUMNS = ("adjusted_shots", "adjusted_ci_low", "adjusted_ci_high")

Key = tuple[Any, ...]


class Verdicts(NamedTuple):
    """Which gaps of a run's standings are more than luck."""

    # For each placer and touching rule, its strategies with the best first, and whether each is
    # shown to be worse than the one before it. The best counts as clear.
    clear: dict[tuple[str, str], dict[str, bool]]
    # For a touching rule and two placers, how many strategies are shown to need more shots against
    # the first than against the second. One of the two is always the plain placer.
    harder: Counter[tuple[str, str, str]]
    plain_placer: str


def is_adjusted(rows: Iterable[Row]) -> bool:
    """Whether all these rows of a summary or of standings have adjusted shots."""
    return {row.get("adjusted_shots") is not None for row in rows} == {True}


def standings_columns(rows: Iterable[Row]) -> list[str]:
    return [*STANDINGS_COLUMNS, *ADJUSTED_COLUMNS * is_adjusted(rows)]


def win_rates(matches: Iterable[Row], side: Callable[[Row, str], Key]) -> dict[Key, float]:
    """Each side's share of its duels, from both seats. `side` names who is in a match's seat."""
    wins: Counter[Key] = Counter()
    duels: Counter[Key] = Counter()
    for match in matches:
        decided = match["duels"] - (match.get("both_faulted") or 0)
        won = {"first": match["first_wins"], "second": decided - match["first_wins"]}
        for seat in won:
            key = side(match, seat)
            wins[key] += won[seat]
            duels[key] += match["duels"]
    return {key: wins[key] / count for key, count in duels.items() if count}


def standings(
    summary: Iterable[Row], matches: Iterable[Row], versus: str | None = None
) -> list[Row]:
    """Fewest mean shots first, or adjusted shots if there are any; equal means share a rank.

    Wins are over the others who hide alike, or over `versus` alone, which then has no win rate.
    """
    rates = win_rates(
        (
            m
            for m in matches
            if m["first"] != m["second"] and m["first_placer"] == m["second_placer"]
            if versus in (None, m["first"], m["second"])
        ),
        lambda match, seat: (
            match[seat],
            match["first_placer"],
            match["touching"],
            match["firing"],
        ),
    )
    options: dict[Key, list[Row]] = defaultdict(list)
    for row in summary:
        if row["games"]:
            options[row["placer"], row["touching"], row["firing"]].append(row)
    ranked = []
    for option, rows in options.items():
        mean = "adjusted_shots" if is_adjusted(rows) else "mean_shots"
        columns = standings_columns(rows)
        for row in sorted(rows, key=itemgetter(mean)):
            rank = 1 + sum(other[mean] < row[mean] for other in rows)
            rate = None if row["strategy"] == versus else rates.get((row["strategy"], *option))
            full = {**row, "rank": rank, "win_rate": rate}
            ranked.append({column: full.get(column) for column in columns})
    return ranked
