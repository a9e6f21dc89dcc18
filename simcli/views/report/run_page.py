"""The page of a run."""

from collections.abc import Iterator, Sequence

from simcli.base.words import counted, fault_notes
from simcli.views.report.drawing import Chart
from simcli.views.report.page import figure, heading, html_table, page, paragraph
from simcli.views.report.results import MOST_CHARTED_PLACERS, Results
from simcli.views.terminal.standings import placer_tables, standings_tables


def _body(results: Results, charts: Sequence[Chart]) -> Iterator[str]:
    plan, games = results.plan, results.standings[0]["games"]
    yield paragraph(
        f"{counted(games, 'game')} for each strategy and rules option, on a "
        f"{plan.board.width}×{plan.board.height} board with the fleet "
        f"{', '.join(map(str, plan.fleet))}."
    )
    yield from (paragraph(warning, "warning") for warning in warnings_for(results))
    yield from map(figure, charts)
    yield heading("Standings")
    yield from map(html_table, placer_tables(results.placers))
    yield from map(html_table, standings_tables(results.standings))


def warnings_for(results: Results) -> Iterator[str]:
    if not results.plan.complete:
        yield f"The run is unfinished: it was to play {counted(results.plan.games, 'game')}."
    once = (row for row in results.standings if row["firing"] == results.plan.firing[0])
    yield from fault_notes((row["strategy"], row["faults"] or 0) for row in once)
    if results.left_out:
        yield f"The charts show the best {len(results.strategies)} strategies; the tables show all."
    if len({row["placer"] for row in results.placers}) > MOST_CHARTED_PLACERS:
        yield f"The charts show the first {MOST_CHARTED_PLACERS} placers; the tables show all."


def run_page(results: Results, charts: Sequence[Chart]) -> str:
    return page("tournament", results.name, _body(results, charts), results.config)
