"""The pages of a run."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence

from simcli.base.tables import Row
from simcli.base.words import counted, fault_notes
from simcli.jobs.report.bots import BotRecord
from simcli.jobs.report.duel import featured_duel
from simcli.stats.luck import peeking_notes
from simcli.stats.standings import is_adjusted
from simcli.views.charts.canvas import NARROW, WIDTH
from simcli.views.report.bot_page import bot_page
from simcli.views.report.drawing import Chart
from simcli.views.report.page import figure, heading, html_table, main_page, paragraph
from simcli.views.report.results import MOST_CHARTED_PLACERS, Results
from simcli.views.report.run_charts import distribution, run_charts
from simcli.views.report.stepper import duel_section
from simcli.views.terminal.levels import level_tables
from simcli.views.terminal.standings import placer_tables, rule_words, standings_tables


def _lead(results: Results) -> str:
    plan, games = results.plan, results.standings[0]["games"]
    return paragraph(
        f"{counted(games, 'game')} for each strategy and rules option, on a "
        f"{plan.board.width}×{plan.board.height} board with the fleet "
        f"{', '.join(map(str, plan.fleet))}."
    )


def _unfinished(results: Results) -> Iterator[str]:
    if not results.plan.complete:
        yield f"The run is unfinished: it was to play {counted(results.plan.games, 'game')}."


def run_warnings(results: Results) -> Iterator[str]:
    yield from _unfinished(results)
    once = (row for row in results.standings if row["firing"] == results.plan.firing[0])
    yield from fault_notes((row["strategy"], row["faults"] or 0) for row in once)
    yield from (f"{note}." for note in peeking_notes(results.plan.too_lucky))
    if len(results.ranked) > len(results.strategies):
        yield f"The charts show the best {len(results.strategies)} strategies; the tables show all."
    if len({row["placer"] for row in results.placers}) > MOST_CHARTED_PLACERS:
        yield f"The charts show the first {MOST_CHARTED_PLACERS} placers; the tables show all."


def _body(results: Results, charts: Sequence[Chart]) -> Iterator[str]:
    yield _lead(results)
    yield from (paragraph(warning, "warning") for warning in run_warnings(results))
    yield heading("Standings")
    yield from map(html_table, standings_tables(results.standings, results.versus))
    yield from map(html_table, placer_tables(results.placers))
    yield from map(html_table, level_tables(results.curves, results.versus or ""))
    yield from duel_section(featured_duel(results.run.path, results.ranked))
    yield from map(figure, charts, run_charts(results, NARROW))


def run_page(results: Results, charts: Sequence[Chart]) -> str:
    return main_page(results.run, _body(results, charts))


def _own_rows(results: Results, name: str) -> list[Row]:
    """One for each placer and touching rule."""
    wanted = name, results.plan.firing[0]
    return [row for row in results.standings if (row["strategy"], row["firing"]) == wanted]


def _own_results(results: Results, name: str) -> Iterator[str]:
    """Beside those of the built-ins, which are nobody's secret."""
    others = {entrant.name for entrant in results.entrants if entrant.is_bot} - {name}
    versus = "the target" if results.versus in others else results.versus
    yield _lead(results)
    yield from (paragraph(warning, "warning") for warning in _unfinished(results))
    for row in _own_rows(results, name):
        rules = rule_words(row["touching"]) + f", {row['placer']} layouts" * bool(results.placers)
        rank = f"rank {row['rank']} of {len(results.ranked)}"
        shots = f"{row['mean_shots']:.2f} shots a game"
        shots += f", or {row['adjusted_shots']:.2f} without its luck" if is_adjusted([row]) else ""
        yield paragraph(f"{rules}: {rank}, with {shots}.", "result")
    yield heading("Shots")
    shown = [row for row in results.standings if row["strategy"] not in others]
    yield from map(html_table, standings_tables(shown, versus))
    yardsticks = (other for other in results.ranked if other not in others and other != name)
    charted = dataclasses.replace(results, strategies=[name, *itertools.islice(yardsticks, 3)])
    yield figure(distribution(charted, WIDTH), distribution(charted, NARROW))


def run_bot_page(results: Results, name: str, record: BotRecord) -> str:
    faults = sum(row["faults"] or 0 for row in _own_rows(results, name))
    return bot_page(results.run, name, _own_results(results, name), faults, record)
