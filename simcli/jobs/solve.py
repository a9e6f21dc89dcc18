"""`solve`: the odds in a position, with the shot or the salvo that a strategy would fire."""

import dataclasses
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from simcli.base import values
from simcli.base.background import interruptible
from simcli.base.errors import InputError, blaming
from simcli.game.layouts import ready
from simcli.game.log import Log, names_for, parse_log
from simcli.game.notation import Cell, parse_shot
from simcli.game.odds import COUNTING_BUDGET, MAX_SAMPLES, METHODS, SAMPLES, Odds, find_odds
from simcli.game.placer import UNIFORM, Placer
from simcli.game.rules import FIRING, Firing, fixed_shots, is_salvo, parse_shots
from simcli.game.sea import sea_for
from simcli.players.builtin import BuiltInPlayer
from simcli.players.player import Seat
from simcli.players.spec import Spec, parse_spec
from simcli.settings import parsing
from simcli.settings.config import ready_spec
from simcli.settings.configfile import expand_rules

_log = logging.getLogger(__name__)

_PICTURES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
_LIMIT_GAMES = 1000  # a second or two
_LEARNER = parse_spec("champion")


@dataclass(frozen=True)
class SolveRequest:
    log: Log
    method: str = METHODS[0]
    samples: int = SAMPLES
    seed: int = 0
    strategy: Spec = parse_spec("expert")  # noqa: RUF009 (a Spec is frozen)
    plot: Path | None = None
    overwrite: bool = False
    prior: Placer = UNIFORM
    firing: Firing = FIRING[0]
    shots: int | None = None  # of the salvo to advise


def _picture(value: object) -> Path:
    path = parsing.parse_path(value)
    if path.suffix.lower() not in _PICTURES:
        raise InputError(f"expected a .png, .svg, .pdf or .jpg file, got {values.shown(str(path))}")
    return path


def _built_in(value: object) -> Spec:
    spec: Spec = parsing.one_strategy(value)
    if spec.source:
        raise InputError("only a built-in can advise: a bot plays its games from the first shot")
    return spec


SOLVE_PARSERS: parsing.Parsers = {
    **parsing.game_parsers("seed", "overwrite"),
    "shots": parse_shots,
    "strategy": _built_in,
    "method": lambda value: values.choice(value, METHODS),
    "samples": lambda value: values.whole(value, 1, MAX_SAMPLES),
    "plot": _picture,
    "prior": parsing.one_dealer,
}


def resolve_solve(settings: Sequence[parsing.Setting], text: str, source: str) -> SolveRequest:
    """Returns the request for the shot log `text`, which `source` names in a message."""
    parsed = parsing.parse_settings(expand_rules(settings), SOLVE_PARSERS)
    log = parse_log(text, source, parsing.pop_rules(parsed))
    request = SolveRequest(log, **parsed)
    if not request.shots and is_salvo(request.firing):
        shots = fixed_shots(request.firing) or len(log.rules.fleet)
        request = dataclasses.replace(request, shots=shots)
    spec = ready_spec(request.strategy, log.rules)
    if request.prior != UNIFORM:
        with blaming("--prior"):
            prior = ready(request.prior, log.rules)
        spec = spec if "strategy" in parsed else _LEARNER
        spec = dataclasses.replace(spec, prior=spec.prior or prior) if spec.learns else spec
    else:
        prior = spec.prior or UNIFORM
    return dataclasses.replace(request, strategy=spec, prior=prior)


class LimitChance(NamedTuple):
    """The chance of sinking the fleet within the shot limit, as `expert` plays from here on."""

    chance: float
    games: int | None  # behind an estimate; None if every possible layout was played out


@dataclass(frozen=True)
class Advice:
    odds: Odds
    strategy: str
    cells: Sequence[Cell]  # to fire at; none when every ship is sunk
    prior: Placer = UNIFORM
    is_salvo: bool = False
    clearing: LimitChance | None = None  # under a shot limit

    @property
    def best(self) -> Cell | None:
        return next(iter(self.cells), None)


def _cells(request: SolveRequest) -> Sequence[Cell]:
    log = request.log
    player = interruptible(BuiltInPlayer, request.strategy, log.rules)  # it may study a prior
    player.start(request.seed, 0, Seat(request.firing, first=True))
    for shot in log.shots:
        player.record(shot)
    most = min(request.shots or 1, len(log.unshot))
    return interruptible(player.choose_salvo, min(most, log.shots_left or most))


def _clearing(request: SolveRequest) -> LimitChance | None:
    if not request.log.rules.shot_limit:
        return None
    play = sea_for(request.log.rules).position(request.log.shots).limit_chance
    cleared, games, exact = interruptible(play, request.shots or 1, _LIMIT_GAMES, request.seed)
    return LimitChance(cleared / games, None if exact else games) if games else None


def advise(request: SolveRequest) -> Advice:
    log, counting = request.log, request.method == "exact"
    budget = COUNTING_BUDGET if counting else 0
    odds = interruptible(find_odds, log, request.samples, request.seed, budget, request.prior)
    if counting and not odds.exact:
        _log.warning("too many layouts to count, so the chances are estimated")
    if odds.correlated:
        _log.warning("the sea is crowded, so the samples come from a Markov chain")
    cells = () if log.finished else _cells(request)
    return Advice(
        odds, request.strategy.name, cells, request.prior, bool(request.shots), _clearing(request)
    )


class Turn(NamedTuple):
    """The current turn of `solve --interactive`: its advice, and the cells not yet answered."""

    request: SolveRequest  # with the shots so far
    advice: Advice | None = None  # None until it is worked out
    due: tuple[Cell, ...] = ()

    def then(self, reply: str, said: str = "") -> "Turn":
        """Returns the turn after a reply. A shot elsewhere replaces the first that is due.

        What was `said` before may show which edition's names of ships are meant.
        """
        log, aimed = self.request.log, next(iter(self.due), None)
        shot = parse_shot(reply, aimed=aimed, names=names_for(log.rules, f"{said} {reply}"))
        request = dataclasses.replace(self.request, log=log.then(shot))
        spent = shot.cell if shot.cell in self.due else aimed
        due = tuple(cell for cell in self.due if cell != spent)
        goes_on = due and not request.log.finished
        return Turn(request, self.advice, due) if goes_on else Turn(request)

    @property
    def begun(self) -> bool:
        return bool(self.advice and len(self.due) < len(self.advice.cells))

    def resized(self, shots: str) -> "Turn":
        if self.begun:
            raise InputError("part of this salvo is answered; finish it or undo it first")
        return Turn(dataclasses.replace(self.request, shots=parse_shots(shots.strip())))
