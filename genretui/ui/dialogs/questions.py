"""What a crawl leaves for the user: which musician a name means, and names that may be one."""

from functools import partial
from typing import Any

from textual.app import App

from genretui import api
from genretui.core.crawling import Ambiguity, Twins
from genretui.ui.dialogs.crawling import start_crawl
from genretui.ui.dialogs.editing import merge_artists
from genretui.ui.dialogs.menu import Item, Menu
from genretui.ui.drawing.cells import short_url
from genretui.ui.state.session import Session


def settle_questions(app: App[Any], session: Session) -> None:
    """One after another, starting with any about the current artist."""
    crawler, current = session.crawler, session.roster.current
    first = crawler.question_about(current.name) if current else None
    waiting = sorted(crawler.questions, key=lambda question: question is not first)
    if waiting:
        _Round(app, session, waiting).ask_next()
    else:
        session.hub.tell("No name is waiting to be settled.")


class _Round:
    def __init__(self, app: App[Any], session: Session, waiting: list[Ambiguity | Twins]) -> None:
        self._app = app
        self._session = session
        self._waiting = waiting
        self._settled: list[str] = []

    def ask_next(self) -> None:
        if self._waiting:
            question = self._waiting.pop(0)
            menu = (
                self._which(question) if isinstance(question, Ambiguity) else self._merge(question)
            )
            self._app.push_screen(menu)
        elif self._settled:
            start_crawl(self._app, self._session, self._settled)

    def _which(self, question: Ambiguity) -> Menu:
        name = question.artist
        items = [
            Item(each.title, partial(self._settle, name, each.url), each.description or each.url)
            for each in question.choices
        ]
        skip = Item("Skip", self.ask_next, "If it is none of these, add its URL in Pages.")
        return Menu(f"Which {name}?", f"Several musicians are called {name}.", [*items, skip])

    def _settle(self, name: str, url: str) -> None:
        self._session.editor.apply(partial(api.Edits.settle, name=name, url=url))
        self._settled.append(name)
        self.ask_next()

    def _merge(self, twins: Twins) -> Menu:
        items = [
            Item(f"Merge, as {name}", partial(self._keep, twins, name)) for name in twins.artists
        ]
        question = f"{' and '.join(twins.artists)} lead to {short_url(twins.url)}."
        return Menu("One artist?", question, [*items, Item("Skip", self.ask_next)])

    def _keep(self, twins: Twins, name: str) -> None:
        merge_artists(self._session, [other for other in twins.artists if other != name], name)
        self.ask_next()
