"""The list of artists. Its cursor decides whom the other panes are about."""

from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual.signal import Signal

from genretui.core.artists import Artist
from genretui.report.sheets import percent
from genretui.ui.dialogs import editing
from genretui.ui.keys import Bindings, cycled, key
from genretui.ui.panes.pane import ListPane, Place
from genretui.ui.state.artists import KINDS, ORDERS, Filter
from genretui.ui.widgets.genres import label_text
from genretui.ui.widgets.text import cell, fitted, hint, line, span, spread, styled

_WITH_CONFIDENCE, _WITH_PAGES, _WITH_STYLES = 34, 50, 72
"""The widths from which these columns are shown."""
_LONGEST_NAME = 30


class ArtistsPane(ListPane):
    NAME = "Artists"
    PLACE = Place.LIST
    BINDINGS: ClassVar[Bindings] = [
        key("enter,right,l", "open", "Go to the artist's neighbours"),
        key(
            "f",
            "next_kind",
            "Show only the misclassified, unlabelled, guessed or short of pages",
            "Show",
        ),
        key("s", "next_order", "Sort by name, genre, pages or confidence", "Sort"),
        key("space", "mark", "Mark the artist, so that t or p acts on several at once", "Mark"),
        key("asterisk", "mark_all", "Mark all the listed artists, or none"),
        key("n", "rename", "Rename the artist, or merge it into another"),
        key("d,delete", "remove", "Remove the artist"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._drawn: dict[tuple[int, int], Text] = {}
        """By index and width. A move of the cursor then builds one row, not all in view."""

    def on_mount(self) -> None:
        for signal in (self.artists.changed, self.app.crawler.questions_changed):
            signal.subscribe(self, lambda _: self._drawn.clear(), immediate=True)

    def signals(self) -> Iterable[Signal[None]]:
        return self.artists.changed, self.artists.selected, self.app.crawler.questions_changed

    def reload(self) -> None:
        self.cursor = self.artists.cursor
        self.redraw()

    def move_to(self, index: int) -> None:
        self.artists.select_at(index)
        self.cursor = self.artists.cursor
        self.invalidate()

    def marks_cursor(self) -> bool:
        return self.artists.listed[self.cursor] is self.artists.current

    def heading(self) -> str:
        return f"Artists by {self.artists.order}" if self.artists.order in ORDERS[1:] else "Artists"

    def caption(self) -> str:
        return f"{self.cursor + 1:,} of {self.count():,}" if self.count() else ""

    def head(self, width: int) -> list[Text]:
        wanted = self.artists.filter
        marked = f"{len(self.artists.marked):,} marked: t tags them" if self.artists.marked else ""
        filters = " · ".join(
            filter(None, (wanted.kind, wanted.query and f"/{wanted.query}", marked))
        )
        return [spread(span(filters, "accent"), hint("`esc`"), width)] if filters else []

    def count(self) -> int:
        return len(self.artists.listed)

    def row(self, index: int, width: int) -> list[Text]:
        if (index, width) not in self._drawn:
            self._drawn[index, width] = self._artist_line(index, width)
        return [self._drawn[index, width]]

    def _artist_line(self, index: int, width: int) -> Text:
        artists, artist = self.artists, self.artists.listed[index]
        figures = self._figures(artist, width)
        room = width - figures.cell_len - 3
        genres = max(
            min(artists.usual_label_width, room * 11 // 20),
            min(artists.label_width, room - _LONGEST_NAME),
        )
        names = min(room - genres, _LONGEST_NAME)
        with_styles = width >= _WITH_STYLES and artists.mostly_unlabelled
        genres = genres if with_styles else room - names
        styles = ", ".join(answer.styles if (answer := artists.answer_for(artist)) else ())
        name = span(artist.name, "" if artist.pages else "muted")
        if artist.name in artists.marked:
            name = styled(line("● ", name), "accent")
        sign = ("✗" if artists.is_misclassified(artist) else " ", "bad")
        if artist.name in self.app.crawler.question_about:
            sign = ("!", "key")
        label = fitted(label_text(artists, artist), genres)
        rest = cell(f"  {styles}", room - names - genres, "muted")
        return line(fitted(name, names), " ", label, figures, rest, " ", sign)

    def _figures(self, artist: Artist, width: int) -> Text:
        """Confidence is shown for predictions, and for labelled artists only to sort by it."""
        artists, figures = self.artists, ""
        by_confidence = artists.order == "confidence"
        predictions = artists.mostly_unlabelled or artists.filter.kind == "unlabelled"
        if by_confidence or (predictions and width >= _WITH_CONFIDENCE):
            answer = artists.answer_for(artist) if by_confidence or not artist.all_genres else None
            sure = answer.confidence if answer and answer.predicted else None
            figures += f"{'' if sure is None else percent(sure, 0):>5}"
        if (
            artists.order == "pages"
            or artists.filter.kind == "short of pages"
            or width >= _WITH_PAGES
        ):
            figures += f"{artist.pages:>3} p."
        return span(figures, "muted")

    def placeholder(self) -> Text:
        return hint("No artist matches.\n`esc` shows them all.")

    def action_open(self) -> None:
        self.move_to(self.cursor)
        self.go_to("Neighbours")

    def action_next_kind(self) -> None:
        wanted = self.artists.filter
        self.artists.set_filter(Filter(wanted.query, cycled(("", *KINDS), wanted.kind)))

    def action_next_order(self) -> None:
        self.artists.set_order(cycled(ORDERS, self.artists.order))

    def action_mark(self) -> None:
        self.artists.toggle_marks(self.artists.listed[self.cursor : self.cursor + 1])
        self.action_move(1)

    def action_mark_all(self) -> None:
        self.artists.toggle_marks(self.artists.listed)

    def action_rename(self) -> None:
        if self.count() and (artist := self.artists.current):
            self.app.push_screen(editing.rename_artist(self.app.editor, self.artists, artist))

    def action_remove(self) -> None:
        if self.count() and (artist := self.artists.current):
            self.app.push_screen(editing.remove_artist(self.app.editor, artist))
