"""The screen that looks back on a match."""

from collections.abc import Awaitable, Callable, Iterator
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import ItemGrid, ScrollableContainer
from textual.reactive import reactive
from textual.screen import Screen
from textual.widgets import Static

from simcli.game.log import Log
from simcli.jobs.play.match import Match
from simcli.jobs.play.review import YARDSTICK, Review
from simcli.views.screens import wording
from simcli.views.screens.grid import GridGeometry
from simcli.views.screens.keybar import QUIT, KeyBar
from simcli.views.screens.looks import order_looks
from simcli.views.terminal.board import COST, cost_table, crowding_notes, estimate_notes


def _costliest(review: Review) -> Iterator[Static]:
    yield from map(Static, crowding_notes(len(review.yours.shots) - len(review.choices)))
    if not review.costliest:
        if review.choices:
            yield Static("No costly shots: you always fired at a likeliest cell.", classes="title")
        return
    costs = cost_table("Your costliest shots", review.costliest)
    table = Table(box=None, pad_edge=False, padding=(0, 1))
    for heading, numeric, *_ in costs.columns:
        table.add_column(heading, justify="right" if numeric else "left", header_style="color(248)")
    for row in costs.rows:
        table.add_row(*row)
    yield Static(costs.title, classes="title")
    yield Static(COST, classes="note")
    yield Static(table)
    yield from (Static(note, classes="note") for note in estimate_notes(review.costliest))


class ReviewScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v,V,escape", "app.pop_screen", "Back"),
        Binding("n,N", "rematch", "Rematch"),
        QUIT,
    ]

    VERTICAL_BREAKPOINTS = [(0, "short"), (26, "tall")]  # noqa: RUF012 (Textual's own type)

    review = reactive[Review | None](None, recompose=True)

    def __init__(self, match: Match, on_rematch: Callable[[], Awaitable[None]]) -> None:
        super().__init__()
        self._match, self._on_rematch = match, on_rematch

    def compose(self) -> ComposeResult:
        yield Static(wording.heading(self._match.request), id="heading", markup=False)
        with ScrollableContainer(classes="page") as page:
            yield Static(Text(self._match.outcome, "bold"))
            if review := self.review:
                yield Static(wording.comparison(review), markup=False)
                if review.findings:
                    yield Static(
                        wording.noticed(self._match.request, review.findings), markup=False
                    )
                yield self._orders(review)
                yield from _costliest(review)
            else:
                yield Static(f"{YARDSTICK.name} is playing your game…")
        yield KeyBar(*self.BINDINGS)
        self.call_after_refresh(page.focus)

    async def action_rematch(self) -> None:
        await self._on_rematch()

    def _orders(self, review: Review) -> ItemGrid:
        """Side by side if they fit. A board wider than the terminal makes the page scroll."""
        titles = "Your shots, hits underlined", f"{YARDSTICK.name}'s shots"
        width = max(GridGeometry(review.yours.rules.board).size.width, *map(len, titles))
        boards = map(self._order, titles, (review.yours, review.experts))
        orders = ItemGrid(*boards, min_column_width=width + 2, id="orders")
        orders.styles.min_width, orders.styles.max_width = width, 2 * (width + 4)
        return orders

    def _order(self, title: str, log: Log) -> Static:
        drawn = Text().append(title, "bold")
        for line in GridGeometry(log.rules.board).draw(
            order_looks(log, self._match.targets["you"])
        ):
            drawn.append("\n").append_tokens((piece.text, piece.style) for piece in line)
        return Static(drawn, classes="board")
