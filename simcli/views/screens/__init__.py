"""The Textual app of `battlesim play`, which goes from placing to firing, and on to a rematch.

The state of a match is in simcli.jobs.match.
"""

import asyncio
import signal
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType

from simcli.game.notation import Layout
from simcli.game.rules import is_salvo
from simcli.jobs.play import PlaySession
from simcli.views.screens.battle import BattleScreen, SalvoScreen
from simcli.views.screens.placing import PlacingScreen


class BattleshipApp(App[bool]):
    """The app, which returns whether it was interrupted. Its caller closes the session."""

    TITLE = "battlesim"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", priority=True)]

    def __init__(self, session: PlaySession) -> None:
        super().__init__()
        self._session = session

    async def on_mount(self) -> None:
        if not self.is_headless:
            # An exception raised in the middle of drawing could leave the terminal unusable.
            soon = asyncio.get_running_loop().call_soon_threadsafe
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: soon(self.action_interrupt))
        await self.action_next_match()

    def action_interrupt(self) -> None:
        self.exit(True)

    async def action_next_match(self) -> None:
        self._session.prepare()
        if self._session.request.is_solo:
            await self._start_battle(())
        else:
            await self._show(PlacingScreen(self._session.request, self._start_battle))

    async def _start_battle(self, layout: Layout) -> None:
        screen = SalvoScreen if is_salvo(self._session.request.firing) else BattleScreen
        await self._show(screen(*self._session.begin(layout)))

    async def _show(self, screen: PlacingScreen | BattleScreen) -> None:
        """Replaces every screen but the stack's first, which is Textual's own."""
        while len(self.screen_stack) > 2:
            await self.pop_screen()
        await (self.switch_screen if self.screen_stack[1:] else self.push_screen)(screen)
