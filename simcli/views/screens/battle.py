"""The screens on which a match is played. Slow work runs on other threads."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.binding import Binding, BindingType
from textual.worker import Worker

from simcli.base.background import Background
from simcli.base.values import counted
from simcli.game.log import Log
from simcli.game.notation import Cell, Layout
from simcli.game.odds import Odds
from simcli.game.referee import IllegalShot
from simcli.game.rules import is_salvo
from simcli.jobs.match import OTHER, SIDES, Match, Side, odds_in
from simcli.jobs.play import LogFile, Opponent, Review, review
from simcli.players.faults import BotFault, as_fault
from simcli.players.player import Findings
from simcli.views.screens import wording
from simcli.views.screens.pages import ReviewScreen
from simcli.views.screens.seas import SeasScreen
from simcli.views.screens.widgets import MARKED, Tiles, sea_tiles, with_odds


class OddsOverlay:
    """The odds over one sea. They are found on another thread, and may lag a shot behind."""

    def __init__(self, screen: SeasScreen, find: Callable[[Log], Odds | None]) -> None:
        self.shown, self._screen, self._find, self._thread = False, screen, find, Background()
        self._wanted: Log | None = None
        self._solved: Log | None = None
        self._odds: Odds | None = None  # of `_solved`, unless it is too crowded
        self._worker: Worker[None] | None = None

    @property
    def current(self) -> Odds | None:
        return self._odds if self._solved == self._wanted else None

    def follow(self, log: Log, even_if_hidden: bool = False) -> None:
        """Starts to find the odds for this log, and drops any position that is still waiting."""
        if log != self._wanted and (self.shown or even_if_hidden):
            self._wanted = log
            if self._worker:
                self._worker.cancel()
            self._worker = self._screen.run_worker(partial(self._solve, log))

    def over(self, tiles: Tiles) -> Tiles:
        return with_odds(tiles, self._wanted, self._odds) if self._wanted and self._odds else tiles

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

    async def _solve(self, log: Log) -> None:
        self._odds = await asyncio.wrap_future(self._thread.submit(lambda: self._find(log)))
        self._solved = log
        if self.shown:
            self._screen.draw()


# Between the shots of one turn, so that the eye can follow them.
PAUSE_SECONDS = 0.4

_AFTER_THE_MATCH = ("review", "rematch")


def _colour_of(match: Match) -> int:
    """Returns green for a win, yellow for a draw and red for a loss."""
    return 114 if match.winner == "you" else 203 if match.winner or match.request.is_solo else 221


class BattleScreen(SeasScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "switch"),
        Binding("h,H", "heat", "Heat map"),
        Binding("b,B", "belief", "Belief"),
        Binding("v,V", "review", "Review"),
        Binding("n,N", "rematch", "Rematch"),
    ]
    FIRING_ACTIONS: ClassVar[tuple[str, ...]] = ("heat", "belief")

    def __init__(self, match: Match, opponent: Opponent, file: LogFile | None) -> None:
        board = match.request.rules.board
        middle = Cell((board.width - 1) // 2, (board.height - 1) // 2)
        super().__init__(match.request, "opponent", middle)
        self.match, self._opponent, self._file = match, opponent, file
        belief = opponent.belief if match.request.strategy.learns else odds_in
        # Each is keyed by the side whose shots it is about.
        self._overlays = {"you": OddsOverlay(self, odds_in), "opponent": OddsOverlay(self, belief)}
        self._review: Review | None = None
        self._notice = ""  # until the person's next move
        self._waiting: list[Cell] = []  # fired while the opponent thought, oldest first
        self._hiding = False  # whether the opponent is still placing its fleet

    def on_mount(self) -> None:
        if fleet := self._opponent.fleet:
            self._hiding = True
            self._await_fleet(fleet)
        self._advance()

    @property
    def _to_fire(self) -> Side | None:
        return None if self._hiding else self.match.to_fire

    def on_unmount(self) -> None:
        for overlay in self._overlays.values():
            overlay.close()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._is_offered(action) and super().check_action(action, parameters)

    def _is_offered(self, action: str) -> bool:
        unavailable = self.FIRING_ACTIONS if self.match.over else _AFTER_THE_MATCH
        return action not in unavailable and not (action == "belief" and self.request.is_solo)

    def aim(self, cell: Cell) -> None:
        self._notice = ""
        super().aim(cell)

    def choose(self) -> None:
        if self.match.over:
            return
        self._notice = ""
        # Out of turn, a cell that is already shot is the second half of a double click.
        if self._to_fire == "you" or not self.match.why_not_fire(self.cursor):
            self._waiting = list(dict.fromkeys([*self._waiting, self.cursor]))
        self._fire_waiting()

    def action_heat(self) -> None:
        self._toggle("you")

    def action_belief(self) -> None:
        self._toggle("opponent")

    def action_review(self) -> None:
        screen = ReviewScreen(self.match)
        screen.review = self._review
        self.app.push_screen(screen)

    async def action_rematch(self) -> None:
        await self.run_action("app.next_match")

    def _toggle(self, side: Side) -> None:
        overlay, sea = self._overlays[side], OTHER[side]
        self._notice = ""
        overlay.shown = not overlay.shown or not self.in_view(sea)
        overlay.follow(self.match.log(side))
        # The opponent's odds are drawn on your sea, so hiding them returns to the enemy's.
        self.bring_forward(sea if overlay.shown else "opponent")
        self.draw()

    def _fire_waiting(self) -> None:
        while self._waiting and self._to_fire == "you":
            cell = self._waiting.pop(0)
            if reason := self.match.why_not_fire(cell):
                self._notice = f"{reason}. Fire elsewhere."
            else:
                self._fire(cell)
        self.draw()

    def _fire(self, *cells: Cell) -> None:
        self._notice = ""
        for shot in self.match.fire(*cells):
            self._opponent.incoming(shot)
        self._advance()

    def _advance(self) -> None:
        """Saves the log and starts whatever is next, at the start and after every shot."""
        match = self.match
        self._save()
        if match.over:
            self._await_review(self._opponent.conclude(match))
        else:
            # Your odds are found even when hidden: the review needs every one.
            self._overlays["you"].follow(match.log("you"), even_if_hidden=True)
            self._overlays["opponent"].follow(match.log("opponent"))
        if self._to_fire == "opponent":
            self._await_shot()
        for action in (*self.FIRING_ACTIONS, *_AFTER_THE_MATCH):
            self.keys[action].display = self._is_offered(action)
        self.draw()

    def _save(self) -> None:
        if file := self._file:
            known = file.problem
            file.update()
            if file.problem and not known:
                message = f"{file.problem}. The log will be printed when you quit."
                self.notify(message, title="Not saved", severity="error", markup=False)

    @work
    async def _await_fleet(self, fleet: Future[Layout | None]) -> None:
        try:
            self.match.hide(await asyncio.wrap_future(fleet))
        except BotFault as fault:
            self.match.fault = fault
        self._hiding = False
        self._advance()
        self._fire_waiting()

    @work
    async def _await_shot(self) -> None:
        match, choice = self.match, self._opponent.choose(self.match)
        if match.moves and match.moves[-1].side == "opponent":
            await asyncio.sleep(PAUSE_SECONDS)
        try:
            shots = match.fire(*await asyncio.wrap_future(choice))
        except (BotFault, IllegalShot) as error:
            match.fault = as_fault(error)
        else:
            for shot in shots:
                self._opponent.record(shot)
            self.panels["you"].view.bring_into_view(shots[-1].cell)
        self._advance()
        if self._waiting:
            self._fire_waiting()

    @work
    async def _await_review(self, concluded: Future[Findings | None]) -> None:
        learns = self.match.request.strategy.learns  # a bot is not waited for
        findings = await asyncio.wrap_future(concluded) if learns else None
        thread = Background()
        done = thread.submit(lambda: review(self.match, findings))
        thread.close()
        self._review = await asyncio.wrap_future(done)
        if isinstance(self.app.screen, ReviewScreen):
            self.app.screen.review = self._review
        self.draw()

    def draw(self) -> None:
        for side in SIDES:
            self._draw_shots_of(side)
        self.show_status(*self._status())

    def _status(self) -> Sequence[str | Text]:
        match, width = self.match, self.app.size.width - 2
        if not match.over:
            theirs = wording.shots_left(match) or wording.turn_summary(match, "opponent", width)
            return wording.turn_summary(match, "you", width), theirs, self._prompt()
        verdict = Text(match.outcome, f"bold color({_colour_of(match)})")
        if match.fault:
            return [verdict]
        last = wording.turn_summary(match, match.winner or match.moves[-1].side, width)
        return last, verdict, wording.comparison(self._review) if self._review else ""

    def _draw_shots_of(self, side: Side) -> None:
        match, sea, overlay = self.match, OTHER[side], self._overlays[side]
        log, panel = match.log(side), self.panels[sea]
        # Nothing else here reads the enemy's layout.
        layout = match.targets[side] if sea == "you" or match.over else ()
        tiles, title = sea_tiles(log, layout), wording.TITLES[sea]
        if overlay.shown and not match.over:
            tiles = overlay.over(tiles)
            title += f" · {overlay.caption(wording.ODDS_OF[side])}"
        aiming = side == "you" and not match.over
        if aiming and is_salvo(self.request.firing):
            tiles = tiles | dict.fromkeys(self._waiting, MARKED)
        latest = log.shots[-1].cell if log.shots else None
        panel.view.show(tiles, self.cursor if aiming else None, latest)
        panel.title.update(title, layout=False)

        fleet, afloat, hits = log.rules.fleet, log.afloat, log.hits
        # Ships of one length are taken to sink in order.
        sunk = [fleet[ship:].count(size) > afloat.count(size) for ship, size in enumerate(fleet)]
        if sea == "you" or (layout and log.rules.sunk in ("silent", "unnamed")):
            sunk = [hits.issuperset(place.cells) for place in layout] or sunk
        panel.fleet_list.show(["sunk" if is_sunk else "afloat" for is_sunk in sunk])

    def _prompt(self) -> Text:
        match = self.match
        if self._to_fire != "you":
            thinking = f"{wording.short_name(self.request)} is thinking…"
            if self._waiting:
                more = f" and {len(self._waiting) - 1} more" if self._waiting[1:] else ""
                thinking += f" You fire next at {self._waiting[0]}{more}."
            return Text(thinking, "italic")
        if self._notice:
            return Text(self._notice, "bold color(221)")
        again = match.moves and match.moves[-1].side == "you" and not self.request.is_solo
        if match.log("opponent").finished:
            return Text(f"Your fleet is sunk. Sink theirs now to draw: {self.cursor}", "bold")
        prompt = Text.assemble((f"{'Fire again' if again else 'Your shot'}: {self.cursor}", "bold"))
        return prompt.append(self._hint("fires"))

    def _hint(self, verb: str) -> str:
        """Returns the end of the prompt: the odds if they are shown, or else which keys to use."""
        overlay = self._overlays["you"]
        if overlay.shown and (odds := overlay.current):
            return wording.aim_odds(odds, self.cursor)
        return f". Arrows aim, Enter or a click {verb}."


class SalvoScreen(BattleScreen):
    """The battle under a salvo rule, where cells are marked first and then fired together."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f,F", "fire", "Fire"),
        Binding("u,U,backspace,delete", "unmark", "Unmark"),
        *BattleScreen.BINDINGS,
    ]
    FIRING_ACTIONS = ("fire", "unmark", *BattleScreen.FIRING_ACTIONS)

    def choose(self) -> None:
        match, cell = self.match, self.cursor
        if match.over:
            return
        self._notice = ""
        if cell in self._waiting:
            self._waiting.remove(cell)
        elif reason := match.why_not_fire(cell):
            self._notice = f"{reason}. Mark another cell."
        elif self._to_fire == "you" and len(self._waiting) >= match.due:
            self._notice = "The salvo is full. f fires it, and u takes a mark back."
        else:
            self._waiting.append(cell)
        self.draw()

    def action_unmark(self) -> None:
        self._notice = ""
        del self._waiting[-1:]
        self.draw()

    def action_fire(self) -> None:
        if self._to_fire != "you":
            return
        self.bring_forward("opponent")
        cells, due = self.match.filled_up(self._waiting), self.match.due
        if len(cells) == due:
            self._waiting = []
            self._fire(*cells)
        elif len(cells) < due:
            self._notice = f"Mark {counted(due - len(cells), 'more cell')} first."
        else:
            self._notice = f"You have {counted(due, 'shot')}. u takes a mark back."
        self.draw()

    def _fire_waiting(self) -> None:
        """Does nothing, because marks are fired by their own key."""

    def _prompt(self) -> Text:
        if self._notice:
            return Text(self._notice, "bold color(221)")
        if self._to_fire != "you":
            return Text(f"{wording.short_name(self.request)} is thinking…", "italic")
        marked, due = len(self._waiting), self.match.due
        prompt = Text.assemble((f"Your salvo, {marked} of {due}: {self.cursor}", "bold"))
        if len(self.match.filled_up(self._waiting)) >= due:
            return prompt.append(". f fires, u takes a mark back.")
        return prompt.append(self._hint("marks"))
