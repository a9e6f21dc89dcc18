"""The charts of a contest."""

import math
from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from simcli import engine
from simcli.game.notation import Cell, column_letters
from simcli.views.report.contest_results import ContestResults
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

MOST_DETAILED = 12  # players with a panel of their own

CAPTIONS = {
    "win_rates": (
        "Win rates",
        "The percentage of duels that the row's player wins against the column's, over both seats. "
        "± is the widest 95% interval.",
    ),
    "learning": (
        "Who learns",
        "Each player's win rate against each opponent, from the start of a series to its end, over "
        "all series. A line that rises belongs to a player that learns. Equal players stay within "
        "the grey band at about 19 points in 20.",
    ),
    "cells": (
        "Where each player hides, and where it fires first",
        "The percentage of duels in which a player had a ship on each cell, and in which one of "
        f"its first {engine.common.OPENING_SHOTS} shots fell there. Darker is more often.",
    ),
}


def _win_rates(results: ContestResults) -> Figure:
    names, rows = results.players, results.ratings.rows
    height = 1.2 + labels_height(names, 0.36 if len(names) <= LARGEST_NAMED_MATRIX else 0.24)
    figure = Figure((min(WIDTH, 2.2 + label_length(names) / 14 + 0.6 * len(names)), height))
    found = [[rows.get((player, opponent), {}) for opponent in names] for player in names]
    rates = [[row.get("win_rate", math.nan) for row in line] for line in found]
    mesh = draw_matrix(axes := figure.subplots(), names, rates)
    if results.ratings.series > 1:
        axes.set_title(f"±{100 * results.ratings.margin(names):.1f} points")
    axes.set(xlabel="Opponent", ylabel="Player")
    figure.colorbar(mesh, format=PercentFormatter(1), label="Player wins", aspect=6 * height)
    return figure


def _learning(results: ContestResults) -> Figure:
    names, table = results.players[:MOST_DETAILED], results.learning
    across = 2 if len(names) in (2, 4) else 3
    columns = min(len(names), 100 // (label_length(names) + 9))
    legend_height = labels_height(names, 0.2) / len(names) * math.ceil(len(names) / columns)
    figure = Figure((WIDTH, 0.6 + legend_height + 1.9 * math.ceil(len(names) / across)))
    grid, lines = panel_grid(figure, len(names), across, sharex=True), {}
    for axes, player in zip(grid, names, strict=True):
        for place, opponent in enumerate(names):
            rows = table[(table.player == player) & (table.opponent == opponent)]
            if not rows.empty:
                rows, noise = rows.sort_values("from_duel"), 0.98 / math.sqrt(rows.duels.min())
                colour, dash = COLOURS[place % len(COLOURS)], DASHES[place // len(COLOURS)]
                middles, marker = (rows.from_duel + rows.to_duel) / 2, "o" * (len(rows) < 4)
                [lines[opponent]] = axes.plot(
                    middles, rows.win_rate, color=colour, ls=dash, lw=1.1, marker=marker
                )
                if len(axes.lines) == 1:
                    axes.axhspan(0.5 - noise, 0.5 + noise, color="0.92", lw=0, zorder=0)
        axes.set(title=label(player), ylim=(-0.02, 1.02))
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.tick_params(labelbottom=True)
    for axes in grid[::across]:
        axes.set_ylabel("Duels won")
    for axes in grid[-across:]:
        axes.set_xlabel("Duel of the series")
    shown = [name for name in names if name in lines]
    handles, texts = [lines[name] for name in shown], list(map(label, shown))
    figure.legend(handles, texts, title="Opponent", loc="outside lower center", ncols=columns)
    return figure


def _cells(results: ContestResults) -> Figure:
    names, board = results.players[:MOST_DETAILED], results.board
    cells = [str(Cell(column, row)) for row in range(board.height) for column in range(board.width)]
    table, down = results.cells.set_index(["player", "cell"]), math.ceil(len(names) / 2)
    figure = Figure((WIDTH, 0.6 + down * (0.55 + min(3, 1.5 * board.height / board.width))))
    grid = panel_grid(figure, 4 * down, 4, sharex=False)
    for spare in grid[2 * len(names) :]:  # they keep the colour bar at the foot
        spare.set_axis_off()
    views = ("hides", "hides", "Blues"), ("opens", "fires first", "Oranges")
    for start, (column, verb, colours) in enumerate(views):
        shares = [table[column].loc[name].reindex(cells).fillna(0).to_numpy() for name in names]
        for axes, name, own in zip(grid[start::2], names, shares, strict=False):
            picture = own.reshape(board.height, board.width)
            mesh = axes.pcolormesh(picture, cmap=colours, vmin=0, vmax=max(0.01, np.max(shares)))
            axes.set(title=f"{label(name)}\n{verb}", aspect="equal", ylim=(board.height, 0))
            letters, step = (
                column_letters(board.width),
                math.ceil(max(board.width, board.height) / 10),
            )
            axes.set_xticks(np.arange(0.5, board.width, step), letters[::step], fontsize=6)
            rows = map(str, range(1, board.height + 1, step))
            axes.set_yticks(np.arange(0.5, board.height, step), rows, fontsize=6)
            axes.tick_params(length=0, labelleft=True)
            axes.spines[:].set_visible(False)
        below = [axes for place, axes in enumerate(grid) if place % 4 // 2 == start]
        percent, text = PercentFormatter(1, decimals=0), verb.capitalize()
        figure.colorbar(
            mesh,
            ax=below,
            location="bottom",
            format=percent,
            label=text,
            pad=0.02,
            shrink=0.8,
            aspect=30,
        )
    return figure


def draw_contest_charts(results: ContestResults) -> Iterator[tuple[str, Figure]]:
    yield "win_rates", _win_rates(results)
    yield "learning", _learning(results)
    yield "cells", _cells(results)
