"""A position's odds as a picture."""

import textwrap
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from simcli.game.notation import column_letters
from simcli.jobs.solve.advice import Advice
from simcli.views.charts.figure import chart_style, picture, save
from simcli.views.terminal.advice import basis, best_shot, title
from simcli.views.terminal.board import HIT, MISS, SUNK, labels

_CELL_INCHES = 0.42
# The symbol, its colour and the cell's colour.
_MARKS = {MISS: ("○", "0.35", "#dce9f5"), HIT: ("✕", "white", "0.45"), SUNK: ("■", "white", "0.15")}


def _draw(advice: Advice) -> Figure:
    odds, board = advice.odds, advice.odds.log.rules.board
    size = (_CELL_INCHES * max(board.width, 8) + 1.4, _CELL_INCHES * max(board.height, 3) + 1.4)
    figure = Figure(size)
    axes = figure.subplots()
    highest = max(map(odds.at, odds.likeliest), default=1)
    image = axes.imshow(np.array(odds.grid), cmap=colormaps["YlOrRd"], vmin=0, vmax=highest)
    for cell, label in labels(odds).items():
        corner = cell.column - 0.5, cell.row - 0.5
        colour = "white" if odds.at(cell) > 0.65 * highest else "black"
        if label in _MARKS:
            label, colour, fill = _MARKS[label]
            axes.add_patch(Rectangle(corner, 1, 1, facecolor=fill))
        axes.text(cell.column, cell.row, label, ha="center", va="center", color=colour)
        if cell == advice.best:
            frame = Rectangle(corner, 1, 1, fill=False, edgecolor="#0050ff", lw=3, clip_on=False)
            axes.add_patch(frame).set_zorder(3)
    axes.set_xticks(range(board.width), column_letters(board.width))
    axes.set_yticks(range(board.height), [str(row + 1) for row in range(board.height)])
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    axes.set_title(title(advice), pad=8)
    legend = "○ miss    ✕ hit    ■ sunk"
    caption = [*textwrap.wrap(best_shot(advice), 70), basis(advice), legend]
    axes.set_xlabel("\n".join(caption), labelpad=8, linespacing=1.5)
    bar = figure.colorbar(image, format=PercentFormatter(1), shrink=0.8, label="Chance of a hit")
    bar.ax.spines[:].set_visible(False)
    return figure


def save_heat_map(advice: Advice, path: Path) -> None:
    with chart_style():
        save(path, picture(_draw(advice), path.suffix[1:].lower()))
