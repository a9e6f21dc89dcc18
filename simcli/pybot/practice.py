"""A solo game to step by hand."""

import copy
from collections.abc import Sequence

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.game.layouts import read_layout, ready
from simcli.game.notation import Cell, Layout, Shot, layout_text, parse_cell
from simcli.game.placer import UNIFORM
from simcli.game.referee import IllegalShot, Referee
from simcli.game.rules import Rules
from simcli.game.sea import check_fits, sea_for
from simcli.players.player import bot_seed
from simcli.pybot.position import History, LayoutText, Position
from simcli.pybot.strategy import cell_chosen
from simcli.settings.configfile import parse_keywords
from simcli.settings.parsing import DEALING_PARSERS, MAX_GAMES, PARSERS, pop_rules

_GAME_PARSERS = {
    **DEALING_PARSERS,
    "seed": PARSERS["seed"],
    "game": lambda value: values.whole(value, 0, MAX_GAMES),
}


class Game:
    """A hidden fleet to fire at, as a bot meets it in a run.

    It is game 0 of a run with this seed: the same layout, and the same `position.rng`. The keyword
    arguments are rules, board, fleet, touching, sunk, shot_limit and placer, and game for another
    number. `layout` hides that fleet instead. A wrong argument raises InputError.
    """

    def __init__(
        self, seed: int = 0, layout: str | Sequence[str] | None = None, **rules: object
    ) -> None:
        parsed = parse_keywords({**rules, "seed": seed}, _GAME_PARSERS)
        terms = Rules(**pop_rules(parsed))
        numbers = parsed.get("seed", 0), parsed.get("game", 0)
        if layout is None:
            placer = ready(parsed.get("placer", UNIFORM), terms)
            ships = sea_for(terms).deal(*numbers, placer)
        elif "placer" in parsed:
            raise InputError("a placer deals a layout; give one of the two")
        else:
            check_fits(terms)
            with blaming("layout"):
                ships = read_layout("\n".join(map(str, values.several(layout))), terms, letters="")
        self._ships, self._referee = ships, Referee(terms, ships)
        self._history = History(sea_for(terms), bot_seed(*numbers))

    def __getstate__(self) -> tuple[Layout, History]:
        return self._ships, self._history

    def __setstate__(self, state: tuple[Layout, History]) -> None:
        self._ships, self._history = state[0], copy.copy(state[1])
        self._referee = Referee(self._history.sea.rules, self._ships)
        for shot in self._history.shots:
            self._referee.answer(shot.cell)

    def __deepcopy__(self, memo: object) -> "Game":
        """A search makes many, and ships and shots never change."""
        return copy.copy(self)

    def __repr__(self) -> str:
        history, state = self._history, "over " * self.over
        return f"<Game: {history.sea.rules}, {state}after {len(history.shots)} shots>"

    @property
    def position(self) -> Position:
        """What a bot would see now. It stays as it is when the game goes on."""
        return Position(self._history)

    @property
    def over(self) -> bool:
        return self._referee.state.won

    @property
    def cleared(self) -> bool:
        """Whether the fleet is sunk, and within the shot limit if there is one."""
        shots = len(self._history.shots)
        return self.over and shots <= (self._history.sea.rules.shot_limit or shots)

    @property
    def layout(self) -> LayoutText:
        return LayoutText(layout_text(self._ships))

    def fire(self, cell: Cell | str) -> Shot:
        """An illegal shot raises InputError, and changes nothing."""
        if self.over:
            raise InputError("the game is over: the whole fleet is sunk")
        if not isinstance(cell, Cell | str):
            raise InputError(
                f"expected text such as 'E5' or a Cell(column, row), got {values.shown(cell)}"
            )
        try:
            cell = parse_cell(cell) if isinstance(cell, str) else cell_chosen(cell)
            shot = self._referee.answer(cell)
        except IllegalShot as error:
            raise InputError(str(error)) from None
        self._history.record(shot)
        return shot
