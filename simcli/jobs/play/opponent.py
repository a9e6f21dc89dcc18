"""A strategy that plays one match on a thread of its own. It is told only the answers."""

import contextlib
from concurrent.futures import Future

from simcli.base.errors import InputError
from simcli.game.notation import Cell, Shot
from simcli.game.referee import Player
from simcli.jobs.play.background import Background
from simcli.players.bots.process import BotLog
from simcli.players.bots.refereeing import bot_seed
from simcli.players.bots.session import Session, open_session, why_not_start
from simcli.players.builtin import BuiltInPlayer
from simcli.settings.play import GAME_OF, Request


def check_starts(request: Request) -> None:
    """So that nobody places a fleet for a bot that will not come."""
    spec = request.strategy
    if spec.source and (reason := why_not_start(spec.source, request.rules, request.limits)):
        raise InputError(f"{spec.name} cannot start: {reason}; `battlesim check` says more")


class Opponent:
    """It starts at once, so that a slow bot loads while the person places a fleet."""

    def __init__(self, request: Request) -> None:
        self._request, self._thread = request, Background()
        self._session: Session | None = None
        self._cleanup = contextlib.ExitStack()
        self._closed: Future[None] | None = None
        self._stopping = False
        self._player = self._thread.submit(self._start)
        self._choice: Future[Cell] | None = None

    def choose(self) -> Future[Cell]:
        """The future raises BotFault if a bot fails, or failed to start."""
        self._choice = self._thread.submit(lambda: self._player.result().choose())
        return self._choice

    def record(self, shot: Shot) -> None:
        self._thread.submit(lambda: self._player.result().record(shot))

    def close(self, won: bool = False) -> None:
        """A bot that is idle is asked to quit, and any other is killed."""
        if self._closed:
            return
        self._stopping = True
        busy = not self._player.done() or (self._choice and not self._choice.done())
        if busy and self._session:
            self._session.kill()
        if won and self._session:
            self._thread.submit(self._session.finish)
        self._closed = self._thread.submit(self._cleanup.close)
        self._thread.close()

    def await_exit(self) -> None:
        """After `close`: returns once a bot's processes are gone, in about a second at most."""
        if self._closed and self._request.strategy.source:
            self._closed.result()

    def _start(self) -> Player:
        request, game = self._request, GAME_OF["opponent"]
        if not (source := request.strategy.source):
            player = BuiltInPlayer(request.strategy, request.rules, memo_size=0)
            player.start(request.seed, game)
            return player
        opening = open_session(source, request.rules, request.seed, request.limits, BotLog())
        self._session = session = self._cleanup.enter_context(opening)
        if self._stopping:  # `close` came too early to see the session
            session.kill()
        session.await_ready()
        session.start(bot_seed(request.seed, game))
        return session
