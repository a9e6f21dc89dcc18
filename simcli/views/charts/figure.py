"""The look that all charts share, and their files. The user's own pyplot state is left alone."""

import contextlib
import io
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from simcli.base.errors import InputError, reason

_STYLE: dict[str, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "figure.titlesize": 11,
    "figure.labelsize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "0.9",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.wspace": 0.05,
    "savefig.dpi": 200,
    "savefig.bbox": "tight",
    "text.parse_math": False,  # names are text
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.hashsalt": "battlesim",
}
# Without a date, the same results give the same file.
_METADATA: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@contextlib.contextmanager
def chart_style() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def picture(figure: Figure, kind: str) -> bytes:
    """`kind` is a file's suffix without the dot. Call it inside `chart_style`."""
    data = io.BytesIO()
    figure.savefig(data, format=kind, metadata=_METADATA.get(kind))
    return data.getvalue()


def save(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise InputError(f"cannot write to {path}: {reason(error)}") from None
