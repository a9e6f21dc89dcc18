"""The page of a contest."""

from collections.abc import Iterator, Sequence

from simcli.views.report.contest_charts import MOST_DETAILED
from simcli.views.report.contest_results import ContestResults
from simcli.views.report.drawing import Chart
from simcli.views.report.page import figure, heading, html_table, page, paragraph
from simcli.views.terminal.contest import contest_notes, standings_table


def contest_warnings(results: ContestResults) -> Iterator[str]:
    run, ratings = results.run, results.ratings
    if not run.complete:
        yield f"The contest is unfinished: it was to play {run.config['series']} series."
    faults = [f"{row['player']} {row['faults']:,}" for row in ratings.standings() if row["faults"]]
    if faults:
        yield f"Duels lost by a fault: {', '.join(faults)}."
    if len(ratings.names) > MOST_DETAILED:
        shown = (
            f"the best {len(results.players)} players, or {MOST_DETAILED} where each has a panel"
        )
        yield f"The charts show {shown}; the table shows all."


def _body(results: ContestResults, charts: Sequence[Chart]) -> Iterator[str]:
    config, board = results.run.config, results.board
    yield paragraph(
        f"Live duels on a {board.width}×{board.height} board with the fleet {config['fleet']}: "
        f"touching {config['touching']}, firing {config['firing']}, sunk {config['sunk']}."
    )
    yield from (paragraph(warning, "warning") for warning in contest_warnings(results))
    yield heading("Standings")
    yield html_table(standings_table(results.ratings))
    yield from map(paragraph, contest_notes(results.ratings))
    yield from map(figure, charts)


def contest_page(results: ContestResults, charts: Sequence[Chart]) -> str:
    run = results.run
    return page("contest", run.path.resolve().name, _body(results, charts), run.config)
