"""Runs games and duels shot by shot.

Tournaments take a shortcut: each game is played once, inside the engine, and duels are worked out
from shot counts. This is the general path, and the tests hold the shortcut against it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Protocol

from simcli.game.notation import Cell, Layout, Shot
from simcli.game.rules import Firing, Rules
from simcli.game.sea import sea_for


class Player(Protocol):
    """Whoever fires. It learns of the layout only through `record`."""

    def choose(self) -> Cell: ...

    def record(self, shot: Shot) -> None: ...


class IllegalShot(ValueError):
    pass


class Referee:
    """Holds a hidden layout and answers shots at it."""

    def __init__(self, rules: Rules, layout: Layout) -> None:
        self._sea = sea = sea_for(rules)
        self._referee = sea.build.Referee(sea.tables, [sea.ends_of(ship) for ship in layout])

    @property
    def all_sunk(self) -> bool:
        return self._referee.all_sunk()

    def answer(self, cell: Cell) -> Shot:
        sea = self._sea
        try:
            return sea.shot_from(self._referee.answer(sea.indices[cell]))
        except ValueError:
            raise IllegalShot(f"fired at {sea.cells[sea.indices[cell]]} a second time") from None
        except (KeyError, TypeError):
            named = all(isinstance(n, int) and n >= 0 for n in cell) and cell.column < len(
                ascii_uppercase
            )
            where = cell if named else repr(cell)
            raise IllegalShot(f"fired at {where}, off the {sea.rules.board} board") from None


class Script:
    """A player that repeats the cells of a game."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self._cells = iter(cells)

    def choose(self) -> Cell:
        return next(self._cells)

    def record(self, shot: Shot) -> None:
        pass


def answer_cells(rules: Rules, layout: Layout, indices: Iterable[int]) -> list[Shot]:
    referee, cells = Referee(rules, layout), sea_for(rules).cells
    return [referee.answer(cells[index]) for index in indices]


def play_game(player: Player, referee: Referee) -> Iterator[Shot]:
    while not referee.all_sunk:
        shot = referee.answer(player.choose())
        player.record(shot)
        yield shot


@dataclass(frozen=True)
class DuelShot:
    seat: int  # 0 for the first player
    turn: int  # of that player, from 1
    shot: Shot


def play_duel(seats: Sequence[tuple[Player, Referee]], firing: Firing) -> Iterator[DuelShot]:
    """Interleaves two games. The last shot is the winner's."""
    games = [play_game(player, referee) for player, referee in seats]
    turn = 0
    while True:
        turn += 1
        for seat, (_, referee) in enumerate(seats):
            for shot in games[seat]:
                yield DuelShot(seat, turn, shot)
                if referee.all_sunk:
                    return
                if firing == "single" or shot.answer == "miss":
                    break
