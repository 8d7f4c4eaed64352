"""Long text to scroll through. Lines are made as they are needed, so size costs no time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from rich.text import Text

from genretui.ui.drawing.listing import Listing
from genretui.ui.drawing.palette import Palette

Source = Callable[[int], Iterable[Text]]
"""Gives the lines for a width."""

_AHEAD = 300
_LEAP = 5_000
"""Lines made by one jump to the bottom."""


class Reader(Listing):
    def __init__(self, source: Source | None = None) -> None:
        super().__init__()
        self._source = source
        self._message = Text()
        self._made_for: tuple[int, Palette] | None = None
        self._lines: list[Text] = []
        self._coming: Iterator[Text] = iter(())

    def show(self, source: Source | None) -> None:
        self._source, self._made_for = source, None
        self.redraw()

    def say(self, message: Text) -> None:
        self._message = message
        self.show(None)

    def placeholder(self) -> Text:
        return self._message

    def count(self) -> int:
        return len(self._lines)

    def row(self, index: int, width: int) -> list[Text]:
        return [self._lines[index].copy()]

    def marks_cursor(self) -> bool:
        return False

    def move_to(self, index: int) -> None:
        """A click has no cursor to move."""

    def action_move(self, rows: int) -> None:
        self.scroll_rows(rows)

    def action_page(self, pages: int) -> None:
        self.scroll_rows(pages * self.room)

    def action_first(self) -> None:
        self.scroll_rows(-self.top)

    def action_last(self) -> None:
        self._lines += islice(self._coming, _LEAP)
        self.scroll_rows(self.count() - self.top)

    def draw(self, width: int, height: int) -> list[Text]:
        if self._made_for != (width, self.palette):
            self._made_for, self._lines = (width, self.palette), []
            self._coming = iter(self._source(max(width - 2, 2)) if self._source else ())
        self._lines += islice(self._coming, max(self.top + height + _AHEAD - self.count(), 0))
        return super().draw(width, height)
