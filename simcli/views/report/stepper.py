"""A game or a duel on a page, to step through shot by shot."""

import json
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from simcli.base.words import counted
from simcli.game.notation import Layout, Shot
from simcli.game.rules import Board
from simcli.jobs.replay.replay import Replay
from simcli.jobs.report.bots import ShownGame
from simcli.views.charts.canvas import MARGIN, Box, Canvas
from simcli.views.charts.colours import ink_on
from simcli.views.charts.parts import board_cells
from simcli.views.report.page import heading, paragraph

_CELL = 20
_WATER, _SHIP, _MISS, _HIT = "#eef5fb", "#aab2ba", "#b9d7ee", "#b8400a"
_KEY = "Shots are numbered: misses are blue and hits red. A ship is grey, and outlined once sunk."


def _inset(box: Box, by: float) -> Box:
    return Box(box.left + by, box.top + by, box.width - 2 * by, box.height - 2 * by)


def _sea(title: str, board: Board, layout: Layout, shots: Mapping[int, Shot]) -> str:
    """`shots` are by their step."""
    canvas = Canvas(_CELL * board.width + 2 * MARGIN + 10)
    band = canvas.band(_CELL * board.height + 10)
    cells = board_cells(
        canvas, Box(band.left + 10, band.top + 10, band.width - 10, band.height - 10), board, 10
    )
    for square in cells.values():
        canvas.rect(_inset(square, 0.5), _WATER)
    steps = {shot.cell: step for step, shot in shots.items()}
    for ship in layout:
        bow, stern = cells[ship.bow], cells[ship.stern]
        hull = _inset(
            bow._replace(width=stern.right - bow.left, height=stern.bottom - bow.top), 0.8
        )
        canvas.rect(hull, _SHIP, rx=5)
        if steps.keys() >= set(ship.cells):
            with canvas.group(data_step=max(steps[cell] for cell in ship.cells)):
                canvas.rect(hull, stroke="black", stroke_width=1.8, rx=5)
    for number, (step, shot) in enumerate(shots.items(), 1):
        fill = _MISS if shot.answer == "miss" else _HIT
        with canvas.group(data_step=step, data_answer=shot.answer):
            canvas.rect(_inset(cells[shot.cell], 2), fill, rx=4)
            canvas.text(cells[shot.cell].centre, str(number), size=9.5, fill=ink_on(fill))
    return f"<figure><figcaption>{escape(title)}</figcaption>{canvas.svg()}</figure>"


def _stepper(seas: Sequence[str], shots: Sequence[str], ending: str, from_end: bool) -> str:
    told, last = ["Before the first shot.", *shots], len(shots)
    told[-1] += f" {ending}"
    moves = {"Start": -last, "Back": -1, "Next": 1, "End": last}
    buttons = "".join(f'<button value="{by}">{name}</button>' for name, by in moves.items())
    slider = f'<input type="range" aria-label="Shot" max="{last}" value="{last * from_end}">'
    return (
        f'<div class="stepper" data-told="{escape(json.dumps(told))}">'
        f'<div class="seas">{"".join(seas)}</div>'
        f'<div class="controls" hidden>{slider}{buttons}</div>'
        f"<output>{escape(told[-1])}</output></div>{paragraph(_KEY)}"
    )


def game_stepper(name: str, game: ShownGame, ending: str, whole_fleet: bool) -> str:
    """Without `whole_fleet`, it shows only the ships that were sunk."""
    shots, hits = dict(enumerate(game.log.shots, 1)), game.log.hits
    layout = tuple(ship for ship in game.layout if whole_fleet or hits >= set(ship.cells))
    sea = _sea(f"Shots of {name}", game.log.rules.board, layout, shots)
    told = [f"Shot {number}: {shot}." for number, shot in shots.items()]
    return _stepper([sea], told, ending, from_end=True)


def duel_section(replay: Replay | None) -> Iterator[str]:
    if not replay:
        return
    games, moves = replay.games, dict(enumerate(replay.shots, 1))
    yield heading(f"A duel: {games[0].name} against {games[1].name}")
    rules, which = games[0].log.rules, f"Games {games[0].number} and {games[1].number}"
    yield paragraph(
        f"{'As it was played' if replay.place else which}: {replay.dealt}, "
        f"touching {rules.touching}, firing {replay.firing}."
    )
    seas = []
    for seat, game in enumerate(games):
        shots = {step: move.shot for step, move in moves.items() if move.seat == seat}
        seas.append(_sea(f"Shots of {game.name}", rules.board, game.layout, shots))
    told = [f"Turn {turn}, {games[seat].name}: {shot}." for seat, turn, shot in moves.values()]
    faults = [f"{game.name} faults ({game.score.fault})." for game in games if game.fault]
    winner = replay.winner
    how = f" in {counted(len(winner.log.shots), 'shot')}" if winner and not faults else ""
    ending = " ".join([*faults, f"{winner.name if winner else 'Nobody'} wins{how}."])
    yield _stepper(seas, told, ending, from_end=False)
