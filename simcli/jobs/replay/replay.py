"""Plays a game or a duel through the referee, and holds it against the stored result."""

import contextlib
import logging
from collections.abc import Iterator
from dataclasses import dataclass

from simcli.base.errors import InputError
from simcli.base.tables import Row
from simcli.game.log import Log
from simcli.game.notation import Layout, Shot
from simcli.game.odds import Odds, quick_odds
from simcli.game.referee import IllegalShot, Referee, play_game, retell
from simcli.game.sea import sea_for
from simcli.jobs.replay.request import Request, Seat
from simcli.players.factory import open_player
from simcli.players.faults import BotFault, as_fault

SHOT_COLUMNS = ("strategy", "game", "turn", "shot", "cell", "answer", "chance", "highest", "exact")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Game:
    """Played to its end, even if a duel ends before that."""

    seat: Seat
    layout: Layout
    log: Log
    fault: BotFault | None = None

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
        return f"ends in a fault ({self.fault.kind}): {self.fault}"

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
    layout, shots, fault = sea_for(rules).deal(request.seed, seat.game, placer), list[Shot](), None
    with contextlib.ExitStack() as stack:
        try:
            player = stack.enter_context(open_player(spec, rules, request.limits))
            player.await_ready()
        except BotFault as error:
            raise InputError(
                f"{spec.name} cannot be replayed: it could not start: {error}"
            ) from None
        try:
            player.start(request.seed, seat.game)
            shots.extend(play_game(player, Referee(rules, layout)))
            player.finish()
        except (BotFault, IllegalShot) as error:
            fault = as_fault(error)
            player.kill()
    return Game(seat, layout, Log(rules, tuple(shots)), fault)


class Replay:
    def __init__(self, request: Request) -> None:
        self.firing, self.seed = request.firing, request.seed
        with contextlib.chdir(request.directory):
            self.games = [_whole_game(seat, request) for seat in request.seats]
        for game in self.games:
            if game.fault and (len(self.games) > 1 or not game.log.shots):
                raise InputError(f"nothing to replay: {game.name}'s game {game.ending}")
        layouts = (game.layout for game in self.games)
        referee = Referee(self.games[0].log.rules, *layouts, firing=self.firing)
        cells = [[shot.cell for shot in game.log.shots] for game in self.games]
        self.shots = list(retell(referee, cells))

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
