"""Plays a game or a duel through the referee, and holds it against the stored result."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from simcli.errors import InputError
from simcli.game.log import Log
from simcli.game.notation import Layout, Shot
from simcli.game.referee import DuelShot, Referee, play_duel, play_game
from simcli.game.sea import sea_for
from simcli.replays.request import Request, Seat
from simcli.runfolder.folder import GAMES
from simcli.solver.odds import Odds, find_odds
from simcli.strategies.player import BuiltInPlayer
from simcli.tables import Row

SHOT_COLUMNS = ("strategy", "game", "turn", "shot", "cell", "answer", "chance", "highest", "exact")

# Every shot needs its odds, so each gets less work than one position does in `solve`.
_COUNTING_BUDGET = 200_000
_SAMPLES = 10_000

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Game:
    """Played to its end, even if a duel ends before that."""

    seat: Seat
    layout: Layout
    log: Log

    @property
    def name(self) -> str:
        return self.seat.entry.spec.name

    @property
    def as_stored(self) -> bool | None:
        stored = self.seat.stored_shots
        return None if stored is None else stored == len(self.log.shots)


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


def _seated(seat: Seat, seed: int) -> tuple[BuiltInPlayer, Referee]:
    spec, _, rules = seat.entry
    player = BuiltInPlayer(spec, rules, memo_size=0)
    player.start(seed, seat.game)
    return player, Referee(rules, sea_for(rules).deal(seed, seat.game))


class Replay:
    def __init__(self, request: Request) -> None:
        self.firing, self.seed = request.firing, request.seed
        self.games = [self._whole_game(seat) for seat in request.seats]
        seated = [_seated(seat, self.seed) for seat in request.seats]
        self.shots: list[DuelShot] = list(play_duel(seated, self.firing))

    def _whole_game(self, seat: Seat) -> Game:
        rules = seat.entry.rules
        log = Log(rules, tuple(play_game(*_seated(seat, self.seed))))
        return Game(seat, sea_for(rules).deal(self.seed, seat.game), log)

    @property
    def winner(self) -> Game:
        return self.games[self.shots[-1].seat]

    def steps(self) -> Iterator[Step]:
        fired = [0] * len(self.games)
        for move in self.shots:
            game = self.games[move.seat]
            try:
                odds = find_odds(game.log.first(fired[move.seat]), _SAMPLES, 0, _COUNTING_BUDGET)
            except InputError:
                odds = None
            fired[move.seat] += 1
            yield Step(game, move.turn, fired[move.seat], move.shot, odds)

    def warn_of_differences(self) -> None:
        for game in self.games:
            which = f"game {game.seat.game} of {game.name}"
            if game.as_stored is None:
                _log.warning("%s is not in %s, so the replay could not be checked", which, GAMES)
            elif not game.as_stored:
                _log.warning(
                    "the replay differs from the stored result: %s took %s shots in the run and "
                    "%s now; the strategy or the file has changed since",
                    *(which, game.seat.stored_shots, len(game.log.shots)),
                )
