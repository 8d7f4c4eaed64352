"""A widget that is a list of lines. Only those that have changed are painted again."""

from collections.abc import Hashable

from rich.console import RenderableType
from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from genretui.ui.drawing.palette import Palette, palette_of

_LEAST = Size(16, 3)
"""Anything smaller is drawn at this size, and cut."""


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._drawn_for: tuple[Size, Palette, Style] | None = None
        self._strips: list[Strip] = []
        self._strips_by_content: dict[Hashable, Strip] = {}
        self._stale = False

    def draw(self, width: int, height: int) -> list[Text]:
        raise NotImplementedError

    @property
    def palette(self) -> Palette:
        return palette_of(self.app)

    def redraw(self) -> None:
        """Soon, and once however often it is asked for."""
        if not self._stale:
            self._stale = self.call_later(self._catch_up)

    def wrapped(self, text: Text, width: int, most: int | None = None) -> list[Text]:
        lines = list(text.wrap(self.app.console, max(width, 2), overflow="fold"))
        if most and len(lines) > most:
            last = lines[most - 1]
            last.rstrip()
            last.truncate(width - 1)
            return [*lines[: most - 1], last.append("…")]
        return lines

    def rendered(self, renderable: RenderableType, width: int) -> list[Text]:
        """Any rich renderable, as lines."""
        console = self.app.console
        options = console.options.update(width=width, markup=False, highlight=False)
        return [
            Text.assemble(*((part.text, part.style or "") for part in parts))
            for parts in console.render_lines(renderable, options, pad=False)
        ]

    def render_lines(self, crop: Region) -> list[Strip]:
        if (conditions := (self.size, self.palette, self.rich_style)) != self._drawn_for:
            self._drawn_for, self._strips_by_content = conditions, {}
            self._draw_strips(self.size, self.rich_style)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width)

    def _catch_up(self) -> None:
        self._stale = False
        if self._drawn_for is None or not self.display:
            self._drawn_for = None
            self.refresh()
            return
        (size, _, style), before = self._drawn_for, self._strips
        self._draw_strips(size, style)
        pairs = enumerate(zip(before, self._strips, strict=True))
        if changed := [Region(0, y, size.width, 1) for y, (old, new) in pairs if old is not new]:
            self.refresh(*changed)

    def _draw_strips(self, size: Size, style: Style) -> None:
        lines = self.draw(max(size.width, _LEAST.width), max(size.height, _LEAST.height))
        known = self._strips_by_content
        self._strips, self._strips_by_content = [], {}
        for line in (lines + [Text()] * size.height)[: size.height]:
            content = (line.plain, line.style, *line.spans)
            strip = known.get(content) or self._strip(line, size.width, style)
            self._strips.append(strip)
            self._strips_by_content[content] = known[content] = strip

    def _strip(self, line: Text, width: int, style: Style) -> Strip:
        # Assembling turns the line's own style into a span; `render` would skip it.
        strip = Strip(Text.assemble(line).render(self.app.console))
        return strip.adjust_cell_length(width).apply_style(style)
