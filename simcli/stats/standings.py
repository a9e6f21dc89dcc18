"""Ranks a run's strategies and placers, and sets out their win rates against each other."""

import bisect
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from simcli.base.textio import Row
from simcli.stats.inference import points

STANDINGS_COLUMNS = (
    *("placer", "touching", "firing", "rank", "strategy", "games", "mean_shots", "ci_low"),
    *("ci_high", "median", "p90", "mean_turns", "win_rate", "faults"),
)
PLACER_COLUMNS = ("touching", "placer", "mean_shots", "ci_low", "ci_high", "win_rate")
ADJUSTED_COLUMNS = ("adjusted_shots", "adjusted_ci_low", "adjusted_ci_high")
CLEARED_COLUMNS = ("cleared", "cleared_ci_low", "cleared_ci_high")
_NAME_COLUMNS = ("strategy", "first", "second", "player", "opponent")

Key = tuple[Any, ...]


def excluding(names: Collection[str], rows: Iterable[Row]) -> Iterator[Row]:
    """Yields the rows of a summary, of matches or of pairings that involve none of these bots."""
    return (row for row in rows if not (names and any(row.get(c) in names for c in _NAME_COLUMNS)))


def is_adjusted(rows: Iterable[Row]) -> bool:
    """Returns whether all these rows of a summary or of standings have adjusted shots."""
    return {row.get("adjusted_shots") is not None for row in rows} == {True}


def has(column: str, rows: Iterable[Row]) -> bool:
    """Returns whether these rows have a column that only some rules give."""
    return any(row.get(column) is not None for row in rows)


def ranking_columns(rows: Collection[Row]) -> tuple[str, str, str]:
    """Returns the column by which these rows rank, and those of its interval."""
    if has("cleared", rows):
        return CLEARED_COLUMNS
    return ADJUSTED_COLUMNS if is_adjusted(rows) else ("mean_shots", "ci_low", "ci_high")


def loss(figure: Any, column: str) -> Any:
    """Returns a figure of the ranking column, signed so that less is better."""
    return -figure if column == "cleared" else figure


def standings_columns(rows: Collection[Row]) -> list[str]:
    more = (*ranking_columns(rows), *["draw_rate"] * has("draw_rate", rows))
    return list(dict.fromkeys([*STANDINGS_COLUMNS, *more]))


def placer_columns(rows: Collection[Row]) -> list[str]:
    return [*PLACER_COLUMNS, *CLEARED_COLUMNS * has("cleared", rows)]


def duel_rates(matches: Iterable[Row], side: Callable[[Row, str], Key]) -> dict[Key, Row]:
    """Returns each side's `win_rate`, and any `draw_rate`. `side` gives a seat's key."""
    sums = defaultdict[Key, defaultdict[str, float]](lambda: defaultdict(float))
    for match in (match for match in matches if match["duels"]):
        decided = match["duels"] - (match.get("both_faulted") or 0)
        score = points(match, "first_wins")
        for seat, won in (("first", score), ("second", decided - score)):
            own = sums[side(match, seat)]
            own["duels"] += match["duels"]
            own["win_rate"] += won
            if match.get("draws") is not None:
                own["draw_rate"] += match["draws"]
    return {
        key: {rate: count / own["duels"] for rate, count in own.items() if rate != "duels"}
        for key, own in sums.items()
    }


def standings(
    summary: Iterable[Row], matches: Iterable[Row], versus: str | None = None
) -> list[Row]:
    """Ranks the strategies by `ranking_columns`. Equal figures share a rank.

    Win rates are against the others with the same placer, or against `versus` alone, which then has
    none itself.
    """
    counted = (
        m
        for m in matches
        if m["first"] != m["second"] and m["first_placer"] == m["second_placer"]
        if versus in (None, m["first"], m["second"])
    )
    rates = duel_rates(counted, lambda m, s: (m[s], m["first_placer"], m["touching"], m["firing"]))
    options: dict[Key, list[Row]] = defaultdict(list)
    for row in summary:
        if row["games"]:
            options[row["placer"], row["touching"], row["firing"]].append(row)
    ranked = []
    for option, rows in options.items():
        by = ranking_columns(rows)[0]
        losses = sorted(loss(row[by], by) for row in rows)
        for row in sorted(rows, key=lambda row: loss(row[by], by)):
            rank = 1 + bisect.bisect_left(losses, loss(row[by], by))
            own = {} if row["strategy"] == versus else rates.get((row["strategy"], *option), {})
            ranked.append({**row, "rank": rank, **own})
    columns = standings_columns(ranked)
    return [{column: row.get(column) for column in columns} for row in ranked]


def _mean(rows: Mapping[str, Row], column: str) -> float | None:
    found = [row.get(column) for row in rows.values()]
    return None if None in found else sum(filter(None, found)) / len(found)


def placer_standings(summary: Iterable[Row], matches: Iterable[Row]) -> list[Row]:
    """Ranks the placers under each touching rule, the hardest to find first, if there are several.

    Means are over the strategies. So are the ends of the intervals, which is on the safe side
    however the shared layouts tie the strategies' luck together.
    """
    means: dict[str, dict[str, dict[str, Row]]] = defaultdict(lambda: defaultdict(dict))
    for row in summary:
        if row["games"]:
            means[row["touching"]][row["placer"]][row["strategy"]] = row
    if all(len(placers) < 2 for placers in means.values()):
        return []
    crossed = (match for match in matches if match["first_placer"] != match["second_placer"])
    rates = duel_rates(crossed, lambda match, seat: (match[f"{seat}_placer"], match["touching"]))
    ranked = list[Row]()
    for touching, placers in means.items():
        found: list[Row] = [
            {
                "touching": touching,
                "placer": placer,
                **{column: _mean(rows, column) for column in placer_columns(rows.values())[2:]},
                "win_rate": rates.get((placer, touching), {}).get("win_rate"),
            }
            for placer, rows in placers.items()
        ]
        by = ranking_columns(found)[0]
        ranked += sorted(found, key=lambda row: -loss(row[by] or 0, by))
    return ranked


class Matrix(NamedTuple):
    rates: list[list[float | None]]  # [first][second]
    duels: int  # behind each rate
    margin: float  # the farthest that a 95% interval reaches from its rate


def win_matrix(
    matches: Iterable[Row], names: Sequence[str], placer: str, touching: str
) -> Matrix | None:
    """Returns the win rates under one placer and touching rule, or None if no duel was played.

    The firing rule changes no winner, so the rows of either will do.
    """
    played = {
        (match["first"], match["second"]): match
        for match in matches
        if match["first_placer"] == match["second_placer"] == placer
        and match["touching"] == touching
        and match["duels"]
    }
    found = [[played.get((first, second)) for second in names] for first in names]
    known = [match for row in found for match in row if match]
    if not known:
        return None
    rates = [[points(m, "first_wins") / m["duels"] if m else None for m in row] for row in found]
    margin = max(abs(m[end] - m["win_rate"]) for m in known for end in ("ci_low", "ci_high"))
    return Matrix(rates, known[0]["duels"], margin)
