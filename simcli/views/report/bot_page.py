"""The page of one bot, for its author. It holds nothing of any other bot, nor the seed."""

from collections.abc import Iterable, Iterator

from simcli.base.tables import Row
from simcli.base.words import counted
from simcli.jobs.report.dossier import Dossier
from simcli.runfolder.run import StoredRun
from simcli.views.report.page import heading, page, paragraph
from simcli.views.report.stepper import game_stepper
from simcli.views.terminal.standings import rule_words

_MOST_FAULTS = 20


def _where(row: Row) -> str:
    if "series" in row:
        return f"duel {row['duel']} of series {row['series']}"
    return f"game {row['game']} ({rule_words(row['touching']).lower()}, {row['placer']} layouts)"


def _faults(dossier: Dossier, count: int, unit: str) -> Iterator[str]:
    yield heading("Faults")
    cost = "is lost" if unit == "duel" else "counts as a shot at every cell"
    yield paragraph(f"It faulted in {counted(count, unit)}. Each {cost}." if count else "None.")
    for times, first, code in dossier.faults[:_MOST_FAULTS]:
        shot = f", at shot {first['shot']:.0f}" if first["shot"] else ""
        when = f"{counted(times, unit)}, first in {_where(first)}{shot}"
        yield paragraph(f"{first['fault'].capitalize()}: {when}", "fault")
        yield paragraph(str(first["detail"]), "detail")
        if code:
            yield paragraph(code, "code")
    if more := sum(alike.times for alike in dossier.faults[_MOST_FAULTS:]):
        yield paragraph(f"There were other faults in {counted(more, unit)}.")


def _games(name: str, dossier: Dossier, unit: str, whole_fleet: bool) -> Iterator[str]:
    if (game := dossier.faulted) and game.layout:
        yield heading(f"The first {unit} with a fault")
        yield paragraph(f"This is {_where(game.row)}.")
        yield game_stepper(name, game, "Then it faults.", whole_fleet)
    yield heading(f"The worst {unit}")
    if game := dossier.worst:
        shots = counted(len(game.log.shots), "shot")
        yield paragraph(f"Its longest without a fault: {shots}, in {_where(game.row)}.")
        ending = "The fleet is sunk." if game.log.finished else "The opponent wins."
        yield game_stepper(name, game, ending, whole_fleet)
    else:
        yield paragraph(f"The results hold the shots of no {unit} that it played without a fault.")


def bot_page(
    run: StoredRun, name: str, results: Iterable[str], faults: int, dossier: Dossier
) -> str:
    """`results` opens the page."""
    unit, whole_fleet = (
        "duel" if run.kind == "contest" else "game",
        run.config.get("showdown") != "hidden",
    )
    body = *results, *_faults(dossier, faults, unit), *_games(name, dossier, unit, whole_fleet)
    return page(f"{name} in {run.path.resolve().name}", body)
