"""The report of a run."""

import dataclasses
import itertools
from collections.abc import Iterator

from simcli.base.errors import InputError
from simcli.base.tables import Row
from simcli.base.words import counted, fault_notes
from simcli.jobs.compare.ranking import find_verdicts
from simcli.jobs.replay.replay import Replay
from simcli.jobs.report.bots import BotRecord
from simcli.runfolder.run import StoredRun
from simcli.stats.luck import peeking_notes
from simcli.stats.standings import Verdicts, is_adjusted
from simcli.views.charts.canvas import NARROW, WIDTH
from simcli.views.report.drawing import Chart
from simcli.views.report.page import figure, html_tables
from simcli.views.report.report import Report
from simcli.views.report.results import MOST_CHARTED_PLACERS, read_results
from simcli.views.report.run_charts import distribution, run_charts
from simcli.views.terminal.levels import level_tables
from simcli.views.terminal.standings import (
    lead_sentences,
    placer_sentences,
    placer_tables,
    rule_words,
    standings_notes,
    standings_tables,
)


class RunReport(Report):
    trial, fault_cost = "game", "counts as a shot at every cell"

    def __init__(self, run: StoredRun, versus: str | None) -> None:
        super().__init__(run, versus)
        self._results = results = read_results(run, versus)
        self.ranked, self.versus = results.ranked, results.versus
        self._verdicts: Verdicts | None = None
        self._untested = ""  # why `compare` refuses a finished run
        if run.complete and (len(self.ranked) > 1 or results.placers):
            try:
                self._verdicts = find_verdicts(run.path, of_placers=True)
            except InputError as error:
                self._untested = f"The gaps could not be tested: {error}"

    def description(self) -> str:
        plan, games = self._results.plan, self._results.standings[0]["games"]
        return (
            f"{counted(games, 'game')} for each strategy and rules option, on a "
            f"{plan.board.width}×{plan.board.height} board with the fleet "
            f"{', '.join(map(str, plan.fleet))}."
        )

    def planned(self) -> str:
        return counted(self._results.plan.games, "game")

    def verdicts(self) -> Iterator[str]:
        yield from lead_sentences(self._results.standings, self._verdicts)
        yield from placer_sentences(self._results.placers, self._verdicts)

    def caveats(self) -> Iterator[str]:
        results = self._results
        yield from fault_notes((name, self.fault_count(name)) for name in self.ranked)
        yield from (f"{note}." for note in peeking_notes(results.plan.too_lucky))
        if self._untested:
            yield self._untested
        if len(self.ranked) > (charted := len(results.strategies)):
            yield f"The charts show the best {charted} strategies; the tables show all."
        if len({row["placer"] for row in results.placers}) > MOST_CHARTED_PLACERS:
            yield f"The charts show the first {MOST_CHARTED_PLACERS} placers; the tables show all."

    def standings_html(self) -> Iterator[str]:
        tables = standings_tables(self._results.standings, self.versus, self._verdicts)
        yield from html_tables(tables, standings_notes(self._verdicts))
        yield from html_tables(placer_tables(self._results.placers))
        yield from html_tables(level_tables(self._results.curves, self.versus or ""))

    def charts(self, width: float) -> list[Chart]:
        return run_charts(self._results, width)

    def duel_source(self, replay: Replay) -> str:
        return f"Games {replay.games[0].number} and {replay.games[1].number}: {replay.dealt}"

    def _own_rows(self, name: str) -> list[Row]:
        """Returns a strategy's row for each placer and touching rule."""
        wanted, rows = (name, self._results.plan.firing[0]), self._results.standings
        return [row for row in rows if (row["strategy"], row["firing"]) == wanted]

    def own_verdicts(self, name: str, record: BotRecord) -> Iterator[str]:
        several = bool(self._results.placers)
        for row in self._own_rows(name):
            rules = rule_words(row["touching"]) + f", {row['placer']} layouts" * several
            shots = f"{row['mean_shots']:.2f} shots a game"
            if is_adjusted([row]):
                shots += f", or {row['adjusted_shots']:.2f} without its luck"
            option = row["placer"], row["touching"]
            gap = self.own_gap(name, self._verdicts.clear.get(option, {}) if self._verdicts else {})
            yield f"{rules}: rank {row['rank']} of {len(self.ranked)}, with {shots}.{gap}"

    def own_standings_html(self, name: str) -> Iterator[str]:
        others = self.other_bots(name)
        shown = [row for row in self._results.standings if row["strategy"] not in others]
        versus = "the target" if self.versus in others else self.versus
        yield from html_tables(standings_tables(shown, versus, None))
        built_ins = (other for other in self.ranked if other not in others and other != name)
        names = [name, *itertools.islice(built_ins, 3)]
        charted = dataclasses.replace(self._results, strategies=names)
        yield figure(distribution(charted, WIDTH), distribution(charted, NARROW))

    def fault_count(self, name: str) -> int:
        return sum(row["faults"] or 0 for row in self._own_rows(name))

    def place(self, row: Row) -> str:
        rules = rule_words(row["touching"]).lower()
        return f"game {row['game']} ({rules}, {row['placer']} layouts)"

    def worst_words(self, finished: bool) -> str:
        return "Its longest"
