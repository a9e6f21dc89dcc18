"""Holds a person's shots against the odds, and against `expert`'s on the same layout."""

from dataclasses import dataclass

from simcli.game.log import Log
from simcli.game.notation import Cell, Shot
from simcli.game.referee import Referee, play_game
from simcli.jobs.play.knowledge import odds_in
from simcli.jobs.play.match import Match
from simcli.players.builtin import BuiltInPlayer
from simcli.players.findings import Findings
from simcli.players.spec import parse_spec
from simcli.settings.play import GAME_OF

YARDSTICK = parse_spec("expert")

_COSTLIEST = 5
# Anything less would be shown as no cost at all.
_LEAST_COST = 0.0005


@dataclass(frozen=True)
class Choice:
    """A shot, beside the likeliest cell at the time."""

    number: int  # from 1
    shot: Shot
    chance: float
    likeliest: Cell
    highest: float
    samples: int | None  # the layouts behind an estimate; None if all were counted

    @property
    def cost(self) -> float:
        return self.highest - self.chance


@dataclass(frozen=True)
class Review:
    yours: Log
    experts: Log
    choices: list[Choice]  # leaves out the positions that were too crowded to solve
    findings: Findings | None = None  # of an opponent that learns

    @property
    def costliest(self) -> list[Choice]:
        costly = (choice for choice in self.choices if choice.cost >= _LEAST_COST)
        return sorted(costly, key=lambda choice: -choice.cost)[:_COSTLIEST]


def _choice(log: Log, before: int) -> Choice | None:
    if not (odds := odds_in(log.first(before))):
        return None
    shot, best = log.shots[before], odds.likeliest[0]
    return Choice(before + 1, shot, odds.at(shot.cell), best, odds.at(best), odds.samples)


def review(match: Match, findings: Findings | None = None) -> Review:
    request, log = match.request, match.log("you")
    expert = BuiltInPlayer(YARDSTICK, request.rules, memo_size=0)
    expert.start(request.seed, GAME_OF["you"])
    shots = play_game(expert, Referee(request.rules, match.targets["you"]))
    choices = filter(None, (_choice(log, before) for before in range(len(log.shots))))
    return Review(log, Log(request.rules, tuple(shots)), list(choices), findings)
