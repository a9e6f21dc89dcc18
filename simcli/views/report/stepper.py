"""A game or a duel on a page, to step through shot by shot."""

import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from simcli.base.values import counted
from simcli.game.notation import Layout, Shot
from simcli.game.rules import Board, is_salvo
from simcli.jobs.bot_records import ShownGame
from simcli.jobs.replay import Replay
from simcli.views.charts.svg import MARGIN, Box, Canvas, board_cells, text_colour
from simcli.views.report.page import heading, paragraph, setting_words

_CELL = 20
_LEAST_SCALE = 1.3  # in pixels a point: the shots' numbers are then over 12 px
_WATER, _SHIP, _MISS, _HIT = "#eef5fb", "#aab2ba", "#b9d7ee", "#b8400a"
_KEY = "Shots are numbered: misses are blue and hits red. A ship is grey, and outlined once sunk."


def _inset(box: Box, by: float) -> Box:
    return Box(box.left + by, box.top + by, box.width - 2 * by, box.height - 2 * by)


def _sea(title: str, board: Board, layout: Layout, salvos: Mapping[int, Sequence[Shot]]) -> str:
    """Draws one player's shots. `salvos` holds those that appear at each step."""
    shots = [(step, shot) for step, salvo in salvos.items() for shot in salvo]
    canvas = Canvas(_CELL * board.width + 2 * MARGIN + 10)
    band = canvas.band(_CELL * board.height + 10)
    cells = board_cells(
        canvas, Box(band.left + 10, band.top + 10, band.width - 10, band.height - 10), board, 10
    )
    for square in cells.values():
        canvas.rect(_inset(square, 0.5), _WATER)
    steps = {shot.cell: step for step, shot in shots}
    for ship in layout:
        bow, stern = cells[ship.bow], cells[ship.stern]
        hull = _inset(
            bow._replace(width=stern.right - bow.left, height=stern.bottom - bow.top), 0.8
        )
        canvas.rect(hull, _SHIP, rx=5)
        if steps.keys() >= set(ship.cells):
            with canvas.group(data_step=max(steps[cell] for cell in ship.cells)):
                canvas.rect(hull, stroke="black", stroke_width=1.8, rx=5)
    for number, (step, shot) in enumerate(shots, 1):
        fill = _MISS if shot.answer == "miss" else _HIT
        with canvas.group(data_step=step, data_answer=shot.answer):
            canvas.rect(_inset(cells[shot.cell], 2), fill, rx=4)
            canvas.text(cells[shot.cell].centre, str(number), size=9.5, fill=text_colour(fill))
    least = f"--least: {_LEAST_SCALE * canvas.width:.0f}px"
    return (
        f'<figure style="{least}"><figcaption>{escape(title)}</figcaption>{canvas.svg()}</figure>'
    )


def _stepper(seas: Sequence[str], shots: Sequence[str], ending: str, from_end: bool) -> str:
    told, last = ["Before the first shot.", *shots], len(shots)
    told[-1] += f" {ending}"
    moves = {"Start": -last, "Back": -1, "Next": 1, "End": last}
    buttons = "".join(f'<button value="{by}">{name}</button>' for name, by in moves.items())
    # After the browser's Back, autocomplete would move the slider and tell no script.
    slider = (
        f'<input type="range" aria-label="Step" autocomplete="off" max="{last}" '
        f'value="{last * from_end}">'
    )
    return (
        f'<div class="stepper" data-told="{escape(json.dumps(told))}">'
        f'<div class="seas">{"".join(seas)}</div>'
        f'<div class="panel"><output>{escape(told[-1])}</output>'
        f'<div class="controls" hidden>{slider}{buttons}</div></div></div>{paragraph(_KEY)}'
    )


def _listed(salvo: Sequence[Shot]) -> str:
    return ", ".join(map(str, salvo))


def game_stepper(name: str, game: ShownGame, ending: str, whole_fleet: bool) -> str:
    """Returns one bot's game to step through. Without `whole_fleet`, only sunk ships are drawn."""
    salvos, hits = dict(enumerate(game.salvos, 1)), game.log.hits
    layout = tuple(ship for ship in game.layout if whole_fleet or hits >= set(ship.cells))
    sea = _sea(f"Shots of {name}", game.log.rules.board, layout, salvos)
    step = "Shot" if len(salvos) == len(game.log.shots) else "Salvo"
    told = [f"{step} {number}: {_listed(salvo)}." for number, salvo in salvos.items()]
    return _stepper([sea], told, ending, from_end=True)


def duel_section(replay: Replay, source: str) -> Iterator[str]:
    """Yields a duel to step through. `source` says which games of the folder these are."""
    games, rules, together = replay.games, replay.games[0].log.rules, is_salvo(replay.firing)
    yield heading(f"A duel: {games[0].name} against {games[1].name}")
    yield paragraph(
        f"{source}. Ships "
        f"{setting_words('touching', rules.touching)}, and a turn is "
        f"{setting_words('firing', replay.firing)}."
    )
    salvos, told = (dict[int, list[Shot]](), dict[int, list[Shot]]()), []
    steps = itertools.groupby(replay.shots, lambda move: move[:2] if together else move)
    for step, (_, group) in enumerate(steps, 1):
        seat, turn, _ = (moves := list(group))[0]
        salvos[seat][step] = [move.shot for move in moves]
        told.append(f"Turn {turn}, {games[seat].name}: {_listed(salvos[seat][step])}.")
    seas = [
        _sea(f"Shots of {game.name}", rules.board, game.layout, own)
        for game, own in zip(games, salvos, strict=True)
    ]
    faults = [f"{game.name} faults ({game.score.fault})." for game in games if game.fault]
    winner = replay.winner
    how = f" in {counted(len(winner.log.shots), 'shot')}" if winner and not faults else ""
    ending = " ".join([*faults, f"{winner.name if winner else 'Nobody'} wins{how}."])
    yield _stepper(seas, told, ending, from_end=False)
