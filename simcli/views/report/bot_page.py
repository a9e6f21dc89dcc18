"""The page of one bot, for its author. It holds nothing of any other bot, nor the seed."""

from collections.abc import Iterable, Iterator

from simcli.base.tables import Row
from simcli.base.words import counted
from simcli.jobs.report.bots import BotRecord
from simcli.runfolder.run import StoredRun
from simcli.views.report.page import heading, page, paragraph
from simcli.views.report.stepper import game_stepper
from simcli.views.terminal.standings import rule_words

_MOST_FAULTS = 20


def _where(row: Row) -> str:
    if "series" in row:
        return f"duel {row['duel']} of series {row['series']}"
    return f"game {row['game']} ({rule_words(row['touching']).lower()}, {row['placer']} layouts)"


def _faults(record: BotRecord, count: int, unit: str) -> Iterator[str]:
    yield heading("Faults")
    cost = "is lost" if unit == "duel" else "counts as a shot at every cell"
    yield paragraph(f"It faulted in {counted(count, unit)}. Each {cost}." if count else "None.")
    for times, first, code in record.faults[:_MOST_FAULTS]:
        shot = f", at shot {first['shot']:.0f}" if first["shot"] else ""
        when = f"{counted(times, unit)}, first in {_where(first)}{shot}"
        yield paragraph(f"{first['fault'].capitalize()}: {when}", "fault")
        yield paragraph(str(first["detail"]), "detail")
        if code:
            yield paragraph(code, "code")
    if more := sum(alike.times for alike in record.faults[_MOST_FAULTS:]):
        yield paragraph(f"There were other faults in {counted(more, unit)}.")


def _games(name: str, record: BotRecord, unit: str, whole_fleet: bool) -> Iterator[str]:
    if (game := record.faulted) and game.layout:
        yield heading(f"The first {unit} with a fault")
        yield paragraph(f"This is {_where(game.row)}.")
        yield game_stepper(name, game, "Then it faults.", whole_fleet)
    yield heading(f"The worst {unit}")
    if game := record.worst:
        shots = counted(len(game.log.shots), "shot")
        which = "Its longest"
        if unit == "duel":
            which = "Its longest loss" if not game.log.finished else "It lost none. Its longest"
        yield paragraph(f"{which} without a fault: {shots}, in {_where(game.row)}.")
        ending = "The fleet is sunk." if game.log.finished else "The opponent wins."
        yield game_stepper(name, game, ending, whole_fleet)
    else:
        yield paragraph(f"The results hold the shots of no {unit} that it played without a fault.")


def bot_page(
    run: StoredRun, name: str, results: Iterable[str], faults: int, record: BotRecord
) -> str:
    """`results` opens the page."""
    unit, whole_fleet = (
        "duel" if run.kind == "contest" else "game",
        run.config.get("showdown") != "hidden",
    )
    body = *results, *_faults(record, faults, unit), *_games(name, record, unit, whole_fleet)
    return page(f"{name} in {run.path.resolve().name}", body)
