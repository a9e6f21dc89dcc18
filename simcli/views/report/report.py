"""Writes the charts and the page of a run or a contest."""

import logging
from collections.abc import Iterable
from pathlib import Path

from matplotlib.figure import Figure

from simcli.runfolder.folder import CHART_KINDS, REPORT, chart_file, folder_of
from simcli.runfolder.run import Run
from simcli.views.charts.figure import chart_style, picture, save
from simcli.views.report.charts import draw_charts
from simcli.views.report.contest_charts import draw_contest_charts
from simcli.views.report.contest_page import contest_page, contest_warnings
from simcli.views.report.contest_results import read_contest_results
from simcli.views.report.results import read_results
from simcli.views.report.run_page import run_page, warnings_for

_log = logging.getLogger(__name__)


def is_page(out: Path | None) -> bool:
    return bool(out and out.suffix.lower() in (".html", ".htm"))


def write_report(run: Path, out: Path | None) -> Path:
    """`out` is a folder, or a page to write without its chart files. Returns the page's path."""
    run = folder_of(run)
    stored, folder = Run(run), out or run

    def drawn(warnings: Iterable[str], charts: Iterable[tuple[str, Figure]]) -> dict[str, bytes]:
        for warning in warnings:
            _log.warning("%s", warning)
        svgs = {}
        with chart_style():
            for name, figure in charts:
                svgs[name] = picture(figure, "svg")
                for kind in () if is_page(out) else CHART_KINDS:
                    data = svgs[name] if kind == "svg" else picture(figure, kind)
                    save(folder / chart_file(name, kind), data)
        return svgs

    if stored.kind == "contest":
        contest = read_contest_results(stored)
        text = contest_page(contest, drawn(contest_warnings(contest), draw_contest_charts(contest)))
    else:
        results = read_results(stored)
        text = run_page(results, drawn(warnings_for(results), draw_charts(results)))
    save(path := folder if is_page(out) else folder / REPORT, text.encode(errors="replace"))
    return path
