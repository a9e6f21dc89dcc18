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


def off_the_board(cell: Cell, rules: Rules) -> IllegalShot:
    """A bot's Cell may hold anything."""
    named = all(isinstance(n, int) and n >= 0 for n in cell) and cell.column < len(ascii_uppercase)
    return IllegalShot(f"fired at {cell if named else repr(cell)}, off the {rules.board} board")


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
            raise off_the_board(cell, sea.rules) from None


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


class Duel:
    """Says whose shot it is. Each seat's referee holds the layout that the seat fires at."""

    def __init__(self, referees: Sequence[Referee], firing: Firing) -> None:
        self._referees, self._firing = referees, firing
        self.seat, self.turn = 0, 1  # of the next shot, or of the winner's last

    @property
    def won(self) -> bool:
        return self._referees[self.seat].all_sunk

    def fire(self, cell: Cell) -> DuelShot:
        """An illegal shot raises, and changes nothing."""
        move = DuelShot(self.seat, self.turn, self._referees[self.seat].answer(cell))
        if not self.won and (self._firing == "single" or move.shot.answer == "miss"):
            self.seat = (self.seat + 1) % len(self._referees)
            self.turn += self.seat == 0
        return move


def play_duel(seats: Sequence[tuple[Player, Referee]], firing: Firing) -> Iterator[DuelShot]:
    """Interleaves two games. The last shot is the winner's."""
    duel = Duel([referee for _, referee in seats], firing)
    while not duel.won:
        player, _ = seats[duel.seat]
        move = duel.fire(player.choose())
        player.record(move.shot)
        yield move
