"""What a crawl asks the user: a contact, which musician a name means, and names that may be one."""

from functools import partial
from typing import TYPE_CHECKING

from genretui.actions import edits
from genretui.actions.crawling import contact
from genretui.core.crawling import Ambiguity, DuplicateArtists
from genretui.ui.dialogs.dialog import Item, Menu
from genretui.ui.dialogs.editing import merge_artists
from genretui.ui.dialogs.form import Field, Form, Submit
from genretui.ui.widgets.text import short_url

if TYPE_CHECKING:
    from genretui.ui.app import GenreApp


def contact_form(save: Submit) -> Form:
    hint = "An e-mail address or a URL. O changes it later; esc cancels the crawl."
    field = Field("contact", "Contact", blank="needed", hint=hint)
    return Form("Before crawling", [field], save, introduction=contact.WHY)


class Questions:
    """One after another, starting with any about the current artist."""

    def __init__(self, app: "GenreApp") -> None:
        self._app, crawler, artists = app, app.crawler, app.artists
        first = crawler.question_about.get(artists.current.name) if artists.current else None
        self._waiting = sorted(crawler.questions, key=lambda question: question is not first)
        self._settled: list[str] = []
        if not self._waiting:
            self._app.notify("No name is waiting to be settled.")

    def ask_next(self) -> None:
        if self._waiting:
            question = self._waiting.pop(0)
            ask = (
                self._which(question) if isinstance(question, Ambiguity) else self._merge(question)
            )
            self._app.push_screen(ask)
        elif self._settled:
            self._app.crawler.start(self._settled)

    def _which(self, question: Ambiguity) -> Menu:
        name = question.artist
        items = [
            Item(each.title, partial(self._settle, name, each.url), each.description or each.url)
            for each in question.choices
        ]
        skip = Item("Skip", self.ask_next, "If it is none of these, add its URL in Pages.")
        return Menu(f"Which {name}?", f"Several musicians are called {name}.", [*items, skip])

    def _settle(self, name: str, url: str) -> None:
        self._app.editor.apply(lambda library: edits.give_url(library, name, url))
        self._settled.append(name)
        self.ask_next()

    def _merge(self, group: DuplicateArtists) -> Menu:
        items = [Item(f"Merge, as {x}", partial(self._keep, group, x)) for x in group.artists]
        question = f"{' and '.join(group.artists)} lead to {short_url(group.url)}."
        return Menu("One artist?", question, [*items, Item("Skip", self.ask_next)])

    def _keep(self, group: DuplicateArtists, name: str) -> None:
        others = [other for other in group.artists if other != name]
        merge_artists(self._app.editor, self._app.artists, others, name)
        self.ask_next()
