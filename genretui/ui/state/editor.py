"""Edits and exports: the work that must not be lost by quitting."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from textual.app import App
from textual.signal import Signal

from genretui.core.errors import GenretuiError
from genretui.core.progress import Progress
from genretui.library.store import Library
from genretui.ui.state.artists import ArtistList
from genretui.ui.state.tasks import spawn
from genretui.ui.workers.process import WorkerContext
from genretui.ui.workers.worker import WorkerPool


class Editor:
    """Edits are made in a worker, where waiting for the library's lock holds up no key."""

    def __init__(self, app: App[Any], pool: WorkerPool, artists: ArtistList) -> None:
        self.changed: Signal[None] = Signal(app, "editor")
        self.edited: Signal[None] = Signal(app, "edited")
        self.unfinished: list[str] = []
        """What is being written, in words."""
        self.progress: Progress | None = None
        self.failure: GenretuiError | None = None
        """The latest."""
        self.worker = pool.worker(writes=True)
        self._app, self._artists = app, artists
        self._turn = asyncio.Lock()

    def apply(
        self, edit: Callable[[Library], str], *, then: Callable[[], object] | None = None
    ) -> None:
        """One of `actions.edits`. Its sentence is shown, and `then` runs after that."""

        def job(context: WorkerContext) -> str:
            before = context.library.revision
            done = edit(context.library)
            return done if context.library.revision == before else f"{done} Press u to undo."

        self.run(job, then=then)

    def step(self, undo_or_redo: Callable[[Library], str]) -> None:
        """The cursor goes to an artist that this brings back."""
        before = self._artists.by_name

        def show_restored() -> None:
            if restored := self._artists.by_name.keys() - before.keys():
                self._artists.select(min(restored))

        self.run(lambda context: undo_or_redo(context.library), then=show_restored)

    def run(
        self,
        job: Callable[[WorkerContext], str],
        *,
        then: Callable[[], object] | None = None,
        doing: str = "saving",
        quietly: bool = False,
    ) -> None:
        """Any job that changes the library. Such jobs run in the order given."""

        async def work() -> None:
            async with self._turn:
                done = await self.worker.run(job, self._note)
                await self._artists.catch_up()
            self.edited.publish(None)
            if not quietly:
                self._app.notify(done)
            if then:
                then()

        self.track(doing, work)

    async def edits_made(self) -> None:
        """Wait for those asked for so far."""
        async with self._turn:
            pass

    def track(self, doing: str, work: Callable[[], Awaitable[None]]) -> None:
        """Run work that quitting waits for."""

        async def tracked() -> None:
            try:
                await work()
            except GenretuiError as error:
                self.failure = error
                raise
            finally:
                self.unfinished.remove(doing)
                self._note(None)

        self.unfinished.append(doing)
        self.changed.publish(None)
        spawn(self._app, tracked)

    def _note(self, progress: Progress | None) -> None:
        self.progress = progress
        self.changed.publish(None)
