"""Every page tried for the current artist, and what became of it."""

from functools import partial
from typing import ClassVar

from rich.text import Text

from genretui import api
from genretui.core.errors import GenretuiError
from genretui.core.pages import Outcome, PageLink
from genretui.ui import dialogs
from genretui.ui.drawing.cells import cell, fitted, line, short_url, span
from genretui.ui.drawing.outcomes import outcome_mark
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import Pane
from genretui.ui.state.hub import Topic
from genretui.ui.state.session import Session

_ONE_LINE = 68


class PagesPane(Pane):
    NAME = "Pages"
    FOLLOWS = Topic.CURSOR | Topic.ARTISTS | Topic.QUESTIONS
    BINDINGS: ClassVar[Bindings] = [
        key("enter", "open", "Read the page's text, with the blocks kept and dropped", "Read"),
        key("b", "browse", "Open the page in your browser", "Browser"),
        key("a", "add_url", "Give the artist a URL", "Add URL"),
        key("d,delete", "drop", "Drop the page, so that no crawl brings it back", "Drop"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._links: list[PageLink] = []

    def follow(self, news: Topic) -> None:
        library, artist = self.session.library, self.roster.current
        under_cursor = self._link.page_id if self._link and Topic.CURSOR not in news else None
        try:
            artist_id = library.artists.find(artist.name) if artist else None
            links = library.pages.links(artist_id) if artist_id else []
        except GenretuiError as error:
            self.session.hub.complain(error)
            links = []
        self._links = sorted(links, key=lambda link: link.outcome is not Outcome.KEPT)
        ids = [link.page_id for link in self._links]
        self.cursor = ids.index(under_cursor) if under_cursor in ids else 0

    @property
    def _link(self) -> PageLink | None:
        return self._links[self.cursor] if self._links else None

    def heading(self) -> str:
        return f"Pages of {self.roster.current.name}" if self.roster.current else self.NAME

    def caption(self) -> str:
        kept = sum(link.outcome is Outcome.KEPT for link in self._links)
        return f"{kept} kept of {len(self._links)}" if self._links else ""

    def head(self, width: int) -> list[Text]:
        artist, lines = self.roster.current, []
        if artist and self.session.crawler.question_about(artist.name):
            lines.append(
                fitted(self.hint("`!` settles the crawl's question about this name."), width)
            )
        if self._links:
            titles = f"  {'outcome':<9}status {'doc_type':<16}{'origin':<9}"
            lines.append(span(titles + ("page" if width >= _ONE_LINE else ""), self.palette.muted))
        return lines

    def count(self) -> int:
        return len(self._links)

    def row(self, index: int, width: int) -> list[Text]:
        link, palette = self._links[index], self.palette
        mark = outcome_mark(link.outcome, palette)
        facts = line(
            mark.append(f" {link.outcome:<9}"),
            (f"{link.status or '':<7}", palette.muted),
            cell(link.doc_type or "", 15, palette.muted),
            (f" {link.origin:<9}", palette.muted),
        )
        place = span(short_url(link.url) if link.url else link.source or "(no URL)")
        return [line(facts, place)] if width >= _ONE_LINE else [facts, line("  ", place)]

    def foot(self, width: int) -> list[Text]:
        if (link := self._link) is None:
            return []
        notes = [link.reason] if link.reason else []
        if link.final_url and link.final_url != link.url:
            notes.append(f"redirected to {short_url(link.final_url)}")
        if link.source:
            notes.append(f"from {short_url(link.source)}")
        lines = self.wrapped(span("; ".join(notes), self.palette.muted), width, 2)
        return [Text()] * (2 - len(lines)) + lines

    def placeholder(self) -> Text:
        return self.hint("No pages yet.\n`C` crawls for this artist, `a` adds a URL.")

    def action_open(self) -> None:
        if self._link:
            self.app.push_screen(dialogs.page.PageView(self.session, self._link))

    def action_browse(self) -> None:
        if self._link:
            dialogs.page.open_in_browser(self.session, self._link)

    def action_add_url(self) -> None:
        if self.roster.current:
            self.app.push_screen(
                dialogs.editing.add_url(self.app, self.session, self.roster.current)
            )

    def action_drop(self) -> None:
        if self._link and self.roster.current:
            name, page_id = self.roster.current.name, self._link.page_id
            self.session.editor.apply(partial(api.Edits.drop_page, name=name, page_id=page_id))
