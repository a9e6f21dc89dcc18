"""Ranks a run's strategies and placers, and sets out their win rates against each other."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from simcli.base.textio import Row

STANDINGS_COLUMNS = (
    *("placer", "touching", "firing", "rank", "strategy", "games", "mean_shots", "ci_low"),
    *("ci_high", "median", "p90", "mean_turns", "win_rate", "faults"),
)
PLACER_COLUMNS = ("touching", "placer", "mean_shots", "ci_low", "ci_high", "win_rate")
ADJUSTED_COLUMNS = ("adjusted_shots", "adjusted_ci_low", "adjusted_ci_high")
_NAME_COLUMNS = ("strategy", "first", "second", "player", "opponent")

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


def excluding(names: Collection[str], rows: Iterable[Row]) -> Iterator[Row]:
    """Yields the rows of a summary, of matches or of pairings that involve none of these bots."""
    return (row for row in rows if not (names and any(row.get(c) in names for c in _NAME_COLUMNS)))


def is_adjusted(rows: Iterable[Row]) -> bool:
    """Returns whether all these rows of a summary or of standings have adjusted shots."""
    return {row.get("adjusted_shots") is not None for row in rows} == {True}


def standings_columns(rows: Iterable[Row]) -> list[str]:
    return [*STANDINGS_COLUMNS, *ADJUSTED_COLUMNS * is_adjusted(rows)]


def win_rates(matches: Iterable[Row], side: Callable[[Row, str], Key]) -> dict[Key, float]:
    """Returns each side's share of its duels from both seats. `side` gives a seat's key."""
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
    """Ranks the strategies by mean shots, or by adjusted shots. Equal means share a rank.

    Win rates are against the others with the same placer, or against `versus` alone, which then has
    none itself.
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


def _mean(rows: Mapping[str, Row], column: str) -> float | None:
    found = [row.get(column) for row in rows.values()]
    return None if None in found else sum(filter(None, found)) / len(found)


def placer_standings(summary: Iterable[Row], matches: Iterable[Row]) -> list[Row]:
    """Ranks the placers under each touching rule, the most shots first, if there are several.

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
    rates = win_rates(crossed, lambda match, seat: (match[f"{seat}_placer"], match["touching"]))
    return [
        {
            "touching": touching,
            "placer": placer,
            **{column: _mean(rows, column) for column in ("mean_shots", "ci_low", "ci_high")},
            "win_rate": rates.get((placer, touching)),
        }
        for touching, placers in means.items()
        for placer, rows in sorted(placers.items(), key=lambda p: -(_mean(p[1], "mean_shots") or 0))
    ]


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
    return Matrix(
        [
            [match["first_wins"] / match["duels"] if match else None for match in row]
            for row in found
        ],
        known[0]["duels"],
        max(abs(m[end] - m["win_rate"]) for m in known for end in ("ci_low", "ci_high")),
    )
