"""What the dialogs share: a titled box over the main screen, with its own line of keys."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget

from genretui.ui.drawing.cells import span
from genretui.ui.drawing.keybar import KeyBar
from genretui.ui.drawing.palette import Palette, palette_of
from genretui.ui.keys import Bindings, key


class Dialog(ModalScreen[None]):
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[Bindings] = [
        key("escape", "close", "Close the dialog", "Close"),
        key("q", "app.quit", "Quit, unless you are typing"),
    ]

    def __init__(self, heading: str, *, large: bool = False) -> None:
        super().__init__(classes="-large" if large else "")
        self._box = Vertical(id="box")
        self.set_heading(heading)

    def content(self) -> Iterable[Widget]:
        raise NotImplementedError

    @property
    def palette(self) -> Palette:
        return palette_of(self.app)

    def set_heading(self, heading: str) -> None:
        self._box.border_title = span(heading)

    def compose(self) -> ComposeResult:
        with self._box:
            yield from self.content()
            yield KeyBar(["close"])

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()
