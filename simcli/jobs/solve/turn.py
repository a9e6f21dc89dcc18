"""One turn of a real game that is being advised."""

import dataclasses
from typing import NamedTuple

from simcli.base.errors import InputError
from simcli.game.firing import parse_shots
from simcli.game.log import names_for
from simcli.game.notation import Cell, parse_shot
from simcli.jobs.solve.advice import Advice
from simcli.settings.solve import SolveRequest


class Turn(NamedTuple):
    """As far as it is answered."""

    request: SolveRequest  # with the shots so far
    advice: Advice | None = None  # None until it is worked out
    due: tuple[Cell, ...] = ()

    def then(self, reply: str) -> "Turn":
        """A shot elsewhere takes the place of the first that is due."""
        log, aimed = self.request.log, next(iter(self.due), None)
        shot = parse_shot(reply, aimed=aimed, names=names_for(log.rules, reply))
        request = dataclasses.replace(self.request, log=log.then(shot))
        spent = shot.cell if shot.cell in self.due else aimed
        due = tuple(cell for cell in self.due if cell != spent)
        return (
            Turn(request, self.advice, due) if due and not request.log.finished else Turn(request)
        )

    @property
    def begun(self) -> bool:
        return bool(self.advice and len(self.due) < len(self.advice.cells))

    def resized(self, shots: str) -> "Turn":
        if self.begun:
            raise InputError("part of this salvo is answered; finish it or undo it first")
        return Turn(dataclasses.replace(self.request, shots=parse_shots(shots.strip())))
