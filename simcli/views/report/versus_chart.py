"""How often one strategy beats a sweep, as a slide."""

from collections.abc import Iterator, Sequence
from typing import Any

from simcli.stats.levels import WANTED_RATES, Curve
from simcli.views.charts.canvas import MARGIN, WIDTH, Box, Canvas, text_height, text_width
from simcli.views.charts.colours import GRID
from simcli.views.charts.parts import legend
from simcli.views.charts.plot import BELOW, Pen, Plot, padded, room_beside, ticks
from simcli.views.report.drawing import Chart, label, line_label
from simcli.views.terminal.levels import MOST_CURVES, curve_names, value_style

_HEIGHT = WIDTH * 9 / 16
_SIZE, _VALUE_SIZE = 11, 9
_GREY = "#555555"


def _head(canvas: Canvas, title: str, curves: Sequence[Curve], pens: Sequence[Pen]) -> None:
    (shared, names), title = curve_names(curves), label(title, int(canvas.width / 8.6))
    canvas.text(canvas.band(text_height(title, size=14)).centre, title, size=14, font_weight="bold")
    if shared := label(shared, int(canvas.width / 5.7)):
        canvas.text(canvas.band(text_height(shared) + 3).centre, shared, fill=_GREY)
    if len(curves) > 1:
        legend(
            canvas, [(line_label(name, canvas), pen) for name, pen in zip(names, pens, strict=True)]
        )


def _read_off(plot: Plot, curves: Sequence[Curve], pens: Sequence[Pen], width: float) -> None:
    """Columns so wide beside the plot: each level line's rate, and where each curve meets it."""
    left, top = plot.box.right + 4, plot.box.top

    def write(column: float, y: float, text: str, **more: Any) -> None:
        plot.canvas.text((left + width * column, y), text, size=_VALUE_SIZE, **more)

    write(0.5, top - 2, "wins", font_weight="bold")
    write(1 + len(curves) / 2, top - 2, curves[0].option[: 8 * len(curves)], font_weight="bold")
    plot.canvas.line([(left, top + 4), (left + width * (len(curves) + 1), top + 4)], GRID)
    for wanted in WANTED_RATES:
        write(0.5, plot.y(wanted), f"{wanted:.0%}", fill=_GREY)
        for place, (curve, pen) in enumerate(zip(curves, pens, strict=True)):
            if found := curve.value_for(wanted):
                text = format(found.value, value_style(curve))
                write(place + 1.5, plot.y(wanted), text, fill=pen.colour)


def _draw(curves: Sequence[Curve], versus: str, width: float) -> Canvas:
    canvas, option = Canvas(width), curves[0].option
    pens = [Pen.number(place, "round") for place in range(len(curves))]
    _head(canvas, f"How often {versus} wins, by {option}", curves, pens)
    band = canvas.band(max(_HEIGHT - MARGIN - canvas.height, 225))
    marks, meaning = ticks((0, 1), 10, style=".0%"), f"Duels won by {versus}"[:36]
    values = [value for curve in curves for value in curve.rates]
    column = 8 + text_width("100%", f"{max(values):{value_style(curves[0])}}", size=_VALUE_SIZE)
    # On a phone, the page's table gives the values.
    left, right = (
        room_beside(marks.values(), meaning, _SIZE),
        12 + (0 if canvas.narrow else column * (len(curves) + 1)),
    )
    box = Box(band.left + left, band.top + 8, band.width - left - right, band.height - 8 - BELOW)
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
        _read_off(plot, curves, pens, column)
    return canvas


def versus_chart(curves: Sequence[Curve], versus: str, width: float) -> Iterator[Chart]:
    """None without a curve."""
    if shown := curves[:MOST_CURVES]:
        caption = (
            f"The share of duels that {versus} wins, over both seats, with 95% intervals. The "
            "value that meets each rate is read from straight lines between the points."
        )
        if len(curves) > len(shown):
            caption += f" These are the first {len(shown)} of {len(curves)} curves."
        yield Chart("versus", f"Levels against {versus}", caption, _draw(shown, versus, width))
