"""A widget that is a list of lines, drawn again only when it is told to or changes size."""

from rich.console import RenderableType
from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from genretui.ui.drawing.palette import Palette, palette_of

_LEAST = Size(16, 3)
"""Anything smaller is drawn at this size, and cut."""


class Canvas(Widget):
    ALLOW_SELECT = False

    _drawn: tuple[Size, Palette, list[Strip]] | None = None

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False

    def draw(self, width: int, height: int) -> list[Text]:
        raise NotImplementedError

    @property
    def palette(self) -> Palette:
        return palette_of(self.app)

    def redraw(self) -> None:
        self._drawn = None
        self.refresh()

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

    def render_line(self, y: int) -> Strip:
        size = self.size
        if self._drawn is None or self._drawn[:2] != (size, self.palette):
            lines = self.draw(max(size.width, _LEAST.width), max(size.height, _LEAST.height))
            self._drawn = size, self.palette, [self._strip(line, size.width) for line in lines]
        strips = self._drawn[2]
        return strips[y] if y < len(strips) else Strip.blank(size.width, self.rich_style)

    def _strip(self, line: Text, width: int) -> Strip:
        # Assembling turns the line's own style into a span, which `render` would skip.
        strip = Strip(Text.assemble(line).render(self.app.console))
        return strip.adjust_cell_length(width).apply_style(self.rich_style)
