"""What `battlesim marks` prints."""

import logging
from pathlib import Path

from simcli.base.textio import Row, print_for_programs
from simcli.base.values import peeking_notes, printable
from simcli.jobs.marks import Marks
from simcli.store.folder import MARKS, PAGE_FOLDER
from simcli.views.terminal import Column, Table, number, numeric, show
from simcli.views.terminal.standings import UNCLEAR, milliseconds

_FIGURES = {
    "mean_shots": ("Mean shots", ".2f"),
    "cleared": ("Cleared", ".1%"),
    "elo": ("Elo", "+z.0f"),
}


def _cells(marks: Marks, row: Row) -> list[str]:
    style = _FIGURES[marks.columns[2]][1]
    figure, low, high = (number(row.get(column), style) for column in marks.columns[2:5])
    mark = f"{row.get('mark') or '-'}{UNCLEAR * (row['student'] in marks.unsure)}"
    return [
        *(printable(row["student"]), row["status"], figure),
        "-" if low == high == "-" else f"{low} to {high}",
        *(number(row.get("faults"), ","), milliseconds(row.get("seconds"))),
        *(row.get("level") or "-", printable(mark)),
    ]


def show_marks(marks: Marks, folder: Path, output_format: str | None) -> None:
    rows = [{column: row.get(column) for column in marks.columns} for row in marks.rows]
    document = {
        "marks": rows,
        "unsure": marks.unsure,
        "problems": marks.problems,
        "notes": marks.notes,
    }
    if print_for_programs(output_format, document, marks.columns, rows):
        for note in marks.notes:
            logging.getLogger(__name__).warning("%s", note)
        return
    columns = (
        *(Column("Student"), Column("Status", unbroken=True)),
        *(numeric(_FIGURES[marks.columns[2]][0]), numeric("95% interval", spare=True)),
        *(numeric("Faults"), numeric("ms/move"), Column("Level", unbroken=True), numeric("Mark")),
    )
    table = Table("Marks", columns, [_cells(marks, row) for row in rows])
    broken = (f"{name} is broken: {why}" for name, why in marks.problems.items())
    peeking = peeking_notes(row["student"] for row in marks.rows if row["status"] == "peeking")
    where = f"The marks are in {folder / MARKS}, and each student's page in {folder / PAGE_FOLDER}"
    show([table, *broken, *peeking, *marks.notes, where], output_format)
