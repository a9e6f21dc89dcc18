"""The HTML of a report's page, which is one file and loads nothing from elsewhere."""

import base64
import copy
import functools
import hashlib
import html
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from simcli.base.values import counted, marked_percent
from simcli.game.notation import Cell, Layout, Shot
from simcli.game.rules import Board
from simcli.jobs.bot_records import ShownGame
from simcli.jobs.habits import Example
from simcli.jobs.replay import Replay
from simcli.views.charts.svg import MARGIN, Box, Canvas, board_cells, text_colour
from simcli.views.report.charts import Chart
from simcli.views.report.paths import without_paths
from simcli.views.terminal import Column, Table

_STYLE, _SCRIPT = (
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("page.css", "stepper.js")
)
_PHONE = "(max-width: 44rem)"  # as in page.css
# Should any text ever get through as markup, a browser will still neither run nor fetch it.
_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    f"script-src 'sha256-{base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()}'"
)
# Each setting of a config in words, and those of its values that need words too.
_SETTINGS = {
    "strategy": "Players",
    "placer": "How fleets are hidden",
    "cross_placers": "Placers duel each other",
    "touching": "Ships",
    "firing": "A turn is",
    "adjust_luck": "Luck is taken out",
    "showdown": "After a duel, the fleets are",
    "gauntlet": "Only the pairings of",
    "opponents": "Opponents for each player",
    "duels": "Duels in a series",
    "board": "Board",
    "fleet": "Lengths of the ships",
    "sunk": "A player is told",
    "shot_limit": "Shots within which a game is cleared",
    "equal_turns": "The second player has its last turn, and may draw",
    "games": "Games for each strategy and rules option",
    "series": "Series for each pairing",
    "seed": "Random seed",
    "move_timeout": "Seconds that a bot has for a shot",
    "game_timeout": "Seconds that a bot has for a game",
    "memory_limit": "Memory that a bot may use",
    "keep_going": "Play goes on if a bot cannot start",
    "no_games_csv": "Only totals are stored, not each game",
    "max_faults": "Faults before a bot forfeits",
    "record": "The built-ins' shots are stored",
}
_VALUES = {
    "touching": {"allowed": "may touch", "apart": "may not touch"},
    "firing": {
        "single": "one shot",
        "again": "one shot, and another after each hit",
        "salvo": "a salvo of one shot for each of the player's ships afloat",
    },
    "sunk": {
        "reveal": "the cells of each ship that it sinks",
        "length": "the length of each ship that it sinks",
        "unnamed": "that a ship has sunk, but not which",
        "silent": "only hit or miss",
        "named": "which ship each hit is on",
    },
}


def escape(text: str) -> str:
    """Returns text as it stands on a page. All of a page's text passes through here."""
    return html.escape(without_paths(text))


def setting_words(key: str, value: object) -> str:
    """Returns a setting's value in words, with a line for each if it has several."""
    if isinstance(value, list):
        return "\n".join(setting_words(key, each) for each in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = f"{value:g}" if isinstance(value, float) else str(value)
    if key == "firing" and text.startswith("salvo:"):
        return f"a salvo of {text.partition(':')[2]}"
    return _VALUES.get(key, {}).get(text, text)


def settings_section(config: Mapping[str, object]) -> Iterator[str]:
    yield heading("Settings")
    terms = ((_SETTINGS.get(key, key), setting_words(key, value)) for key, value in config.items())
    yield _definitions(terms, "settings")


def _definitions(terms: Iterable[tuple[str, str]], kind: str) -> str:
    lines = (f"<dt>{escape(term)}</dt><dd>{escape(text)}</dd>\n" for term, text in terms)
    return f'<dl class="{kind}">\n{"".join(lines)}</dl>'


def _table(table: Table) -> str:
    def classes(column: Column) -> str:
        flags = (flag for flag in ("unbroken", "minor", "pinned") if getattr(column, flag))
        return " ".join(["number"] * column.numeric + list(flags))

    def line(tag: str, cells: Sequence[str]) -> str:
        pairs = zip(map(classes, table.columns), cells, strict=True)
        found = (f'<{tag} class="{kind}">{escape(text)}</{tag}>' for kind, text in pairs)
        return f"<tr>{''.join(found)}</tr>\n"

    rows = line("th", [c.heading for c in table.columns]), *(line("td", r) for r in table.rows)
    unfold = '<label class="unfold"><input type="checkbox"> Show all columns</label>'
    return (
        f"<section>{paragraph(table.title, 'title')}{unfold * any(c.minor for c in table.columns)}"
        f'\n<div class="table"><table>\n{"".join(rows)}</table></div></section>'
    )


def html_tables(tables: Iterable[Table], notes: Iterable[str] = ()) -> Iterator[str]:
    """Yields the tables, their notes, and then what each of their columns means."""
    meanings: dict[tuple[str, str], None] = {}
    for table in tables:
        yield _table(table)
        meanings |= {(c.heading, c.meaning): None for c in table.columns if c.meaning}
    yield from map(paragraph, notes)
    if meanings:
        yield _definitions(meanings, "columns")


def heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def paragraph(text: str, kind: str = "lead") -> str:
    return f'<p class="{kind}">{escape(text)}</p>'


def figure(chart: Chart, narrow: Chart) -> str:
    """Returns a chart with its heading and caption. A phone shows the narrow drawing."""
    wide, small = (
        "data:image/svg+xml;base64," + base64.b64encode(each.canvas.svg().encode()).decode()
        for each in (chart, narrow)
    )
    return (
        f'{heading(chart.title)}\n<figure><picture><source media="{_PHONE}" srcset="{small}">'
        f'<img alt="{escape(chart.title)}" src="{wide}"></picture>\n'
        f"<figcaption>{escape(chart.caption)}</figcaption></figure>"
    )


def document(title: str, body: Iterable[str]) -> str:
    lines = (
        "<!doctype html>",
        '<html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="generator" content="battlesim">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title>",
        f"<style>{_STYLE}</style></head><body>",
        f"<h1>{escape(title)}</h1>",
        *body,
        f"<script>{_SCRIPT}</script>",
        "</body></html>\n",
    )
    return "\n".join(lines)


# A stepper shows a game or a duel shot by shot, driven by stepper.js.
_CELL = 20
_LEAST_SCALE = 1.3  # pixels per point, so that the shots' numbers are over 12 px
_WATER, _SHIP, _MISS, _HIT = "#eef5fb", "#aab2ba", "#b9d7ee", "#b8400a"
_KEY = "Shots are numbered: misses are blue and hits red. A ship is grey, and outlined once sunk."


def _inset(box: Box, by: float) -> Box:
    return Box(box.left + by, box.top + by, box.width - 2 * by, box.height - 2 * by)


@functools.lru_cache(maxsize=4)
def _empty_sea(board: Board) -> tuple[Canvas, dict[Cell, Box]]:
    canvas = Canvas(_CELL * board.width + 2 * MARGIN + 10)
    band = canvas.band(_CELL * board.height + 10)
    sea = Box(band.left + 10, band.top + 10, band.width - 10, band.height - 10)
    cells = board_cells(canvas, sea, board, 10)
    for square in cells.values():
        canvas.rect(_inset(square, 0.5), _WATER)
    return canvas, cells


def _sea(
    title: str,
    board: Board,
    layout: Layout,
    salvos: Mapping[int, Sequence[Shot]],
    signs: Iterable[tuple[Cell, str]] = (),
) -> str:
    """Draws one player's shots. `salvos` holds those that appear at each step."""
    shots = [(step, shot) for step, salvo in salvos.items() for shot in salvo]
    water, cells = _empty_sea(board)
    canvas = copy.deepcopy(water)
    steps = {shot.cell: step for step, shot in shots}
    for ship in layout:
        bow, stern = cells[ship.bow], cells[ship.stern]
        whole = bow._replace(width=stern.right - bow.left, height=stern.bottom - bow.top)
        hull = _inset(whole, 0.8)
        canvas.rect(hull, _SHIP, rx=5)
        if steps.keys() >= set(ship.cells):
            with canvas.group(data_step=max(steps[cell] for cell in ship.cells)):
                canvas.rect(hull, stroke="black", stroke_width=1.8, rx=5)
    for number, (step, shot) in enumerate(shots, 1):
        fill = _MISS if shot.answer == "miss" else _HIT
        with canvas.group(data_step=step, data_answer=shot.answer):
            canvas.rect(_inset(cells[shot.cell], 2), fill, rx=4)
            canvas.text(cells[shot.cell].centre, str(number), size=9.5, fill=text_colour(fill))
    for cell, sign in signs:
        canvas.rect(_inset(cells[cell], 1.5), "white", stroke="black", stroke_width=1.5, rx=9)
        canvas.text(cells[cell].centre, sign, size=12)
    least = f"--least: {_LEAST_SCALE * canvas.width:.0f}px"
    return (
        f'<figure style="{least}"><figcaption>{escape(title)}</figcaption>{canvas.svg()}</figure>'
    )


def examples(found: Iterable[tuple[str, Example, str]]) -> str:
    """Draws the costliest shot of each kind of position. Each comes with the words for its game."""
    seas = []
    for situation, (_, before, choice), game in found:
        chances = choice.chance, choice.highest
        fired, best = (marked_percent(chance, not choice.samples) for chance in chances)
        title = (
            f"{situation}: it fired at {choice.shot.cell} ({fired}), and {choice.likeliest} had "
            f"{best}. This is shot {choice.number} of {game}."
        )
        wrecks = tuple(shot.ship for shot in before.shots if shot.ship)
        signs = (choice.shot.cell, "×"), (choice.likeliest, "✓")
        seas.append(_sea(title, before.rules.board, wrecks, {0: before.shots}, signs))
    key = paragraph("The costliest shot of each kind is marked ×, and the likeliest cell ✓.")
    return f'{key}<div class="seas examples">{"".join(seas)}</div>' * bool(seas)


def _stepper(seas: Sequence[str], shots: Sequence[str], ending: str, from_end: bool) -> str:
    told, last = ["Before the first shot.", *map(without_paths, shots)], len(shots)
    told[-1] += f" {without_paths(ending)}"
    moves = {"Start": -last, "Back": -1, "Next": 1, "End": last}
    buttons = "".join(f'<button value="{by}">{name}</button>' for name, by in moves.items())
    # After the browser's Back, autocomplete would move the slider and tell no script.
    slider = (
        f'<input type="range" aria-label="Step" autocomplete="off" max="{last}" '
        f'value="{last * from_end}">'
    )
    return (
        f'<div class="stepper" data-told="{html.escape(json.dumps(told))}">'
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


def duel_section(replay: Replay) -> Iterator[str]:
    """Yields a duel to step through."""
    games, rules = replay.games, replay.rules
    numbers = f"Games {games[0].number} and {games[1].number}"
    source = f"{'As it was played' if replay.place else numbers}: {replay.dealt}"
    yield heading(f"A duel: {games[0].name} against {games[1].name}")
    ships, fire = setting_words("touching", rules.touching), setting_words("firing", replay.firing)
    yield paragraph(f"{source}. Ships {ships}, and a turn is {fire}.")
    salvos, told = (dict[int, Sequence[Shot]](), dict[int, Sequence[Shot]]()), []
    for step, (seat, turn, salvo) in enumerate(replay.fired_together(), 1):
        salvos[seat][step] = salvo
        told.append(f"Turn {turn}, {games[seat].name}: {_listed(salvo)}.")
    seas = [
        _sea(f"Shots of {game.name}", rules.board, game.layout, own)
        for game, own in zip(games, salvos, strict=True)
    ]
    faults = [f"{game.name} faults ({game.score.fault})." for game in games if game.fault]
    winner = replay.winner
    how = f" in {counted(len(winner.log.shots), 'shot')}" if winner and not faults else ""
    ending = " ".join([*faults, f"{winner.name if winner else 'Nobody'} wins{how}."])
    ending = "Both sink the fleet in the same turn, so it is a draw." if replay.drawn else ending
    yield _stepper(seas, told, ending, from_end=False)
