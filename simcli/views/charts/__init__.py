"""Saves charts and pages, with a mark by which a later command knows that it may replace them.

Charts are drawn as SVG by `svg`, and other formats are converted from that. A plotting library
takes longer to load than all of a report takes to draw.
"""

from collections.abc import Iterable
from pathlib import Path

import vl_convert

from simcli.base.background import interruptible
from simcli.base.errors import InputError, RunError, reason
from simcli.store.folder import is_ours, marked
from simcli.views.charts.svg import Canvas
from simcli.workers.local import LocalWorkers
from simcli.workers.pool import WorkerLost

_DOTS_AN_INCH = 200
# The converter holds the GIL, so a taller picture would keep Ctrl-C waiting in this process.
_TALL = 1000


def _converted(svg: str, suffix: str) -> bytes:
    if suffix == ".pdf":
        return vl_convert.svg_to_pdf(svg)
    if suffix == ".png":
        return vl_convert.svg_to_png(svg, ppi=_DOTS_AN_INCH)
    return vl_convert.svg_to_jpeg(svg, scale=_DOTS_AN_INCH / 72)


def _picture(canvas: Canvas, suffix: str) -> bytes:
    if suffix == ".svg":
        return canvas.svg().encode()
    svg = canvas.svg(unit="")  # the converter takes a bare number for points
    if canvas.height < _TALL:
        return _converted(svg, suffix)
    with LocalWorkers(1) as worker:
        try:
            return interruptible(worker.submit(_converted, svg, suffix).result)
        except WorkerLost as death:
            raise RunError(f"the process that drew a chart {death}") from None


def check_replaceable(paths: Iterable[Path], page: Path | None = None) -> None:
    """Raises InputError if battlesim did not write a file. `page` is the report's main page."""
    for path in paths:
        try:
            if path.is_file() and not is_ours(path, page):
                raise InputError(
                    f"{path} already exists, and is not marked as battlesim's; add --overwrite to "
                    "replace it, or write elsewhere"
                )
        except OSError as error:
            raise InputError(f"cannot write to {path}: {reason(error)}") from None


def save(path: Path, data: bytes) -> None:
    """Writes a picture or a page, with the mark."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(marked(data, path.suffix))
    except OSError as error:
        raise InputError(f"cannot write to {path}: {reason(error)}") from None


def save_picture(canvas: Canvas, path: Path) -> None:
    """Writes the canvas in the format of the path's suffix."""
    save(path, _picture(canvas, path.suffix.lower()))
