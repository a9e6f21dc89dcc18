"""The battle under a salvo rule, where cells are marked first and then fired together."""

from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from simcli.base.words import counted
from simcli.views.screens import wording
from simcli.views.screens.battle import BattleScreen
from simcli.views.screens.looks import MARKED, Looks


class SalvoScreen(BattleScreen):
    """The cells that are waiting are the marks. They may be set while the opponent thinks."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f,F", "fire", "Fire"),
        Binding("u,U,backspace,delete", "unmark", "Unmark"),
        *BattleScreen.BINDINGS,
    ]
    WHILE_FIRING = ("fire", "unmark", *BattleScreen.WHILE_FIRING)

    def choose(self) -> None:
        match, cell = self.match, self.cursor
        if match.winner:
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
        """Marks wait for their own key."""

    def _with_marks(self, looks: Looks) -> Looks:
        return looks | dict.fromkeys(self._waiting, MARKED)

    def _prompt(self) -> Text:
        if self._notice:
            return Text(self._notice, "bold color(221)")
        if self._to_fire != "you":
            return Text(f"{wording.short_name(self.request)} is thinking…", "italic")
        marked, due, overlay = len(self._waiting), self.match.due, self._overlays["you"]
        prompt = Text.assemble((f"Your salvo, {marked} of {due}: {self.cursor}", "bold"))
        if len(self.match.filled_up(self._waiting)) >= due:
            return prompt.append(". f fires, u takes a mark back.")
        if overlay.shown and (odds := overlay.current):
            return prompt.append(wording.aim_odds(odds, self.cursor))
        return prompt.append(". Arrows aim, Enter or a click marks.")
