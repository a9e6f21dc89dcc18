"""The pages of a contest."""

from collections.abc import Iterator, Sequence

from simcli.jobs.report.bots import BotRecord
from simcli.jobs.report.duel import featured_duel
from simcli.views.charts.canvas import NARROW
from simcli.views.report.bot_page import bot_page
from simcli.views.report.contest_charts import MOST_DETAILED, contest_charts
from simcli.views.report.contest_results import ContestResults
from simcli.views.report.drawing import Chart
from simcli.views.report.page import figure, heading, html_table, main_page, paragraph
from simcli.views.report.stepper import duel_section
from simcli.views.terminal.contest import contest_notes, standings_table


def _lead(results: ContestResults) -> str:
    config, board = results.run.config, results.board
    return paragraph(
        f"Live duels on a {board.width}×{board.height} board with the fleet {config['fleet']}: "
        f"touching {config['touching']}, firing {config['firing']}, sunk {config['sunk']}."
    )


def _unfinished(results: ContestResults) -> Iterator[str]:
    if not results.run.complete:
        yield f"The contest is unfinished: it was to play {results.run.config['series']} series."


def contest_warnings(results: ContestResults) -> Iterator[str]:
    ratings = results.ratings
    yield from _unfinished(results)
    faults = [f"{row['player']} {row['faults']:,}" for row in ratings.standings() if row["faults"]]
    if faults:
        yield f"Duels lost by a fault: {', '.join(faults)}."
    if len(ratings.names) > MOST_DETAILED:
        shown = (
            f"the best {len(results.players)} players, or {MOST_DETAILED} where each has a panel"
        )
        yield f"The charts show {shown}; the table shows all."


def _body(results: ContestResults, charts: Sequence[Chart]) -> Iterator[str]:
    yield _lead(results)
    yield from (paragraph(warning, "warning") for warning in contest_warnings(results))
    yield heading("Standings")
    yield html_table(standings_table(results.ratings))
    yield from map(paragraph, contest_notes(results.ratings))
    ranked = [row["player"] for row in results.ratings.standings()]
    yield from duel_section(featured_duel(results.run.path, ranked))
    yield from map(figure, charts, contest_charts(results, NARROW))


def contest_page(results: ContestResults, charts: Sequence[Chart]) -> str:
    return main_page(results.run, _body(results, charts))


def contest_bot_page(results: ContestResults, name: str, record: BotRecord) -> str:
    """Its row of the standings is beside those of the built-ins, which are nobody's secret."""
    ranked = results.ratings.standings()
    own = next(row for row in ranked if row["player"] == name)
    others = {entrant.name for entrant in results.entrants if entrant.is_bot} - {name}
    won = f"It won {own['win_rate']:.1%} of its duels."
    if record.shots_to_win:
        won += f" Where it sank the fleet, that took {record.shots_to_win:.2f} shots on average."
    opening = [
        _lead(results),
        *(paragraph(warning, "warning") for warning in _unfinished(results)),
        paragraph(f"Rank {own['rank']} of {len(ranked)}. {won}", "result"),
        html_table(standings_table(results.ratings, without=others)),
    ]
    return bot_page(results.run, name, opening, own["faults"], record)
