"""The tables that end a run or a contest, and the sentences that sum them up."""

import itertools
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from simcli.base.textio import Row, print_for_programs, rounded
from simcli.base.values import counted
from simcli.stats.ratings import GROUP_DISTANCE, Ratings, repeat_notes
from simcli.stats.standings import (
    ADJUSTED_COLUMNS,
    CLEARED_COLUMNS,
    has,
    is_adjusted,
    ranking_columns,
    standings_columns,
)
from simcli.stats.sweeps import WANTED_RATES, Curve
from simcli.store.formats import ContestFormat
from simcli.views.terminal import Column, Table, number, numeric, show

if TYPE_CHECKING:  # each command loads only the one that it needs
    from simcli.jobs.compare.runs import Ranking
    from simcli.jobs.run.session import Finished, Outcome

UNCLEAR = "?"  # after a rank whose gap to the one above could be luck

_Columns = Iterator[tuple[Column, Iterable[str]]]  # of a table, each with its cells

_MEAN = "The average number of shots that it took to sink a fleet. Fewer is better."
_INTERVAL = "The range in which the true figure lies, with 95% confidence."
_ADJUSTED = (
    "The same mean with each game's luck taken out, and its 95% margin. It decides the rank."
)
_CLEARED = "The share of games in which the fleet was sunk within the shot limit."
_DRAWS = "Duels in which both sank the fleet in the same turn. Each counts as half a win."
_FAULTS = (
    "Games in which it crashed, ran out of time or broke a rule. Each counts as a shot at every "
    "cell."
)
_TURNS = {
    "single": "The average number of turns when each turn is one shot.",
    "again": "The average number of turns when a hit earns another shot.",
}


def rule_words(touching: str) -> str:
    return "Ships may touch" if touching == "allowed" else "Ships apart"


def luck_words(clear: bool) -> str:
    return "is more than luck" if clear else "could be luck"


def unclear_note(whom: str, trials: str) -> str:
    return f"A {UNCLEAR} marks a {whom} that these {trials} cannot tell from the one ranked above."


def milliseconds(seconds: float | None) -> str:
    amount = None if seconds is None else 1000 * seconds
    return number(amount, ",.0f" if (amount or 0) >= 10 else ".1f" if (amount or 0) >= 1 else ".3f")


def _table(title: str, columns: _Columns) -> Table:
    heads, cells = zip(*columns, strict=True)
    return Table(title, heads, list(zip(*cells, strict=True)))


def _figures(rows: Iterable[Row], key: str, style: str = ",") -> list[str]:
    return [number(row.get(key), style) for row in rows]


def _intervals(rows: Iterable[Row], low: str, high: str, style: str) -> list[str]:
    return ["-" if r[low] is None else f"{r[low]:{style}} to {r[high]:{style}}" for r in rows]


def _rank_columns(rows: Sequence[Row], key: str, measure: str) -> _Columns:
    """Yields the rank, which is marked where a row's `clear` is False, and the name."""
    ranks = (f"{row['rank']}{UNCLEAR * (row['clear'] is False)}" for row in rows)
    yield Column("#", unbroken=True, meaning=f"The rank by {measure}."), ranks
    yield Column(key.title(), pinned=True), (row[key] for row in rows)


def _cleared_columns(rows: Sequence[Row]) -> _Columns:
    share, low, high = CLEARED_COLUMNS
    yield numeric("Cleared", _CLEARED), _figures(rows, share, ".1%")
    yield numeric("95% interval", _INTERVAL, minor=True), _intervals(rows, low, high, ".1%")


def _time_column(times: Sequence[float | None]) -> _Columns:
    if any(seconds is not None for seconds in times):
        meaning = "A bot's mean time for a shot, in milliseconds."
        yield numeric("ms/move", meaning, minor=True), map(milliseconds, times)


def _adjusted_shots(row: Row) -> str:
    mean, _, high = (row[column] for column in ADJUSTED_COLUMNS)
    return f"{mean:.2f}" if high is None else f"{mean:.2f} ± {high - mean:.2f}"


def _table_rows(standings: Iterable[Row], ranking: "Ranking | None") -> Iterator[list[Row]]:
    """Yields each table's rows, with `clear` added. It is None where the gaps were not tested.

    They are in the order of the test, as rounding may make two stored means equal.
    """
    for option, group in itertools.groupby(standings, lambda row: (row["placer"], row["touching"])):
        clear = ranking.clear.get(option, {}) if ranking else {}
        places = {name: place for place, name in enumerate(clear)}
        rows = (row | {"clear": clear.get(row["strategy"])} for row in group)
        yield sorted(rows, key=lambda row: places.get(row["strategy"], 0))


def _one_per_strategy(rows: list[Row]) -> list[Row]:
    """Returns a row for each strategy. The firing rule changes only the turns."""
    return [row for row in rows if row["firing"] == rows[0]["firing"]]


def _standings_columns(
    all_rows: list[Row], versus: str | None, times: Mapping[str, float]
) -> _Columns:
    rows, firings = _one_per_strategy(all_rows), dict.fromkeys(row["firing"] for row in all_rows)
    adjusted, cleared = is_adjusted(rows), has("cleared", rows)
    measure = "games cleared" if cleared else "adjusted shots" if adjusted else "mean shots"
    yield from _rank_columns(rows, "strategy", measure)
    if cleared:
        yield from _cleared_columns(rows)
    means = _figures(rows, "mean_shots", ".2f")
    yield numeric("Mean shots", _MEAN, minor=adjusted or cleared), means
    # One interval is enough, and it is that of the figure that decides the rank.
    if adjusted:
        yield numeric("Adjusted ± 95%", _ADJUSTED), map(_adjusted_shots, rows)
    elif not cleared:
        intervals = _intervals(rows, "ci_low", "ci_high", ".2f")
        yield numeric("95% interval", _INTERVAL, minor=True), intervals
    for heading, share in (("Median", "Half"), ("p90", "Nine in ten")):
        meaning = f"{share} of its games took at most this many shots."
        yield numeric(heading, meaning, spare=True), _figures(rows, heading.lower())
    turns = {(row["strategy"], row["firing"]): row["mean_turns"] for row in all_rows}
    for firing in firings:
        heading = firing.title() if len(firings) > 1 else "Turns"
        cells = [number(turns[row["strategy"], firing], ".2f") for row in rows]
        yield numeric(heading, _TURNS.get(firing, ""), spare=True), cells
    wins = f"The share of duels that it wins against {versus or 'the others'}. It starts in half."
    heading = f"Beats {versus}" if versus else "Win rate"
    yield numeric(heading, wins), _figures(rows, "win_rate", ".1%")
    if has("draw_rate", rows):
        yield numeric("Draws", _DRAWS), _figures(rows, "draw_rate", ".1%")
    if any(row["faults"] for row in rows):
        yield numeric("Faults", _FAULTS), _figures(rows, "faults")
    yield from _time_column([times.get(row["strategy"]) for row in rows])


def standings_tables(
    standings: list[Row], ranking: "Ranking | None", versus: str | None, times: Mapping[str, float]
) -> Iterator[Table]:
    """Yields a table for each placer and touching rule."""
    for rows in _table_rows(standings, ranking):
        first = rows[0]
        title = f"{first['placer']} layouts: {counted(first['games'], 'game')} each"
        if any(row["firing"] != first["firing"] for row in rows):
            title = f"{title}, with turns by firing rule"
        else:
            title = f"firing {first['firing']}, {title}"
        columns = _standings_columns(rows, versus, times)
        yield _table(f"{rule_words(first['touching'])}, {title}", columns)


def _lead_words(rows: list[Row]) -> str:
    column, (best, *others) = ranking_columns(rows)[0], _one_per_strategy(rows)
    if column == "cleared":
        verb, mean, scale, unit = "clears", f"{best[column]:.1%} of games", 100, "points"
    else:
        unit = "adjusted " * is_adjusted(rows) + "shots a game"
        verb, mean, scale = "takes", f"{best[column]:.2f} {unit}", 1
    if not others:
        return f"{best['strategy']} {verb} {mean}."
    second = others[0]
    if not (lead := scale * abs(second[column] - best[column])):
        return f"{best['strategy']} and {second['strategy']} are level, at {mean}."
    amount = f"{lead:.2f}" if lead >= 0.005 else "under 0.01"
    luck = "is not tested" if second["clear"] is None else luck_words(second["clear"])
    return f"{best['strategy']} leads {second['strategy']} by {amount} {unit}, which {luck}."


def lead_sentences(standings: list[Row], ranking: "Ranking | None") -> Iterator[str]:
    """Yields a sentence for each table: who leads, by how much, and whether that could be luck."""
    several = len({row["placer"] for row in standings}) > 1
    for rows in _table_rows(standings, ranking):
        rules = rule_words(rows[0]["touching"]) + f", {rows[0]['placer']} layouts" * several
        yield f"{rules}: {_lead_words(rows)}"


def standings_notes(ranking: "Ranking | None") -> Iterator[str]:
    if ranking and not all(all(field.values()) for field in ranking.clear.values()):
        yield unclear_note("strategy", "games")


def _placer_columns(rows: list[Row]) -> _Columns:
    names = (row["placer"] for row in rows)
    yield Column("Placer", meaning="How the fleets were hidden.", pinned=True), names
    if cleared := has("cleared", rows):
        yield from _cleared_columns(rows)
    lasts = "The average number of shots that its fleets lasted. More is better for the hider."
    yield numeric("Mean shots", lasts), _figures(rows, "mean_shots", ".2f")
    if not cleared:
        intervals = _intervals(rows, "ci_low", "ci_high", ".2f")
        yield numeric("95% interval", _INTERVAL, minor=has("win_rate", rows)), intervals
    if has("win_rate", rows):
        wins = "The share of duels won by the side that hides this way, against the other placers."
        yield numeric("Win rate", wins), _figures(rows, "win_rate", ".1%")


def placer_tables(placers: Iterable[Row]) -> Iterator[Table]:
    for touching, rows in itertools.groupby(placers, lambda row: row["touching"]):
        title = f"Hardest to find, {rule_words(touching).lower()}: over all strategies"
        yield _table(title, _placer_columns(list(rows)))


def placer_sentences(placers: Iterable[Row], ranking: "Ranking | None") -> Iterator[str]:
    """Yields a sentence for each table of placers. Only gaps to the plain placer are tested."""
    for touching, group in itertools.groupby(placers, lambda row: row["touching"]):
        column = ranking_columns(rows := list(group))[0]
        means = {row["placer"]: row[column] for row in rows}
        best, *others = means
        other, luck = others[0], "is not tested"
        if ranking:
            other = ranking.plain_placer if ranking.plain_placer in others else other
            clear = ranking.harder[touching, best, other]
            count, luck = len(ranking.clear.get((best, touching), ())), luck_words(clear > 0)
            luck += f" against {clear:,} of the {count:,} strategies" * (clear > 0 and count > 1)
        gap = means[best] - means[other]
        how = (
            f"are cleared {-100 * gap:z.2f} points less often"
            if column == "cleared"
            else f"last {gap:.2f} shots longer"
        )
        yield (
            f"{rule_words(touching)}: {best} layouts are the hardest to find. They {how} than "
            f"{other} ones, which {luck}."
        )


MOST_CURVES = 4  # in one table or chart


def curve_names(curves: Sequence[Curve]) -> tuple[str, list[str]]:
    """Returns the part of the label that all the curves share, and the rest of each label."""
    parts = [(c.bot, rule_words(c.touching).lower(), f"{c.placer} layouts") for c in curves]
    differs = [len(set(column)) > 1 for column in zip(*parts, strict=True)]

    def joined(words: Sequence[str], wanted: bool) -> str:
        return ", ".join(word for word, own in zip(words, differs, strict=True) if own == wanted)

    return joined(parts[0], False), [joined(words, True) for words in parts]


def value_style(curve: Curve) -> str:
    """Returns a format that shows about a hundredth of the range swept, or whole numbers."""
    if all(isinstance(value, int) for value in curve.rates):
        return ",.0f"
    return f"z.{max(0, round(2.2 - math.log10(max(curve.rates) - min(curve.rates))))}f"


def _level_columns(curves: Sequence[Curve], rates: Sequence[float], versus: str) -> _Columns:
    bots, option = {curve.bot.partition(":")[0] for curve in curves}, curves[0].option
    bot = bots.pop() if len(bots) == 1 else "Its opponent"
    wins = f"The share of duels that {versus} wins. It starts in half."
    yield numeric(f"{versus} wins", wins)._replace(pinned=True), (f"{it:.0%}" for it in rates)
    rest = "The rest of the duels, apart from any in which both fault."
    yield (
        numeric(f"{'Its opponent' if bot == versus else bot} wins", rest),
        (f"{1 - it:.0%}" for it in rates),
    )
    for curve, name in zip(curves, curve_names(curves)[1], strict=True):
        found, style = list(map(curve.value_for, rates)), value_style(curve)
        cells = [number(it.value if it else None, style) for it in found]
        yield numeric(name or option, f"The value of {option} that gives these win rates."), cells
        cells = [f"{it.low:{style}} to {it.high:{style}}" if it else "-" for it in found]
        meaning = f"The values of {option} that may give them."
        yield numeric("95% interval", meaning, minor=True), cells


def level_tables(curves: Sequence[Curve], versus: str) -> Iterator[Table]:
    for start in range(0, len(curves), MOST_CURVES):
        own = curves[start : start + MOST_CURVES]
        if rates := [rate for rate in WANTED_RATES if any(it.value_for(rate) for it in own)]:
            title = f"The {own[0].option} for each win rate: {curve_names(own)[0]}".rstrip(": ")
            yield _table(title, _level_columns(own, rates, versus))


def show_run(outcome: "Outcome") -> None:
    """Prints the results of a run that has just ended."""
    finished, output_format = outcome.finished, outcome.finished.config.format
    ranked, placers = list(map(rounded, outcome.standings)), list(map(rounded, outcome.placers))
    document = {"folder": str(finished.folder), "standings": ranked, "placers": placers}
    document["too_lucky"] = finished.too_lucky
    if print_for_programs(output_format, document, standings_columns(ranked), ranked):
        return
    several, ranking = len(finished.config.strategy) - len(finished.too_lucky) > 1, None
    if several and not finished.interrupted:  # an unfinished run is not tested
        from simcli.jobs.compare.runs import read_ranking
        from simcli.store.store import Store

        ranking = read_ranking(Store(finished.folder))
    tables = standings_tables(outcome.standings, ranking, outcome.versus, finished.times)
    show(tables, output_format)
    show(placer_tables(outcome.placers), output_format)
    show(level_tables(outcome.curves, outcome.versus or ""), output_format)
    if outcome.curves and not any(it.value_for(r) for it in outcome.curves for r in WANTED_RATES):
        show(
            [f"No win rate from 5% to 95% lies within the sweep of {outcome.curves[0].option}."],
            output_format,
        )
    if several:
        show(lead_sentences(outcome.standings, ranking), output_format)
        show(standings_notes(ranking), output_format)


MOST_IN_MATRIX = 12


def _elo_interval(row: Row, series: int) -> str:
    low, high = row["ci_low"], row["ci_high"]
    if low is None and high is None:
        return "unbounded" if series > 1 else "-"
    if low is None or high is None:
        return f"{high:+z.0f} or less" if low is None else f"{low:+z.0f} or more"
    return f"{low:+z.0f} to {high:+z.0f}"


def _rating_columns(ratings: Ratings, rows: list[Row], times: Mapping[str, float]) -> _Columns:
    level = {lower for _, lower in ratings.level()}
    marked = [row | {"clear": row["player"] not in level} for row in rows]
    yield from _rank_columns(marked, "player", "Elo")
    meaning = "Its rating. A lead of 100 points predicts 64% of duels, and 400 points 91%."
    yield numeric("Elo", meaning), _figures(rows, "elo", "+z.0f")
    meaning = "The range in which its true rating lies, with 95% confidence."
    intervals = (_elo_interval(row, ratings.series) for row in rows)
    yield numeric("95% interval", meaning, minor=True), intervals
    meaning = "The share of all its duels that it won."
    yield numeric("Win rate", meaning), _figures(rows, "win_rate", ".1%")
    yield numeric("Duels", "How many duels it played.", minor=True), _figures(rows, "duels")
    if has("draws", rows):
        yield numeric("Draws", _DRAWS), _figures(rows, "draws")
    if any(row["faults"] for row in rows):
        meaning = "Duels that it lost by crashing, running out of time or breaking a rule."
        yield numeric("Faults", meaning), _figures(rows, "faults")
    yield from _time_column([times.get(row["player"]) for row in rows])


def ratings_table(
    ratings: Ratings, times: Mapping[str, float], without: Collection[str] = ()
) -> Table:
    rows = [row for row in ratings.standings if row["player"] not in without]
    duels = next(iter(ratings.rows.values()))["duels"] // ratings.series
    title = f"Standings: {ratings.series:,} series of {counted(duels, 'duel')} for each pairing"
    return _table(title, _rating_columns(ratings, rows, times))


def contest_lead(ratings: Ratings) -> Iterator[str]:
    """Yields who leads, by how much, and whether it is more than luck, once a series is played."""
    if ratings.names:
        gap = next(iter(ratings.gaps.values()))
        if gap.difference:
            amount = f"{100 * gap.difference:.1f} points of win rate"
            yield f"{gap.player} leads {gap.other} by {amount}, which {luck_words(gap.clear)}."
        else:
            yield f"{gap.player} and {gap.other} are level, at a win rate of {gap.rate:.1%}."


def _matrix_table(ratings: Ratings) -> Table:
    names = ratings.ranked[:MOST_IN_MATRIX]
    places = range(1, len(names) + 1)
    found = [[ratings.rows.get((player, opponent)) for opponent in names] for player in names]
    rows = [
        [str(place), name, *(number(100 * row["win_rate"] if row else None, ".1f") for row in line)]
        for place, name, line in zip(places, names, found, strict=True)
    ]
    title = "Percent of duels won, by the row against the column"
    title += f", among the best {len(names)}" * (names != ratings.ranked)
    if ratings.series > 1:
        title += f" (within ±{100 * ratings.margin(names):.1f})"
    numbered = (Column(str(place), numeric=True) for place in places)
    return Table(title, [Column("", numeric=True), Column("Player"), *numbered], rows)


def contest_tables(ratings: Ratings, times: Mapping[str, float]) -> Iterator[Table]:
    if ratings.names:
        yield ratings_table(ratings, times)
        yield _matrix_table(ratings)


def contest_notes(ratings: Ratings) -> Iterator[str]:
    if ratings.series == 1:
        yield "One series gives no intervals, and cannot tell any two players apart."
    if ratings.level():
        yield unclear_note("player", "series")
    if has("draws", ratings.rows.values()):
        yield "A draw counts as half a win, in the win rates and the ratings."
    yield from repeat_notes(ratings)
    if ratings.has_sweeps:
        yield (
            "No rating fits players who won or lost every duel against the rest. They are put "
            f"{GROUP_DISTANCE:,} points from the nearest, and their intervals are open-ended."
        )
        if ratings.is_sparse:
            yield "That can misplace the players around them; more --opponents would rank those."
    if ring := ratings.circle():
        steps = zip(ring, [*ring[1:], ring[0]], strict=True)
        beats = (f"{a} beats {b} ({ratings.rows[a, b]['win_rate']:.1%})" for a, b in steps)
        yield f"There is a circle, which no one rating can show: {', '.join(beats)}."


def contest_document(ratings: Ratings) -> Row:
    return {
        "standings": list(map(rounded, ratings.standings)),
        "pairings": list(ratings.rows.values()),
        "level": ratings.level(),
        "circle": ratings.circle(),
    }


def show_contest(finished: "Finished", pairings: list[Row]) -> None:
    """Prints the results of a contest that has just ended."""
    ratings, output_format = Ratings(pairings), finished.config.format
    document: Row = {"folder": str(finished.folder)}
    document |= contest_document(ratings) if output_format == "json" else {}
    document["too_lucky"] = finished.too_lucky
    columns = ContestFormat.standings_columns(ratings.standings)
    if not print_for_programs(output_format, document, columns, ratings.standings):
        show(contest_tables(ratings, finished.times), output_format)
        show([*contest_lead(ratings), *contest_notes(ratings)], output_format)
