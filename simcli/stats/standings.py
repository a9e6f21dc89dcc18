"""Ranks the strategies of a run under each rules option."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from simcli.tables import Row

STANDINGS_COLUMNS = (
    *("placer", "touching", "firing", "rank", "strategy", "games", "mean_shots", "ci_low"),
    *("ci_high", "median", "p90", "mean_turns", "win_rate", "faults"),
)


def _win_rates(matches: Iterable[Row]) -> dict[tuple[Any, ...], float]:
    """Each strategy's share of its duels against all the others, from both seats."""
    wins: Counter[tuple[Any, ...]] = Counter()
    duels: Counter[tuple[Any, ...]] = Counter()
    for match in matches:
        if match["first"] == match["second"]:
            continue
        won = {"first": match["first_wins"], "second": match["duels"] - match["first_wins"]}
        for seat in won:
            key = match[seat], match[f"{seat}_placer"], match["touching"], match["firing"]
            wins[key] += won[seat]
            duels[key] += match["duels"]
    return {key: wins[key] / count for key, count in duels.items() if count}


def standings(summary: Iterable[Row], matches: Iterable[Row]) -> list[Row]:
    """Fewest mean shots first. Equal means share a rank."""
    win_rates = _win_rates(matches)
    options: dict[tuple[Any, ...], list[Row]] = defaultdict(list)
    for row in summary:
        if row["games"]:
            options[row["placer"], row["touching"], row["firing"]].append(row)
    ranked = []
    for option, rows in options.items():
        for row in sorted(rows, key=lambda row: row["mean_shots"]):
            rank = 1 + sum(other["mean_shots"] < row["mean_shots"] for other in rows)
            full = {**row, "rank": rank, "win_rate": win_rates.get((row["strategy"], *option))}
            ranked.append({column: full.get(column) for column in STANDINGS_COLUMNS})
    return ranked
