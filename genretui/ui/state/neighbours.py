"""Neighbours on demand, from a worker of their own, so that they keep up with the cursor."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from time import monotonic
from typing import Any, NamedTuple

from textual.app import App
from textual.signal import Signal

from genretui.core.errors import GenretuiError, NotFoundError
from genretui.core.progress import Progress
from genretui.core.results import Neighbourhood
from genretui.core.settings import Settings
from genretui.ui.state.artists import ArtistList
from genretui.ui.state.tasks import Throttle
from genretui.ui.workers import jobs
from genretui.ui.workers.process import WorkerContext
from genretui.ui.workers.worker import WorkerPool

SIMILAR_SHOWN = 10
_REMEMBERED = 500
_NOTICEABLE_SECONDS = 2


class Measure(Enum):
    SIMILAR = auto()
    VOTERS = auto()
    """By ntc.ntc, among the labelled artists."""
    COSINE = auto()
    """By ntc.ntc, among all."""


class Query(NamedTuple):
    artist: str
    measure: Measure = Measure.SIMILAR
    k: int = SIMILAR_SHOWN


class NeighbourService:
    def __init__(
        self, app: App[Any], pool: WorkerPool, artists: ArtistList, settings: Callable[[], Settings]
    ) -> None:
        self.changed: Signal[None] = Signal(app, "neighbours")
        self.progress: Progress | None = None
        self.problem: str | None = None
        self.refreshes = 0
        self.pages_read = asyncio.Event()
        self.refreshing = Throttle(app, self._refresh, ratio=2)
        self._pool, self._artists, self._wanted_settings = pool, artists, settings
        self.worker = pool.worker()
        self._settings: Settings | None = None
        self._pages, self._seconds_to_read = 0, 0.0
        self._last_query = Query("")
        self._known: dict[Query, Neighbourhood] = {}

    def known(self, query: Query) -> Neighbourhood | None:
        return self._known.get(query)

    async def find(self, query: Query) -> Neighbourhood | None:
        """None until the worker has read the artist's pages."""
        settings, known, self._last_query = self._settings, self._known, query
        if settings and query not in known:
            with suppress(NotFoundError):
                known[query] = await self.worker.run(_job(settings, query))
            if len(known) > _REMEMBERED:
                del known[next(iter(known))]
        return known.get(query)

    async def _refresh(self) -> None:
        self.problem = None
        try:
            if self._artists.pages:
                await self._read_library(self._wanted_settings())
        except GenretuiError as error:
            self.problem = str(error)
        if self.problem or not self._artists.pages:
            self._settings = None
        self._known, self.progress = {}, None
        self.refreshes += 1
        self.pages_read.set()
        self.changed.publish(None)

    async def _read_library(self, settings: Settings) -> None:
        """Where that is slow, a new worker does it, and the old one answers until it is ready."""
        same_text = (settings, self._artists.pages) == (self._settings, self._pages)
        slow = self._settings and not same_text and self._seconds_to_read > _NOTICEABLE_SECONDS
        started, self._pages = monotonic(), self._artists.pages
        worker = self._pool.worker() if slow else self.worker
        try:
            await worker.run(
                lambda context: context.analysis(settings, fresh=True).revision, self._note
            )
            self.pages_read.set()
            if name := next((each.name for each in self._artists.all if each.pages), None):
                with suppress(NotFoundError):  # The first question builds the index.
                    await worker.run(
                        _job(settings, self._last_query._replace(artist=name)), self._note
                    )
            self.worker, worker, self._settings = worker, self.worker, settings
        finally:
            if slow:
                worker.stop()
        if not same_text:
            self._seconds_to_read = monotonic() - started

    def _note(self, progress: Progress) -> None:
        self.progress = progress
        self.changed.publish(None)


def _job(settings: Settings, query: Query) -> Callable[[WorkerContext], Neighbourhood]:
    name, k, among_all = query.artist, query.k, query.measure is Measure.COSINE
    if query.measure is Measure.SIMILAR:
        return lambda context: jobs.similar(context, settings, name, k)
    return lambda context: context.analysis(settings).neighbours(name, k, among_all)
