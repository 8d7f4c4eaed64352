"""Widgets on Textual's Line API, for what is too long or changes too often for its own widgets."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from genretui.ui.keys import Bindings, key
from genretui.ui.widgets.text import fitted, line

_LEAST = Size(16, 1)
"""Anything smaller is drawn at this size, and cut."""
_MARGINS = 2
"""A cell on the left for the cursor, and one on the right for the scroll bar."""
_COPY_WIDTH = 100
_READ_AHEAD = 300
_READ_TO_END = 5_000
"""The most lines made by one jump to the bottom."""


class Canvas(ScrollView, inherit_bindings=False, can_focus=False):
    """A list of lines. Only those that have changed are painted again."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._drawn_for: Hashable = None
        self._strips: list[Strip] = []
        self._strips_by_content: dict[Hashable, Strip] = {}
        self._redraw_due = False

    def draw(self, width: int, height: int) -> list[Text]:
        raise NotImplementedError

    def redraw(self) -> None:
        """Soon, and once however often it is asked for."""
        if not self._redraw_due:
            self._redraw_due = self.call_later(self._repaint_changes)

    def wrapped(self, text: Text, width: int, most: int | None = None) -> list[Text]:
        lines = list(text.wrap(self.app.console, max(width, 2), overflow="fold"))
        if most and len(lines) > most:
            last = lines[most - 1]
            last.rstrip()
            last.truncate(width - 1)
            return [*lines[: most - 1], last.append("…")]
        return lines

    def centred(self, text: Text, width: int, height: int) -> list[Text]:
        lines = self.wrapped(text, min(width - _MARGINS, 64))
        for each in lines:
            each.rstrip()
            each.pad_left((width - each.cell_len) // 2)
        return [Text()] * ((height - len(lines)) // 2) + lines

    def rendered(self, renderable: RenderableType, width: int) -> list[Text]:
        """Any rich renderable, as lines."""
        console = self.app.console
        options = console.options.update(width=width, markup=False, highlight=False)
        return [
            Text.assemble(*((part.text, part.style or "") for part in parts))
            for parts in console.render_lines(renderable, options, pad=False)
        ]

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._drawn_for = None

    def render_lines(self, crop: Region) -> list[Strip]:
        if (conditions := (self.size, self.rich_style)) != self._drawn_for:
            self._drawn_for, self._strips_by_content = conditions, {}
            self._draw_strips()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width)

    def _repaint_changes(self) -> None:
        self._redraw_due = False
        before, (width, height) = self._strips, self.size
        if not self.display or len(before) != height or not height:
            self._drawn_for = None
            self.refresh()
            return
        self._draw_strips()
        pairs = enumerate(zip(before, self._strips, strict=True))
        if changed := [Region(0, y, width, 1) for y, (old, new) in pairs if old is not new]:
            self.refresh(*changed)

    def _draw_strips(self) -> None:
        (width, height), style, known = self.size, self.rich_style, self._strips_by_content
        lines = self.draw(max(width, _LEAST.width), max(height, _LEAST.height))
        self._strips, self._strips_by_content = [], {}
        for text in (lines + [Text()] * height)[:height]:
            content = (text.plain, *text.spans)
            strip = known.get(content)
            if strip is None:
                strip = Strip(text.render(self.app.console))
                strip = strip.adjust_cell_length(width).apply_style(style)
            self._strips.append(strip)
            self._strips_by_content[content] = known[content] = strip


class Listing(Canvas, can_focus=True):
    """Rows that scroll between a fixed head and foot. Only the visible ones are ever drawn."""

    BINDINGS: ClassVar[Bindings] = [
        key("down,j", "move(1)", "Down"),
        key("up,k", "move(-1)", "Up"),
        key("pagedown,ctrl+d", "page(1)", "A page down"),
        key("pageup,ctrl+u", "page(-1)", "A page up"),
        key("home,g", "first", "To the top"),
        key("end,G", "last", "To the bottom"),
    ]

    cursor = 0
    room = 1
    """How many rows fit."""
    _head_height = 0
    _row_height = 1
    _drawn_top = 0
    _scrolled_to: tuple[int, int] | None = None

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

    @property
    def top(self) -> int:
        """The first row in view."""
        return round(self.scroll_y)

    def move_to(self, index: int) -> None:
        if self.count():
            self.cursor, self._scrolled_to = max(0, min(index, self.count() - 1)), None
            self.cursor_moved()
        self.redraw()

    def scroll_to_row(self, index: int) -> None:
        self.scroll_target_y = self.scroll_y = index

    def action_move(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def action_page(self, pages: int) -> None:
        self.scroll_to_row(self.top + pages * self.room)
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
                    self.app.simulate_key("enter")

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        # Repainting the bar costs as much as the rows, so it waits until its thumb would move.
        bar, step = self.vertical_scrollbar, self.virtual_size.height / (8 * self.size.height or 1)
        if abs(new_value - bar.position) >= step or new_value in (0, self.max_scroll_y):
            bar.position = new_value
        if self.top != self._drawn_top:
            self.redraw()

    def watch_has_focus(self, _has_focus: bool) -> None:
        super().watch_has_focus(_has_focus)
        self.redraw()

    def as_text(self, width: int = _COPY_WIDTH) -> str:
        """All of it, not just what is in view."""
        rows = (part for index in range(self.count()) for part in self.row(index, width))
        lines = (*self.head(width), *rows, *self.foot(width))
        return "\n".join(each.plain.rstrip() for each in lines).strip("\n") + "\n"

    def draw(self, width: int, height: int) -> list[Text]:
        inner, count = width - _MARGINS, self.count()
        self.cursor = max(0, min(self.cursor, count - 1))
        head, foot = self.head(inner), self.foot(inner)
        if len(head) + len(foot) >= height:
            foot = []
        space = max(height - len(head) - len(foot), 1)
        self._head_height = len(head)
        self._row_height = len(self.row(self.cursor, inner)) if count else 1
        self.room = max(space // self._row_height, 1)
        # The widget scrolls by one for each row that does not fit.
        self.virtual_size = Size(0, height + count - self.room if count > self.room else 0)
        body = (
            self._visible_rows(inner) if count else self.centred(self.placeholder(), width, space)
        )
        blank = [Text()] * (space - len(body))
        return [*(line(" ", x) for x in head), *body, *blank, *(line(" ", x) for x in foot)]

    def _visible_rows(self, width: int) -> list[Text]:
        top = self.top
        if self._scrolled_to != (self.cursor, self.room):  # Otherwise the mouse has scrolled.
            self._scrolled_to = self.cursor, self.room
            top = min(max(top, self.cursor - self.room + 1), self.cursor)
        self._drawn_top = top
        self.scroll_to_row(top)
        lines = []
        for index in range(self.top, min(self.top + self.room, self.count())):
            marked = index == self.cursor and self.marks_cursor()
            for part in self.row(index, width):
                lines.append(line(("▌" if marked else " ", "primary"), fitted(part, width)))
                if marked:
                    lines[-1].stylize_before("cursor" if self.has_focus else "resting-cursor")
        return lines


class Reader(Listing):
    """Long text to scroll through. Lines are made as they are needed, so size costs no time."""

    def __init__(self) -> None:
        super().__init__()
        self._source: Callable[[int], Iterable[Text]] = lambda _: ()
        self._message = Text()
        self._made_for: Hashable = None
        self._lines: list[Text] = []
        self._coming: Iterator[Text] = iter(())

    def show(self, source: Callable[[int], Iterable[Text]]) -> None:
        """`source` gives the lines for a width."""
        self._source, self._made_for = source, None
        self.scroll_to_row(0)
        self.redraw()

    def say(self, message: Text) -> None:
        self._message = message
        self.show(lambda _: ())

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
        self.scroll_to_row(self.top + rows)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self.room)

    def action_first(self) -> None:
        self.scroll_to_row(0)

    def action_last(self) -> None:
        self._lines += islice(self._coming, _READ_TO_END)
        self.draw(*self.size)
        self.scroll_to_row(self.count())

    def draw(self, width: int, height: int) -> list[Text]:
        if self._made_for != (width, self.app.theme):
            self._made_for, self._lines = (width, self.app.theme), []
            self._coming = iter(self._source(width - _MARGINS))
        self._lines += islice(self._coming, max(self.top + height + _READ_AHEAD - self.count(), 0))
        self.cursor = self.top
        return super().draw(width, height)
