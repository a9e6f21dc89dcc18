"""Writes the charts and the pages of a run or a contest."""

import logging
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from simcli.base.errors import InputError
from simcli.jobs.report.bots import BotRecord, read_bot_records
from simcli.runfolder.folder import CHART_KINDS, REPORT, chart_file, folder_of, page_file
from simcli.runfolder.run import StoredRun
from simcli.stats.sweeps import Entrant
from simcli.views.charts.files import refuse_foreign, save, save_picture
from simcli.views.report.drawing import Chart

_log = logging.getLogger(__name__)


class Written(NamedTuple):
    page: Path
    charts: list[Path]
    bot_pages: list[Path]


class _Report(NamedTuple):
    warnings: Iterable[str]
    charts: list[Chart]
    page: str
    entrants: list[Entrant]
    bot_page: Callable[[str, BotRecord], str]


def _of_run(run: StoredRun, versus: str | None) -> _Report:
    from simcli.views.report.results import read_results
    from simcli.views.report.run_charts import run_charts
    from simcli.views.report.run_page import run_bot_page, run_page, run_warnings

    charts = run_charts(results := read_results(run, versus))
    page, of_bot = run_page(results, charts), partial(run_bot_page, results)
    return _Report(run_warnings(results), charts, page, results.entrants, of_bot)


def _of_contest(run: StoredRun, versus: str | None) -> _Report:
    """Only this must wait for SciPy."""
    from simcli.views.report.contest_charts import contest_charts
    from simcli.views.report.contest_page import contest_bot_page, contest_page, contest_warnings
    from simcli.views.report.contest_results import read_contest_results

    if versus is not None:
        raise InputError("--versus is for a run; a contest's report has each pairing's win rate")
    charts = contest_charts(results := read_contest_results(run))
    page, of_bot = contest_page(results, charts), partial(contest_bot_page, results)
    return _Report(contest_warnings(results), charts, page, results.entrants, of_bot)


def write_report(run: Path, out: Path | None, versus: str | None, overwrite: bool) -> Written:
    """`out` is a folder, or the main page to write alone."""
    stored, folder = StoredRun(run := folder_of(run)), out or run
    report = (_of_contest if stored.kind == "contest" else _of_run)(stored, versus)
    for warning in report.warnings:
        _log.warning("%s", warning)
    alone = bool(out and out.suffix.lower() in (".html", ".htm"))
    page = folder if alone else folder / REPORT
    charts = {
        folder / chart_file(chart.name, kind): chart.canvas
        for chart in ([] if alone else report.charts)
        for kind in CHART_KINDS
    }
    records = {} if alone else read_bot_records(stored, report.entrants)
    bots = {folder / page_file(name): name for name in records}
    if not overwrite:
        refuse_foreign([page, *charts, *bots], page)
    for path, canvas in charts.items():
        save_picture(canvas, path)
    for path, name in bots.items():
        save(path, report.bot_page(name, records[name]).encode(errors="replace"))
    save(page, report.page.encode(errors="replace"))
    return Written(page, list(charts), list(bots))
