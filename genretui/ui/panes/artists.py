"""The list of artists. Its cursor decides whom the other panes are about."""

from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual.signal import Signal

from genretui.core.artists import Artist
from genretui.ui.dialogs import editing
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import ListPane, Place
from genretui.ui.state.artists import KINDS, ORDERS, Filter
from genretui.ui.widgets.genres import label_text
from genretui.ui.widgets.text import cell, fitted, hint, line, span, spread, widest

_ROOMY = 44
"""The width from which page counts are shown."""


class ArtistsPane(ListPane):
    NAME = "Artists"
    PLACE = Place.LIST
    BINDINGS: ClassVar[Bindings] = [
        key("enter,right,l", "open", "Go to the artist's neighbours"),
        key(
            "f", "next_kind", "Show all, or the misclassified, unlabelled or short of pages", "Show"
        ),
        key("s", "next_order", "Sort by name, genre, pages or confidence", "Sort"),
        key("n", "rename", "Rename the artist, or merge it into another"),
        key("d,delete", "remove", "Remove the artist"),
    ]

    def signals(self) -> Iterable[Signal[None]]:
        return self.artists.changed, self.artists.selected, self.app.crawler.questions_changed

    def reload(self) -> None:
        self.cursor = self.artists.cursor
        self._genre_width = widest(self.artists.genres, 9, 30)
        self.redraw()

    def cursor_moved(self) -> None:
        self.artists.select_at(self.cursor)

    def marks_cursor(self) -> bool:
        return self.artists.listed[self.cursor] is self.artists.current

    def heading(self) -> str:
        return f"Artists by {self.artists.order}" if self.artists.order in ORDERS[1:] else "Artists"

    def caption(self) -> str:
        return f"{self.cursor + 1:,} of {self.count():,}" if self.count() else ""

    def head(self, width: int) -> list[Text]:
        wanted = self.artists.filter
        filters = " · ".join(filter(None, (wanted.kind, wanted.query and f"/{wanted.query}")))
        return [spread(span(filters, "accent"), hint("`esc`"), width)] if filters else []

    def count(self) -> int:
        return len(self.artists.listed)

    def row(self, index: int, width: int) -> list[Text]:
        artist = self.artists.listed[index]
        figure = self._figure(artist, width)
        room = width - figure.cell_len - 3
        genres = min(self._genre_width, room * 4 // 9)
        name = cell(artist.name, room - genres, "" if artist.pages else "muted")
        sign = ("✗" if self.artists.is_misclassified(artist) else " ", "bad")
        if artist.name in self.app.crawler.question_about:
            sign = ("!", "key")
        return [
            line(name, " ", fitted(label_text(self.artists, artist), genres), figure, " ", sign)
        ]

    def _figure(self, artist: Artist, width: int) -> Text:
        if self.artists.order == "confidence":
            answer = self.artists.answer_for(artist)
            sure = f"{answer.confidence:.0%}" if answer and answer.confidence else ""
            return span(f"{sure:>5}", "muted")
        short = self.artists.filter.kind == "short of pages"
        if width >= _ROOMY or self.artists.order == "pages" or short:
            return span(f" {artist.pages:>2}", "muted")
        return Text()

    def placeholder(self) -> Text:
        return hint("No artist matches.\n`esc` shows them all.")

    def action_open(self) -> None:
        self.move_to(self.cursor)
        self.go_to("Neighbours")

    def action_next_kind(self) -> None:
        wanted = self.artists.filter
        self.artists.set_filter(Filter(wanted.query, _after(wanted.kind, ("", *KINDS))))

    def action_next_order(self) -> None:
        self.artists.set_order(_after(self.artists.order, ORDERS))

    def action_rename(self) -> None:
        if self.count() and (artist := self.artists.current):
            self.app.push_screen(editing.rename_artist(self.app.editor, self.artists, artist))

    def action_remove(self) -> None:
        if self.count() and (artist := self.artists.current):
            self.app.push_screen(editing.remove_artist(self.app.editor, artist))


def _after(current: str, choices: tuple[str, ...]) -> str:
    return choices[(choices.index(current) + 1) % len(choices) if current in choices else 0]
