"""What the charts of runs and contests share. Colours differ for colour-blind readers, and lines
differ in grey print."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

WIDTH = 7.2  # inches: a journal's two columns
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES = ("-", "--", "-.", ":")
LARGEST_NAMED_MATRIX = 8

_LABEL_WIDTH = 24


def label(name: str) -> str:
    """Broken after punctuation where it can be."""
    lines = [""]
    for piece in re.findall(rf"[^_:,.-]{{1,{_LABEL_WIDTH - 1}}}[_:,.-]?|.", name):
        if len(lines[-1] + piece) > _LABEL_WIDTH:
            lines.append("")
        lines[-1] += piece
    return "\n".join(lines)


def label_length(names: Sequence[str]) -> int:
    return min(_LABEL_WIDTH, max(map(len, names)))


def labels_height(names: Sequence[str], a_row: float) -> float:
    """Inches for a row of each, with room for the longest name."""
    lines = max(label(name).count("\n") + 1 for name in names)
    return len(names) * max(a_row, 0.16 * lines + 0.05)


def panel_grid(figure: Figure, panels: int, across: int, sharex: bool) -> list[Axes]:
    shape = math.ceil(panels / across), across
    grid = list(figure.subplots(*shape, sharex=sharex, sharey=True, squeeze=False).ravel())
    for spare in grid[panels:]:
        spare.remove()
    return grid[:panels]


def draw_matrix(axes: Axes, names: Sequence[str], win_rates: ArrayLike) -> QuadMesh:
    count, rows, columns = len(names), list(map(label, names)), names
    if count > LARGEST_NAMED_MATRIX or max(map(len, names)) > _LABEL_WIDTH // 2:
        columns = [str(place + 1) for place in range(count)]
        rows = [f"{row} ({number})" for row, number in zip(rows, columns, strict=True)]
    rates, edges = np.array(win_rates, float), np.arange(count + 1) - 0.5
    mesh = axes.pcolormesh(edges, edges, rates, cmap="RdBu", vmin=0, vmax=1, ec="white", lw=0.5)
    style, size = (".1f", 7.5) if count <= LARGEST_NAMED_MATRIX else (".0f", 7)
    for first, second in np.argwhere(~np.isnan(rates)):
        rate = rates[first, second]
        colour = "white" if abs(rate - 0.5) > 0.3 else "black"
        text = format(100 * rate, style).replace("100.0", "100")
        axes.text(second, first, text, ha="center", va="center", color=colour, fontsize=size)
    slant: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(range(count), columns, **(slant if columns is names else {}))
    axes.set_yticks(range(count), rows)
    axes.set_ylim(count - 0.5, -0.5)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return mesh
