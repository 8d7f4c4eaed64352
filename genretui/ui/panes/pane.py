"""What the panes share: a titled border, following the state, and the look of a genre."""

from collections.abc import Sequence
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual.message import Message

from genretui.core.artists import Artist
from genretui.ui.drawing.cells import hint, span
from genretui.ui.drawing.listing import Listing
from genretui.ui.state.hub import Topic
from genretui.ui.state.session import Session


class Pane(Listing):
    NAME: ClassVar[str]
    FOLLOWS: ClassVar[Topic]

    class Wanted(Message):
        """Asks the screen to show and focus the pane of this name."""

        def __init__(self, name: str) -> None:
            super().__init__()
            self.name = name

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.roster = session.roster
        self._unread = self.FOLLOWS
        self._labels = ("", "")

    def follow(self, news: Topic) -> None:
        """Bring the pane's own data up to date. Not called while the pane is hidden."""

    def heading(self) -> str:
        return self.NAME

    def caption(self) -> str:
        """Shown in the bottom border."""
        return ""

    def on_mount(self) -> None:
        self.session.hub.subscribe(self.FOLLOWS, self._hear)

    def reveal(self, shown: bool) -> None:
        self.display = shown
        if shown and self._unread:
            self._hear(self._unread)

    def redraw(self) -> None:
        if (labels := (self.heading(), self.caption())) != self._labels:
            self._labels = labels
            self.border_title, self.border_subtitle = (span(x) if x else None for x in labels)
        super().redraw()

    def go_to(self, pane: str, artist: str | None = None) -> None:
        if artist:
            self.roster.walk_to(artist)
        self.post_message(self.Wanted(pane))

    def genre_style(self, genre: str | None) -> Style:
        return self.palette.genre(self.roster.genre_ranks.get(genre or ""))

    def genres_text(self, genres: Sequence[str]) -> Text:
        return Text(", ").join(span(genre, self.genre_style(genre)) for genre in genres)

    def label_text(self, artist: Artist) -> Text:
        """`~` marks genres accepted from a model, and `?` a prediction not yet accepted."""
        if artist.genres:
            return self.genres_text(artist.all_genres)
        if artist.accepted:
            return span("~", self.palette.muted) + self.genres_text(artist.accepted)
        answer = self.session.answers.get(artist.name)
        guess = ", ".join(answer.predicted) if answer else ""
        return span(f"? {guess}", self.palette.muted + Style(italic=True))

    def waiting_text(self) -> Text:
        """Why there are no results yet, and the key that would bring some."""
        session = self.session
        if not self.roster.pages:
            crawling = "Results appear as pages arrive."
            return self.hint(crawling if session.crawler.active else "No pages yet. `c` crawls.")
        if session.evaluator.running or session.explorer.snapshots.busy:
            return self.hint("Working…")
        if problem := session.explorer.problem or session.evaluator.problem:
            keys = self.hint("\n`t` labels an artist, `c` crawls, `o` changes options.")
            return span(problem, self.palette.warning) + keys
        if session.evaluator.paused and not session.evaluator.running:
            return self.hint("Stopped. `r` evaluates.")
        return self.hint("Working…")

    def hint(self, sentence: str) -> Text:
        return hint(sentence, self.palette)

    def _hear(self, news: Topic) -> None:
        self._unread |= news
        if self.display:
            news, self._unread = self._unread, Topic(0)
            self.follow(news)
            self.redraw()
