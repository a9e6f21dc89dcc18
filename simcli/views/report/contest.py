"""The report of a contest: its figures, its charts and the words of its pages."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from simcli import engine
from simcli.base.errors import InputError, blaming
from simcli.base.textio import Row
from simcli.game.rules import Board, parse_board
from simcli.jobs.bot_records import BotRecord
from simcli.jobs.replay import Replay
from simcli.stats.ratings import Ratings
from simcli.stats.sweeps import Entrant, find_sweeps
from simcli.store.formats import CELLS, LEARNING
from simcli.store.manifest import read_entrants
from simcli.store.run import StoredRun, read_ratings
from simcli.views.charts.canvas import (
    BELOW,
    BLUES,
    COLOURS,
    DASHES,
    ORANGES,
    WIDTH,
    Box,
    Canvas,
    Pen,
    Plot,
    board_cells,
    colour,
    colour_bar,
    legend,
    padded,
    panels,
    room_beside,
    shade,
    ticks,
)
from simcli.views.report.charts import (
    MOST_CHARTED,
    Chart,
    SweptMeasure,
    draw_matrices,
    label,
    sweep_chart,
)
from simcli.views.report.page import html_tables, setting_words
from simcli.views.report.report import Report
from simcli.views.terminal.standings import (
    contest_lead,
    contest_notes,
    standings_table,
    unclear_note,
)


@dataclass(frozen=True)
class ContestResults:
    run: StoredRun
    board: Board
    entrants: list[Entrant]
    ratings: Ratings
    players: list[str]  # those charted, the best first
    learning: pd.DataFrame
    cells: pd.DataFrame


def read_contest_results(run: StoredRun) -> ContestResults:
    ratings, board, cells = read_ratings(run), parse_board(run.config["board"]), run.cells
    players = [row["player"] for row in ratings.standings()[:MOST_CHARTED]]
    with blaming(str(run.path / CELLS)):
        if any((cells.player == name).sum() != board.cells for name in players):
            raise InputError("does not hold every cell of every player; it may be cut off")
    duels = {pair: row["duels"] for pair, row in ratings.rows.items()}
    learning = run.learning
    with blaming(str(run.path / LEARNING)):
        if learning.groupby(["player", "opponent"]).duels.sum().to_dict() != duels:
            raise InputError("does not hold every duel of every pairing; it may be cut off")
    entrants = read_entrants(run.store.manifest)
    return ContestResults(run, board, entrants, ratings, players, learning, cells)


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
    measure = SweptMeasure("Elo", "elo", list(ranked), [("", ranked)])
    sweeps = sweep_chart(list(find_sweeps(results.entrants)), measure, width)
    return [*sweeps, *(chart(results, width) for chart in (_win_rates, _learning, _cells))]


class ContestReport(Report):
    trial = "duel"

    def __init__(self, run: StoredRun, versus: str | None) -> None:
        if versus is not None:
            raise InputError(
                "--versus is for a run; a contest's report has each pairing's win rate"
            )
        super().__init__(run, versus)
        self._results = read_contest_results(run)
        self._ratings = self._results.ratings
        self._rows = {row["player"]: row for row in self._ratings.standings()}
        self.ranked = list(self._rows)

    def description(self) -> str:
        config, board = self.run.config, self._results.board
        ships, turn, told = (setting_words(k, config[k]) for k in ("touching", "firing", "sunk"))
        return (
            f"Live duels on a {board.width}×{board.height} board with the fleet {config['fleet']}. "
            f"Ships {ships}, a turn is {turn}, and a player is told {told}."
        )

    def planned(self) -> str:
        return f"{self.run.config['series']} series"

    def verdicts(self) -> Iterator[str]:
        return contest_lead(self._ratings)

    def caveats(self) -> Iterator[str]:
        if len(self.ranked) > MOST_DETAILED:
            yield (
                f"The charts show the best {len(self._results.players)} players, or "
                f"{MOST_DETAILED} where each has a panel; the table shows all."
            )

    def standings_html(self) -> Iterator[str]:
        return html_tables([standings_table(self._ratings)], contest_notes(self._ratings))

    def charts(self, width: float) -> list[Chart]:
        return contest_charts(self._results, width)

    def duel_source(self, replay: Replay) -> str:
        return f"As it was played: {replay.dealt}"

    def own_verdicts(self, name: str, record: BotRecord) -> Iterator[str]:
        own, unclear = self._rows[name], {lower for _, lower in self._ratings.level()}
        gap = self.own_gap(name, {player: player not in unclear for player in self.ranked})
        rank = f"Rank {own['rank']} of {len(self.ranked)}"
        yield f"{rank}, with {own['win_rate']:.1%} of its duels won.{gap}"
        if record.shots_to_win:
            yield f"Where it sank the fleet, that took {record.shots_to_win:.2f} shots on average."

    def own_standings_html(self, name: str) -> Iterator[str]:
        table = standings_table(self._ratings, without=self.other_bots(name))
        return html_tables(
            [table], [unclear_note("player", "series")] * bool(self._ratings.level())
        )

    def fault_count(self, name: str) -> int:
        return int(self._rows[name]["faults"])

    def place(self, row: Row) -> str:
        return f"duel {row['duel']} of series {row['series']}"

    def worst_words(self, finished: bool) -> str:
        return "It lost none by shots. Its longest win" if finished else "Its longest loss"
