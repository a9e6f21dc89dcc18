"""Plays a game or a duel through the referee, and holds it against the stored result."""

import contextlib
import itertools
import logging
from collections.abc import Iterator
from dataclasses import dataclass

from simcli.base.errors import InputError
from simcli.base.tables import Row
from simcli.game.log import Log
from simcli.game.notation import Layout, Shot
from simcli.game.odds import Odds, quick_odds
from simcli.game.referee import DuelShot, Referee, Script, answer_cells, play_duel, play_game
from simcli.game.sea import sea_for
from simcli.jobs.replay.request import Request, Seat
from simcli.players.bots.session import play_series
from simcli.players.builtin import BuiltInPlayer
from simcli.players.faults import Fault

SHOT_COLUMNS = ("strategy", "game", "turn", "shot", "cell", "answer", "chance", "highest", "exact")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Game:
    """Played to its end, even if a duel ends before that."""

    seat: Seat
    layout: Layout
    log: Log
    fault: Fault | None = None

    @property
    def name(self) -> str:
        return self.seat.entry.spec.name

    @property
    def shots(self) -> int:
        """As a run counts them."""
        return self.log.rules.board.cells if self.fault else len(self.log.shots)

    @property
    def ending(self) -> str:
        assert self.fault
        return f"ends in a fault ({self.fault.kind}): {self.fault.detail}"

    @property
    def as_stored(self) -> bool | None:
        stored = self.seat.stored_shots
        return None if stored is None else stored == self.shots


@dataclass(frozen=True)
class Step:
    game: Game
    turn: int
    number: int  # among the shots of its game, from 1
    shot: Shot
    odds: Odds | None  # before the shot; None in a sea too crowded to solve

    def as_row(self) -> Row:
        odds, seat = self.odds, self.game.seat
        fields = self.game.name, seat.game, self.turn, self.number, str(self.shot.cell)
        highest = odds and max(map(odds.at, odds.likeliest), default=0.0)
        chances = odds and odds.at(self.shot.cell), highest, bool(odds and odds.exact)
        return dict(zip(SHOT_COLUMNS, (*fields, self.shot.answer, *chances), strict=True))


def _whole_game(seat: Seat, request: Request) -> Game:
    spec, placer, rules = seat.entry
    layout = sea_for(rules).deal(request.seed, seat.game, placer)
    if spec.source:
        games = range(seat.game, seat.game + 1)
        series = play_series(spec.source, rules, request.seed, games, request.limits, placer)
        shots = answer_cells(rules, layout, series.last_trail)
        return Game(seat, layout, Log(rules, tuple(shots)), next(iter(series.faults), None))
    player = BuiltInPlayer(spec, rules, memo_size=0)
    player.start(request.seed, seat.game)
    return Game(seat, layout, Log(rules, tuple(play_game(player, Referee(rules, layout)))))


class Replay:
    def __init__(self, request: Request) -> None:
        self.firing, self.seed = request.firing, request.seed
        with contextlib.chdir(request.directory):
            self.games = [_whole_game(seat, request) for seat in request.seats]
        for game in self.games:
            if game.fault and not game.log.shots and game.fault.shot is None:
                raise InputError(f"{game.name} cannot be replayed: it {game.fault.detail}")
            if game.fault and (len(self.games) > 1 or not game.log.shots):
                raise InputError(f"nothing to replay: {game.name}'s game {game.ending}")
        seats = [
            (Script(shot.cell for shot in game.log.shots), Referee(game.log.rules, game.layout))
            for game in self.games
        ]
        # A faulted game ends where its script does.
        most = sum(len(game.log.shots) for game in self.games)
        self.shots: list[DuelShot] = list(itertools.islice(play_duel(seats, self.firing), most))

    @property
    def winner(self) -> Game:
        return self.games[self.shots[-1].seat]

    def steps(self) -> Iterator[Step]:
        fired = [0] * len(self.games)
        for move in self.shots:
            game = self.games[move.seat]
            try:
                odds = quick_odds(game.log.first(fired[move.seat]))
            except InputError:
                odds = None
            fired[move.seat] += 1
            yield Step(game, move.turn, fired[move.seat], move.shot, odds)

    def warn_of_differences(self) -> None:
        for game in self.games:
            which = f"game {game.seat.game} of {game.name}"
            if game.as_stored is None:
                _log.warning("%s is not stored, so the replay could not be checked", which)
            elif not game.as_stored:
                _log.warning(
                    "the replay differs from the stored result: %s took %s shots in the run and "
                    "%s now; the strategy or the file has changed since",
                    *(which, game.seat.stored_shots, game.shots),
                )
