"""The screen that explains the rules in play, the symbols and the keys."""

from collections.abc import Iterable
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widgets import Static

from simcli.game.firing import fixed_shots
from simcli.game.rules import fleet_text
from simcli.settings.play import PlayRequest
from simcli.views.screens.keybar import QUIT, KeyBar
from simcli.views.screens.looks import HIT, LEGEND

_RULES = {
    "allowed": "Ships may touch.",
    "apart": "Ships never touch, not even at a corner.",
    "single": "Every shot ends the turn.",
    "again": "A hit earns another shot.",
    "salvo": "A turn is a salvo, with a shot for each of your ships afloat.",
    "reveal": "A sunk ship is shown.",
    "length": "Of a sunk ship only the length is told.",
    "silent": "No sinking is announced.",
    "named": f"Every hit tells its ship's length, shown as in {HIT.label}3.",
}

_KEYS = (
    ("Arrows", "Move the cursor, as the mouse does"),
    ("Enter", "Place, pick up or fire; so do Space and a click"),
    ("Tab", "Pick the next ship; or click it in the list"),
    ("Esc", "Put a ship back where it was"),
    ("r", "Rotate; so does a right click"),
    ("a, c, g", "A random fleet; clear the sea; ready"),
    ("f, u", "Under salvo, where Enter marks a cell: fire; take the last mark back"),
    ("h", "Heat map: each cell's chance of a hit for your next shot"),
    ("b", "Belief: the odds that the opponent's shots give it. Your ships are underlined"),
    ("s", "Switch seas, when only one fits"),
    ("PgUp, PgDn", "Scroll a tall board"),
    ("v, n", "After the game: the review; a rematch"),
)


def _pairs(rows: Iterable[tuple[Text, str]]) -> Static:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    for term, meaning in rows:
        table.add_row(term, Text(meaning))
    return Static(table)


class HelpScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,f1", "app.pop_screen", "Back", key_display="Esc"),
        QUIT,
    ]

    def __init__(self, request: PlayRequest) -> None:
        super().__init__()
        self._request = request

    def compose(self) -> ComposeResult:
        request, rules = self._request, self._request.rules
        sentences = [
            f"Sink the fleet {fleet_text(rules.fleet)} before {request.strategy.name} sinks yours.",
            _RULES[rules.touching],
            _RULES.get(request.firing) or f"A turn is a salvo of {fixed_shots(request.firing)}.",
            _RULES[rules.sunk],
            f"--seed {request.seed} repeats this game.",
        ]
        yield Static("Help", id="heading")
        with VerticalScroll(classes="page"):
            yield Static(" ".join(sentences), markup=False)
            yield Static("Keys", classes="title")
            yield _pairs((Text(key, "bold"), meaning) for key, meaning in _KEYS)
            yield Static("Symbols", classes="title")
            symbols = [(Text(f" {look.label} ", look.style), meaning) for look, meaning in LEGEND]
            yield _pairs(
                [
                    *symbols,
                    (Text("[ ]"), "the cursor; * on a number"),
                    (Text("( )"), "the latest shot"),
                ]
            )
        yield KeyBar(*self.BINDINGS)
