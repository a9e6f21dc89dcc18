"""A strategy that plays one match on a thread of its own. It is told only the answers."""

import contextlib
from concurrent.futures import Future, wait

from simcli.base.background import Background
from simcli.base.errors import InputError
from simcli.game.notation import Cell, Shot
from simcli.players.factory import open_player, why_not_start
from simcli.players.player import Player
from simcli.settings.play import GAME_OF, Request

_EXIT_SECONDS = 1.5  # a bot has one to quit in


def check_starts(request: Request) -> None:
    """So that nobody places a fleet for a bot that will not come."""
    spec = request.strategy
    if reason := why_not_start(spec, request.rules, request.limits):
        raise InputError(f"{spec.name} cannot start: {reason}; `battlesim check` says more")


class Opponent:
    """It starts at once, so that a slow bot loads while the person places a fleet."""

    def __init__(self, request: Request) -> None:
        self._request, self._thread = request, Background()
        self._opened: Player | None = None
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
        if busy and self._opened:
            self._opened.kill()
        if won and self._opened:
            self._thread.submit(self._opened.finish)
        self._closed = self._thread.submit(self._cleanup.close)
        self._thread.close()

    def await_exit(self) -> None:
        """After `close`: returns once a bot's processes are gone."""
        if not self._closed or not self._request.strategy.source:
            return  # a built-in leaves nothing behind, and may be deep in the engine
        if wait([self._closed], _EXIT_SECONDS).not_done and self._opened:
            self._opened.kill()

    def _start(self) -> Player:
        request = self._request
        opening = open_player(request.strategy, request.rules, request.limits)
        self._opened = player = self._cleanup.enter_context(opening)
        if self._stopping:  # `close` came too early to see it
            player.kill()
        player.await_ready()
        player.start(request.seed, GAME_OF["opponent"])
        return player
