"""The ranked tables that end a run, and the sentences that sum them up."""

import itertools
from collections.abc import Iterable, Iterator

from simcli.base.tables import Row
from simcli.base.words import counted
from simcli.stats.standings import ADJUSTED_COLUMNS, Verdicts, is_adjusted
from simcli.views.terminal.table import Column, Table, figures, number

UNCLEAR = "?"  # after a rank whose gap to the one above could be luck

_MEAN = "The average number of shots that it took to sink a fleet. Fewer is better."
_INTERVAL = "The range in which the true mean lies, with 95% confidence."
_ADJUSTED = (
    "The same mean with each game's luck taken out, and its 95% margin. It decides the rank."
)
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


def rank_column(measure: str) -> Column:
    return Column("#", unbroken=True, meaning=f"The rank by {measure}.")


def luck_words(clear: bool) -> str:
    return "is more than luck" if clear else "could be luck"


def unclear_note(whom: str, trials: str) -> str:
    return f"A {UNCLEAR} marks a {whom} that these {trials} cannot tell from the one above."


def _mean_shots(row: Row) -> list[str]:
    low, high = row["ci_low"], row["ci_high"]
    return [number(row["mean_shots"], ".2f"), "-" if low is None else f"{low:.2f} to {high:.2f}"]


def _adjusted_shots(row: Row) -> list[str]:
    mean, _, high = (row[column] for column in ADJUSTED_COLUMNS)
    margin = "" if high is None else f" ± {high - mean:.2f}"
    return [number(row["mean_shots"], ".2f"), f"{mean:.2f}{margin}"]


def _fields(standings: Iterable[Row], verdicts: Verdicts | None) -> Iterator[list[Row]]:
    """Yields each table's rows, with `clear` added. It is None where the gaps were not tested.

    They are in the order of the test, as rounding may make two stored means equal.
    """
    for option, group in itertools.groupby(standings, lambda row: (row["placer"], row["touching"])):
        clear = verdicts.clear.get(option, {}) if verdicts else {}
        places = {name: place for place, name in enumerate(clear)}
        rows = (row | {"clear": clear.get(row["strategy"])} for row in group)
        yield sorted(rows, key=lambda row: places.get(row["strategy"], 0))


def _once_each(rows: list[Row]) -> list[Row]:
    """Returns a row for each strategy. The firing rule changes only the turns."""
    return [row for row in rows if row["firing"] == rows[0]["firing"]]


def _standings_table(rows: list[Row], versus: str | None) -> Table:
    first, firings = rows[0], list(dict.fromkeys(row["firing"] for row in rows))
    turns = {(row["strategy"], row["firing"]): number(row["mean_turns"], ".2f") for row in rows}
    layouts = f"{first['placer']} layouts: {counted(first['games'], 'game')} each"
    if len(firings) == 1:
        title, headings = f"firing {first['firing']}, {layouts}", {first["firing"]: "Turns"}
    else:
        title, headings = f"{layouts}, with turns by firing rule", {f: f.title() for f in firings}
    faults, adjusted = any(row["faults"] for row in rows), is_adjusted(rows)
    cells = [
        [
            *(f"{row['rank']}{UNCLEAR * (row['clear'] is False)}", row["strategy"]),
            *(_adjusted_shots if adjusted else _mean_shots)(row),
            *(str(row["median"]), str(row["p90"])),
            *(turns[row["strategy"], firing] for firing in firings),
            number(row["win_rate"], ".1%"),
            *[f"{row['faults']:,}"] * faults,
        ]
        for row in _once_each(rows)
    ]
    wins = f"The share of duels that it wins against {versus or 'the others'}. It starts in half."
    columns = [
        rank_column("adjusted shots" if adjusted else "mean shots"),
        Column("Strategy", pinned=True),
        figures("Mean shots", _MEAN, minor=adjusted),
        figures("Adjusted ± 95%", _ADJUSTED)
        if adjusted
        else figures("95% interval", _INTERVAL, minor=True),
        figures("Median", "Half of its games took at most this many shots.", minor=True),
        figures("p90", "Nine in ten of its games took at most this many shots.", minor=True),
        *(figures(text, _TURNS.get(firing, ""), minor=True) for firing, text in headings.items()),
        figures(f"Beats {versus}" if versus else "Win rate", wins),
        *[figures("Faults", _FAULTS, minor=True)] * faults,
    ]
    return Table(f"{rule_words(first['touching'])}, {title}", columns, cells)


def standings_tables(
    standings: Iterable[Row], versus: str | None, verdicts: Verdicts | None
) -> Iterator[Table]:
    """Yields a table for each placer and touching rule."""
    return (_standings_table(rows, versus) for rows in _fields(standings, verdicts))


def _lead_words(rows: list[Row]) -> str:
    column, unit = (
        ("adjusted_shots", "adjusted shots") if is_adjusted(rows) else ("mean_shots", "shots")
    )
    best, *others = _once_each(rows)
    mean = f"{best[column]:.2f} {unit} a game"
    if not others:
        return f"{best['strategy']} takes {mean}."
    second = others[0]
    if not (lead := second[column] - best[column]):
        return f"{best['strategy']} and {second['strategy']} are level, at {mean}."
    amount = f"{lead:.2f}" if lead >= 0.005 else "under 0.01"
    luck = "is not tested" if second["clear"] is None else luck_words(second["clear"])
    return f"{best['strategy']} leads {second['strategy']} by {amount} {unit} a game, which {luck}."


def lead_sentences(standings: list[Row], verdicts: Verdicts | None) -> Iterator[str]:
    """Yields a sentence for each table: who leads, by how much, and whether that could be luck."""
    several = len({row["placer"] for row in standings}) > 1
    for rows in _fields(standings, verdicts):
        rules = rule_words(rows[0]["touching"]) + f", {rows[0]['placer']} layouts" * several
        yield f"{rules}: {_lead_words(rows)}"


def standings_notes(verdicts: Verdicts | None) -> Iterator[str]:
    if verdicts and not all(all(field.values()) for field in verdicts.clear.values()):
        yield unclear_note("strategy", "games")


def placer_tables(placers: Iterable[Row]) -> Iterator[Table]:
    lasts = "The average number of shots that its fleets lasted. More is better for the hider."
    wins = "The share of duels won by the side that hides this way, against the other placers."
    for touching, rows in itertools.groupby(placers, lambda row: row["touching"]):
        ranked = list(rows)
        crossed = any(row["win_rate"] is not None for row in ranked)
        columns = [
            Column("Placer", meaning="How the fleets were hidden.", pinned=True),
            figures("Mean shots", lasts),
            figures("95% interval", _INTERVAL, minor=crossed),
            *[figures("Win rate", wins)] * crossed,
        ]
        cells = [
            [row["placer"], *_mean_shots(row), *[number(row["win_rate"], ".1%")] * crossed]
            for row in ranked
        ]
        title = f"Hardest to find, {rule_words(touching).lower()}: over all strategies"
        yield Table(title, columns, cells)


def placer_sentences(placers: Iterable[Row], verdicts: Verdicts | None) -> Iterator[str]:
    """Yields a sentence for each table of placers. Only gaps to the plain placer are tested."""
    for touching, group in itertools.groupby(placers, lambda row: row["touching"]):
        means = {row["placer"]: row["mean_shots"] for row in group}
        best, *others = means
        other, luck = others[0], "is not tested"
        if verdicts:
            other = verdicts.plain_placer if verdicts.plain_placer in others else other
            clear = verdicts.harder[touching, best, other]
            count, luck = len(verdicts.clear.get((best, touching), ())), luck_words(clear > 0)
            luck += f" against {clear:,} of the {count:,} strategies" * (clear > 0 and count > 1)
        yield (
            f"{rule_words(touching)}: {best} layouts are the hardest to find. They last "
            f"{means[best] - means[other]:.2f} shots longer than {other} ones, which {luck}."
        )
