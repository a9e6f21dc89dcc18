"""Writes the charts and the page of a run or a contest."""

import logging
from pathlib import Path

from simcli.runfolder.folder import CHART_KINDS, REPORT, chart_file, folder_of
from simcli.runfolder.run import Run
from simcli.views.charts.files import save, save_picture

_log = logging.getLogger(__name__)


def is_page(out: Path | None) -> bool:
    return bool(out and out.suffix.lower() in (".html", ".htm"))


def write_report(run: Path, out: Path | None) -> Path:
    """`out` is a folder, or a page to write without its chart files. Returns the page's path."""
    run = folder_of(run)
    stored, folder = Run(run), out or run
    if stored.kind == "contest":  # which alone must wait for SciPy
        from simcli.views.report.contest_charts import contest_charts
        from simcli.views.report.contest_page import contest_page, contest_warnings
        from simcli.views.report.contest_results import read_contest_results

        contest = read_contest_results(stored)
        charts, warnings = contest_charts(contest), contest_warnings(contest)
        text = contest_page(contest, charts)
    else:
        from simcli.views.report.results import read_results
        from simcli.views.report.run_charts import run_charts
        from simcli.views.report.run_page import run_page, warnings_for

        results = read_results(stored)
        charts, warnings = run_charts(results), warnings_for(results)
        text = run_page(results, charts)
    for warning in warnings:
        _log.warning("%s", warning)
    for chart in () if is_page(out) else charts:
        for kind in CHART_KINDS:
            save_picture(chart.canvas, folder / chart_file(chart.name, kind))
    save(path := folder if is_page(out) else folder / REPORT, text.encode(errors="replace"))
    return path
