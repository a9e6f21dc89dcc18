"""The charts of a contest."""

import math

from simcli import engine
from simcli.stats.sweeps import find_sweeps
from simcli.views.charts.canvas import WIDTH, Box, Canvas
from simcli.views.charts.colours import BLUES, COLOURS, DASHES, ORANGES, colour, shade
from simcli.views.charts.parts import board_cells, colour_bar, legend, panels
from simcli.views.charts.plot import BELOW, Pen, Plot, padded, room_beside, ticks
from simcli.views.report.contest_results import ContestResults
from simcli.views.report.drawing import Chart, draw_matrices, label
from simcli.views.report.sweep_chart import Measure, sweep_chart

MOST_DETAILED = 12  # players with a panel of their own


def _win_rates(results: ContestResults, width: float) -> Chart:
    names, ratings = results.players, results.ratings
    rates = [
        [ratings.rows.get((one, other), {}).get("win_rate") for other in names] for one in names
    ]
    title = f"±{100 * ratings.margin(names):.1f} points" if ratings.series > 1 else ""
    caption = (
        "The percentage of duels that the row's player wins against the column's, over both seats. "
        "± is the widest 95% interval."
    )
    canvas = draw_matrices(width, names, [(title, rates)], "Player", "Opponent", "Player wins")
    return Chart("win_rates", "Win rates", caption, canvas)


def _learning(results: ContestResults, width: float) -> Chart:
    names, table = results.players[:MOST_DETAILED], results.learning.sort_values("from_duel")
    table, ratings = table.assign(middle=(table.from_duel + table.to_duel) / 2), results.ratings
    canvas, marks, across = Canvas(width), ticks((0, 1), 5, style=".0%"), padded(table.middle)
    pens = {
        name: Pen(
            colour(place), DASHES[place // len(COLOURS)], "round" * (table.middle.nunique() < 4)
        )
        for place, name in enumerate(names)
    }
    left, columns = room_beside(marks.values(), "Duels won"), 2 if len(names) in (2, 4) else 3
    boxes = panels(canvas, list(map(label, names)), columns, 105, left, below=BELOW + 4)
    for player, (box, leads) in zip(names, boxes, strict=True):
        plot, own = Plot(canvas, box, across, (-0.02, 1.02)), table[table.player == player]
        samples = (sample for (name, _), sample in ratings.samples.items() if name == player)
        distinct = min(sample.series for sample in samples) / ratings.series
        noise = min(0.52, 0.98 / math.sqrt(distinct * own.duels.min()))
        top, bottom = plot.y(0.5 + noise), plot.y(0.5 - noise)
        canvas.rect(box._replace(top=top, height=bottom - top), "#ebebeb")
        plot.x_axis(ticks(across, 5, whole=True), "Duel of the series")
        plot.y_axis(marks, "Duels won", leads)
        for opponent, pen in pens.items():
            if len(rows := own[own.opponent == opponent]):
                pen.draw(canvas, plot.at(zip(rows.middle, rows.wins / rows.duels, strict=True)))
    legend(canvas, [(label(name), pen) for name, pen in pens.items()], "Opponent")
    caption = (
        "Each player's win rate against each opponent, from the start of a series to its end, over "
        "all series. A line that rises belongs to a player that learns. Equal players stay within "
        "the grey band at about 19 points in 20."
    )
    return Chart("learning", "Who learns", caption, canvas)


def _cells(results: ContestResults, width: float) -> Chart:
    names, board, canvas = results.players[:MOST_DETAILED], results.board, Canvas(width)
    table = results.cells[results.cells.player.isin(names)].set_index(["player", "cell"]).fillna(0)
    views = {"hides": ("hides", BLUES), "opens": ("fires first", ORANGES)}
    shares = {column: table[column].to_dict() for column in views}
    highest = {column: max(0.01, *shares[column].values()) for column in views}
    maps = [(name, column) for name in names for column in views]
    titles = [
        f"{label(name, 13 if canvas.narrow else 18)}\n{views[column][0]}" for name, column in maps
    ]
    height = 10 + min(216, 108 * board.height / board.width)
    for (name, column), (box, _) in zip(
        maps, panels(canvas, titles, 4, height, 10, 0, 10), strict=True
    ):
        sea = box._replace(top=box.top + 10, height=height - 10)
        for cell, square in board_cells(canvas, sea, board, canvas.legible(6.5)).items():
            share = shares[column].get((name, str(cell)), 0) / highest[column]
            canvas.rect(square, shade(views[column][1], share), shape_rendering="crispEdges")
    foot = canvas.band(8 + BELOW)
    for place, (column, (verb, ramp)) in enumerate(views.items()):
        bar = Box(foot.left + (0.06 + place / 2) * foot.width, foot.top, 0.38 * foot.width, 8)
        colour_bar(canvas, bar, ramp, highest[column], verb.capitalize())
    caption = (
        "The percentage of duels in which a player had a ship on each cell, and in which one of "
        f"its first {engine.common.OPENING_SHOTS} shots fell there. Darker is more often."
    )
    return Chart("cells", "Where each player hides, and where it fires first", caption, canvas)


def contest_charts(results: ContestResults, width: float = WIDTH) -> list[Chart]:
    ranked = {row["player"]: row for row in results.ratings.standings()}
    measure = Measure("Elo", "elo", list(ranked), [("", ranked)])
    sweeps = sweep_chart(list(find_sweeps(results.entrants)), measure, width)
    return [*sweeps, *(chart(results, width) for chart in (_win_rates, _learning, _cells))]
