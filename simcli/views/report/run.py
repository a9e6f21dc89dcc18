"""The report of a run: its figures, its charts and the words of its pages."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.base.textio import Row
from simcli.base.values import counted
from simcli.game.placer import FILE_PREFIX, UNIFORM
from simcli.jobs.bot_records import BotRecord
from simcli.jobs.compare.runs import Ranking, read_ranking
from simcli.players.names import name_among
from simcli.settings.config import Labels
from simcli.stats.standings import (
    ADJUSTED_COLUMNS,
    CLEARED_COLUMNS,
    Matrix,
    is_adjusted,
    loss,
    placer_standings,
    ranking_columns,
    standings,
    win_matrix,
)
from simcli.stats.sweeps import Reading, find_curves, find_sweeps
from simcli.store.csvfile import records
from simcli.store.folder import unfinished
from simcli.store.formats import HISTOGRAM, MATCHES, SUMMARY
from simcli.store.store import Store
from simcli.views.charts import svg
from simcli.views.charts.svg import Canvas, Pen, Plot, padded, text_width, ticks
from simcli.views.report.charts import (
    MOST_CHARTED,
    Chart,
    SweptMeasure,
    draw_matrices,
    label,
    row_height,
    row_label,
    sweep_chart,
    versus_chart,
)
from simcli.views.report.html import figure, html_tables
from simcli.views.report.paths import without_paths
from simcli.views.report.report import Report
from simcli.views.terminal.standings import (
    lead_sentences,
    level_tables,
    placer_sentences,
    placer_tables,
    rule_words,
    standings_notes,
    standings_tables,
)

MOST_CHARTED_PLACERS = 6

_TITLE_WIDTH = 30
_VALUE_SIZE = 7.5


@dataclass(frozen=True)
class RulesPanel:
    """The results under one placer and touching rule, which are one panel of each chart."""

    placer: str
    touching: str
    words: list[str]  # the touching rule, and the placer unless all layouts are uniform
    standings: list[Row]
    shares: dict[str, NDArray[np.float64]]  # by strategy, the share of games of each length
    matrix: Matrix | None

    def title(self, between: str = "\n") -> str:
        """Returns the panel's title. A long path keeps its end, which tells it from the others."""
        return between.join(
            line if len(line) <= _TITLE_WIDTH else "…" + line[1 - _TITLE_WIDTH :]
            for line in map(without_paths, self.words)
        )


class RunReport(Report):
    def __init__(self, store: Store, versus: str | None = None) -> None:
        """`versus` defaults to that of the run."""
        super().__init__(store)
        if not store.ended_cleanly:
            raise InputError(unfinished(store.folder))
        played = store.table(SUMMARY).dropna(subset="mean_shots")
        if played.empty:
            raise InputError(f"the run in {store.folder} has no games")
        if versus := versus or store.manifest.get("versus"):
            with blaming("--versus"):
                versus = name_among(values.text(versus), list(played.strategy.unique()))
        played = played[~played.strategy.isin(self.plan.too_lucky)]
        summary, matches = store.honest_rows(SUMMARY), store.honest_rows(MATCHES)
        self.versus, self.standings = versus, standings(summary, matches, versus)
        self.placers = placer_standings(summary, matches)
        self.sweeps = list(find_sweeps(self.entrants))
        self.curves = list(find_curves(self.sweeps, matches, versus)) if versus else []
        by = ranking_columns(self.standings)[0]
        means = loss(played.groupby("strategy", sort=False)[by].mean(), by)
        self.ranked = list(means.sort_values(kind="stable").index)
        self.charted = self.ranked[:MOST_CHARTED]
        self.faults = {
            name: sum(row["faults"] or 0 for row in self._rows_of(name)) for name in self.ranked
        }
        self.panels = list(self._panels(played, matches))
        self._ranking: Ranking | None = None
        self._untested = ""  # why `compare` refuses a finished run
        if self.plan.complete and (len(self.ranked) > 1 or self.placers):
            try:
                self._ranking = read_ranking(store)
            except InputError as error:
                self._untested = f"The gaps could not be tested: {error}"

    def _panels(self, summary: pd.DataFrame, matches: list[Row]) -> Iterator[RulesPanel]:
        cells, path = self.plan.board.cells, self.store.folder / HISTOGRAM
        counts = self.store.table(HISTOGRAM)
        counts = counts.drop_duplicates(["strategy", "placer", "touching", "shots"])
        if not counts.shots.between(1, cells).all() or (counts.games < 0).any():
            raise InputError(f"{path}: holds a count that this board cannot give")
        histograms = defaultdict[Labels, NDArray[np.float64]](lambda: np.zeros(cells + 1))
        for row in records(counts):
            histograms[row["strategy"], row["placer"], row["touching"]][row["shots"]] = row["games"]
        placers = list(summary.placer.unique())
        charted = summary[summary.placer.isin(placers[:MOST_CHARTED_PLACERS])]
        for option, rows in charted.groupby(["placer", "touching"], sort=False):
            placer, touching = map(str, option)
            shares = {}
            for row in records(rows):
                name, games = row["strategy"], row["games"]
                if (finished := histograms[name, placer, touching].copy()).sum() != games:
                    raise InputError(
                        f"{path}: does not hold the {games:,} games of {name} in {SUMMARY}; "
                        "it may be cut off"
                    )
                finished[-1] = max(0, finished[-1] - (row.get("faults") or 0))
                shares[str(name)] = finished / games
            words = [rule_words(touching)]
            if placers != [UNIFORM.name]:
                words.append(placer if placer.startswith(FILE_PREFIX) else f"{placer} layouts")
            ranks = [row for row in self.standings if (row["placer"], row["touching"]) == option]
            matrix = win_matrix(matches, self.charted, placer, touching)
            yield RulesPanel(placer, touching, words, ranks, shares, matrix)

    def description(self) -> str:
        plan, games = self.plan, self.standings[0]["games"]
        return (
            f"{counted(games, 'game')} for each strategy and rules option, on "
            f"{plan.board.width}×{plan.board.height} cells with the fleet "
            f"{', '.join(map(str, plan.fleet))}."
        ) + f" A game is cleared within {plan.shot_limit} shots." * bool(plan.shot_limit)

    def headlines(self) -> Iterator[str]:
        yield from lead_sentences(self.standings, self._ranking)
        yield from placer_sentences(self.placers, self._ranking)

    def caveats(self) -> Iterator[str]:
        if self._untested:
            yield self._untested
        if len(self.ranked) > (charted := len(self.charted)):
            yield f"The charts show the best {charted} strategies; the tables show all."
        placers = {row["placer"] for row in self.placers}
        if len(set(map(without_paths, placers))) < len(placers):
            yield "Some layouts files look alike here, since full paths are left out."
        if len(placers) > MOST_CHARTED_PLACERS:
            yield f"The charts show the first {MOST_CHARTED_PLACERS} placers; the tables show all."

    def standings_html(self) -> Iterator[str]:
        tables = standings_tables(self.standings, self._ranking, self.versus, self.times)
        yield from html_tables(tables, standings_notes(self._ranking))
        yield from html_tables(placer_tables(self.placers))
        yield from html_tables(level_tables(self.curves, self.versus or ""))

    def charts(self, width: float) -> list[Chart]:
        ranks = [(p.title(), {row["strategy"]: row for row in p.standings}) for p in self.panels]
        by, low, high = ranking_columns(self.standings)
        title = "Share cleared" if by == "cleared" else by.replace("_", " ").capitalize()
        measure = SweptMeasure(title, by, self.ranked, ranks, (low, high))
        return [
            *versus_chart(self.curves, self.versus or "", width),
            *sweep_chart(self.sweeps, measure, width),
            _means(self, width),
            _distribution(self, self.charted, width),
            _cumulative(self, width),
            *_win_rates(self, width),
        ]

    def _rows_of(self, name: str) -> list[Row]:
        """Returns a strategy's row for each placer and touching rule."""
        wanted, rows = (name, self.plan.firing[0]), self.standings
        return [row for row in rows if (row["strategy"], row["firing"]) == wanted]

    def bot_headlines(self, name: str, record: BotRecord) -> Iterator[str]:
        several, clear = bool(self.placers), self._ranking.clear if self._ranking else {}
        for row in self._rows_of(name):
            rules = rule_words(row["touching"]) + f", {row['placer']} layouts" * several
            shots = f"{row['mean_shots']:.2f} shots a game"
            if is_adjusted([row]):
                shots += f", or {row['adjusted_shots']:.2f} without its luck"
            if self.plan.shot_limit:
                shots = f"{row['cleared']:.1%} of games cleared, and {shots}"
            gap = self.gap_sentence(name, clear.get((row["placer"], row["touching"]), {}))
            yield f"{rules}: rank {row['rank']} of {len(self.ranked)}, with {shots}.{gap}"

    def bot_standings_html(self, name: str) -> Iterator[str]:
        others = self.other_bots(name)
        shown = [row for row in self.standings if row["strategy"] not in others]
        versus = "the target" if self.versus in others else self.versus
        tables = standings_tables(shown, self._ranking, versus, {})
        yield from html_tables(tables, standings_notes(self._ranking))
        built_ins = (other for other in self.ranked if other not in others and other != name)
        names = [name, *itertools.islice(built_ins, 3)]
        yield figure(_distribution(self, names, svg.WIDTH), _distribution(self, names, svg.NARROW))

    def place(self, row: Row) -> str:
        rules = rule_words(row["touching"]).lower()
        return f"game {row['game']} ({rules}, {row['placer']} layouts)"

    def worst_words(self, finished: bool) -> str:
        return "Its longest"


def _shots_plots(
    canvas: Canvas,
    report: RunReport,
    names: list[str],
    height: float,
    left: float,
    up: svg.Span,
    rules: svg.Ticks,
) -> Iterator[tuple[RulesPanel, Plot, bool]]:
    """Yields a plot over shots for each panel, two to a row, and whether it starts the row."""
    shares = (p.shares.get(name, 0) for p in report.panels for name in names)
    seen, cells = np.flatnonzero(sum(shares)), report.plan.board.cells
    across = (seen[0] - 1.5, seen[-1] + 1.5) if seen.size else (0, cells)
    titles, marks = [panel.title() for panel in report.panels], ticks(across, 8, whole=True)
    boxes = svg.panels(canvas, titles, min(len(titles), 2), height, left)
    for panel, (box, starts_row) in zip(report.panels, boxes, strict=True):
        plot = Plot(canvas, box, across, up)
        plot.grid(marks, rules)
        yield panel, plot, starts_row
        if (limit := report.plan.shot_limit) and across[0] < limit + 0.5 < across[1]:
            Pen(svg.FAINT, svg.DASHES[1], "").draw(canvas, plot.at((limit + 0.5, y) for y in up))
        plot.x_axis(marks, "Shots to sink the fleet")


def _limit_note(report: RunReport) -> str:
    return " Games to the left of the dashed line are cleared." * bool(report.plan.shot_limit)


def _steps(edges: Sequence[float], levels: Sequence[float]) -> list[tuple[float, float]]:
    return [(edges[place + end], level) for place, level in enumerate(levels) for end in (0, 1)]


def _distribution(report: RunReport, names: list[str], width: float) -> Chart:
    canvas = Canvas(width)
    labels = {len(names) - place - 0.6: row_label(name, canvas) for place, name in enumerate(names)}
    height = max(86, len(names) * row_height(list(labels.values()), 37))
    tallest = {n: max(np.max(p.shares.get(n, 0)) for p in report.panels) for n in names}
    left = svg.y_axis_width(labels.values())
    plots = _shots_plots(canvas, report, names, height, left, (0, len(names)), {})
    for panel, plot, starts_row in plots:
        for place, name in enumerate(names):
            floor = len(names) - 1 - place
            if (shares := panel.shares.get(name)) is not None and shares.any():
                low, high = np.flatnonzero(shares)[[0, -1]]
                edges = (np.arange(low, high + 2) - 0.5).tolist()
                tops = (floor + 0.85 * shares[low : high + 1] / tallest[name]).tolist()
                outline = [(edges[0], floor), *_steps(edges, tops), (edges[-1], floor)]
                canvas.area(plot.at(outline), svg.colour(place), fill_opacity=0.7)
                mean = shares @ np.arange(len(shares)) / shares.sum()
                canvas.line(plot.at([(mean, floor), (mean, floor + 0.9)]))
            plot.rule(floor, svg.FAINT, 0.5)
        if starts_row:
            plot.name_rows(labels)
    if faulted := any(row["faults"] for row in report.standings if row["strategy"] in names):
        canvas.text(canvas.band(16).centre, "Faulted games are left out, also of the means")
    caption = (
        "How often a game took each number of shots. Each strategy is scaled to its own peak, and "
        "the line marks its mean. The firing rule changes no shot."
    )
    caption += faulted * (
        " The line is the mean of the games without a fault. The standings count a faulted game "
        f"as {report.plan.board.cells} shots, so their mean is higher."
    )
    return Chart("distribution", "Distribution of shots", caption + _limit_note(report), canvas)


def _cumulative(report: RunReport, width: float) -> Chart:
    canvas, marks, title = Canvas(width), ticks((0, 1), 5, style=".0%"), "Games finished"
    pens = {name: Pen.nth(place) for place, name in enumerate(report.charted)}
    height, left = 165 if len(report.panels) <= 2 else 125, svg.y_axis_width(marks.values(), title)
    plots = _shots_plots(canvas, report, report.charted, height, left, (0, 1.02), marks)
    for panel, plot, starts_row in plots:
        for name in (name for name in pens if name in panel.shares):
            done = np.cumsum(panel.shares[name])
            edges = np.clip([*range(len(done)), np.inf], *plot.across)
            steps = _steps(edges.tolist(), done.tolist())
            pens[name].draw(canvas, plot.at(dict.fromkeys(steps)))
        plot.y_axis(marks, title, starts_row)
    svg.legend(canvas, [(label(name), pen) for name, pen in pens.items()])
    caption = (
        "The share of games over within a number of shots. Higher and further left is better. A "
        "faulted game never finishes."
    )
    return Chart("cumulative", "Games finished by each shot", caption + _limit_note(report), canvas)


def _panel_pens(report: RunReport) -> list[Pen]:
    placers = list(dict.fromkeys(panel.placer for panel in report.panels))
    return [
        Pen(
            svg.colour(placers.index(panel.placer) if len(placers) > 1 else place),
            None,
            "square" if panel.touching == "apart" else "round",
        )
        for place, panel in enumerate(report.panels)
    ]


def _dots(report: RunReport, firing: str, column: str) -> Iterator[tuple[Pen, float, Reading]]:
    """Yields the pen, the height, and the mean with its interval, for each strategy and panel."""
    own = (columns for columns in (ADJUSTED_COLUMNS, CLEARED_COLUMNS) if column in columns)
    columns = next(own, ("mean_shots", "ci_low", "ci_high"))
    scale = 100 if column == "cleared" else 1
    for place, (panel, pen) in enumerate(zip(report.panels, _panel_pens(report), strict=True)):
        offset = 0.8 * ((place + 0.5) / len(report.panels) - 0.5)
        for row in panel.standings:
            if row["firing"] == firing and row["strategy"] in report.charted:
                # Turns are shots less a constant, so they have the same margins.
                figures = np.array([*map(row.get, columns)], float) - row[columns[0]] + row[column]
                yield pen, report.charted.index(row["strategy"]) + offset, Reading(*scale * figures)


def _means(report: RunReport, width: float) -> Chart:
    """Draws each mean as a dot, with its interval and its value."""
    canvas = Canvas(width)
    labels = [row_label(name, canvas) for name in report.charted]
    played = list(dict.fromkeys(row["firing"] for row in report.standings))
    views = [(played[0], "mean_shots", "Mean shots, or turns with one shot a turn")]
    if adjusted := is_adjusted(report.standings):
        views.append((played[0], "adjusted_shots", "Adjusted shots: with the luck taken out"))
    if limit := report.plan.shot_limit:
        views.insert(0, (played[0], "cleared", f"Percent cleared within {limit} shots"))
    if "again" in played:
        views.append(("again", "mean_turns", "Mean turns when a hit earns a shot"))
    titles = [panel.title("\n" if canvas.narrow else ", ") for panel in report.panels]
    size = canvas.legible(_VALUE_SIZE)
    svg.legend(canvas, list(zip(titles, _panel_pens(report), strict=True)))
    height = len(labels) * row_height(labels, 8 + 12 * len(titles))
    left = svg.y_axis_width(labels)
    boxes = svg.panels(canvas, [""] * len(views), min(len(views), 2), height, left, below=44)
    for (box, starts_row), (firing, column, meaning) in zip(boxes, views, strict=True):
        dots = list(_dots(report, firing, column))
        figures = [reading for *_, reading in dots]
        texts = [
            f"{m:.2f} ± {(high - low) / 2:.2f}".removesuffix(" ± nan") for m, low, high in figures
        ]
        texts = [text.partition(" ")[0] for text in texts] if canvas.narrow else texts
        ends = [(low, high) if high > low else (mean, mean) for mean, low, high in figures]
        low, high = padded(end for pair in ends for end in pair)
        room = box.width - text_width(*texts, size=size) - 2
        across = low, low + (high - low) * box.width / max(room, box.width / 4)
        plot = Plot(canvas, box, across, (len(labels) - 0.5, -0.5))
        plot.grid(up=(between - 0.5 for between in range(1, len(labels))))
        plot.x_axis(ticks(across), label(meaning, int(box.width / 4.5)))
        plot.y_axis({})
        if starts_row:
            plot.name_rows(dict(enumerate(labels)))
        for (pen, y, (mean, *_)), (least, most), text in zip(dots, ends, texts, strict=True):
            plot.interval((least, y), (most, y), pen.colour)
            pen.draw(canvas, plot.at([(mean, y)]))
            canvas.text((plot.x(most) + 5, plot.y(y)), text, "start", size)
    caption = (
        "Fewer shots are better. Bars are 95% intervals. Two may overlap although the gap is more "
        "than luck, as all play the same layouts; the standings mark the gaps that are unclear."
    )
    caption += " Adjusted shots estimate the same mean, with less noise." * adjusted
    return Chart("means", "Means under each rules option", caption, canvas)


def _win_rates(report: RunReport, width: float) -> Iterator[Chart]:
    """Yields the chart of win rates, unless the run is too short to have a duel."""
    matrices = [
        (f"{panel.title()}\n±{100 * panel.matrix.margin:.1f} points", panel.matrix.rates)
        for panel in report.panels
        if panel.matrix
    ]
    caption = (
        "The percentage of duels that the row's strategy wins when it fires first; the diagonal is "
        "what firing first is worth. ± is the widest 95% interval. The firing rule changes no "
        "winner."
    ) + " A draw counts half." * ("equal_turns" in report.store.settings)
    if matrices:
        meanings = "Fires first", "Fires second", "First player wins"
        canvas = draw_matrices(width, report.charted, matrices, *meanings)
        yield Chart("win_rates", "Win rates", caption, canvas)
