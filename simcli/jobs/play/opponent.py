"""A strategy that plays match after match on a thread of its own, as one series of duels."""

import contextlib
from collections.abc import Sequence
from concurrent.futures import Future, wait
from typing import Any

from simcli.base.background import Background
from simcli.base.errors import InputError
from simcli.game.firing import is_salvo
from simcli.game.hider import Hider
from simcli.game.log import Log
from simcli.game.notation import Cell, Layout, Shot
from simcli.game.odds import Odds, as_grid
from simcli.game.placer import ADAPTIVE
from simcli.game.sea import sea_for
from simcli.jobs.play.knowledge import odds_in
from simcli.jobs.play.match import Match
from simcli.players.factory import check_command, open_player, why_not_start
from simcli.players.faults import BotFault
from simcli.players.findings import Findings
from simcli.players.player import Player, Seat
from simcli.settings.play import GAME_OF, PlayRequest

SERIES = 100  # the matches that a bot is told to expect; after them it starts afresh

_EXIT_SECONDS = 1.5  # a bot has one to quit in


def check_starts(request: PlayRequest) -> None:
    """So that nobody places a fleet for a bot that will not come."""
    spec = request.strategy
    if reason := why_not_start(spec, request.rules, request.limits, request.firing):
        check = check_command(request.firing)
        raise InputError(f"{spec.name} cannot start: {reason}; {check} says more")


class Opponent:
    """Until a match ends it is told only the shots. Its futures raise BotFault if a bot fails."""

    def __init__(self) -> None:
        self._thread, self._matches_left = Background(), 0
        self._opened: Player | None = None
        self._awaited: Future[Any] | None = None
        self._closed: Future[None] | None = None
        self._stopping = self._is_bot = False
        self._hider: Hider | None = None  # only an adaptive one: any other deals with the match
        self.fleet: Future[Layout | None] | None = None  # if it may hide its own

    @property
    def _player(self) -> Player:
        assert self._opened
        return self._opened

    def prepare(self, request: PlayRequest) -> None:
        """For the next match. A slow bot loads and hides while the person places a fleet."""
        self._is_bot = bool(request.strategy.source)
        self._awaited = hidden = self._thread.submit(lambda: self._start(request))
        self.fleet = hidden if self._is_bot or request.strategy.hides_by == ADAPTIVE else None

    def choose(self, match: Match) -> Future[Sequence[Cell]]:
        due, salvo = match.due, is_salvo(match.request.firing)
        self._awaited = choice = self._thread.submit(
            lambda: self._player.choose_salvo(due) if salvo else [self._player.choose()]
        )
        return choice

    def record(self, shot: Shot) -> None:
        self._thread.submit(lambda: self._player.record(shot))

    def incoming(self, shot: Shot) -> None:
        self._thread.submit(lambda: self._player.incoming(shot))

    def belief(self, log: Log) -> Odds | None:
        """As a strategy that learns sees the odds after its shots. It waits for the strategy."""
        chances = self._thread.submit(lambda: self._opened and self._opened.belief()).result()
        return Odds(log, as_grid(log, chances), None, None) if chances else odds_in(log)

    def conclude(self, match: Match) -> Future[Findings | None]:
        return self._thread.submit(lambda: self._conclude(match))

    def close(self) -> None:
        """A bot that is idle is asked to quit, and any other is killed. Its processes are gone."""
        if self._closed:
            return
        self._stopping = True
        if self._awaited and not self._awaited.done() and (busy := self._opened):
            busy.kill()
        self._closed = self._thread.submit(lambda: self._dismiss(politely=True))
        self._thread.close()
        # A built-in leaves nothing behind, and may be deep in the engine.
        if self._is_bot and wait([self._closed], _EXIT_SECONDS).not_done and (slow := self._opened):
            slow.kill()

    def _start(self, request: PlayRequest) -> Layout | None:
        if not self._opened:
            self._opened = open_player(request.strategy, request.rules, request.limits)
            if self._stopping:  # `close` came too early to see it
                self._player.kill()
            self._player.await_ready()
            self._player.begin_series(SERIES)
            self._matches_left = SERIES
            if request.strategy.hides_by == ADAPTIVE:
                self._hider = Hider(request.rules, ADAPTIVE, request.firing)
        seat = Seat(request.firing, request.first == "opponent")
        self._player.start(request.seed, GAME_OF["opponent"], seat)
        layout = self._player.hide()
        return self._hider.deal(request.seed, GAME_OF["you"]) if self._hider else layout

    def _conclude(self, match: Match) -> Findings | None:
        if self._hider:
            sea = sea_for(match.request.rules)
            self._hider.watch([sea.index_of(shot.cell) for shot in match.log("you").shots])
        with contextlib.suppress(BotFault):
            if not match.fault:
                self._player.end_duel(match.winner == "opponent", match.targets["opponent"])
                self._player.finish()
                findings = self._player.findings()
                self._matches_left -= 1
                if not self._matches_left:
                    self._dismiss(politely=True)
                return findings
        self._dismiss(politely=False)
        return None

    def _dismiss(self, politely: bool) -> None:
        if self._opened:
            self._opened.close(politely)
        self._opened = None
