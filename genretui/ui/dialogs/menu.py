"""A question with a few answers to choose from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual.widget import Widget
from textual.widgets import Static

from genretui.ui.dialogs.dialog import Dialog
from genretui.ui.drawing.cells import span
from genretui.ui.drawing.listing import Listing
from genretui.ui.keys import Bindings, key

_MOST_LINES = 14


@dataclass(frozen=True)
class Item:
    title: str
    choose: Callable[[], object] | None = None
    detail: str = ""


class Menu(Dialog):
    BINDINGS: ClassVar[Bindings] = [key("enter", "choose", "Choose this answer", "Choose")]

    def __init__(self, heading: str, question: str, items: Sequence[Item]) -> None:
        super().__init__(heading)
        self._question = question
        self.items = _Items(items)

    def content(self) -> Iterable[Widget]:
        yield Static(span(self._question), id="introduction")
        yield self.items

    def action_choose(self, index: int | None = None) -> None:
        item = self.items.items[self.items.cursor if index is None else index]
        self.dismiss()
        if item.choose:
            item.choose()


class Confirmation(Menu):
    """The cursor starts on no, so that a stray Enter does no harm."""

    BINDINGS: ClassVar[Bindings] = [
        key("y", "choose(1)", "Yes", "Yes"),
        key("n", "choose(0)", "No", "No"),
    ]

    def __init__(self, heading: str, question: str, yes: str, act: Callable[[], object]) -> None:
        super().__init__(heading, question, [Item("No"), Item(f"Yes, {yes}", act)])


class _Items(Listing):
    def __init__(self, items: Sequence[Item]) -> None:
        super().__init__()
        self.items = items
        self._detailed = any(item.detail for item in items)
        self.styles.height = min(len(items) * (1 + self._detailed), _MOST_LINES)
        self.styles.margin = (0, 0, 1, 0)

    def count(self) -> int:
        return len(self.items)

    def row(self, index: int, width: int) -> list[Text]:
        item = self.items[index]
        return [span(item.title), span(item.detail, self.palette.muted)][: 1 + self._detailed]

    def action_open(self) -> None:
        self.app.simulate_key("enter")
