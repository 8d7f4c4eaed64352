"""The list of artists. Its cursor decides whom the other panes are about."""

from typing import ClassVar

from rich.text import Text

from genretui.core.artists import Artist
from genretui.ui import dialogs
from genretui.ui.drawing.cells import cell, fitted, line, span, spread, widest
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import Pane
from genretui.ui.state import view
from genretui.ui.state.crawler import names_in
from genretui.ui.state.hub import Topic
from genretui.ui.state.session import Session

_ROOMY = 44
"""The width from which page counts are shown."""
_LEAST_GENRE = 5


class ArtistsPane(Pane):
    NAME = "Artists"
    FOLLOWS = Topic.ARTISTS | Topic.CURSOR | Topic.VIEW | Topic.RESULTS | Topic.QUESTIONS
    BINDINGS: ClassVar[Bindings] = [
        key("enter,right,l", "open", "Go to the artist's neighbours"),
        key(
            "f", "next_kind", "Show all, or the misclassified, unlabelled or short of pages", "Show"
        ),
        key("s", "next_order", "Sort by name, genre, pages or confidence", "Sort"),
        key("n", "rename", "Rename the artist, or merge it into another"),
        key("d,delete", "remove", "Remove the artist"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: list[Artist] = []
        self._places: dict[str, int] = {}
        self._in_question: set[str] = set()
        self._genre_width = 0

    def follow(self, news: Topic) -> None:
        listed_before = self.roster.current is None or self.roster.current.name in self._places
        if news != Topic.CURSOR:
            self._list_artists()
        current = self.roster.current
        place = self._places.get(current.name) if current else None
        if Topic.VIEW in news and self._shown and (self.session.view.query or place is None):
            self.move_to(self._places[self.session.view.best_match(self._shown).name])
        elif place is not None:
            if Topic.CURSOR in news:
                self.move_to(place)
            self.cursor = place
        elif listed_before and Topic.CURSOR not in news:
            self.move_to(self.cursor)

    def _list_artists(self) -> None:
        session = self.session
        wanted_pages = session.crawler.settings().pages
        self._shown = session.view.apply(self.roster.artists, session.answers, wanted_pages)
        view.sort(self._shown, session.preferences.order, session.answers)
        self._places = {artist.name: place for place, artist in enumerate(self._shown)}
        self._in_question = {name for each in session.crawler.questions for name in names_in(each)}
        self._genre_width = widest(self.roster.genres, 9, 30)

    def cursor_moved(self) -> None:
        near = self._shown[max(self.cursor - 1, 0) : self.cursor + 2]
        self.roster.adjacent = [artist.name for artist in reversed(near)]
        self.roster.select(self._shown[self.cursor].name)

    def marks_cursor(self) -> bool:
        return self._shown[self.cursor] is self.roster.current

    def heading(self) -> str:
        order = self.session.preferences.order
        return f"Artists by {order}" if order in view.ORDERS[1:] else "Artists"

    def caption(self) -> str:
        return f"{self.cursor + 1:,} of {len(self._shown):,}" if self._shown else ""

    def head(self, width: int) -> list[Text]:
        shown = self.session.view
        filters = " · ".join(filter(None, (shown.kind, shown.query and f"/{shown.query}")))
        if not filters:
            return []
        return [spread(span(filters, self.palette.accent), self.hint("`esc`"), width)]

    def count(self) -> int:
        return len(self._shown)

    def row(self, index: int, width: int) -> list[Text]:
        artist, palette = self._shown[index], self.palette
        figure = self._figure(artist, width)
        room = width - figure.cell_len - 3
        column = room - min(self._genre_width, room * 4 // 9)
        # A long name pushes its genre aside, since the colour still tells the genre.
        name = cell(artist.name, widest([artist.name], column, room - _LEAST_GENRE))
        if not artist.pages:
            name.stylize(palette.muted)
        if artist.name in self._in_question:
            mark = ("!", palette.key)
        else:
            mark = ("✗" if view.is_wrong(artist, self.session.answers) else " ", palette.bad)
        return [
            line(
                name, " ", fitted(self.label_text(artist), room - name.cell_len), figure, " ", mark
            )
        ]

    def _figure(self, artist: Artist, width: int) -> Text:
        order = self.session.preferences.order
        if order == "confidence":
            answer = self.session.answers.get(artist.name)
            sure = f"{answer.confidence:.0%}" if answer and answer.confidence else ""
            return span(f"{sure:>5}", self.palette.muted)
        if width >= _ROOMY or order == "pages" or self.session.view.kind == "short of pages":
            return span(f" {artist.pages:>2}", self.palette.muted)
        return Text()

    def placeholder(self) -> Text:
        return self.hint("No artist matches.\n`esc` shows them all.")

    def action_open(self) -> None:
        self.move_to(self.cursor)
        self.go_to("Neighbours")

    def action_next_kind(self) -> None:
        self.session.show_only(_after(self.session.view.kind, ("", *view.KINDS)))

    def action_next_order(self) -> None:
        self.session.preferences.order = _after(self.session.preferences.order, view.ORDERS)
        self.session.remember()
        self.session.hub.publish(Topic.VIEW)

    def action_rename(self) -> None:
        if self._shown and self.roster.current:
            self.app.push_screen(dialogs.editing.rename_artist(self.session, self.roster.current))

    def action_remove(self) -> None:
        if self._shown and self.roster.current:
            self.app.push_screen(dialogs.editing.remove_artist(self.session, self.roster.current))


def _after(current: str, choices: tuple[str, ...]) -> str:
    return choices[(choices.index(current) + 1) % len(choices) if current in choices else 0]
