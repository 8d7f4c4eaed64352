"""How the state reaches the screen: news by topic, messages, and tasks that cannot end the app."""

from collections.abc import Awaitable, Callable
from enum import Flag, auto
from typing import Any

from textual.app import App

from genretui.core.errors import GenretuiError
from genretui.core.names import printable


class Topic(Flag):
    ARTISTS = auto()
    """The library has been read again."""
    CURSOR = auto()
    """Another artist is the current one."""
    VIEW = auto()
    """The list's filter or order has changed."""
    SNAPSHOT = auto()
    """Neighbours now come from a newer snapshot."""
    RESULTS = auto()
    """There are new results, or another model has been chosen."""
    ACTIVITY = auto()
    """A job other than the crawl has started, moved on or ended."""
    CRAWL = auto()
    QUESTIONS = auto()


class Hub:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._listeners: dict[Callable[[Topic], None], Topic] = {}

    def subscribe(self, topics: Topic, listener: Callable[[Topic], None]) -> None:
        self._listeners[listener] = topics

    def publish(self, news: Topic) -> None:
        for listener, topics in list(self._listeners.items()):
            if news & topics:
                listener(news)

    def tell(self, message: str) -> None:
        self._app.notify(_printable_lines(message), markup=False)

    def complain(self, problem: object) -> None:
        self._app.notify(_printable_lines(str(problem)), severity="error", timeout=10, markup=False)

    def spawn(self, work: Callable[[], Awaitable[object]], *, replacing: str = "") -> None:
        """Run in the event loop. A task with a `replacing` name cancels its namesake."""

        async def guarded() -> None:
            try:
                await work()
            except GenretuiError as error:
                self.complain(error)

        self._app.run_worker(guarded, group=replacing or "jobs", exclusive=bool(replacing))  # type: ignore[arg-type]


def _printable_lines(message: str) -> str:
    return "\n".join(map(printable, message.split("\n")))
