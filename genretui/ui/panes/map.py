"""The artists in two dimensions, with the genres, the current artist and those like it named."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import product
from math import hypot
from typing import ClassVar

from rich.cells import cell_len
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
from genretui.ui.widgets.text import cell, line, span, styled, widest

Spot = tuple[int, int]

# Eleven, so that shape and colour together tell many genres apart, and shape alone a few.
_SHAPES = "●▲■◆▼○△□◇+×"
_UNSURE = "•"
_AROUND = sorted(product(range(-6, 7), range(-2, 3)), key=lambda step: hypot(step[0] / 2, step[1]))
_SIDEWAYS_COST = 3
_MOST_ZOOM = 256
_NUMBERED = 9
_LONGEST_NAME = 20
_CELLS_A_NAME = 20
"""With fewer cells for each point in view, only the current artist and those like it are named."""


class Plot:
    """A grid of cells, on which names are written wherever they find room."""

    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        self._pieces: dict[Spot, Text] = {}
        self._marks: set[Spot] = set()
        self._reserved: set[Spot] = set()

    def holds(self, spot: Spot) -> bool:
        return 0 <= spot[0] < self._width and 0 <= spot[1] < self._height

    def mark(self, spot: Spot, mark: Text) -> None:
        self._pieces[spot] = mark
        self._marks.add(spot)

    def shows_mark(self, spot: Spot) -> bool:
        """False once a badge or a name has covered it."""
        return spot in self._pieces and spot not in self._reserved

    def badge(self, spot: Spot, badge: Text) -> Spot | None:
        """In the nearest cell with no badge on or beside it, as digits that touch read as one."""
        for right, down in _AROUND if self.holds(spot) else ():
            place = x, y = spot[0] + right, spot[1] + down
            if self.holds(place) and not {(x - 1, y), place, (x + 1, y)} & self._reserved:
                for beside in (x - 1, y), (x + 1, y):
                    self._pieces.pop(beside, None)
                self._pieces[place] = badge
                self._reserved.add(place)
                return place
        return None

    def name(self, spot: Spot, name: Text, *, rows: int = 0) -> bool:
        """Beside the spot, or centred up to `rows` above or below it. Only a name that may leave
        its row may cover plain marks, and it covers as few as it can."""
        (x, y), size = spot, name.cell_len
        places: list[tuple[int, int, Spot, set[Spot]]] = []
        starts = [(x + 2, y), (x - size - 1, y)]
        centred = max(1, min(x - size // 2, self._width - size - 1))
        starts += [(centred, y + n * way) for n in range(1, rows + 1) for way in (-1, 1)]
        for left, top in starts:
            cells = {(column, top) for column in range(left - 1, left + size + 1)}
            if all(map(self.holds, cells)) and not cells & self._reserved:
                places.append((len(cells & self._marks), len(places), (left, top), cells))
        if not places or (min(places)[0] and not rows):
            return False
        _, _, start, cells = min(places)
        for covered in cells:
            self._pieces.pop(covered, None)
        self._pieces[start] = name
        self._reserved |= cells
        return True

    def lines(self) -> list[Text]:
        lines, ends = [Text() for _ in range(self._height)], [0] * self._height
        for (x, y), piece in sorted(self._pieces.items()):
            lines[y].append(" " * (x - ends[y])).append_text(piece)
            ends[y] = x + piece.cell_len
        return [
            each.append(" " * (self._width - end)) for each, end in zip(lines, ends, strict=True)
        ]


class MapPane(AsyncPane, Canvas, can_focus=True):
    NAME = "Map"
    BINDINGS: ClassVar[Bindings] = [
        key("left,h", "step(-1, 0)", "To the nearest artist on the left"),
        key("right,l", "step(1, 0)", "To the nearest artist on the right"),
        key("up,k", "step(0, -1)", "To the nearest artist above"),
        key("down,j", "step(0, 1)", "To the nearest artist below"),
        key("plus,equals_sign", "zoom(2)", "Zoom in on the current artist", "Zoom in"),
        key("minus", "zoom(0.5)", "Zoom out", "Zoom out"),
        key("space", "next_here", "To the next artist in the same cell", "Same cell"),
        key("enter", "open", "Go to the artist's neighbours", "Neighbours"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._places: dict[str, tuple[float, float]] = {}
        """From 0 to 1, but for a few outliers."""
        self._near: list[str] = []
        self._zoom = 1
        self._corner: Spot | None = None
        """Of the part in view."""
        self._placed_for: object = None
        self._spots: dict[str, Spot] = {}
        self._crowds: dict[Spot, list[str]] = {}
        self._genres: dict[Spot, str | None] = {}
        """The commonest in each cell."""
        self._labelled: set[Spot] = set()
        """The cells in which some artist has a genre of the user's."""

    def signals(self) -> Iterable[Signal[None]]:
        return *super().signals(), self.artists.selected, self.app.neighbours.changed

    def depends_on(self) -> object:
        """Labels do not move a point."""
        return self.artists.pages, list(self.artists.by_name), self.app.models.settings

    async def ask(self) -> None:
        self._places = _scaled(await self.app.models.ask(lambda analysis: analysis.map()))
        self._placed_for = None

    def reload(self) -> None:
        spawn(self, self._find_neighbours, replacing="neighbours")
        self.redraw()

    async def _find_neighbours(self) -> None:
        if artist := self.artists.current:
            found = await self.app.neighbours.find(Query(artist.name))
            self._near = [each.artist for each in found.neighbours[:_NUMBERED]] if found else []
            self.redraw()

    def heading(self) -> str:
        around = f" around {self.artists.current.name}" if self.artists.current else ""
        return f"Map{around}{f', ×{self._zoom}' if self._zoom > 1 else ''}"

    def caption(self) -> str:
        return super().caption() or ("digits mark the most similar" if self._places else "")

    def as_text(self) -> str:
        return "".join(f"{each.plain.rstrip()}\n" for each in self.draw(*self.size))

    def draw(self, width: int, height: int) -> list[Text]:
        if not self._places:
            return self.centred(self.waiting_text(self.problem), width, height)
        legend_width = max(min(width // 4, 30), 12)
        plot_width = max(width - legend_width - 5, 2)
        self._place(plot_width, height)
        legend = [*self._legend(legend_width, height), *[Text()] * height]
        rows = self._plot(plot_width, height).lines()
        return [line(" ", row, (" │ ", "faint"), legend[y]) for y, row in enumerate(rows)]

    def _place(self, width: int, height: int) -> None:
        """Spots are on the whole map, which is `zoom` times the size of the part in view."""
        artists, wide, high = self.artists, width * self._zoom, height * self._zoom
        if self._placed_for != (conditions := (wide, high, artists.revision, id(artists.answers))):
            self._placed_for, self._spots, crowds = conditions, {}, defaultdict(list)
            for name, (x, y) in self._places.items():
                if name in artists.by_name:
                    self._spots[name] = _cell_at(x, wide), _cell_at(y, high)
                    crowds[self._spots[name]].append(name)
            self._crowds = dict(crowds)
            self._labelled = {x for name, x in self._spots.items() if artists.by_name[name].genres}
            self._genres = {
                spot: Counter(artists.genre_of(artists.by_name[x]) for x in names).most_common(1)[
                    0
                ][0]
                for spot, names in crowds.items()
            }
        x, y = self._here or (wide // 2, high // 2)
        left, top = self._corner or (-width, -height)
        if not (left <= x < left + width and top <= y < top + height):
            left, top = x - width // 2, y - height // 2
        self._corner = max(0, min(left, wide - width)), max(0, min(top, high - height))

    def _in_view(self, spot: Spot) -> Spot:
        left, top = self._corner or (0, 0)
        return spot[0] - left, spot[1] - top

    def _plot(self, width: int, height: int) -> Plot:
        plot, marks = Plot(width, height), {x: self._mark(x) for x in {*self._genres.values()}}
        seen = {x: spot for spot in self._crowds if plot.holds(x := self._in_view(spot))}
        by_genre = defaultdict(list)
        for place, spot in seen.items():
            genre = self._genres[spot]
            unsure = span(_UNSURE, genre_style(self.artists, genre))
            plot.mark(place, marks[genre] if spot in self._labelled or not genre else unsure)
            by_genre[genre].append(place)
        current = self.artists.current.name if self.artists.current else ""
        badges = {}
        for number, name in enumerate([current, *self._near]):
            if at := self._spots.get(name):
                badges[name] = here = plot.badge(self._in_view(at), self._badge(name, number))
                if here and not number:
                    plot.name(here, styled(_short(name), "key"), rows=1)
        for genre, places in sorted(by_genre.items(), key=lambda pair: -len(pair[1])):
            if genre and len(places) > 2:
                title = styled(_short(genre, genre_style(self.artists, genre)), "bold underline")
                plot.name(_middle(places), title, rows=3)
        for name, badge in badges.items():
            if badge and name != current:
                plot.name(badge, _short(name))
        for place, spot in seen.items() if len(seen) * _CELLS_A_NAME <= width * height else ():
            if (names := self._crowds[spot])[0] not in badges and plot.shows_mark(place):
                more = f" +{len(names) - 1}" if len(names) > 1 else ""
                plot.name(place, _short(names[0], "muted").append(more, "muted"))
        return plot

    def _mark(self, genre: str | None) -> Text:
        rank = self.artists.genre_ranks.get(genre or "")
        shape = "·" if rank is None else _SHAPES[rank % len(_SHAPES)]
        shape = _UNSURE if genre and genre not in self.artists.genres else shape
        return span(shape, genre_style(self.artists, genre))

    def _badge(self, name: str, number: int) -> Text:
        """The current artist is number 0."""
        artist = self.artists.by_name.get(name)
        style = genre_style(self.artists, self.artists.genre_of(artist) if artist else None)
        return styled(span(str(number), style) if number else span("@", "key"), "reverse bold")

    def _legend(self, width: int, height: int) -> list[Text]:
        """The current artist, who shares its cell and who is like it; then the largest genres."""
        lines, sizes = [], Counter(filter(None, self._genres.values()))
        if (here := self._here) and (current := self.artists.current):
            lines.append(
                line(self._badge(current.name, 0), " ", cell(current.name, width - 2, "bold"))
            )
            if others := [name for name in self._crowds[here] if name != current.name]:
                more = f" +{len(others) - 1:,}" if len(others) > 1 else ""
                other = cell(others[0], widest(others[:1], 1, width - 7 - len(more)))
                lines.append(styled(line("  with ", other, more), "muted"))
            room = max(height - len(lines) - min(len(sizes), 4) - 1, 0)
            for number, name in enumerate(self._near[:room], 1):
                lines.append(line(self._badge(name, number), " ", cell(name, width - 2)))
            lines.append(Text())
        if len(self._labelled) < len(self._crowds):
            lines.append(cell(f"{_UNSURE} not your label", width, "muted"))
        for genre, _ in sizes.most_common():
            name_text = cell(genre, width - 2, genre_style(self.artists, genre))
            lines.append(line(self._mark(genre), " ", name_text))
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

        if ahead := [s for s in self._crowds if (s[0] - x) * right + (s[1] - y) * down > 0]:
            self.artists.select(self._crowds[min(ahead, key=cost)][0])

    def action_next_here(self) -> None:
        if (here := self._here) and (current := self.artists.current):
            crowd = self._crowds[here]
            self.artists.select(crowd[(crowd.index(current.name) + 1) % len(crowd)])

    def action_zoom(self, factor: float) -> None:
        self._zoom, self._corner = max(1, min(int(self._zoom * factor), _MOST_ZOOM)), None
        self.invalidate()

    def on_mouse_scroll_up(self) -> None:
        self.action_zoom(2)

    def on_mouse_scroll_down(self) -> None:
        self.action_zoom(0.5)

    def on_click(self, event: events.Click) -> None:
        if self._crowds and (at := event.get_content_offset(self)):

            def distance(spot: Spot) -> float:
                x, y = self._in_view(spot)
                return hypot((x + 1 - at.x) / 2, y - at.y)

            self.artists.walk_to(self._crowds[min(self._crowds, key=distance)][0])

    def action_open(self) -> None:
        self.go_to("Neighbours")


def _scaled(points: list[Point]) -> dict[str, tuple[float, float]]:
    """A few far outliers fall outside, so that they do not squeeze all the rest."""

    def scale(values: list[float]) -> list[float]:
        ordered, trim = sorted(values) or [0], len(values) // 200
        low, high = ordered[trim], ordered[-1 - trim]
        return [(value - low) / ((high - low) or 1) for value in values]

    places = zip(scale([p.x for p in points]), scale([-p.y for p in points]), strict=True)
    return dict(zip((point.artist for point in points), places, strict=True))


def _cell_at(share: float, cells: int) -> int:
    return min(max(int(share * cells), 0), cells - 1)


def _middle(spots: list[Spot]) -> Spot:
    """The spot nearest the median, which a few strays do not pull away from the cluster."""
    x, y = (sorted(values)[len(spots) // 2] for values in zip(*spots, strict=True))
    return min(spots, key=lambda spot: hypot((spot[0] - x) / 2, spot[1] - y))


def _short(name: str, style: str = "") -> Text:
    return cell(name, min(cell_len(name), _LONGEST_NAME), style)
