"""The charts of a run."""

from collections.abc import Iterator, Sequence

import numpy as np

from simcli.stats.standings import ADJUSTED_COLUMNS, is_adjusted
from simcli.stats.sweeps import find_sweeps
from simcli.views.charts.canvas import WIDTH, Canvas, text_width
from simcli.views.charts.colours import FAINT, colour
from simcli.views.charts.parts import legend, panels
from simcli.views.charts.plot import Pen, Plot, Span, Ticks, padded, room_beside, ticks
from simcli.views.report.drawing import Chart, draw_matrices, label, row_height, row_label
from simcli.views.report.results import Panel, Results
from simcli.views.report.sweep_chart import Measure, sweep_chart
from simcli.views.report.versus_chart import versus_chart

_FIGURE_SIZE = 7.5


def _shots_plots(
    canvas: Canvas, results: Results, height: float, left: float, up: Span, rules: Ticks
) -> Iterator[tuple[Panel, Plot, bool]]:
    """Two to a row, so that with both touching rules each placer has a row."""
    shares = (p.shares.get(name, 0) for p in results.panels for name in results.strategies)
    seen, cells = np.flatnonzero(sum(shares)), results.plan.board.cells
    across = (seen[0] - 1.5, seen[-1] + 1.5) if seen.size else (0, cells)
    titles, marks = [panel.title() for panel in results.panels], ticks(across, 8, whole=True)
    boxes = panels(canvas, titles, min(len(titles), 2), height, left)
    for panel, (box, leads) in zip(results.panels, boxes, strict=True):
        plot = Plot(canvas, box, across, up)
        plot.grid(marks, rules)
        yield panel, plot, leads
        plot.x_axis(marks, "Shots to sink the fleet")


def _steps(edges: Sequence[float], levels: Sequence[float]) -> list[tuple[float, float]]:
    return [(edges[place + end], level) for place, level in enumerate(levels) for end in (0, 1)]


def distribution(results: Results, width: float) -> Chart:
    names, canvas = results.strategies, Canvas(width)
    labels = {len(names) - place - 0.6: row_label(name, canvas) for place, name in enumerate(names)}
    height = max(86, len(names) * row_height(list(labels.values()), 37))
    tallest = {n: max(np.max(p.shares.get(n, 0)) for p in results.panels) for n in names}
    left = room_beside(labels.values())
    for panel, plot, leads in _shots_plots(canvas, results, height, left, (0, len(names)), {}):
        for place, name in enumerate(names):
            floor = len(names) - 1 - place
            if (shares := panel.shares.get(name)) is not None and shares.any():
                low, high = np.flatnonzero(shares)[[0, -1]]
                edges = (np.arange(low, high + 2) - 0.5).tolist()
                tops = (floor + 0.85 * shares[low : high + 1] / tallest[name]).tolist()
                outline = [(edges[0], floor), *_steps(edges, tops), (edges[-1], floor)]
                canvas.area(plot.at(outline), colour(place), fill_opacity=0.7)
                mean = shares @ np.arange(len(shares)) / shares.sum()
                canvas.line(plot.at([(mean, floor), (mean, floor + 0.9)]))
            plot.rule(floor, FAINT, 0.5)
        if leads:
            plot.name_rows(labels)
    if faulted := any(row["faults"] for row in results.standings if row["strategy"] in names):
        canvas.text(canvas.band(16).centre, "Faulted games are left out, also of the means")
    caption = (
        "How often a game took each number of shots. Each strategy is scaled to its own peak, and "
        "the line marks its mean. The firing rule changes no shot."
    )
    caption += faulted * (
        " The line is the mean of the games without a fault. The standings count a faulted game "
        f"as {results.plan.board.cells} shots, so their mean is higher."
    )
    return Chart("distribution", "Distribution of shots", caption, canvas)


def _cumulative(results: Results, width: float) -> Chart:
    canvas, marks, title = Canvas(width), ticks((0, 1), 5, style=".0%"), "Games finished"
    pens = {name: Pen.number(place) for place, name in enumerate(results.strategies)}
    height, left = 165 if len(results.panels) <= 2 else 125, room_beside(marks.values(), title)
    for panel, plot, leads in _shots_plots(canvas, results, height, left, (0, 1.02), marks):
        for name in (name for name in pens if name in panel.shares):
            done = np.cumsum(panel.shares[name])
            edges = np.clip([*range(len(done)), np.inf], *plot.across)
            steps = _steps(edges.tolist(), done.tolist())
            pens[name].draw(canvas, plot.at(dict.fromkeys(steps)))
        plot.y_axis(marks, title, leads)
    legend(canvas, [(label(name), pen) for name, pen in pens.items()])
    caption = (
        "The share of games over within a number of shots. Higher and further left is better. A "
        "faulted game never finishes."
    )
    return Chart("cumulative", "Games finished by each shot", caption, canvas)


def _panel_pens(results: Results) -> list[Pen]:
    placers = list(dict.fromkeys(panel.placer for panel in results.panels))
    return [
        Pen(
            colour(placers.index(panel.placer) if len(placers) > 1 else place),
            None,
            "square" if panel.touching == "apart" else "round",
        )
        for place, panel in enumerate(results.panels)
    ]


def _dots(results: Results, firing: str, column: str) -> Iterator[tuple[Pen, float, float, float]]:
    """For each strategy and panel: the pen, the height, the mean and its margin."""
    adjusted = column in ADJUSTED_COLUMNS
    for place, (panel, pen) in enumerate(zip(results.panels, _panel_pens(results), strict=True)):
        offset = 0.8 * ((place + 0.5) / len(results.panels) - 0.5)
        for row in panel.standings:
            if row["firing"] == firing and row["strategy"] in results.strategies:
                low, high = map(
                    row.get, ADJUSTED_COLUMNS[1:] if adjusted else ("ci_low", "ci_high")
                )
                margin = np.nan if low is None or high is None else (high - low) / 2
                yield pen, results.strategies.index(row["strategy"]) + offset, row[column], margin


def _means(results: Results, width: float) -> Chart:
    """Beside each dot are the figures that a dot hides."""
    canvas = Canvas(width)
    labels = [row_label(name, canvas) for name in results.strategies]
    played = list(dict.fromkeys(row["firing"] for row in results.standings))
    views = [(played[0], "mean_shots", "Mean shots, or turns with one shot a turn")]
    if adjusted := is_adjusted(results.standings):
        views.append((played[0], "adjusted_shots", "Adjusted shots: with the luck taken out"))
    if "again" in played:
        views.append(("again", "mean_turns", "Mean turns when a hit earns a shot"))
    titles = [panel.title("\n" if canvas.narrow else ", ") for panel in results.panels]
    size = canvas.legible(_FIGURE_SIZE)
    legend(canvas, list(zip(titles, _panel_pens(results), strict=True)))
    height = len(labels) * row_height(labels, 8 + 12 * len(titles))
    boxes = panels(
        canvas, [""] * len(views), min(len(views), 2), height, room_beside(labels), below=44
    )
    for (box, leads), (firing, column, meaning) in zip(boxes, views, strict=True):
        dots = list(_dots(results, firing, column))
        texts = [f"{mean:.2f} ± {margin:.2f}".removesuffix(" ± nan") for *_, mean, margin in dots]
        texts = [text.partition(" ")[0] for text in texts] if canvas.narrow else texts
        ends = [(mean - m, mean + m) if m > 0 else (mean, mean) for *_, mean, m in dots]
        low, high = padded(end for pair in ends for end in pair)
        room = box.width - text_width(*texts, size=size) - 2
        across = low, low + (high - low) * box.width / max(room, box.width / 4)
        plot = Plot(canvas, box, across, (len(labels) - 0.5, -0.5))
        plot.grid(up=(between - 0.5 for between in range(1, len(labels))))
        plot.x_axis(ticks(across), label(meaning, int(box.width / 4.5)))
        plot.y_axis({})
        if leads:
            plot.name_rows(dict(enumerate(labels)))
        for (pen, y, mean, _), (least, most), text in zip(dots, ends, texts, strict=True):
            plot.interval((least, y), (most, y), pen.colour)
            pen.draw(canvas, plot.at([(mean, y)]))
            canvas.text((plot.x(most) + 5, plot.y(y)), text, "start", size)
    caption = (
        "Fewer is better. Bars are 95% intervals. Two may overlap although the gap is more than "
        "luck, as all play the same layouts; the standings mark the gaps that are unclear."
    )
    caption += " Adjusted shots estimate the same mean, with less noise." * adjusted
    return Chart("means", "Means under each rules option", caption, canvas)


def _win_rates(results: Results, width: float) -> Iterator[Chart]:
    """A run of one game has no duel."""
    matrices = [
        (f"{panel.title()}\n±{100 * panel.matrix.margin:.1f} points", panel.matrix.rates)
        for panel in results.panels
        if panel.matrix
    ]
    caption = (
        "The percentage of duels that the row's strategy wins when it fires first; the diagonal is "
        "what firing first is worth. ± is the widest 95% interval. The firing rule changes no "
        "winner."
    )
    if matrices:
        meanings = "Fires first", "Fires second", "First player wins"
        canvas = draw_matrices(width, results.strategies, matrices, *meanings)
        yield Chart("win_rates", "Win rates", caption, canvas)


def _shots(results: Results) -> Measure:
    ranks = [(p.title(), {row["strategy"]: row for row in p.standings}) for p in results.panels]
    if is_adjusted(results.standings):
        return Measure(
            "Adjusted shots", "adjusted_shots", results.ranked, ranks, ADJUSTED_COLUMNS[1:]
        )
    return Measure("Mean shots", "mean_shots", results.ranked, ranks)


def run_charts(results: Results, width: float = WIDTH) -> list[Chart]:
    return [
        *versus_chart(results.curves, results.versus or "", width),
        *sweep_chart(list(find_sweeps(results.entrants)), _shots(results), width),
        *(chart(results, width) for chart in (_means, distribution, _cumulative)),
        *_win_rates(results, width),
    ]
