"""Textual's `DataTable` and `OptionList`, with the keys of every other list."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.widgets import DataTable, OptionList

from genretui.ui.keys import Bindings


def _moves(*actions: str) -> Bindings:
    keys = ("down,j", "up,k", "pagedown,ctrl+d", "pageup,ctrl+u", "home,g", "end,G")
    return [Binding(each, action, show=False) for each, action in zip(keys, actions, strict=True)]


class Table(DataTable[Text], inherit_bindings=False):
    """Enter is left to whatever holds it."""

    BINDINGS: ClassVar[Bindings] = _moves(
        "cursor_down", "cursor_up", "page_down", "page_up", "scroll_top", "scroll_bottom"
    )

    def __init__(self) -> None:
        super().__init__(cursor_type="row", cursor_foreground_priority="renderable")
        self._shown: list[Sequence[Text]] = []

    def show(self, titles: Sequence[str], rows: Sequence[Sequence[Text]], cursor: int) -> None:
        shown = [[Text(title) for title in titles], *rows]
        with self.prevent(self.RowHighlighted):
            if shown != self._shown:
                self._shown, scrolled = shown, self.scroll_y
                self.clear(columns=True)
                for title, *cells in zip(*shown, strict=True):
                    self.add_column(title, width=max(each.cell_len for each in (title, *cells)))
                self.add_rows(rows)
                self.scroll_target_y = self.scroll_y = scrolled
            if cursor != self.cursor_row:
                self.move_cursor(row=cursor)

    def as_text(self) -> str:
        return "".join("\t".join(x.plain.strip() for x in row) + "\n" for row in self._shown)

    def on_click(self, event: events.Click) -> None:
        if event.chain > 1 and self.can_focus:
            self.app.simulate_key("enter")


class Choices(OptionList):
    BINDINGS: ClassVar[Bindings] = _moves(
        "cursor_down", "cursor_up", "page_down", "page_up", "first", "last"
    )
