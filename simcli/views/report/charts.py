"""What the charts of runs and contests share: labels, win matrices and charts of sweeps."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from simcli.base.textio import Row
from simcli.stats.sweeps import WANTED_RATES, Curve, Sweep
from simcli.views.charts import svg
from simcli.views.charts.svg import Box, Canvas, Pen, Plot, padded, text_height, text_width, ticks
from simcli.views.report.paths import without_paths
from simcli.views.terminal.standings import MOST_CURVES, curve_names, value_style

MOST_CHARTED = 24  # more could not be told apart in a chart; the tables list them all
_LARGEST_NAMED_MATRIX = 8
_LABEL_WIDTH, _NARROW_LABEL_WIDTH = 24, 13
_SLANT = 35  # degrees

Rates = Sequence[Sequence[float | None]]


class Chart(NamedTuple):
    name: str  # of its files
    title: str
    caption: str
    canvas: Canvas


def label(name: str, width: int = _LABEL_WIDTH) -> str:
    """Wraps a name to `width` characters, after punctuation where it can."""
    lines, name = [""], without_paths(name)
    for piece in re.findall(rf"(?:[^_:,. -]|\.(?=\d)){{1,{width - 1}}}[_:,. -]?|.", name):
        if len(lines[-1] + piece) > width:
            lines.append("")
        lines[-1] += piece
    return "\n".join(map(str.strip, lines))


def row_label(name: str, canvas: Canvas) -> str:
    return label(name, _NARROW_LABEL_WIDTH if canvas.narrow else _LABEL_WIDTH)


def line_label(name: str, canvas: Canvas) -> str:
    """Wraps a title or a legend's entry, which may be wider than a row's label."""
    return label(name, 28 if canvas.narrow else 40)


def row_height(labels: Sequence[str], least: float) -> float:
    return max(least, text_height(*labels) + 3)


def _fill_matrix(plot: Plot, rates: Rates) -> None:
    count = len(rates)
    width, height = plot.box.width / count, plot.box.height / count
    style, size = (".1f", 8) if count <= _LARGEST_NAMED_MATRIX else (".0f", 7.5)
    size = plot.canvas.legible(min(size, width / 2))
    style = ".0f" if width < 2.2 * size and plot.canvas.narrow else style
    for row, line in enumerate(rates):
        for column, rate in enumerate(line):
            if rate is not None:
                cell = Box(plot.x(column) + 0.4, plot.y(row) + 0.4, width - 0.8, height - 0.8)
                plot.canvas.rect(cell, fill := svg.shade(svg.RED_TO_BLUE, rate))
                text = format(100 * rate, style).replace("100.0", "100")
                plot.canvas.text(cell.centre, text, size=size, fill=svg.text_colour(fill))


def draw_matrices(
    width: float,
    names: Sequence[str],
    matrices: Sequence[tuple[str, Rates]],
    row: str,
    column: str,
    wins: str,
) -> Canvas:
    """Draws matrices of win rates. The last three arguments name the rows, columns and colours."""
    count, page, titles = len(names), Canvas(width), [title for title, _ in matrices]
    rows = [row_label(name, page) for name in names]
    bar_room = 0 if page.narrow else svg.COLOUR_BAR_WIDTH
    small = count <= _LARGEST_NAMED_MATRIX
    named = small and max(map(len, names)) <= _LABEL_WIDTH // 2
    if not named:
        rows = [f"{text} ({place})" for place, text in enumerate(rows, 1)]
    left, titled = svg.y_axis_width(rows, row), text_width(*titles, size=svg.TITLE_SIZE)
    around = 2 * svg.MARGIN + left + bar_room
    pair_width = around + svg.GAP + 2 * max(titled - svg.GAP, 17 * count)
    paired = small and not page.narrow and pair_width <= svg.WIDTH
    across = min(len(matrices), 1 + paired)
    roomy = around + across * (max(titled, 42 * count) + svg.GAP) - svg.GAP
    least = around + max(titled, (17 if page.narrow else 14) * count)  # a phone scrolls to the rest
    least = least if page.narrow else min(least, svg.WIDTH)
    canvas = Canvas(max(least, min(width, roomy)), page.narrow)
    height = max(90, count * row_height(rows, 28 if small else 17))
    below = 12 + (text_width(*names) * math.sin(math.radians(_SLANT)) if named else 4)
    boxes = list(svg.panels(canvas, titles, across, height, left, bar_room, below + 22))
    for (box, starts_row), (_, rates) in zip(boxes, matrices, strict=True):
        _fill_matrix(plot := Plot(canvas, box, (0, count), (count, 0)), rates)
        if starts_row:
            plot.name_rows({place + 0.5: text for place, text in enumerate(rows)}, row)
        for place, name in enumerate(names):
            foot = plot.x(place + 0.5), box.bottom + 8
            if named:
                canvas.text(foot, name, "end", angle=_SLANT)
            else:
                size = canvas.legible(min(9, box.width / count / 1.3))
                canvas.text(foot, str(place + 1), size=size)
        canvas.text((box.centre[0], box.bottom + below + 8), column)
    if bar_room:
        first = boxes[across - 1][0]
        bar = Box(first.right + 12, first.top, 9, height)
        svg.colour_bar(canvas, bar, svg.RED_TO_BLUE, 1, wins)
    return canvas


_MOST_SWEEPS = 6
_MOST_MARKED = 8
_LOG_RATIO = 50  # values that differ by more go on a log scale


class SweptMeasure(NamedTuple):
    """The column of the standings that a sweep's chart plots."""

    title: str
    column: str
    best_first: list[str]
    panels: Sequence[tuple[str, Mapping[str, Row]]]  # each title, with the standings by name
    interval: tuple[str, str] = "ci_low", "ci_high"


def _places(sweep: Sweep) -> dict[Any, float]:
    """Returns the position of each of the option's values on the horizontal axis."""
    values = sweep.values
    if not sweep.is_numeric:
        return {value: place for place, value in enumerate(values)}
    wide = values[0] > 0 and values[-1] / values[0] >= _LOG_RATIO
    return {value: math.log(value) if wide else value for value in values}


def _marks(sweep: Sweep, places: Mapping[Any, float]) -> svg.Ticks:
    """Returns ticks at the values, or at round numbers if they are many and on a linear scale."""
    if not sweep.is_numeric:
        return {x: without_paths(str(value))[-16:] for value, x in places.items()}
    if len(places) > _MOST_MARKED and list(places) == list(places.values()):
        return ticks((min(places), max(places)), style="z.10g")
    return {x: f"{value:.10g}" for value, x in places.items()}


def _draw_sweep(canvas: Canvas, sweep: Sweep, measure: SweptMeasure) -> None:
    places, ranks = _places(sweep), {name: rank for rank, name in enumerate(measure.best_first)}
    best = sorted(sweep.lines, key=lambda k: min(ranks.get(n, 0) for n in sweep.lines[k].values()))
    lines = {key: line for key, line in sweep.lines.items() if key in best[: len(svg.COLOURS)]}
    pens = {key: Pen.nth(place, "round") for place, key in enumerate(lines)}
    names = {name for line in lines.values() for name in line.values()}
    _, low, high = columns = measure.column, *measure.interval
    spans = []
    for _, rows in measure.panels:
        figures = (rows[name][column] for name in names & rows.keys() for column in columns)
        spans.append(padded(figure for figure in figures if figure is not None))
    tick_labels = (text for span in spans for text in ticks(span).values())
    left = svg.y_axis_width(tick_labels, measure.title)
    titles = [f"{line_label(sweep.bot, canvas)}\n{title}".strip() for title, _ in measure.panels]
    # Each panel has a scale of its own, as the rules move the figures more than most options do.
    across, below = min(len(titles), 2), svg.X_AXIS_HEIGHT + 2
    boxes = svg.panels(canvas, titles, across, 140, left, below=below, gap=left + 12)
    for (box, _), (_, rows), span in zip(boxes, measure.panels, spans, strict=True):
        plot = Plot(canvas, box, padded(places.values(), 0.1), span)
        plot.grid(up=ticks(span))
        plot.x_axis(_marks(sweep, places), sweep.option)
        plot.y_axis(ticks(span), measure.title)
        nudge = 3 * (plot.across[1] - plot.across[0]) / box.width
        for place, (key, line) in enumerate(lines.items()):
            aside = nudge * (place - (len(lines) - 1) / 2)  # so that the bars stay apart
            found = {places[v] + aside: rows[line[v]] for v in places if line.get(v) in rows}
            for x, row in found.items():
                if row[low] is not None or row[high] is not None:
                    # An open end runs to the edge of the panel.
                    bottom = span[0] if row[low] is None else row[low]
                    top = span[1] if row[high] is None else row[high]
                    plot.interval((x, bottom), (x, top), pens[key].colour)
            pen = pens[key] if sweep.is_numeric else pens[key]._replace(dash=None)
            pen.draw(canvas, plot.at((x, row[measure.column]) for x, row in found.items()))
    if len(lines) > 1:
        keys = (line_label(key or "others left out", canvas) for key in pens)
        svg.legend(canvas, list(zip(keys, pens.values(), strict=True)))
    canvas.band(8)


def sweep_chart(sweeps: Sequence[Sweep], measure: SweptMeasure, width: float) -> Iterator[Chart]:
    """Yields a chart of the measure against each option that varies, if any does."""
    canvas, known = Canvas(width), set(measure.best_first)
    ranked = (s for s in sweeps if all(known >= set(line.values()) for line in s.lines.values()))
    shown = list(ranked)[:_MOST_SWEEPS]
    for sweep in shown:
        _draw_sweep(canvas, sweep, measure)
    caption = "Bars are 95% intervals, and each panel has its own scale."
    ends = ([row[end] for end in measure.interval] for _, p in measure.panels for row in p.values())
    if any(pair.count(None) == 1 for pair in ends):
        caption += " A bar that reaches the edge has no bound on that side."
    if any(len(sweep.lines) > 1 for sweep in shown):
        caption += (
            f" A line holds the other options fixed; the best {len(svg.COLOURS)} at most are drawn."
        )
    if len(sweeps) > len(shown):
        caption += f" These are the first {len(shown)} of {len(sweeps)} options that vary."
    if shown:
        yield Chart("sweep", f"{measure.title} against each option that varies", caption, canvas)


_HEIGHT = svg.WIDTH * 9 / 16
_SIZE, _VALUE_SIZE = 11, 9
_GREY = "#555555"


def _draw_title(canvas: Canvas, title: str, curves: Sequence[Curve], pens: Sequence[Pen]) -> None:
    (shared, names), title = curve_names(curves), label(title, int(canvas.width / 8.6))
    canvas.text(canvas.band(text_height(title, size=14)).centre, title, size=14, font_weight="bold")
    if shared := label(shared, int(canvas.width / 5.7)):
        canvas.text(canvas.band(text_height(shared) + 3).centre, shared, fill=_GREY)
    if len(curves) > 1:
        keys = (line_label(name, canvas) for name in names)
        svg.legend(canvas, list(zip(keys, pens, strict=True)))


def _draw_value_table(
    plot: Plot, curves: Sequence[Curve], pens: Sequence[Pen], width: float
) -> None:
    """Writes a table beside the plot: each win rate, and the value that gives it on each curve."""
    left, top = plot.box.right + 4, plot.box.top

    def write(column: float, y: float, text: str, **more: Any) -> None:
        plot.canvas.text((left + width * column, y), text, size=_VALUE_SIZE, **more)

    write(0.5, top - 2, "wins", font_weight="bold")
    write(1 + len(curves) / 2, top - 2, curves[0].option[: 8 * len(curves)], font_weight="bold")
    plot.canvas.line([(left, top + 4), (left + width * (len(curves) + 1), top + 4)], svg.GRID)
    for wanted in WANTED_RATES:
        write(0.5, plot.y(wanted), f"{wanted:.0%}", fill=_GREY)
        for place, (curve, pen) in enumerate(zip(curves, pens, strict=True)):
            if found := curve.value_for(wanted):
                text = format(found.value, value_style(curve))
                write(place + 1.5, plot.y(wanted), text, fill=pen.colour)


def _draw_curves(curves: Sequence[Curve], versus: str, width: float) -> Canvas:
    canvas, option = Canvas(width), curves[0].option
    pens = [Pen.nth(place, "round") for place in range(len(curves))]
    _draw_title(canvas, f"How often {versus} wins, by {option}", curves, pens)
    band = canvas.band(max(_HEIGHT - svg.MARGIN - canvas.height, 225))
    marks, meaning = ticks((0, 1), 10, style=".0%"), without_paths(f"Duels won by {versus}")[:36]
    values = [value for curve in curves for value in curve.rates]
    column = 8 + text_width("100%", f"{max(values):{value_style(curves[0])}}", size=_VALUE_SIZE)
    left = svg.y_axis_width(marks.values(), meaning, _SIZE)
    # On a phone, the page's table gives the values.
    right = 12 + (0 if canvas.narrow else column * (len(curves) + 1))
    height = band.height - 8 - svg.X_AXIS_HEIGHT
    box = Box(band.left + left, band.top + 8, band.width - left - right, height)
    plot = Plot(canvas, box, padded(values, 0.02), (0, 1))
    plot.grid(across := ticks(plot.across, 11, style="z.10g"), (1, *WANTED_RATES))
    plot.x_axis(across, option, _SIZE)
    plot.y_axis(marks, meaning, size=_SIZE)
    for curve, pen in zip(curves, pens, strict=True):
        rates = list(curve.rates.items())
        outline = [*((x, rate.low) for x, rate in rates), *((x, r.high) for x, r in rates[::-1])]
        canvas.area(plot.at(outline), pen.colour, fill_opacity=0.18)
        pen.draw(canvas, plot.at((x, rate.value) for x, rate in rates), 1.7)
    if not canvas.narrow:
        _draw_value_table(plot, curves, pens, column)
    return canvas


def versus_chart(curves: Sequence[Curve], versus: str, width: float) -> Iterator[Chart]:
    """Yields a chart of how often `versus` beats each sweep, if there is one."""
    if shown := curves[:MOST_CURVES]:
        caption = (
            f"The share of duels that {versus} wins, over both seats, with 95% intervals. The "
            "value that meets each rate is read from straight lines between the points."
        )
        if len(curves) > len(shown):
            caption += f" These are the first {len(shown)} of {len(curves)} curves."
        canvas = _draw_curves(shown, versus, width)
        yield Chart("versus", f"Levels against {versus}", caption, canvas)
