"""What `battlesim compare` shows for one contest."""

from collections.abc import Iterable

from simcli.base.tables import Row
from simcli.jobs.compare.contests import ContestRanking
from simcli.views.terminal.comparison import (
    difference_cells,
    difference_columns,
    reading_notes,
    verdict_words,
)
from simcli.views.terminal.contest import (
    MOST_IN_MATRIX,
    contest_document,
    contest_notes,
    contest_tables,
)
from simcli.views.terminal.table import Column, Table


def contest_ranking(ranking: ContestRanking) -> tuple[Row, Iterable[Table], Iterable[str]]:
    """As `run_ranking`."""
    ratings, gaps = ranking.ratings, ranking.gaps
    best = {row["player"] for row in ratings.standings()[:MOST_IN_MATRIX]}
    rows = [
        [row["new"], row["base"], *difference_cells(gap), verdict_words(gap)]
        for gap in gaps
        if {(row := gap.as_row())["new"], row["base"]} <= best
    ]
    columns = [
        *(Column("Player"), Column("Against")),
        *difference_columns("Lead", gaps[0].gate.alpha),
        Column("Verdict", unbroken=True),
    ]
    leads = Table("Each pairing: the percent that one won, less the other's", columns, rows)
    corrected = ["The leads are corrected for every pairing (Holm)."] * (len(gaps) > 1)
    notes = *contest_notes(ratings), *corrected, *reading_notes(gaps)
    return contest_document(ratings), [*contest_tables(ratings), leads], notes
