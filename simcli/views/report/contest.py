"""The report of a contest: its figures, its charts and the words of its pages."""

import math
from collections.abc import Iterator

from simcli import engine
from simcli.base.errors import InputError, blaming
from simcli.base.textio import Row
from simcli.jobs.bot_records import BotRecord
from simcli.jobs.compare.contests import StoredContest
from simcli.stats.sweeps import find_sweeps
from simcli.store.formats import CELLS, LEARNING
from simcli.store.store import Store
from simcli.views.charts import svg
from simcli.views.charts.svg import Box, Canvas, Pen, Plot, padded, ticks
from simcli.views.report.charts import (
    MOST_CHARTED,
    Chart,
    SweptMeasure,
    draw_matrices,
    label,
    sweep_chart,
)
from simcli.views.report.html import html_tables, setting_words
from simcli.views.report.report import Report
from simcli.views.terminal.standings import contest_lead, contest_notes, ratings_table, unclear_note

MOST_DETAILED = 12  # players with a panel of their own


class ContestReport(Report):
    def __init__(self, store: Store, versus: str | None = None) -> None:
        if versus is not None:
            raise InputError(
                "--versus is for a run; a contest's report has each pairing's win rate"
            )
        super().__init__(store)
        self.ratings = StoredContest(store).ratings
        self._rows = {row["player"]: row for row in self.ratings.standings}
        self.ranked, self.charted = self.ratings.ranked, self.ratings.ranked[:MOST_CHARTED]
        self.faults = {name: int(row["faults"]) for name, row in self._rows.items()}
        self.cells, self.learning = cells, learning = store.table(CELLS), store.table(LEARNING)
        with blaming(str(store.folder / CELLS)):
            if any((cells.player == name).sum() != self.plan.board.cells for name in self.charted):
                raise InputError("does not hold every cell of every player; it may be cut off")
        duels = {pair: row["duels"] for pair, row in self.ratings.rows.items()}
        with blaming(str(store.folder / LEARNING)):
            found = learning.groupby(["player", "opponent"]).duels.sum().to_dict()
            if not found.items() >= duels.items():
                raise InputError("does not hold every duel of every pairing; it may be cut off")

    def description(self) -> str:
        config, board = self.store.settings, self.plan.board
        ships, turn, told = (setting_words(k, config[k]) for k in ("touching", "firing", "sunk"))
        return (
            f"Live duels on {board.width}×{board.height} cells with the fleet {config['fleet']}. "
            f"Ships {ships}, a turn is {turn}, and a player is told {told}."
        ) + " The second player has its last turn." * ("equal_turns" in config)

    def headlines(self) -> Iterator[str]:
        return contest_lead(self.ratings)

    def caveats(self) -> Iterator[str]:
        if len(self.ranked) > MOST_DETAILED:
            yield (
                f"The charts show the best {len(self.charted)} players, or "
                f"{MOST_DETAILED} where each has a panel; the table shows all."
            )

    def standings_html(self) -> Iterator[str]:
        return html_tables([ratings_table(self.ratings, self.times)], contest_notes(self.ratings))

    def charts(self, width: float) -> list[Chart]:
        measure = SweptMeasure("Elo", "elo", self.ranked, [("", self._rows)])
        sweeps = sweep_chart(list(find_sweeps(self.entrants)), measure, width)
        return [*sweeps, *(chart(self, width) for chart in (_win_rates, _learning, _cells))]

    def bot_headlines(self, name: str, record: BotRecord) -> Iterator[str]:
        own, unclear = self._rows[name], {lower for _, lower in self.ratings.level()}
        gap = self.gap_sentence(name, {player: player not in unclear for player in self.ranked})
        rank = f"Rank {own['rank']} of {len(self.ranked)}"
        yield f"{rank}, with {own['win_rate']:.1%} of its duels won.{gap}"
        if record.shots_to_win:
            yield f"Where it sank the fleet, that took {record.shots_to_win:.2f} shots on average."

    def bot_standings_html(self, name: str) -> Iterator[str]:
        table = ratings_table(self.ratings, {}, without=self.other_bots(name))
        return html_tables([table], [unclear_note("player", "series")] * bool(self.ratings.level()))

    def place(self, row: Row) -> str:
        return f"duel {row['duel']} of series {row['series']}"

    def worst_words(self, finished: bool) -> str:
        return "It lost none by shots. Its longest win" if finished else "Its longest loss"


def _win_rates(report: ContestReport, width: float) -> Chart:
    names, ratings = report.charted, report.ratings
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


def _learning(report: ContestReport, width: float) -> Chart:
    names, table = report.charted[:MOST_DETAILED], report.learning.sort_values("from_duel")
    table, ratings = table.assign(middle=(table.from_duel + table.to_duel) / 2), report.ratings
    canvas, marks, across = Canvas(width), ticks((0, 1), 5, style=".0%"), padded(table.middle)
    marker = "round" if table.middle.nunique() < 4 else ""
    pens = {
        name: Pen(svg.colour(place), svg.DASHES[place // len(svg.COLOURS)], marker)
        for place, name in enumerate(names)
    }
    left, below = svg.y_axis_width(marks.values(), "Duels won"), svg.X_AXIS_HEIGHT + 4
    columns = 2 if len(names) in (2, 4) else 3
    boxes = svg.panels(canvas, list(map(label, names)), columns, 105, left, below=below)
    for player, (box, starts_row) in zip(names, boxes, strict=True):
        plot, own = Plot(canvas, box, across, (-0.02, 1.02)), table[table.player == player]
        samples = (sample for (name, _), sample in ratings.samples.items() if name == player)
        distinct = min(sample.series for sample in samples) / ratings.series
        noise = min(0.52, 0.98 / math.sqrt(distinct * own.duels.min()))
        top, bottom = plot.y(0.5 + noise), plot.y(0.5 - noise)
        canvas.rect(box._replace(top=top, height=bottom - top), "#ebebeb")
        plot.x_axis(ticks(across, 5, whole=True), "Duel of the series")
        plot.y_axis(marks, "Duels won", starts_row)
        for opponent, pen in pens.items():
            if len(rows := own[own.opponent == opponent]):
                rates = (rows.wins + rows.get("draws", 0) / 2) / rows.duels
                pen.draw(canvas, plot.at(zip(rows.middle, rates, strict=True)))
    svg.legend(canvas, [(label(name), pen) for name, pen in pens.items()], "Opponent")
    caption = (
        "Each player's win rate against each opponent, from the start of a series to its end, over "
        "all series. A line that rises belongs to a player that learns. Equal players stay within "
        "the grey band at about 19 points in 20."
    )
    return Chart("learning", "Who learns", caption, canvas)


def _cells(report: ContestReport, width: float) -> Chart:
    names, board, canvas = report.charted[:MOST_DETAILED], report.plan.board, Canvas(width)
    table = report.cells.query("player in @names").set_index(["player", "cell"]).fillna(0)
    views = {"hides": ("hides", svg.BLUES), "opens": ("fires first", svg.ORANGES)}
    shares = {column: table[column].to_dict() for column in views}
    highest = {column: max(0.01, *shares[column].values()) for column in views}
    maps = [(name, column) for name in names for column in views]
    titles = [
        f"{label(name, 13 if canvas.narrow else 18)}\n{views[column][0]}" for name, column in maps
    ]
    height = 10 + min(216, 108 * board.height / board.width)
    boxes = svg.panels(canvas, titles, 4, height, left=10, right=0, below=10)
    for (name, column), (box, _) in zip(maps, boxes, strict=True):
        sea = box._replace(top=box.top + 10, height=height - 10)
        for cell, square in svg.board_cells(canvas, sea, board, canvas.legible(6.5)).items():
            share = shares[column].get((name, str(cell)), 0) / highest[column]
            canvas.rect(square, svg.shade(views[column][1], share), shape_rendering="crispEdges")
    foot = canvas.band(8 + svg.X_AXIS_HEIGHT)
    for place, (column, (verb, ramp)) in enumerate(views.items()):
        bar = Box(foot.left + (0.06 + place / 2) * foot.width, foot.top, 0.38 * foot.width, 8)
        svg.colour_bar(canvas, bar, ramp, highest[column], verb.capitalize())
    caption = (
        "The percentage of duels in which a player had a ship on each cell, and in which one of "
        f"its first {engine.common.OPENING_SHOTS} shots fell there. Darker is more often."
    )
    return Chart("cells", "Where each player hides, and where it fires first", caption, canvas)
