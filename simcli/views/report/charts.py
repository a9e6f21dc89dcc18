"""The charts of a run."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from simcli.views.report.drawing import (
    COLOURS,
    DASHES,
    LARGEST_NAMED_MATRIX,
    WIDTH,
    draw_matrix,
    label,
    label_length,
    labels_height,
    panel_grid,
)
from simcli.views.report.results import Panel, Results

_MARKERS = {"allowed": "o", "apart": "s"}
_TITLE_WIDTH = 30
_SHOTS = "Shots to sink the fleet"


class Chart(NamedTuple):
    title: str
    caption: str
    draw: Callable[[Results], Figure | None]


def _shots_axis(axes: Axes, results: Results) -> None:
    seen = np.flatnonzero(sum(sum(panel.shares.values()) for panel in results.panels))
    axes.set_xlim((seen[0] - 1.5, seen[-1] + 1.5) if seen.size else (0, results.plan.board.cells))
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    axes.set_xlabel(_SHOTS)


def _title(panel: Panel, between: str = "\n") -> str:
    """A long path keeps its end, which tells it from the others."""
    return between.join(
        line if len(line) <= _TITLE_WIDTH else "…" + line[1 - _TITLE_WIDTH :]
        for line in panel.title
    )


def _title_height(results: Results) -> float:
    """Inches for the placer's line."""
    return 0.17 * (len(results.panels[0].title) - 1)


def _panels(results: Results, a_row: float, below: float = 0) -> tuple[Figure, list[Axes]]:
    """Two to a row, so that with both touching rules each placer has a row."""
    count = len(results.panels)
    figure = Figure((WIDTH, math.ceil(count / 2) * (a_row + _title_height(results)) + below))
    grid = panel_grid(figure, count, min(count, 2), sharex=True)
    for axes, panel in zip(grid, results.panels, strict=True):
        axes.set_title(_title(panel))
        axes.tick_params(labelbottom=True)
    return figure, grid


def _distribution(results: Results) -> Figure:
    names = results.strategies
    figure, grid = _panels(results, 0.8 + max(1.2, labels_height(results.strategies, 0.5)))
    edges = np.arange(results.plan.board.cells + 2) - 0.5
    for place, name in enumerate(names):
        floor, colour = len(names) - 1 - place, COLOURS[place % len(COLOURS)]
        tallest = max(panel.shares[name].max() for panel in results.panels if name in panel.shares)
        for axes, panel in zip(grid, results.panels, strict=True):
            if (shares := panel.shares.get(name)) is not None and shares.any():
                tops = floor + 0.85 * shares / tallest
                axes.stairs(tops, edges, baseline=floor, fill=True, color=colour, alpha=0.7, lw=0)
                mean = shares @ np.arange(len(shares)) / shares.sum()
                axes.vlines(mean, floor, floor + 0.9, color="black", lw=0.8)
            axes.axhline(floor, color="0.6", lw=0.5)
    for axes in grid:
        _shots_axis(axes, results)
        axes.grid(axis="x")
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
    grid[0].set_yticks(np.arange(len(names))[::-1] + 0.4, list(map(label, names)))
    grid[0].set_ylim(0, len(names))
    return figure


def _cumulative(results: Results) -> Figure:
    names = results.strategies
    columns = min(len(names), 100 // (label_length(results.strategies) + 9))
    legend_height = (
        labels_height(results.strategies, 0.2) / len(names) * math.ceil(len(names) / columns)
    )
    figure, grid = _panels(results, 3 if len(results.panels) <= 2 else 2.4, legend_height)
    lines = {}
    for axes, panel in zip(grid, results.panels, strict=True):
        for place, name in enumerate(names):
            if name in panel.shares:
                colour, dash = COLOURS[place % len(COLOURS)], DASHES[place % len(DASHES)]
                done = np.cumsum([*panel.shares[name], 0])
                [lines[name]] = axes.step(
                    range(len(done)), done, where="post", color=colour, ls=dash, lw=1.2
                )
        _shots_axis(axes, results)
        axes.grid()
    grid[0].set_ylim(0, 1.02)
    grid[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    for axes in grid[::2]:
        axes.set_ylabel("Games finished")
    figure.legend(lines.values(), map(label, lines), loc="outside lower center", ncols=columns)
    return figure


def _dots(axes: Axes, results: Results, firing: str, column: str) -> dict[int, Any]:
    """A dot for each strategy and rules option, and beside it the figures that a dot hides."""
    dots, placers = {}, list(dict.fromkeys(panel.placer for panel in results.panels))
    rows = [(i, row) for i, panel in enumerate(results.panels) for row in panel.standings]
    for index, row in rows:
        if row["firing"] != firing or row["strategy"] not in results.strategies:
            continue
        panel, offset = results.panels[index], (index + 0.5) / len(results.panels) - 0.5
        y = results.strategies.index(row["strategy"]) + 0.8 * offset
        margin = (row["ci_high"] - row["ci_low"]) / 2 if row["ci_low"] is not None else None
        colour = COLOURS[placers.index(panel.placer) if len(placers) > 1 else index]
        marker = _MARKERS.get(panel.touching, "D")
        dots[index] = axes.errorbar(
            row[column], y, xerr=margin, fmt=marker, color=colour, ms=3.5, lw=1, capsize=2
        )
        text = f"{row[column]:.2f}" + ("" if margin is None else f" ± {margin:.2f}")
        place = row[column] + (margin or 0), y
        axes.annotate(text, place, (5, 0), textcoords="offset points", va="center", fontsize=7)
    low, high = axes.get_xlim()
    axes.set_xlim(low, high + (0.3 + label_length(results.strategies) / 120) * (high - low))
    for between in range(1, len(results.strategies)):
        axes.axhline(between - 0.5, color="0.85", lw=0.6)
    axes.tick_params(axis="y", length=0)
    return dots


def _means(results: Results) -> Figure:
    names = results.strategies
    played = list(dict.fromkeys(row["firing"] for row in results.standings))
    views = [(played[0], "mean_shots", "Mean shots, or turns with one shot a turn")]
    if "again" in played:
        views.append(("again", "mean_turns", "Mean turns when a hit earns a shot"))
    count = len(results.panels)
    legend_height = 0.2 * math.ceil(count / 2)
    figure = Figure(
        (WIDTH, 0.8 + legend_height + labels_height(results.strategies, 0.1 + 0.16 * count))
    )
    row = figure.subplots(1, len(views), sharey=True, squeeze=False)[0]
    for axes, (firing, column, meaning) in zip(row, views, strict=True):
        dots = _dots(axes, results, firing, column)
        axes.set_xlabel(meaning)
    row[0].set_yticks(range(len(names)), list(map(label, names)))
    row[0].set_ylim(len(names) - 0.5, -0.5)
    order = sorted(dots, key=lambda index: index % 2)  # a legend is filled column by column
    labels = [_title(results.panels[index], ", ") for index in order]
    figure.legend([dots[index] for index in order], labels, loc="outside upper center", ncols=2)
    return figure


def _win_rates(results: Results) -> Figure | None:
    matrices = [(_title(panel), panel.matrix) for panel in results.panels if panel.matrix]
    if not matrices:
        return None
    names, count = results.strategies, len(results.strategies)
    across, a_row = (min(len(matrices), 2), 0.36) if count <= LARGEST_NAMED_MATRIX else (1, 0.24)
    down = math.ceil(len(matrices) / across)
    height = down * (1.4 + _title_height(results) + labels_height(results.strategies, a_row))
    narrowest = max(len(line) for title, _ in matrices for line in title.splitlines()) / 11
    figure = Figure(
        (
            min(
                WIDTH,
                2 + label_length(results.strategies) / 14 + across * max(narrowest, 0.6 * count),
            ),
            height,
        )
    )
    grid = panel_grid(figure, len(matrices), across, sharex=False)
    for axes, (title, matrix) in zip(grid, matrices, strict=True):
        mesh = draw_matrix(axes, names, np.array(matrix.rates, float))
        axes.set(title=f"{title}\n±{100 * matrix.margin:.1f} points", xlabel="Fires second")
    for axes in grid[::across]:
        axes.set_ylabel("Fires first")
    wins = "First player wins"
    figure.colorbar(mesh, ax=grid, format=PercentFormatter(1), label=wins, aspect=6 * height)
    return figure


CHARTS = {
    "means": Chart(
        "Means under each rules option",
        "Fewer is better. Bars and ± are 95% intervals. Overlapping intervals do not show that two "
        "strategies are equal: battlesim compare tests each gap.",
        _means,
    ),
    "distribution": Chart(
        "Distribution of shots",
        "How often a game took each number of shots. Each strategy is scaled to its own peak, and "
        "the line marks its mean. Faulted games are left out. The firing rule changes no shot.",
        _distribution,
    ),
    "cumulative": Chart(
        "Games finished by each shot",
        "The share of games over within a number of shots. Higher and further left is better. A "
        "faulted game never finishes.",
        _cumulative,
    ),
    "win_rates": Chart(
        "Win rates",
        "The percentage of duels that the row's strategy wins when it fires first; the diagonal is "
        "what firing first is worth. ± is the widest 95% interval. The firing rule changes no "
        "winner.",
        _win_rates,
    ),
}


def draw_charts(results: Results) -> Iterator[tuple[str, Figure]]:
    """A run of one game has no duel, and so no chart of win rates."""
    for name, chart in CHARTS.items():
        if figure := chart.draw(results):
            yield name, figure
