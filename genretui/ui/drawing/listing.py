"""Rows that scroll between a fixed head and foot. Only the visible ones are ever drawn."""

from typing import ClassVar

from rich.text import Text
from textual import events

from genretui.ui.drawing.canvas import Canvas
from genretui.ui.drawing.cells import fitted, line
from genretui.ui.keys import Bindings, key

_MARGINS = 2
"""A cell on the left for the cursor, and one on the right for the scroll thumb."""
_WHEEL_ROWS = 3
_COPY_WIDTH = 100


class Listing(Canvas, can_focus=True):
    BINDINGS: ClassVar[Bindings] = [
        key("down,j", "move(1)", "Down"),
        key("up,k", "move(-1)", "Up"),
        key("pagedown,ctrl+d", "page(1)", "A page down"),
        key("pageup,ctrl+u", "page(-1)", "A page up"),
        key("home,g", "first", "To the top"),
        key("end,G", "last", "To the bottom"),
    ]

    cursor = 0
    top = 0
    room = 1
    """How many rows fit."""
    _head_height = 0
    _row_height = 1
    _wheeled = False

    def count(self) -> int:
        raise NotImplementedError

    def row(self, index: int, width: int) -> list[Text]:
        """As many lines for one row as for any other."""
        raise NotImplementedError

    def head(self, width: int) -> list[Text]:
        return []

    def foot(self, width: int) -> list[Text]:
        return []

    def placeholder(self) -> Text:
        """Shown in place of the rows when there are none."""
        return Text()

    def marks_cursor(self) -> bool:
        return self.has_focus

    def cursor_moved(self) -> None:
        """Called when the user moves it."""

    def action_open(self) -> None:
        """What a double click does."""

    def move_to(self, index: int) -> None:
        self._wheeled = False
        if self.count():
            self.cursor = max(0, min(index, self.count() - 1))
            self.cursor_moved()
        self.redraw()

    def action_move(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def action_page(self, pages: int) -> None:
        self.top += pages * self.room
        self.action_move(pages * self.room)

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(self.count() - 1)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and offset.y >= self._head_height:
            visible = (offset.y - self._head_height) // self._row_height
            if visible < min(self.room, self.count() - self.top):
                self.move_to(self.top + visible)
                if event.chain > 1:
                    self.action_open()

    def on_mouse_scroll_down(self) -> None:
        self.scroll_rows(_WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_rows(-_WHEEL_ROWS)

    def scroll_rows(self, rows: int) -> None:
        self._wheeled = True
        self.top += rows
        self.redraw()

    def watch_has_focus(self, _has_focus: bool) -> None:
        super().watch_has_focus(_has_focus)
        self.redraw()

    def as_text(self) -> str:
        """All of it, not just what is in view."""
        rows = (part for index in range(self.count()) for part in self.row(index, _COPY_WIDTH))
        lines = (*self.head(_COPY_WIDTH), *rows, *self.foot(_COPY_WIDTH))
        return "\n".join(each.plain.rstrip() for each in lines).strip("\n") + "\n"

    def draw(self, width: int, height: int) -> list[Text]:
        inner = max(width - _MARGINS, 1)
        self.cursor = max(0, min(self.cursor, self.count() - 1))
        head, foot = self.head(inner), self.foot(inner)
        if len(head) + len(foot) >= height:
            foot = []
        space = max(height - len(head) - len(foot), 1)
        self._head_height = len(head)
        body = self._visible_rows(inner, space) if self.count() else self._centred(inner, space)
        blank = [Text()] * (space - len(body))
        return [*(line(" ", x) for x in head), *body, *blank, *(line(" ", x) for x in foot)]

    def _visible_rows(self, width: int, space: int) -> list[Text]:
        count, palette = self.count(), self.palette
        self._row_height = len(self.row(self.cursor, width))
        self.room = max(space // self._row_height, 1)
        if not self._wheeled:
            self.top = min(max(self.top, self.cursor - self.room + 1), self.cursor)
        self.top = max(0, min(self.top, count - self.room))
        marked = self.cursor if self.marks_cursor() else None
        lines = []
        for index in range(self.top, min(self.top + self.room, count)):
            for part in self.row(index, width):
                drawn = line(
                    ("▌" if index == marked else " ", palette.primary), fitted(part, width)
                )
                if index == marked:
                    drawn.stylize_before(
                        palette.cursor if self.has_focus else palette.resting_cursor
                    )
                lines.append(drawn)
        for position in self._thumb(len(lines), count):
            lines[position].append("▐", palette.faint)
        return lines

    def _thumb(self, height: int, count: int) -> range:
        if count <= self.room:
            return range(0)
        length = max(height * self.room // count, 1)
        start = round((height - length) * self.top / (count - self.room))
        return range(start, start + length)

    def _centred(self, width: int, space: int) -> list[Text]:
        lines = self.wrapped(self.placeholder(), min(width, 64))
        for each in lines:
            each.rstrip()
            each.pad_left((width + _MARGINS - each.cell_len) // 2)
        return [Text()] * ((space - len(lines)) // 2) + lines
