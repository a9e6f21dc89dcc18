"""Writes a run's charts and its page."""

import logging
from pathlib import Path

from simcli.runfolder.folder import CHART_KINDS, REPORT, chart_file, folder_of
from simcli.runfolder.run import Run
from simcli.views.charts.figure import chart_style, picture, save
from simcli.views.report.charts import draw_charts
from simcli.views.report.page import page, warnings_for
from simcli.views.report.results import read_results

_log = logging.getLogger(__name__)


def is_page(out: Path | None) -> bool:
    return bool(out and out.suffix.lower() in (".html", ".htm"))


def write_report(run: Path, out: Path | None) -> Path:
    """`out` is a folder, or a page to write without its chart files. Returns the page's path."""
    run = folder_of(run)
    results, folder = read_results(Run(run)), out or run
    for warning in warnings_for(results):
        _log.warning("%s", warning)
    svgs = {}
    with chart_style():
        for name, figure in draw_charts(results):
            svgs[name] = picture(figure, "svg")
            for kind in () if is_page(out) else CHART_KINDS:
                data = svgs[name] if kind == "svg" else picture(figure, kind)
                save(folder / chart_file(name, kind), data)
    path = folder if is_page(out) else folder / REPORT
    save(path, page(results, svgs).encode(errors="replace"))
    return path
