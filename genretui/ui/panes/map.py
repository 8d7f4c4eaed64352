"""The artists in two dimensions, with the current one and its neighbours marked."""

from collections import defaultdict
from collections.abc import Iterable
from math import hypot
from statistics import mode
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.signal import Signal

from genretui.core.results import Point
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import AsyncPane
from genretui.ui.state.neighbours import Query
from genretui.ui.state.tasks import spawn
from genretui.ui.widgets.genres import genre_style
from genretui.ui.widgets.lines import Canvas
from genretui.ui.widgets.text import (
    cell,
    line,
    span,
    styled,
    widest,
)

Spot = tuple[int, int]

# Eleven, so that shape and colour together tell many genres apart, and shape alone a few.
_SHAPES = "●▲■◆▼○△□◇+×"
_SIDEWAYS_COST = 3


class MapPane(AsyncPane, Canvas, can_focus=True):
    NAME = "Map"
    BINDINGS: ClassVar[Bindings] = [
        key("left,h", "step(-1, 0)", "To the nearest artist on the left"),
        key("right,l", "step(1, 0)", "To the nearest artist on the right"),
        key("up,k", "step(0, -1)", "To the nearest artist above"),
        key("down,j", "step(0, 1)", "To the nearest artist below"),
        key("enter", "open", "Go to the artist's neighbours", "Neighbours"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._points: list[Point] = []
        self._near: list[str] = []
        self._plot_size: Spot | None = None
        self._spots: dict[str, Spot] = {}
        self._occupants: dict[Spot, Point] = {}

    async def ask(self) -> None:
        self._points = await self.app.models.ask(lambda analysis: analysis.map())
        self._plot_size = None

    def signals(self) -> Iterable[Signal[None]]:
        return *super().signals(), self.artists.selected, self.app.neighbours.changed

    def reload(self) -> None:
        spawn(self, self._find_neighbours, replacing="neighbours")
        self.redraw()

    async def _find_neighbours(self) -> None:
        if artist := self.artists.current:
            found = await self.app.neighbours.find(Query(artist.name, self.app.models.k))
            self._near = [each.artist for each in found.neighbours] if found else []
            self.redraw()

    def heading(self) -> str:
        return f"Map around {self.artists.current.name}" if self.artists.current else self.NAME

    def caption(self) -> str:
        return super().caption() or ("digits mark the neighbours" if self._points else "")

    def as_text(self) -> str:
        return "".join(f"{each.plain.rstrip()}\n" for each in self.draw(*self.size))

    def draw(self, width: int, height: int) -> list[Text]:
        if not self._points:
            return self.centred(self.waiting_text(self.problem), width, height)
        legend_width = widest(self.artists.genres, 10, width // 5) + 3
        plot_width = max(width - legend_width - 4, 2)
        self._place(plot_width, max(height, 2))
        legend = self._legend(legend_width, height)
        return [
            line(" ", row, (" │ ", "faint"), legend[y] if y < len(legend) else "")
            for y, row in enumerate(self._plot(plot_width, height))
        ]

    def _place(self, width: int, height: int) -> None:
        if self._plot_size == (width, height):
            return
        self._plot_size = width, height
        across = _scaled([point.x for point in self._points], width)
        down = _scaled([-point.y for point in self._points], height)
        crowds: defaultdict[Spot, list[Point]] = defaultdict(list)
        self._spots = {}
        for point, spot in zip(self._points, zip(across, down, strict=True), strict=True):
            self._spots[point.artist] = spot
            crowds[spot].append(point)
        self._occupants = {spot: _typical(crowd) for spot, crowd in crowds.items()}

    def _plot(self, width: int, height: int) -> list[Text]:
        marks = {genre: self._mark(genre) for genre in (*self.artists.genres, None)}
        grid: list[list[str | Text | tuple[str, str]]] = [
            [" "] * width for _ in range(max(height, 2))
        ]
        for (x, y), point in self._occupants.items():
            grid[y][x] = marks.get(point.genre, marks[None])
        for rank, name in reversed(list(enumerate(self._near, 1))):
            if (spot := self._spots.get(name)) and (artist := self.artists.by_name.get(name)):
                style = genre_style(self.artists, next(iter(artist.all_genres), None))
                badge = str(rank) if rank < 10 else "*"
                grid[spot[1]][spot[0]] = styled(span(badge, style), "reverse bold")
        if spot := self._here:
            grid[spot[1]][spot[0]] = styled(span("@", "key"), "reverse")
        return [line(*row) for row in grid]

    def _mark(self, genre: str | None) -> tuple[str, str]:
        rank = self.artists.genre_ranks.get(genre or "")
        return "·" if rank is None else _SHAPES[rank % len(_SHAPES)], genre_style(
            self.artists, genre
        )

    def _legend(self, width: int, height: int) -> list[Text]:
        """The current artist and its neighbours, then the genres, largest first."""
        lines = []
        if self._here and self.artists.current:
            name = cell(self.artists.current.name, width - 2, "bold")
            lines.append(line(styled(span("@", "key"), "reverse"), " ", name))
            for rank, name_ in enumerate(
                self._near[: min(9, max(height - len(self.artists.genres) - 2, 0))], 1
            ):
                lines.append(line((f"{rank} ", "muted"), cell(name_, width - 2)))
            lines.append(Text())
        genres = sorted(self.artists.genres, key=lambda genre: -self.artists.genres[genre])
        lines += [
            line(self._mark(x), " ", cell(x, width - 2, genre_style(self.artists, x)))
            for x in genres
        ]
        if len(lines) > height:
            lines[height - 1 :] = [span(f"and {len(lines) - height + 1} more", "muted")]
        return lines

    @property
    def _here(self) -> Spot | None:
        return self._spots.get(self.artists.current.name) if self.artists.current else None

    def action_step(self, right: int, down: int) -> None:
        x, y = self._here or (0, 0)

        def cost(spot: Spot) -> float:
            across, along = (spot[0] - x) / 2, spot[1] - y  # A cell is twice as tall as wide.
            return hypot(
                across * (_SIDEWAYS_COST if down else 1), along * (1 if down else _SIDEWAYS_COST)
            )

        ahead = [s for s in self._occupants if (s[0] - x) * right + (s[1] - y) * down > 0]
        if ahead:
            self.artists.select(self._occupants[min(ahead, key=cost)].artist)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if self._occupants and (at := event.get_content_offset(self)):
            spot = min(self._occupants, key=lambda s: hypot((s[0] + 1 - at.x) / 2, s[1] - at.y))
            self.artists.walk_to(self._occupants[spot].artist)

    def action_open(self) -> None:
        self.go_to("Neighbours")


def _scaled(values: list[float], cells: int) -> list[int]:
    """A few far outliers are drawn at the edge, so that they do not squeeze all the rest."""
    ordered, trim = sorted(values), len(values) // 200
    low, high = ordered[trim], ordered[-1 - trim]
    scale = (cells - 1) / ((high - low) or 1)
    return [min(max(round((value - low) * scale), 0), cells - 1) for value in values]


def _typical(crowd: list[Point]) -> Point:
    if len(crowd) < 3:
        return crowd[0]
    commonest = mode(point.genre for point in crowd)
    return next(point for point in crowd if point.genre == commonest)
