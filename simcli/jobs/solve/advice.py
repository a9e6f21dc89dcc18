"""The odds in a position, with the shot that a strategy would fire."""

import logging
from dataclasses import dataclass

from simcli.base.background import interruptible
from simcli.game.notation import Cell
from simcli.game.odds import COUNTING_BUDGET, Odds, find_odds
from simcli.game.placer import UNIFORM, Placer
from simcli.players.builtin import BuiltInPlayer
from simcli.settings.solve import Request

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Advice:
    odds: Odds
    strategy: str
    best: Cell | None  # None when every ship is sunk
    prior: Placer = UNIFORM


def advise(request: Request) -> Advice:
    log, counting = request.log, request.method == "exact"
    budget = COUNTING_BUDGET if counting else 0
    odds = interruptible(find_odds, log, request.samples, request.seed, budget, request.prior)
    if counting and not odds.exact:
        _log.warning("too many layouts to count, so the chances are estimated")
    if odds.correlated:
        _log.warning("the sea is crowded, so the samples come from a Markov chain")
    if log.finished:
        return Advice(odds, request.strategy.name, None, request.prior)
    player = interruptible(BuiltInPlayer, request.strategy, log.rules)  # it may study a prior
    player.start(request.seed, 0)
    for shot in log.shots:
        player.record(shot)
    return Advice(odds, request.strategy.name, interruptible(player.choose), request.prior)
