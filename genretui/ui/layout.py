"""Which panes are on screen, given the terminal's size and what was last asked for."""

from dataclasses import dataclass

from textual.geometry import Size

_WIDE = Size(110, 30)
_UPPER = ("Neighbours", "Pages")
_LOWER = ("Evaluation", "Map", "Genres", "Insights")


@dataclass
class Arrangement:
    focused: str = "Artists"
    zoomed: bool = False
    upper: str = _UPPER[0]
    lower: str = _LOWER[0]
    beside: str = _UPPER[0]
    """The pane next to the list on a small terminal."""

    def focus(self, name: str) -> None:
        self.focused = name
        if name in _LOWER:
            self.lower = name
        elif name != "Artists":
            self.beside = name
            self.upper = name if name in _UPPER else self.upper

    def shown(self, size: Size) -> tuple[str, ...]:
        if self.zoomed:
            return (self.focused,)
        if size.width >= _WIDE.width and size.height >= _WIDE.height:
            return ("Artists", self.upper, self.lower, "Crawl")
        if self.focused in _LOWER or size.width < 60:
            return (self.focused,)
        return ("Artists", self.beside)
