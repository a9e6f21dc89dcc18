"""Results against an option that varies."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from simcli.base.tables import Row
from simcli.stats.sweeps import Sweep
from simcli.views.charts.canvas import Canvas
from simcli.views.charts.colours import COLOURS
from simcli.views.charts.parts import legend, panels
from simcli.views.charts.plot import BELOW, Pen, Plot, Ticks, padded, room_beside, ticks
from simcli.views.report.drawing import Chart, line_label

_MOST_SWEEPS = 6
_MOST_MARKED = 8
_LOG_RATIO = 50  # values that differ by more go on a log scale


class Measure(NamedTuple):
    """What is plotted."""

    title: str
    column: str
    best_first: list[str]
    panels: Sequence[tuple[str, Mapping[str, Row]]]  # each title, with the standings by name
    interval: tuple[str, str] = "ci_low", "ci_high"


def _places(sweep: Sweep) -> dict[Any, float]:
    values = sweep.values
    if not sweep.is_numeric:
        return {value: place for place, value in enumerate(values)}
    wide = values[0] > 0 and values[-1] / values[0] >= _LOG_RATIO
    return {value: math.log(value) if wide else value for value in values}


def _marks(sweep: Sweep, places: Mapping[Any, float]) -> Ticks:
    """At the values, unless they are many and on a plain scale."""
    if not sweep.is_numeric:
        return {x: str(value)[-16:] for value, x in places.items()}
    if len(places) > _MOST_MARKED and list(places) == list(places.values()):
        return ticks((min(places), max(places)), style="z.10g")
    return {x: f"{value:.10g}" for value, x in places.items()}


def _draw_sweep(canvas: Canvas, sweep: Sweep, measure: Measure) -> None:
    places, ranks = _places(sweep), {name: rank for rank, name in enumerate(measure.best_first)}
    best = sorted(sweep.lines, key=lambda k: min(ranks.get(n, 0) for n in sweep.lines[k].values()))
    lines = {key: line for key, line in sweep.lines.items() if key in best[: len(COLOURS)]}
    pens = {key: Pen.number(place, "round") for place, key in enumerate(lines)}
    names = {name for line in lines.values() for name in line.values()}
    _, low, high = columns = measure.column, *measure.interval
    spans = [
        padded(
            v for name in names & rows.keys() for c in columns if (v := rows[name][c]) is not None
        )
        for _, rows in measure.panels
    ]
    left = room_beside((text for span in spans for text in ticks(span).values()), measure.title)
    titles = [f"{line_label(sweep.bot, canvas)}\n{title}".strip() for title, _ in measure.panels]
    # Each panel has a scale of its own, as the rules move the figures more than most options do.
    boxes = panels(canvas, titles, min(len(titles), 2), 140, left, below=BELOW + 2, gap=left + 12)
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
        legend(
            canvas,
            [(line_label(key or "others left out", canvas), pen) for key, pen in pens.items()],
        )
    canvas.band(8)


def sweep_chart(sweeps: Sequence[Sweep], measure: Measure, width: float) -> Iterator[Chart]:
    """None unless an option varies."""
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
            f" A line holds the other options fixed; the best {len(COLOURS)} at most are drawn."
        )
    if len(sweeps) > len(shown):
        caption += f" These are the first {len(shown)} of {len(sweeps)} options that vary."
    if shown:
        yield Chart("sweep", f"{measure.title} against each option that varies", caption, canvas)
