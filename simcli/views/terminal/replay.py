"""What `battlesim replay` shows."""

import time
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.columns import Columns
from rich.console import RenderableType
from rich.text import Text

from simcli.base.textio import Row, print_as_files_are, print_for_programs, rounded
from simcli.base.values import counted, marked_percent
from simcli.game.log import limit_words
from simcli.game.notation import layout_text
from simcli.game.rules import is_salvo
from simcli.jobs.replay import Replay, ReplayedGame, Step
from simcli.views.terminal import Block, Column, Table, console, numeric, show
from simcli.views.terminal.board import SHIP, cost_notes, cost_table, fleet_map, heat_map, legend


def _opening(replay: Replay) -> Iterator[str]:
    yield f"Rules {replay.rules}, firing {replay.firing}, {replay.dealt}"
    for game in (game for game in replay.games if game.layout):
        action = "fires at" if replay.place else f"plays game {game.number}, against"
        yield f"{game.name} {action} {layout_text(game.layout)}"
    if replay.rival:
        (name, shots), own = replay.rival, replay.games[0]
        yield f"{own.name} lost most to {name} in this game: it {own.score}, and {name} {shots}"


def _took(replay: Replay, game: ReplayedGame) -> str:
    turns = [move.turn for move in replay.shots if replay.games[move.seat] is game]
    shots = counted(len(game.log.shots), "shot")
    whole = turns and len(turns) == len(game.log.shots)
    return f"{shots} and {counted(turns[-1], 'turn')}" if whole else shots


def _ending(replay: Replay) -> Iterator[str]:
    winner, faulted = replay.winner, [game for game in replay.games if game.fault]
    for game in faulted:
        ending = f"ends in a fault ({game.score.fault}): {game.fault}"
        yield f"After {_took(replay, game)}, {game.name}'s game {ending}"
    if len(replay.games) == 1:
        if winner:
            took = _took(replay, winner) + limit_words(winner.log)
            yield f"{winner.name} sank the fleet in {took}."
    elif replay.drawn:
        both = (f"{game.name} in {_took(replay, game)}" for game in replay.games)
        yield f"It is a draw. Both sank the fleet: {', and '.join(both)}."
    elif faulted or not winner:
        yield f"{winner.name if winner else 'Nobody'} wins."
    else:
        seat = int(winner is replay.games[1])
        other = replay.games[1 - seat]
        short = sum(other.log.rules.fleet) - len(other.log.hits)
        needed = f"would have needed {counted(len(other.log.shots), 'shot')}"
        behind = f"was {counted(short, 'hit')} short" if short else needed
        yield (
            f"{winner.name}, firing {('first', 'second')[seat]}, wins in {_took(replay, winner)}; "
            f"{other.name} {behind}."
        )
    checks = [game.as_stored for game in replay.games]
    if False in checks:
        yield "This replay differs from the stored result."
    elif all(checks):
        yield "This is the stored result."


def _chances(replay: Replay, step: Step) -> list[str]:
    row = replay.row(step)
    keys = "chance", "highest"
    return [marked_percent(row[key], row["exact"]) if step.odds else "-" for key in keys]


def _side_by_side(replay: Replay, seas: Sequence[Text]) -> RenderableType:
    """Lays two seas side by side, or one above the other in a terminal that is too narrow."""
    if len(seas) == 1:
        return seas[0]
    stars = 5 if is_salvo(replay.firing) else 1  # reserved, so that the boards stay in place
    width = 3 * replay.rules.board.width + 2 + stars
    names = (f"{game.name}'s shots" for game in replay.games)
    titles = (Text(f"{text}{' ' * (width - cell_len(text))}\n", "bold") for text in names)
    both = [Text.assemble(*parts, no_wrap=True) for parts in zip(titles, seas, strict=True)]
    return Columns(both, padding=(0, 4))


def _seas(replay: Replay, step: Step) -> Iterator[Text]:
    for seat, fired in enumerate(step.fired):
        chosen = [shot.cell for shot in step.salvo] if seat == step.seat else []
        if odds := replay.odds(seat, fired):
            yield heat_map(odds, chosen, narrow=len(step.fired) > 1)
        else:
            yield Text("The sea is too crowded to find the odds.")


def _caption(replay: Replay, steps: Sequence[Step]) -> Text:
    step, last = steps[0], steps[-1]
    (chance, highest), name = _chances(replay, step), replay.games[step.seat].name
    if step is last:
        which = f"shot {step.number}"
        odds = f"\nChance {chance}" + f"; the highest was {highest}" * (chance != highest)
    else:
        which = f"shots {step.number} to {last.number}"
        odds = f"\nChances {', '.join(_chances(replay, each)[0] for each in steps)}"
    shots = f"Turn {step.turn}, {name}'s {which}: {', '.join(map(str, step.salvo))}"
    return Text.assemble((shots, "bold"), odds if step.odds else "")


def _costs(replay: Replay) -> Iterator[Block]:
    listed = [replay.costliest(seat) for seat in range(len(replay.games))]
    for seat, (game, choices) in enumerate(zip(replay.games, listed, strict=True)):
        if choices:
            yield cost_table(f"{game.name}'s costliest shots", choices)
        elif any(step.odds for step in replay.steps() if step.seat == seat):
            yield f"No costly shots: {game.name} always fired at a likeliest cell."
    unsolved = sum(not step.odds for step in replay.steps())
    yield from cost_notes([choice for own in listed for choice in own], unsolved)


def _draw_boards(replay: Replay, delay: float) -> None:
    """Prints the board before each shot. With a delay, each replaces the last on a terminal."""
    out, heading = console(), [*_opening(replay), legend(replay.rules), ""]
    show(heading)
    for steps in replay.salvos():
        seas = _side_by_side(replay, list(_seas(replay, steps[0])))
        if delay and out.is_terminal:
            out.clear()
            show(heading)
        out.print(_caption(replay, steps), seas, "", sep="\n")
        time.sleep(delay)
    fired = [sum(move.seat == seat for move in replay.shots) for seat in range(len(replay.games))]
    ends = [fleet_map(g.log.first(n), g.layout) for g, n in zip(replay.games, fired, strict=True)]
    if any(game.layout for game in replay.games):
        afloat = len(ends) > 1 or not replay.games[0].log.finished
        title = Text("At the end" + f", with {SHIP} for what was not hit" * afloat, "bold")
        out.print(title, _side_by_side(replay, ends), "", sep="\n")


def _shot_table(replay: Replay) -> list[Block]:
    chances = numeric("Chance"), numeric("Highest")
    columns = numeric("Turn"), Column("Strategy"), Column("Shot"), *chances
    rows = [
        [str(step.turn), replay.games[step.seat].name, str(step.shot), *_chances(replay, step)]
        for step in replay.steps()
    ]
    title, *games = _opening(replay)
    return [Table(title, columns, rows), *games]


def _log_lines(replay: Replay) -> Iterator[str]:
    """Yields a shot log. It holds one game, so the other player's shots are comments."""
    yield f"rules {replay.rules}"
    yield from (f"# {line}" for line in list(_opening(replay))[1:])
    for seat, _, shot in replay.shots:
        yield str(shot) if seat == replay.subject else f"# {replay.games[seat].name}: {shot}"
    yield from (f"# {line}" for line in _ending(replay))


def _document(replay: Replay, costliest_only: bool) -> Row:
    games = [
        {
            "strategy": game.name,
            "game": game.number,
            "layout": layout_text(game.layout),
            "shots": game.score.shots,
            "fault": game.fault and game.fault.kind,
            "stored_shots": game.stored and game.stored.shots,
        }
        for game in replay.games
    ]
    return {
        "rules": str(replay.rules),
        "firing": replay.firing,
        **replay.place,
        "games": games,
        "winner": replay.winner.name if replay.winner and len(games) > 1 else None,
        **({"drawn": replay.drawn} if replay.rules.equal_turns else {}),
        **({} if costliest_only else {"shots": [rounded(replay.row(s)) for s in replay.steps()]}),
        "costliest": list(map(rounded, replay.cost_rows())),
    }


def show_replay(replay: Replay, output_format: str | None, costliest: bool, delay: float) -> None:
    """Prints a replay, or with `costliest` only its costliest shots."""
    if output_format in ("json", "csv"):
        print_for_programs(output_format, _document(replay, costliest), *replay.table(costliest))
    elif output_format == "log":
        print_as_files_are()
        print(*_log_lines(replay), sep="\n")
    else:
        if output_format == "markdown":
            show(_opening(replay) if costliest else _shot_table(replay), output_format)
        elif costliest:
            show([*_opening(replay), ""])
        else:
            _draw_boards(replay, delay)
        show([*_costs(replay), *_ending(replay)], output_format)
