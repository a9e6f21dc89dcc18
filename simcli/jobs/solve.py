"""The odds in a position, with the shot or the salvo that a strategy would fire."""

import dataclasses
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from simcli.base.background import interruptible
from simcli.base.errors import InputError
from simcli.game.log import names_for
from simcli.game.notation import Cell, parse_shot
from simcli.game.odds import COUNTING_BUDGET, Odds, find_odds
from simcli.game.placer import UNIFORM, Placer
from simcli.game.rules import parse_shots
from simcli.players.builtin import BuiltInPlayer
from simcli.players.player import Seat
from simcli.settings.requests import SolveRequest

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Advice:
    odds: Odds
    strategy: str
    cells: Sequence[Cell]  # to fire at; none when every ship is sunk
    prior: Placer = UNIFORM
    is_salvo: bool = False

    @property
    def best(self) -> Cell | None:
        return next(iter(self.cells), None)


def _cells(request: SolveRequest) -> Sequence[Cell]:
    log = request.log
    player = interruptible(BuiltInPlayer, request.strategy, log.rules)  # it may study a prior
    player.start(request.seed, 0, Seat(request.firing, first=True))
    for shot in log.shots:
        player.record(shot)
    count = min(request.shots or 1, log.rules.board.cells - len(log.shots))
    return interruptible(player.choose_salvo, count)


def advise(request: SolveRequest) -> Advice:
    log, counting = request.log, request.method == "exact"
    budget = COUNTING_BUDGET if counting else 0
    odds = interruptible(find_odds, log, request.samples, request.seed, budget, request.prior)
    if counting and not odds.exact:
        _log.warning("too many layouts to count, so the chances are estimated")
    if odds.correlated:
        _log.warning("the sea is crowded, so the samples come from a Markov chain")
    cells = () if log.finished else _cells(request)
    return Advice(odds, request.strategy.name, cells, request.prior, bool(request.shots))


class Turn(NamedTuple):
    """One turn of a real game that is being advised, as far as it is answered."""

    request: SolveRequest  # with the shots so far
    advice: Advice | None = None  # None until it is worked out
    due: tuple[Cell, ...] = ()

    def then(self, reply: str) -> "Turn":
        """Returns the turn after a reply. A shot elsewhere replaces the first that is due."""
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
