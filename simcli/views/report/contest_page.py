"""The report of a contest."""

from collections.abc import Iterator

from simcli.base.errors import InputError
from simcli.base.tables import Row
from simcli.jobs.replay.replay import Replay
from simcli.jobs.report.bots import BotRecord
from simcli.runfolder.run import StoredRun
from simcli.views.report.contest_charts import MOST_DETAILED, contest_charts
from simcli.views.report.contest_results import read_contest_results
from simcli.views.report.drawing import Chart
from simcli.views.report.page import html_tables, setting_words
from simcli.views.report.report import Report
from simcli.views.terminal.contest import contest_lead, contest_notes, standings_table


class ContestReport(Report):
    trial, fault_cost = "duel", "is lost"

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
        if faults := [f"{name} {n:,}" for name in self.ranked if (n := self.fault_count(name))]:
            yield f"Duels lost by a fault: {', '.join(faults)}."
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
        return html_tables([standings_table(self._ratings, without=self.other_bots(name))])

    def fault_count(self, name: str) -> int:
        return int(self._rows[name]["faults"])

    def place(self, row: Row) -> str:
        return f"duel {row['duel']} of series {row['series']}"

    def worst_words(self, finished: bool) -> str:
        return "It lost none by shots. Its longest win" if finished else "Its longest loss"
