"""Holds a person's shots against the odds, and against `expert`'s on the same layout."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from simcli.game.choices import Choice, costliest
from simcli.game.firing import fixed_shots
from simcli.game.log import Log
from simcli.game.notation import Shot
from simcli.game.referee import Referee
from simcli.jobs.play.knowledge import odds_in
from simcli.jobs.play.match import Match
from simcli.players.builtin import BuiltInPlayer
from simcli.players.findings import Findings
from simcli.players.player import Seat
from simcli.players.spec import parse_spec
from simcli.settings.play import GAME_OF

YARDSTICK = parse_spec("expert")


@dataclass(frozen=True)
class Review:
    yours: Log
    experts: Log
    choices: list[Choice]  # leaves out the positions that were too crowded to solve
    findings: Findings | None = None  # of an opponent that learns

    @property
    def costliest(self) -> list[Choice]:
        return costliest(self.choices)


def _experts_shots(match: Match) -> Iterator[Shot]:
    """In salvos of the same sizes as the person's. A winning one may have been cut short."""
    request, sizes = match.request, [len(salvo) for salvo in match.salvos("you")]
    if match.log("you").finished:
        sizes.pop()
    expert = BuiltInPlayer(YARDSTICK, request.rules, memo_size=0)
    expert.start(request.seed, GAME_OF["you"], Seat(request.firing, first=True))
    referee, unshot = Referee(request.rules, match.targets["you"]), request.rules.board.cells
    later = itertools.repeat(
        fixed_shots(request.firing) or (sizes or [len(request.rules.fleet)])[-1]
    )
    for size in itertools.chain(sizes, later):
        for cell in expert.choose_salvo(min(size, unshot)):
            expert.record(shot := referee.answer(cell))
            yield shot
            if referee.state.won:
                return
        unshot -= size


def _choices(match: Match) -> Iterator[Choice]:
    log, fired = match.log("you"), 0
    for salvo in match.salvos("you"):
        if odds := odds_in(log.first(fired)):
            yield from (Choice.of(shot, odds, [it.cell for it in salvo]) for shot in salvo)
        fired += len(salvo)


def review(match: Match, findings: Findings | None = None) -> Review:
    experts = Log(match.request.rules, tuple(_experts_shots(match)))
    return Review(match.log("you"), experts, list(_choices(match)), findings)
