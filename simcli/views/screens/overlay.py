"""The odds over one sea. They are found off the screen's thread, and may lag a shot behind."""

import asyncio
from collections.abc import Callable

from textual.dom import DOMNode
from textual.worker import Worker

from simcli.base.background import Background
from simcli.base.words import counted
from simcli.game.log import Log
from simcli.game.odds import Odds
from simcli.jobs.play.knowledge import odds_in
from simcli.views.screens.looks import Looks, with_odds


class Overlay:
    def __init__(
        self,
        owner: DOMNode,
        redraw: Callable[[], None],
        find: Callable[[Log], Odds | None] = odds_in,
    ) -> None:
        self.shown, self._find = False, find
        self._owner, self._redraw, self._thread = owner, redraw, Background()
        self._wanted: Log | None = None
        self._solved: Log | None = None
        self._odds: Odds | None = None  # of `_solved`, unless it is too crowded
        self._worker: Worker[None] | None = None

    @property
    def current(self) -> Odds | None:
        return self._odds if self._solved == self._wanted else None

    def follow(self, log: Log, even_if_hidden: bool = False) -> None:
        """A position that is still waiting for the thread is dropped."""
        if log != self._wanted and (self.shown or even_if_hidden):
            self._wanted = log
            if self._worker:
                self._worker.cancel()
            self._worker = self._owner.run_worker(self._solve)

    def over(self, looks: Looks) -> Looks:
        return with_odds(looks, self._wanted, self._odds) if self._wanted and self._odds else looks

    def caption(self, what: str) -> str:
        if self._solved != self._wanted:
            return f"{what}…"
        if not self._odds:
            return "too crowded for odds"
        if samples := self._odds.samples:
            return f"% of {counted(samples, 'sample')}"
        return f"{what}, %"

    def close(self) -> None:
        self._thread.close()

    async def _solve(self) -> None:
        log = self._wanted
        assert log
        self._odds = await asyncio.wrap_future(self._thread.submit(lambda: self._find(log)))
        self._solved = log
        if self.shown:
            self._redraw()
