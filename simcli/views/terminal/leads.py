"""What `battlesim compare` shows for one contest."""

import itertools
from collections.abc import Iterable

from simcli.base.tables import Row, rounded
from simcli.jobs.compare.contests import ContestRanking
from simcli.jobs.compare.verdict import Judgement
from simcli.views.terminal.comparison import (
    difference_cells,
    difference_columns,
    machine_row,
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


def _names(judgement: Judgement) -> tuple[str, str]:
    row = judgement.as_row()
    return row["new"], row["base"]


def contest_ranking(ranking: ContestRanking) -> tuple[Row, Iterable[Table], Iterable[str]]:
    """Returns the JSON document, the tables and the notes."""
    ratings, alpha = ranking.ratings, ranking.gaps[0].gate.alpha
    ranked = [row["player"] for row in ratings.standings()]
    neighbours, best = set(itertools.pairwise(ranked)), set(ranked[:MOST_IN_MATRIX])
    gaps = [gap for gap in ranking.gaps if _names(gap) in neighbours]
    tables = contest_tables(ratings, alpha)
    tables.append(
        Table(
            "Each against the next: the percent of duels that it won, less the other's",
            [
                *(Column("Player"), Column("Next")),
                *difference_columns("Gap", alpha),
                Column("Verdict", unbroken=True),
            ],
            [[*_names(gap), *difference_cells(gap), verdict_words(gap)] for gap in gaps],
        )
    )
    notes = [*contest_notes(ratings, alpha), *reading_notes(gaps)]
    if len(ranked) > 2:
        leads = (lead for lead in ranking.leads if best.issuperset(_names(lead)))
        tables.append(
            Table(
                "Head to head: the same, in only the duels between the two",
                [Column("Player"), Column("Against"), *difference_columns("Lead", alpha)],
                [[*_names(lead), *difference_cells(lead)] for lead in leads],
            )
        )
        notes.append("Gaps and leads are each corrected for every pair of players (Holm).")
    document = contest_document(ratings, alpha) | {
        "leads": [rounded(machine_row(j)) for j in ranking.leads]
    }
    return document, tables, notes
