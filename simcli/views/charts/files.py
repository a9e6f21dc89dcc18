"""A picture as a file."""

from pathlib import Path

import vl_convert

from simcli.base.errors import InputError, reason
from simcli.views.charts.canvas import Canvas

_DOTS_AN_INCH = 200


def _converted(canvas: Canvas, suffix: str) -> bytes:
    if suffix == ".svg":
        return canvas.svg().encode()
    svg = canvas.svg(unit="")  # the converter takes a bare number for points
    if suffix == ".pdf":
        return vl_convert.svg_to_pdf(svg)
    if suffix == ".png":
        return vl_convert.svg_to_png(svg, ppi=_DOTS_AN_INCH)
    return vl_convert.svg_to_jpeg(svg, scale=_DOTS_AN_INCH / 72)


def save(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise InputError(f"cannot write to {path}: {reason(error)}") from None


def save_picture(canvas: Canvas, path: Path) -> None:
    """In the format that the path ends in."""
    save(path, _converted(canvas, path.suffix.lower()))
