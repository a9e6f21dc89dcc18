"""What `battlesim compare` shows for one run."""

from collections.abc import Iterable, Iterator, Sequence

from simcli.base.tables import Row, rounded
from simcli.base.words import counted, fault_notes
from simcli.game.referee import shots_saved
from simcli.jobs.compare.ranking import LARGEST_FULL_FIELD, Ranking
from simcli.jobs.compare.verdict import Judgement
from simcli.runfolder.scores import Score
from simcli.stats.matrix import win_matrix
from simcli.views.terminal.comparison import (
    ADJUSTED_TITLE,
    difference_cells,
    difference_columns,
    machine_row,
    mean_cell,
    plain_rows,
    reading_notes,
    verdict_words,
)
from simcli.views.terminal.table import Column, Table, number

_MATRIX_WIDTH = 80
_MATRIX_COLUMNS = 8
_EFFECTS = "fewer shots", "more shots"


def _rank_table(ranking: Ranking, field: Sequence[Score]) -> Table:
    placer, touching = field[0].placer, field[0].touching
    gaps = {
        (row["new"], row["base"]): gap
        for gap in ranking.gaps
        if (row := gap.as_row())["placer"] == placer and row["touching"] == touching
    }
    rows = []
    for place, score in enumerate(field):
        rank = 1 + sum(other.moments.mean < score.moments.mean for other in field)
        gap = gaps[score.strategy, field[place + 1].strategy] if score is not field[-1] else None
        cells = [*difference_cells(gap), verdict_words(gap)] if gap else [""] * 4
        rows.append([str(rank), score.strategy, mean_cell(score), *cells])
        rows += (["", *row] for row in plain_rows(score))
    columns = [
        Column("#", numeric=True),
        Column("Strategy"),
        Column("Mean", numeric=True),
        *difference_columns("To next", ranking.alpha),
        Column("Against next", unbroken=True),
    ]
    games = counted(field[0].moments.games, "game")
    title = ADJUSTED_TITLE if field[0].plain else "Mean shots"
    return Table(f"{title}, touching {touching}, {placer} layouts: {games}", columns, rows)


def _matrix_tables(ranking: Ranking, field: Sequence[Score]) -> Iterator[Table]:
    """A wide matrix has numbers for headings, and comes a few columns at a time."""
    names = [score.strategy for score in field[:LARGEST_FULL_FIELD]]
    matrix = win_matrix(ranking.matches, names, field[0].placer, field[0].touching)
    if not matrix:
        return
    headings = labels = names
    if max(8, *map(len, names)) + sum(max(len(name), 6) + 2 for name in names) > _MATRIX_WIDTH:
        headings = [f"({place})" for place in range(1, len(names) + 1)]
        labels = [f"{heading} {name}" for heading, name in zip(headings, names, strict=True)]
    title = (
        f"Wins of the row, firing first: {counted(matrix.duels, 'duel')} each, "
        f"±{100 * matrix.margin:.1f} points at most"
    )
    if len(names) < len(field):
        title = f"{title}; the best {len(names)}"
    step = len(names) if headings is names else _MATRIX_COLUMNS
    for part in (slice(start, start + step) for start in range(0, len(names), step)):
        columns = [Column("Strategy"), *(Column(text, numeric=True) for text in headings[part])]
        rates = ([number(rate, ".1%") for rate in row[part]] for row in matrix.rates)
        yield Table(title, columns, [[label, *r] for label, r in zip(labels, rates, strict=True)])


def _apart_tables(ranking: Ranking) -> Iterator[Table]:
    columns = [
        Column("Strategy"),
        Column("Touch", numeric=True),
        Column("Apart", numeric=True),
        *difference_columns("Diff", ranking.alpha),
        Column("Apart takes", unbroken=True),
    ]
    tables: dict[str, list[list[str]]] = {}
    for effect in ranking.apart:
        row = effect.as_row()
        sides = effect.contrast.base, effect.contrast.new
        words = verdict_words(effect, *_EFFECTS)
        cells = [row["new"], *map(mean_cell, sides), *difference_cells(effect), words]
        title = f"What keeping ships apart changes, {row['placer']} layouts"
        tables.setdefault(title, []).extend([cells, *plain_rows(*sides)])
    return (Table(title, columns, rows) for title, rows in tables.items())


def _hiding_row(effect: Judgement) -> Row:
    assert effect.contrast.base
    return {**machine_row(effect), "base_placer": effect.contrast.base.placer}


def _hiding_tables(ranking: Ranking) -> Iterator[Table]:
    columns = [
        Column("Strategy"),
        Column("Placer"),
        Column("Mean", numeric=True),
        *difference_columns("Diff", ranking.alpha),
        Column("It takes", unbroken=True),
    ]
    tables: dict[str, list[list[str]]] = {}
    for effect in ranking.hiding:
        row = _hiding_row(effect)
        cells = row["new"], row["placer"], f"{row['new_mean']:.2f}", *difference_cells(effect)
        title = f"What hiding changes from {row['base_placer']} layouts, touching {row['touching']}"
        tables.setdefault(title, []).append([*cells, verdict_words(effect, *_EFFECTS)])
    return (Table(title, columns, rows) for title, rows in tables.items())


def _tables(ranking: Ranking) -> Iterator[Table]:
    for field in ranking.fields:
        yield _rank_table(ranking, field)
        yield from _matrix_tables(ranking, field)
    yield from _apart_tables(ranking)
    yield from _hiding_tables(ranking)


def _notes(ranking: Ranking) -> Iterator[str]:
    yield from fault_notes((s.strategy, s.faults) for field in ranking.fields for s in field)
    if ranking.fleet:
        saved = counted(shots_saved(ranking.fleet, "again"), "turn")
        yield f"Firing again saves {saved} in every game, and changes no shot and no winner."
    if ranking.gaps or ranking.apart or ranking.hiding:
        yield from ranking.notes
    if len(ranking.gaps) > 1:
        yield "The gaps are corrected for every pair of strategies (Holm)."
    yield from reading_notes([*ranking.gaps, *ranking.apart, *ranking.hiding])


def run_ranking(ranking: Ranking) -> tuple[Row, Iterable[Table], Iterable[str]]:
    """For programs, besides the rows; and for people, the tables and their notes."""
    document = {
        "apart": [rounded(machine_row(effect)) for effect in ranking.apart],
        "hiding": [rounded(_hiding_row(effect)) for effect in ranking.hiding],
        "matches": [rounded(match) for match in ranking.matches],
        "notes": ranking.notes,
    }
    return document, _tables(ranking), _notes(ranking)
