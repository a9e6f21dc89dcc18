"""Holds a person's shots against the odds, and against `expert`'s on the same layout."""

from dataclasses import dataclass

from simcli.game.choices import Choice, costliest
from simcli.game.log import Log
from simcli.game.referee import Referee, play_game
from simcli.jobs.play.knowledge import odds_in
from simcli.jobs.play.match import Match
from simcli.players.builtin import BuiltInPlayer
from simcli.players.findings import Findings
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


def review(match: Match, findings: Findings | None = None) -> Review:
    request, log = match.request, match.log("you")
    expert = BuiltInPlayer(YARDSTICK, request.rules, memo_size=0)
    expert.start(request.seed, GAME_OF["you"])
    shots = play_game(expert, Referee(request.rules, match.targets["you"]))
    positions = ((shot, odds_in(log.first(before))) for before, shot in enumerate(log.shots))
    choices = [Choice.of(shot, odds) for shot, odds in positions if odds]
    return Review(log, Log(request.rules, tuple(shots)), choices, findings)
