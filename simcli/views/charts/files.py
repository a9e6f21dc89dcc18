"""Saves pictures and pages with a mark, by which a later command knows that it may replace them."""

import re
import struct
import zlib
from collections.abc import Iterable
from pathlib import Path

import vl_convert

from simcli.base.background import interruptible
from simcli.base.errors import InputError, RunError, reason
from simcli.views.charts.canvas import Canvas
from simcli.workers.local import LocalWorkers
from simcli.workers.pool import WorkerLost

_DOTS_AN_INCH = 200
# The converter holds the GIL, so a taller picture would keep Ctrl-C waiting in this process.
_TALL = 1000

_MARK = b"Written by battlesim"
_PNG_TEXT = b"Comment\0" + _MARK
_PNG_CHUNK = struct.pack(
    f">I4s{len(_PNG_TEXT)}sI", len(_PNG_TEXT), b"tEXt", _PNG_TEXT, zlib.crc32(b"tEXt" + _PNG_TEXT)
)
# The mark as a comment of each format, and the closing bytes that it stands before.
_COMMENTS = {
    ".png": (_PNG_CHUNK, b"\0\0\0\0IEND"),
    ".pdf": (b"%" + _MARK + b"\n", b"startxref"),
    ".svg": (b"<!-- " + _MARK + b" -->", b"</svg>"),
    **dict.fromkeys((".html", ".htm"), (b"<!-- " + _MARK + b" -->", b"</html>")),
    **dict.fromkeys(
        (".jpg", ".jpeg"), (b"\xff\xfe" + struct.pack(">H", 2 + len(_MARK)) + _MARK, b"\xff\xd9")
    ),
}
# Reports were released without the mark, so they are known by what their writers put in them.
_UNMARKED_PAGE = re.compile(
    rb'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n(<meta .*\n){1,2}<title>.*'
    rb"(: Battleship tournament</title>|\n<style>body .* color: #1c1c1c; background: white;\n)"
)
_UNMARKED_CHART = re.compile(
    rb"(?s)pHYs\0\0\x1e\xc2.{13}IDAT|/Producer \(svg2pdf\)|'Liberation Sans', Arial, Helvetica"
)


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


def _is_ours(path: Path, page: Path | None) -> bool:
    data, (comment, closing) = path.read_bytes(), _COMMENTS[path.suffix.lower()]
    if data.rpartition(closing)[0].endswith(comment) or _UNMARKED_PAGE.match(data):
        return True
    # Other programs use the same converter, so an unmarked chart counts only beside such a page.
    beside = page and page.is_file() and _UNMARKED_PAGE.match(page.read_bytes())
    return bool(beside and closing != b"</html>" and _UNMARKED_CHART.search(data))


def refuse_foreign(paths: Iterable[Path], page: Path | None = None) -> None:
    """Raises InputError at a file that battlesim did not write. `page` is that of their report."""
    for path in paths:
        try:
            if path.is_file() and not _is_ours(path, page):
                raise InputError(
                    f"{path} already exists, and is not marked as battlesim's; add --overwrite to "
                    "replace it, or write elsewhere"
                )
        except OSError as error:
            raise InputError(f"cannot write to {path}: {reason(error)}") from None


def save(path: Path, data: bytes) -> None:
    """Writes a picture or a page, with the mark."""
    comment, closing = _COMMENTS[path.suffix.lower()]
    body, _, tail = data.rpartition(closing)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(body + comment + closing + tail)
    except OSError as error:
        raise InputError(f"cannot write to {path}: {reason(error)}") from None


def save_picture(canvas: Canvas, path: Path) -> None:
    """Writes the canvas in the format of the path's suffix."""
    save(path, _picture(canvas, path.suffix.lower()))
