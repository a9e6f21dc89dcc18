"""The keys of a screen, as buttons. Unlike a footer, they wrap in a narrow terminal."""

from textual.binding import Binding, BindingType
from textual.containers import Grid
from textual.content import Content
from textual.widgets import Button

from simcli.views.screens.arrangement import BUTTON_WIDTH


class KeyButton(Button, can_focus=False):
    """Its id is the name of its action."""

    def __init__(self, binding: Binding) -> None:
        self.key = binding.key.partition(",")[0]
        label = Content.assemble((binding.key_display or self.key, "bold $accent"), " ")
        name = binding.action.rpartition(".")[2]
        super().__init__(label + binding.description, id=name, compact=True)
        self.active_effect_duration = 0  # clicks during the effect would be lost
        self.styles.line_pad = 0  # a style sheet cannot say 0 here

    def on_button_pressed(self) -> None:
        self.app.simulate_key(self.key)


class KeyBar(Grid):
    def __init__(self, *bindings: BindingType) -> None:
        """Takes those that have a description."""
        shown = [b for b in bindings if isinstance(b, Binding) and b.description]
        super().__init__(*map(KeyButton, shown))

    def on_mount(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        self.styles.grid_size_columns = max(1, self.app.size.width // BUTTON_WIDTH)

    def __getitem__(self, action: str) -> KeyButton:
        return self.get_child_by_id(action, KeyButton)


QUIT = Binding("q,Q", "app.quit", "Quit")
