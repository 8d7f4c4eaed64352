"""Every page tried for the current artist, and what became of it."""

from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual.signal import Signal

from genretui.actions import edits
from genretui.core.errors import GenretuiError
from genretui.core.pages import Outcome, PageLink
from genretui.ui.dialogs import editing
from genretui.ui.dialogs.page import PageView, open_in_browser
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import Place, TablePane
from genretui.ui.widgets.text import OUTCOME_SIGNS, cell, hint, line, short_url, span

_ALL_COLUMNS = 68
"""The width from which the type and the origin have columns."""


class PagesPane(TablePane):
    NAME = "Pages"
    PLACE = Place.UPPER
    BINDINGS: ClassVar[Bindings] = [
        key("enter", "open", "Read the page's text, with the blocks kept and dropped", "Read"),
        key("b", "browse", "Open the page in your browser", "Browser"),
        key("a", "add_url", "Give the artist a URL", "Add URL"),
        key("d,delete", "drop", "Drop the page, so that no crawl brings it back", "Drop"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._links: list[PageLink] = []

    def signals(self) -> Iterable[Signal[None]]:
        return self.artists.reloaded, self.artists.selected, self.app.crawler.questions_changed

    @property
    def _link(self) -> PageLink | None:
        return self._links[self.table.cursor_row] if self._links else None

    def reload(self) -> None:
        library, artist, before = self.app.library, self.artists.current, self._link
        try:
            artist_id = library.artists.find(artist.name) if artist else None
            links = library.pages.links(artist_id) if artist_id else []
        except GenretuiError as error:
            self.app.notify(str(error), severity="error")
            links = []
        self._links = sorted(links, key=lambda link: link.outcome is not Outcome.KEPT)
        same = (
            n for n, link in enumerate(self._links) if before and link.page_id == before.page_id
        )
        titles = ("outcome", "status", "page", "type", "origin")
        columns = 5 if self.size.width >= _ALL_COLUMNS else 3
        rows = [self._row(link)[:columns] for link in self._links]
        self.show_rows(titles[:columns], rows, next(same, 0))

    def _row(self, link: PageLink) -> list[Text]:
        sign, style = OUTCOME_SIGNS[link.outcome]
        place = short_url(link.url) if link.url else link.source or "(no URL)"
        room = self.size.width - (44 if self.size.width >= _ALL_COLUMNS else 22)
        return [
            line((f"{sign} {link.outcome}", style)),
            span(str(link.status or ""), "muted"),
            cell(place if len(place) <= room else f"…{place[1 - room :]}", room),
            cell(link.doc_type or "", 10, "muted"),
            span(link.origin, "muted"),
        ]

    def heading(self) -> str:
        return f"Pages of {self.artists.current.name}" if self.artists.current else self.NAME

    def caption(self) -> str:
        kept = sum(link.outcome is Outcome.KEPT for link in self._links)
        return f"{kept} kept of {len(self._links)}" if self._links else ""

    def head(self) -> Text:
        crawler, name = self.app.crawler, self.artists.current.name if self.artists.current else ""
        if name in crawler.question_about:
            return hint("`!` settles the crawl's question about this name.")
        return span(crawler.note_about.get(name, ""), "muted")

    def foot(self) -> Text:
        if (link := self._link) is None:
            return Text()
        notes = [link.reason] if link.reason else []
        if self.size.width < _ALL_COLUMNS:
            notes += filter(None, (link.doc_type, link.origin))
        if link.final_url and link.final_url != link.url:
            notes.append(f"redirected to {short_url(link.final_url)}")
        if link.source:
            notes.append(f"from {short_url(link.source)}")
        return span("; ".join(notes), "muted")

    def placeholder(self) -> Text:
        return hint("No pages yet.\n`C` crawls for this artist, `a` adds a URL.")

    def action_open(self) -> None:
        if self._link:
            self.app.push_screen(PageView(self._link))

    def action_browse(self) -> None:
        if self._link:
            open_in_browser(self, self.app.pool, self._link)

    def action_add_url(self) -> None:
        if artist := self.artists.current:
            self.app.push_screen(editing.add_url(self.app.editor, self.app.crawler, artist))

    def action_drop(self) -> None:
        if (link := self._link) and (artist := self.artists.current):
            self.app.editor.apply(
                lambda library: edits.drop_pages(library, artist.name, [link.page_id])
            )
