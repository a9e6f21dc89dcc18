"""One duel between a person and a strategy, from the first shot to its end."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from simcli.base.words import counted
from simcli.game.firing import is_salvo
from simcli.game.log import Log
from simcli.game.notation import Cell, Layout, Shot
from simcli.game.referee import Referee
from simcli.jobs.play.knowledge import known_water
from simcli.players.faults import BotFault
from simcli.settings.play import GAME_OF, PlayRequest, Side

OTHER: dict[Side, Side] = {"you": "opponent", "opponent": "you"}


class Move(NamedTuple):
    side: Side
    shot: Shot


class Match:
    def __init__(self, request: PlayRequest, layout: Layout) -> None:
        self.request = request
        # The fleet that each side fires at.
        self.targets: dict[Side, Layout] = {
            "you": request.layout(GAME_OF["you"], request.strategy.placer),
            "opponent": layout,
        }
        self.moves: list[Move] = []
        self.fault: BotFault | None = None  # the opponent's; it ends the match
        self._seats = request.first, OTHER[request.first]
        self.hide(None)

    def hide(self, layout: Layout | None) -> None:
        """Before any shot, the opponent may put its own fleet in place of the dealt one."""
        self.targets["you"] = layout or self.targets["you"]
        targets = (self.targets[side] for side in self._seats)
        self._referee = Referee(self.request.rules, *targets, firing=self.request.firing)

    @property
    def winner(self) -> Side | None:
        if self.fault:
            return "you"
        return self._seats[self._referee.state.seat] if self._referee.state.won else None

    @property
    def to_fire(self) -> Side | None:
        return None if self.winner else self._seats[self._referee.state.seat]

    @property
    def due(self) -> int:
        """The cells that the side to fire must name at once."""
        return self._referee.state.due

    def turns(self, side: Side) -> list[list[Shot]]:
        """The shots of each turn of `side`."""
        turns = itertools.groupby(self.moves, key=lambda move: move.side)
        return [[move.shot for move in moves] for by, moves in turns if by == side]

    def salvos(self, side: Side) -> list[list[Shot]]:
        """The shots that `side` named together."""
        if is_salvo(self.request.firing):
            return self.turns(side)
        return [[shot] for shot in self.log(side).shots]

    def log(self, side: Side) -> Log:
        """The shots that `side` fired."""
        return Log(self.request.rules, tuple(shot for by, shot in self.moves if by == side))

    def why_not_fire(self, cell: Cell) -> str | None:
        """A person is spared the shots that could tell nothing."""
        log = self.log("you")
        if any(shot.cell == cell for shot in log.shots):
            return f"{cell} is already shot"
        return f"{cell} is water, next to a sunk ship" if cell in known_water(log) else None

    def filled_up(self, cells: Sequence[Cell]) -> list[Cell]:
        """A person's salvo is made up with known water, once no other cell is left."""
        log = self.log("you")
        water = known_water(log)
        if len(log.shots) + len(cells) + len(water) < log.rules.board.cells:
            return list(cells)
        return [*cells, *sorted(water)[: max(0, self.due - len(cells))]]

    def fire(self, *cells: Cell) -> list[Shot]:
        """For the side whose turn it is. Raises IllegalShot, and then changes nothing."""
        side = self.to_fire
        assert side
        shots = list(self._referee.answer_salvo(cells))
        self.moves += (Move(side, shot) for shot in shots)
        return shots

    @property
    def outcome(self) -> str:
        name = self.request.strategy.name
        if self.fault:
            return f"You win: {name} faulted ({self.fault.kind}): {self.fault}"
        shots = counted(len(self.log(self.winner or "you").shots), "shot")
        if not self.winner:
            return f"You left the game against {name} after {shots}."
        if self.winner == "you":
            return f"You beat {name} in {shots}."
        return f"You lost to {name}, which took {shots}."
