"""A contest's standings and its matrix of win rates."""

from collections.abc import Collection, Iterator

from simcli.base.tables import Row, rounded
from simcli.base.words import counted
from simcli.stats.inference import ALPHA
from simcli.stats.ratings import GROUP_DISTANCE, Ratings, repeat_notes
from simcli.views.terminal.standings import UNCLEAR, luck_words, rank_column, unclear_note
from simcli.views.terminal.table import Column, Table, figures, number

MOST_IN_MATRIX = 12


def elo_interval(row: Row, series: int) -> str:
    low, high = row["ci_low"], row["ci_high"]
    if low is None and high is None:
        return "unbounded" if series > 1 else "-"
    if low is None or high is None:
        return f"{high:+z.0f} or less" if low is None else f"{low:+z.0f} or more"
    return f"{low:+z.0f} to {high:+z.0f}"


def standings_table(ratings: Ratings, without: Collection[str] = (), alpha: float = ALPHA) -> Table:
    ranked = [row for row in ratings.standings() if row["player"] not in without]
    level = set() if without else {lower for _, lower in ratings.level(alpha)}
    faulted = any(row["faults"] for row in ranked)
    rows = [
        [
            f"{row['rank']}{UNCLEAR * (row['player'] in level)}",
            row["player"],
            f"{row['elo']:+z.0f}",
            elo_interval(row, ratings.series),
            f"{row['win_rate']:.1%}",
            f"{row['duels']:,}",
            *[f"{row['faults']:,}"] * faulted,
        ]
        for row in ranked
    ]
    duels = next(iter(ratings.rows.values()))["duels"] // ratings.series
    title = f"Standings: {ratings.series:,} series of {counted(duels, 'duel')} for each pairing"
    failed = "Duels that it lost by crashing, running out of time or breaking a rule."
    columns = [
        rank_column("Elo"),
        Column("Player", pinned=True),
        figures(
            "Elo", "Its rating. A lead of 100 points predicts 64% of duels, and 400 points 91%."
        ),
        figures(
            "95% interval",
            "The range in which its true rating lies, with 95% confidence.",
            minor=True,
        ),
        figures("Win rate", "The share of all its duels that it won."),
        figures("Duels", "How many duels it played.", minor=True),
        *[figures("Faults", failed, minor=True)] * faulted,
    ]
    return Table(title, columns, rows)


def contest_lead(ratings: Ratings) -> Iterator[str]:
    """Yields who leads, by how much, and whether it is more than luck, once a series is played."""
    if ratings.names:
        gap = next(iter(ratings.gaps().values()))
        if gap.difference:
            amount = f"{100 * gap.difference:.1f} points of win rate"
            yield f"{gap.player} leads {gap.other} by {amount}, which {luck_words(gap.clear)}."
        else:
            yield f"{gap.player} and {gap.other} are level, at a win rate of {gap.rate:.1%}."


def _matrix_table(ratings: Ratings) -> Table:
    everyone = [row["player"] for row in ratings.standings()]
    names, places = everyone[:MOST_IN_MATRIX], range(1, min(len(everyone), MOST_IN_MATRIX) + 1)
    found = [[ratings.rows.get((player, opponent)) for opponent in names] for player in names]
    rows = [
        [str(place), name, *(number(100 * row["win_rate"] if row else None, ".1f") for row in line)]
        for place, name, line in zip(places, names, found, strict=True)
    ]
    title = "Percent of duels won, by the row against the column"
    title += f", among the best {len(names)}" * (names != everyone)
    if ratings.series > 1:
        title += f" (within ±{100 * ratings.margin(names):.1f})"
    numbered = (Column(str(place), numeric=True) for place in places)
    return Table(title, [Column("", numeric=True), Column("Player"), *numbered], rows)


def contest_tables(ratings: Ratings, alpha: float = ALPHA) -> list[Table]:
    return [standings_table(ratings, alpha=alpha), _matrix_table(ratings)] if ratings.names else []


def contest_notes(ratings: Ratings, alpha: float = ALPHA) -> Iterator[str]:
    if ratings.series == 1:
        yield "One series gives no intervals, and cannot tell any two players apart."
    if ratings.level(alpha):
        yield unclear_note("player", "series")
    yield from repeat_notes(ratings)
    if ratings.has_sweeps:
        yield (
            "No rating fits players who won or lost every duel against the rest. They are put "
            f"{GROUP_DISTANCE:,} points from the nearest, and their intervals are open-ended."
        )
    if ring := ratings.circle(alpha):
        steps = zip(ring, [*ring[1:], ring[0]], strict=True)
        beats = (f"{a} beats {b} ({ratings.rows[a, b]['win_rate']:.1%})" for a, b in steps)
        yield f"There is a circle, which no one rating can show: {', '.join(beats)}."


def contest_document(ratings: Ratings, alpha: float = ALPHA) -> Row:
    return {
        "standings": list(map(rounded, ratings.standings())),
        "pairings": list(ratings.rows.values()),
        "level": ratings.level(alpha),
        "circle": ratings.circle(alpha),
    }
