"""The help screen, and the screen that reviews a finished match."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import ItemGrid, ScrollableContainer, VerticalScroll
from textual.reactive import reactive
from textual.screen import Screen
from textual.widgets import Static

from simcli.game.log import Log
from simcli.game.rules import fixed_shots, fleet_text
from simcli.jobs.match import Match, PlayRequest
from simcli.jobs.play import BENCHMARK, Review
from simcli.views.screens import wording
from simcli.views.screens.widgets import HIT, LEGEND, QUIT, BoardDrawing, KeyBar, numbered_tiles
from simcli.views.terminal.board import cost_notes, cost_table

_RULES = {
    "allowed": "Ships may touch.",
    "apart": "Ships never touch, not even at a corner.",
    "single": "Every shot ends the turn.",
    "again": "A hit earns another shot.",
    "salvo": "A turn is a salvo, with a shot for each of your ships afloat.",
    "reveal": "A sunk ship is shown.",
    "length": "Of a sunk ship only the length is told.",
    "silent": "No sinking is announced.",
    "unnamed": "A sinking is announced, but not which ship sank.",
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
        aim = f"before {request.strategy.name} sinks yours"
        aim = f"within {rules.shot_limit} shots" if request.is_solo else aim
        sentences = [
            f"Sink the fleet {fleet_text(rules.fleet)} {aim}.",
            _RULES[rules.touching],
            _RULES.get(request.firing) or f"A turn is a salvo of {fixed_shots(request.firing)}.",
            _RULES[rules.sunk],
            *["Whoever fires second has a last turn, and may draw."] * rules.equal_turns,
            f"--seed {request.seed} repeats this game.",
        ]
        yield Static("Help", id="heading")
        with VerticalScroll(classes="page"):
            yield Static(" ".join(sentences), markup=False)
            yield Static("Keys", classes="title")
            yield _pairs((Text(key, "bold"), meaning) for key, meaning in _KEYS)
            yield Static("Symbols", classes="title")
            symbols = [(Text(f" {tile.label} ", tile.style), meaning) for tile, meaning in LEGEND]
            frames = (Text("[ ]"), "the cursor; * on a number"), (Text("( )"), "the latest shot")
            yield _pairs([*symbols, *frames])
        yield KeyBar(*self.BINDINGS)


def _costliest(review: Review) -> Iterator[Static]:
    if review.costliest:
        title, columns, rows = cost_table("Your costliest shots", review.costliest)
        table = Table(box=None, pad_edge=False, padding=(0, 1), header_style="color(248)")
        for column in columns:
            table.add_column(column.heading, justify="right" if column.numeric else "left")
        for row in rows:
            table.add_row(*row)
        yield Static(title, classes="title")
        yield Static(table)
    elif review.choices:
        yield Static("No costly shots: you always fired at a likeliest cell.", classes="title")
    for note in cost_notes(review.costliest, len(review.yours.shots) - len(review.choices)):
        yield Static(note, classes="note")


class ReviewScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v,V,escape", "app.pop_screen", "Back"),
        Binding("n,N", "app.next_match", "Rematch"),
        QUIT,
    ]

    VERTICAL_BREAKPOINTS = [(0, "short"), (26, "tall")]  # noqa: RUF012 (Textual's own type)

    review = reactive[Review | None](None, recompose=True)

    def __init__(self, match: Match) -> None:
        super().__init__()
        self._match = match

    def compose(self) -> ComposeResult:
        yield Static(wording.heading(self._match.request), id="heading", markup=False)
        with ScrollableContainer(classes="page") as page:
            yield Static(Text(self._match.outcome, "bold"))
            if review := self.review:
                yield Static(wording.comparison(review), markup=False)
                if findings := review.findings:
                    yield Static(wording.noticed(self._match.request, findings), markup=False)
                yield self._numbered_boards(review)
                yield from _costliest(review)
            else:
                yield Static(f"{BENCHMARK.name} is playing your game…")
        yield KeyBar(*self.BINDINGS)
        self.call_after_refresh(page.focus)

    def _numbered_boards(self, review: Review) -> ItemGrid:
        """Returns both boards of numbered shots, side by side if they fit."""
        titles = "Your shots, hits underlined", f"{BENCHMARK.name}'s shots"
        width = max(BoardDrawing(review.yours.rules.board).size.width, *map(len, titles))
        boards = map(self._numbered_board, titles, (review.yours, review.experts))
        orders = ItemGrid(*boards, min_column_width=width + 2, id="orders")
        orders.styles.min_width, orders.styles.max_width = width, 2 * (width + 4)
        return orders

    def _numbered_board(self, title: str, log: Log) -> Static:
        drawn = Text().append(title, "bold")
        tiles = numbered_tiles(log, self._match.targets["you"])
        for line in BoardDrawing(log.rules.board).draw(tiles):
            drawn.append("\n").append_tokens((piece.text, piece.style) for piece in line)
        return Static(drawn, classes="board")
