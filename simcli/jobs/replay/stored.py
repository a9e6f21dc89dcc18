"""What a folder holds of a few games: their rows, and a bot's moves as a log."""

from collections.abc import Mapping
from pathlib import Path

from simcli.base import values
from simcli.base.errors import InputError
from simcli.base.tables import Row
from simcli.game.layouts import read_layout
from simcli.game.log import Log
from simcli.game.notation import Layout, parse_cell
from simcli.game.referee import IllegalShot, Referee
from simcli.game.rules import Rules
from simcli.players.faults import FAULT_KINDS, BotFault
from simcli.runfolder.run import records
from simcli.runfolder.settled import settled_pieces


def stored_rows(folder: Path, name: str, units: range) -> list[Row]:
    """Of those games or series. A folder may lack the file."""
    pieces = settled_pieces(folder, name, units) if (folder / name).exists() else ()
    return [row for piece in pieces for row in records(piece)]


def row_with(rows: list[Row], wanted: Mapping[str, object]) -> Row | None:
    return next((row for row in rows if wanted.items() <= row.items()), None)


def fault_of(row: Row | None) -> BotFault | None:
    if not row:
        return None
    kind = values.choice(row["fault"], FAULT_KINDS, "fault")
    return BotFault(kind, str(row["detail"] or ""))


def retold(rules: Rules, layout_text: object, cells: object) -> tuple[Layout, Log]:
    """From the fields of moves.csv, which may be empty."""
    if not layout_text:
        return (), Log(rules)
    layout = read_layout(str(layout_text), rules)
    referee, shots = Referee(rules, layout), []
    for name in str(cells or "").split():
        if referee.state.won:
            raise InputError(f"{values.shown(name)} is fired after the fleet is sunk")
        try:
            shots.append(referee.answer(parse_cell(name)))
        except IllegalShot as error:
            raise InputError(f"the player {error}") from None
    return layout, Log(rules, tuple(shots))
