"""Writes the charts and the pages of a run or a contest."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from simcli.base import textio
from simcli.base.errors import InputError
from simcli.jobs.bot_records import BotRecord, read_bot_records
from simcli.jobs.marks import Marks
from simcli.store.folder import (
    CHART_KINDS,
    MARKS,
    REPORT,
    chart_file,
    has_own_marks,
    mark_sentences,
    page_file,
    save_marks,
)
from simcli.store.store import Store
from simcli.views.charts import check_replaceable, save, save_picture
from simcli.views.charts.svg import WIDTH
from simcli.views.report.contest import ContestReport
from simcli.views.report.report import Report
from simcli.views.report.run import RunReport

_REPORTS: dict[str, type[Report]] = {"run": RunReport, "contest": ContestReport}


class Written(NamedTuple):
    page: Path
    charts: list[Path]
    bot_pages: list[Path]


def _save_bot_pages(
    report: Report, bots: Mapping[Path, str], records: Mapping[str, BotRecord]
) -> None:
    sentences = mark_sentences(report.store.folder)
    for path, name in bots.items():
        page = report.bot_page(name, records[name], sentences.get(name, ""))
        save(path, page.encode(errors="replace"))


def write_report(run: Path, out: Path | None, versus: str | None, overwrite: bool) -> Written:
    """Writes the report into the folder `out`, or only the main page if `out` is an HTML file."""
    store = Store(run)
    report, folder = _REPORTS[store.kind](store, versus), out or store.folder
    alone = bool(out and out.suffix.lower() in (".html", ".htm"))
    charts = report.charts(WIDTH) if report.ranked else []
    page = folder if alone else folder / REPORT
    pictures = {
        folder / chart_file(chart.name, kind): chart.canvas
        for chart in ([] if alone else charts)
        for kind in CHART_KINDS
    }
    records = {} if alone else read_bot_records(store, report.entrants)
    bots = {folder / page_file(name): name for name in records}
    if not overwrite:
        check_replaceable([page, *pictures, *bots], page)
    for warning in report.warnings():
        logging.getLogger(__name__).warning("%s", warning)
    for path, canvas in pictures.items():
        save_picture(canvas, path)
    _save_bot_pages(report, bots, records)
    save(page, report.main_page(charts).encode(errors="replace"))
    store.log_warnings()
    return Written(page, list(pictures), list(bots))


def write_marks(store: Store, marks: Marks, overwrite: bool) -> None:
    """Writes marks.csv, and each student's page with the mark on it."""
    report, path = _REPORTS[store.kind](store), store.folder / MARKS
    records = read_bot_records(store, [it for it in report.entrants if it.name in marks.sentences])
    bots = {store.folder / page_file(name): name for name in records}
    if not overwrite:
        check_replaceable(bots, store.folder / REPORT)
        if path.exists() and not has_own_marks(store.folder):
            raise InputError(f"{path} has been edited; move it away, or give --overwrite")
    save_marks(store.folder, textio.csv_lines(marks.table()).encode(), marks.sentences)
    _save_bot_pages(report, bots, records)
    store.log_warnings()
