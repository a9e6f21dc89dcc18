"""The screen on which a person places a fleet."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from simcli.game.notation import Cell, Layout
from simcli.jobs.match import Placing, PlayRequest
from simcli.views.screens.seas import SeasScreen
from simcli.views.screens.widgets import FleetList, ShipState, held_tiles, ship_tiles

_HOW = "Arrows move, Enter or a click places, Tab picks another ship."


class PlacingScreen(SeasScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "next_ship(1)"),
        Binding("shift+tab", "next_ship(-1)"),
        Binding("escape", "put_back"),
        Binding("r,R", "rotate", "Rotate"),
        Binding("a,A", "randomise", "Random"),
        Binding("c,C", "clear", "Clear"),
        Binding("g,G", "ready", "Ready"),
    ]

    def __init__(self, request: PlayRequest, on_ready: Callable[[Layout], Awaitable[None]]) -> None:
        super().__init__(request, "you", Cell(0, 0))
        self.placing, self._on_ready = Placing(request), on_ready

    def choose(self) -> None:
        if (ship := self.placing.ship_at(self.cursor)) is not None:
            self._pick_up(ship)
        elif self.placing.held is not None and not self.placing.problem(self.cursor):
            self.placing.put_down(self.cursor)
            if self.placing.held is not None:
                self.cursor = self.placing.room_from(self.cursor) or self.cursor
            self.draw()

    def right_click(self) -> None:
        self.action_rotate()

    def action_next_ship(self, step: int) -> None:
        held = self.placing.held
        self._pick_up((min(step, 0) if held is None else held + step) % len(self.placing.names))

    def action_put_back(self) -> None:
        self.placing.put_back()
        self._changed()

    def action_rotate(self) -> None:
        self.placing.rotate()
        self._changed()

    def action_randomise(self) -> None:
        self.placing.randomise()
        self._changed()

    def action_clear(self) -> None:
        self.placing.clear()
        self._changed()

    async def action_ready(self) -> None:
        if layout := self.placing.layout:
            await self._on_ready(layout)
        else:
            self.draw(complaint="Place every ship first, or press a for a random fleet.")

    def on_fleet_list_picked(self, event: FleetList.Picked) -> None:
        if event.fleet_list is not self.panels["you"].fleet_list:
            return
        if event.ship == self.placing.held:
            self.action_put_back()
        else:
            self._pick_up(event.ship)

    def _pick_up(self, ship: int) -> None:
        self.cursor = self.placing.pick_up(ship) or self.cursor
        self._changed()

    def _changed(self) -> None:
        self.bring_forward("you")
        self.draw()

    def draw(self, complaint: str = "") -> None:
        placing, panel = self.placing, self.panels["you"]
        tiles = ship_tiles(placing.placed.values())
        if placing.held is not None:
            tiles |= held_tiles(placing.held_at(self.cursor), not placing.problem(self.cursor))
        panel.view.show(tiles, self.cursor)
        panel.fleet_list.show([self._state(ship) for ship in range(len(placing.names))])
        self.keys["rotate"].disabled = placing.held is None
        self.keys["ready"].disabled = not placing.layout
        if placing.held is None:
            self.show_status(
                Text("Your fleet is placed. Press g when you are ready.", "bold"),
                "To move a ship, click it, or pick it with Enter or Tab.",
            )
        else:
            self.show_status(self._prompt(placing.held), complaint or self._warning() or _HOW)

    def _state(self, ship: int) -> ShipState:
        if ship == self.placing.held:
            return "held"
        return "afloat" if ship in self.placing.placed else "waiting"

    def _prompt(self, ship: int) -> Text:
        name, length = self.placing.names[ship], self.request.rules.fleet[ship]
        way = "across" if self.placing.across else "down"
        return Text(f"Place the {name} ({length}): {way} from {self.cursor}.", "bold")

    def _warning(self) -> Text | None:
        if not (problem := self.placing.problem(self.cursor)):
            return None
        warning = Text(f"Not here: {problem}.", "color(203)")
        if (ship := self.placing.ship_at(self.cursor)) is not None:
            warning.append(f"\nEnter or a click picks up the {self.placing.names[ship]}.")
        return warning
