"""What the report of a run and that of a contest share: the order and words of their pages."""

import abc
from collections.abc import Iterable, Iterator, Mapping, Sequence

from simcli.base.textio import Row
from simcli.base.values import FAULT_COSTS, counted, fault_notes, peeking_notes
from simcli.jobs.bot_records import BotRecord
from simcli.jobs.replay import featured_duel, shown_seed
from simcli.players.faults import NO_START
from simcli.store.manifest import read_entrants, read_move_seconds
from simcli.store.store import Store
from simcli.views.charts.svg import NARROW
from simcli.views.report import html
from simcli.views.report.charts import Chart
from simcli.views.terminal import Column, Table, numeric
from simcli.views.terminal.standings import luck_words, milliseconds

_MOST_FAULTS = 20
_HABIT_COLUMNS = (
    Column(
        "Position",
        meaning="A line is two or more open hits. After a sinking is the one shot that follows it. "
        "Hits that most likely lie on a sunk ship do not count as open.",
    ),
    numeric("Shots", "How many it fired in such positions."),
    numeric(
        "Cost",
        "The hits that those gave away: how far each one's chance fell below the best on the "
        "board, summed. The chances are quick estimates for evenly dealt fleets.",
    ),
    numeric("Share", "Its part of the whole cost."),
)
_TRY = "To try it before handing it in, run this in its folder: battlesim check --submissions ."
_NO_OPPONENT = "It has no rank, as every opponent that it met was found to peek at the layouts."


class Report(abc.ABC):
    """Writes the pages of a folder. A subclass reads and checks its figures when it is made.

    Methods named `*_html` yield markup, and the others plain text.
    """

    ranked: list[str]  # every name, the best first
    faults: dict[str, int]  # how many each had, in the same order

    def __init__(self, store: Store, versus: str | None = None) -> None:
        self.store, self.plan = store, store.plan
        self.entrants, self.times = read_entrants(store.manifest), read_move_seconds(store.manifest)
        self.trial = store.config_type.game_noun  # "game" or "duel"

    @abc.abstractmethod
    def description(self) -> str:
        """Returns a sentence on what was played."""

    @abc.abstractmethod
    def headlines(self) -> Iterator[str]:
        """Yields a sentence for each table: who leads, and whether that is more than luck."""

    @abc.abstractmethod
    def caveats(self) -> Iterator[str]:
        """Yields what a reader must know, such as what the charts leave out."""

    @abc.abstractmethod
    def standings_html(self) -> Iterator[str]: ...

    @abc.abstractmethod
    def charts(self, width: float) -> list[Chart]: ...

    @abc.abstractmethod
    def bot_headlines(self, name: str, record: BotRecord) -> Iterator[str]:
        """Yields the sentences that open a bot's page. They name no other bot."""

    @abc.abstractmethod
    def bot_standings_html(self, name: str) -> Iterator[str]:
        """Yields a bot's results beside those of the built-ins, and of no other bot."""

    @abc.abstractmethod
    def place(self, row: Row) -> str:
        """Returns the words for the game or duel in a row of moves.csv or faults.csv."""

    @abc.abstractmethod
    def worst_words(self, finished: bool) -> str:
        """Returns how a bot's worst game was chosen. `finished` is whether it sank the fleet."""

    def other_bots(self, name: str) -> set[str]:
        return {entrant.name for entrant in self.entrants if entrant.is_bot} - {name}

    @staticmethod
    def gap_sentence(name: str, clear: Mapping[str, bool]) -> str:
        """Returns a sentence on whether a player's gap to its neighbour is significant.

        `clear` holds, in the order of rank, whether each one's gap to the one above is.
        """
        if len(clear) < 2 or name not in clear:
            return ""
        best, second, *_ = clear
        if name == best:
            return f" Its lead {luck_words(clear[second])}."
        return f" Its gap to the one above {luck_words(clear[name])}."

    def _unfinished(self) -> list[str]:
        planned = f"{self.plan.units:,} {self.store.config_type.unit_key}"
        warning = f"The {self.store.kind} is unfinished: it was to play {planned}."
        return [] if self.plan.complete else [warning]

    def warnings(self) -> list[str]:
        faults = fault_notes(self.faults.items(), self.trial)
        return [*self._unfinished(), *peeking_notes(self.plan.too_lucky), *faults, *self.caveats()]

    def _opening(self, headlines: Iterable[str], warnings: list[str]) -> Iterator[str]:
        yield from (html.paragraph(headline, "result") for headline in headlines)
        yield html.paragraph(self.description())
        yield from (html.paragraph(warning, "warning") for warning in warnings)
        yield html.heading("Standings")

    def main_page(self, charts: Sequence[Chart]) -> str:
        title = f"Battleship {self.store.kind}: {self.store.folder.resolve().name}"
        if not self.ranked:
            return html.document(title, (html.paragraph(it, "warning") for it in self.warnings()))
        duel = featured_duel(self.store, self.ranked)
        body = (
            *self._opening(self.headlines(), self.warnings()),
            *self.standings_html(),
            *(html.duel_section(duel) if duel else ()),
            *map(html.figure, charts, self.charts(NARROW)),
            *html.settings_section(self.store.settings | {"seed": shown_seed(self.plan.seed)}),
        )
        return html.document(title, body)

    def bot_page(self, name: str, record: BotRecord, mark: str = "") -> str:
        """Returns the page for a bot's author. It holds nothing of any other bot, nor the seed."""
        title = f"{name} in {self.store.folder.resolve().name}"
        if name not in self.ranked:
            [why] = peeking_notes({name} & {*self.plan.too_lucky}) or [_NO_OPPONENT]
            return html.document(title, [html.paragraph(why, "warning")])
        if (group := next(iter(record.faults), None)) and record.never_started:
            why = str(group.first["detail"]).removeprefix(NO_START)
            lead = html.paragraph("It could not start, and so played nothing.", "result")
            return html.document(title, [lead, html.paragraph(why, "detail"), html.paragraph(_TRY)])
        headlines = list(self.bot_headlines(name, record))
        if name in self.times:
            headlines.append(f"It took {milliseconds(self.times[name])} ms a move.")
        if entered := self.store.manifest["strategies"][name].get("entered"):
            headlines.append(f"The bot that played is {entered}.")
        body = (
            *[html.paragraph(mark, "result")] * bool(mark),
            *self._opening(headlines, self._unfinished()),
            *self.bot_standings_html(name),
            *self._faults_html(name, record),
            *self._habits_html(record),
            *self._games_html(name, record),
        )
        return html.document(title, body)

    def _faults_html(self, name: str, record: BotRecord) -> Iterator[str]:
        yield html.heading("Faults")
        total = f"It faulted in {counted(count := self.faults[name], self.trial)}."
        yield html.paragraph(f"{total} Each is {FAULT_COSTS[self.trial]}." if count else "None.")
        for times, first, code in record.faults[:_MOST_FAULTS]:
            shot = f", at shot {first['shot']:.0f}" if first["shot"] else ""
            when = f"{counted(times, self.trial)}, first in {self.place(first)}{shot}"
            yield html.paragraph(f"{first['fault'].capitalize()}: {when}", "fault")
            yield html.paragraph(str(first["detail"]), "detail")
            if code:
                yield html.paragraph(code, "code")
        if more := sum(group.times for group in record.faults[_MOST_FAULTS:]):
            yield html.paragraph(f"There were other faults in {counted(more, self.trial)}.")

    def _habits_html(self, record: BotRecord) -> Iterator[str]:
        if not record.habits:
            return
        yield html.heading("Where it wastes shots")
        total = sum(habit.cost for habit, _ in record.habits)
        rows = [
            [name, f"{shots:.1f}", f"{cost:.2f}", f"{cost / total:.0%}" if total >= 0.01 else "-"]
            for (name, shots, cost, _), _ in record.habits
            if shots
        ]
        title = f"In a game, on average over {counted(record.judged, self.trial)} without a fault"
        yield from html.html_tables([Table(title, _HABIT_COLUMNS, rows)])
        yield html.examples(
            (habit.situation, habit.example, self.place(row))
            for habit, row in record.habits
            if habit.example and row
        )

    def _games_html(self, name: str, record: BotRecord) -> Iterator[str]:
        whole_fleet = self.store.settings.get("showdown") != "hidden"
        if (game := record.faulted) and game.layout:
            yield html.heading(f"The first {self.trial} with a fault")
            yield html.paragraph(f"This is {self.place(game.row)}.")
            yield html.game_stepper(name, game, "Then it faults.", whole_fleet)
        yield html.heading(f"The worst {self.trial}")
        if game := record.worst:
            which, shots = self.worst_words(game.log.finished), counted(len(game.log.shots), "shot")
            yield html.paragraph(f"{which} without a fault: {shots}, in {self.place(game.row)}.")
            ending = "The fleet is sunk." if game.log.finished else "The opponent wins."
            yield html.game_stepper(name, game, ending, whole_fleet)
        else:
            lack = f"The results hold the shots of no {self.trial} that it played without a fault."
            yield html.paragraph(lack)
