"""What `battlesim replay` shows."""

import time
from collections.abc import Iterator

from rich.text import Text

from simcli.base.tables import Row, rounded
from simcli.base.words import counted, marked_percent
from simcli.game.notation import layout_text
from simcli.game.odds import find_odds
from simcli.jobs.replay.replay import Replay, Step
from simcli.views.terminal.board import LEGEND, heat_map
from simcli.views.terminal.table import Column, Table, console, say, show


def _opening(replay: Replay) -> Iterator[str]:
    entry = replay.games[0].seat.entry
    layouts = f"{entry.placer.name} layouts"
    yield f"Rules {entry.rules}, firing {replay.firing}, {layouts}, seed {replay.seed}"
    for game in replay.games:
        yield f"{game.name} plays game {game.seat.game}, against {layout_text(game.layout)}"


def _ending(replay: Replay) -> Iterator[str]:
    winner, last = replay.winner, replay.shots[-1]
    took = f"{counted(len(winner.log.shots), 'shot')} and {counted(last.turn, 'turn')}"
    if winner.fault:
        yield f"After {took}, {winner.name}'s game {winner.ending}"
    elif len(replay.games) == 1:
        yield f"{winner.name} sank the fleet in {took}."
    else:
        other = replay.games[1 - last.seat]
        yield (
            f"{winner.name}, firing {('first', 'second')[last.seat]}, wins in {took}; "
            f"{other.name} would have needed {counted(len(other.log.shots), 'shot')}."
        )
    checks = [game.as_stored for game in replay.games]
    if False in checks:
        yield "This replay differs from the stored result."
    elif all(checks):
        yield "This is the stored result."


def _chances(step: Step) -> list[str]:
    row = step.as_row()
    keys = "chance", "highest"
    return [marked_percent(row[key], row["exact"]) if step.odds else "-" for key in keys]


def _frame(step: Step) -> Text:
    chance, highest = _chances(step)
    caption = f"Turn {step.turn}, {step.game.name}'s shot {step.number}: {step.shot}"
    frame = Text().append(caption, "bold")
    if not step.odds:
        return frame.append("\nThe sea is too crowded to find the odds.\n")
    frame.append(f"\nChance {chance}" + (f"; the highest was {highest}" * (chance != highest)))
    return frame.append("\n").append(heat_map(step.odds, step.shot.cell)).append("\n")


def draw_replay(replay: Replay, delay: float) -> None:
    """With a delay, each board replaces the one before it on a terminal."""
    out = console()
    say([*_opening(replay), LEGEND, ""], "table")
    for step in replay.steps():
        if delay and out.is_terminal:
            out.clear()
            say([*_opening(replay), LEGEND, ""], "table")
        out.print(_frame(step))
        time.sleep(delay)
    out.print(heat_map(find_odds(replay.winner.log), None), end="\n\n")
    say(_ending(replay), "table")


def write_markdown(replay: Replay) -> None:
    columns = [
        *(Column("Turn", numeric=True), Column("Strategy"), Column("Shot")),
        *(Column("Chance", numeric=True), Column("Highest", numeric=True)),
    ]
    rows = [[str(s.turn), s.game.name, str(s.shot), *_chances(s)] for s in replay.steps()]
    title, *games = _opening(replay)
    show([Table(title, columns, rows)], "markdown")
    say([*games, *_ending(replay)], "markdown")


def log_lines(replay: Replay) -> Iterator[str]:
    """A log holds one game, so the second player's shots are comments."""
    yield f"rules {replay.games[0].log.rules}"
    yield from (f"# {line}" for line in list(_opening(replay))[1:])
    for move in replay.shots:
        yield f"# {replay.games[1].name}: {move.shot}" if move.seat else str(move.shot)
    yield from (f"# {line}" for line in _ending(replay))


def replay_document(replay: Replay) -> Row:
    games = [
        {
            "strategy": game.name,
            "game": game.seat.game,
            "layout": layout_text(game.layout),
            "shots": game.shots,
            "fault": game.fault and game.fault.kind,
            "stored_shots": game.seat.stored_shots,
        }
        for game in replay.games
    ]
    return {
        "rules": str(replay.games[0].log.rules),
        "firing": replay.firing,
        "games": games,
        "winner": replay.winner.name if len(games) > 1 else None,
        "shots": [rounded(step.as_row()) for step in replay.steps()],
    }
