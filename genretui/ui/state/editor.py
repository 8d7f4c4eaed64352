"""Edits and exports: the work that must not be lost by quitting."""

import asyncio
from collections.abc import Awaitable, Callable

from genretui import api
from genretui.core.errors import GenretuiError
from genretui.core.progress import Progress
from genretui.ui.state.hub import Hub, Topic


class Editor:
    def __init__(
        self, background: "api.Background", hub: Hub, after_edit: Callable[[], Awaitable[None]]
    ) -> None:
        self.unfinished: list[str] = []
        """What is being written, in words."""
        self.progress: Progress | None = None
        self.failure: GenretuiError | None = None
        """The latest."""
        self._worker = background.worker(api.Edits, urgent=True)
        self._worker.on_progress = self._show_progress
        self._hub = hub
        self._after_edit = after_edit
        self._turn = asyncio.Lock()

    def apply(
        self,
        edit: Callable[["api.Edits"], str],
        *,
        then: Callable[[], object] | None = None,
        doing: str = "saving",
    ) -> None:
        """Edits are made in order. `then` runs once the screen shows this one."""

        async def work() -> None:
            async with self._turn:
                done = await self._worker.run(api.Edits.undoably, edit)
                await self._after_edit()
            self._hub.tell(done)
            if then:
                then()

        self.see_through(doing, work)

    def undo(self, then: Callable[[], object]) -> None:
        async def work() -> None:
            async with self._turn:
                done = await self._worker.run(api.Edits.undo)
                await self._after_edit()
            self._hub.tell(done)
            then()

        self.see_through("undoing", work)

    async def edits_made(self) -> None:
        """Wait for those asked for so far."""
        async with self._turn:
            pass

    def see_through(self, doing: str, work: Callable[[], Awaitable[None]]) -> None:
        """Run work that quitting waits for."""

        async def tracked() -> None:
            try:
                await work()
            except GenretuiError as error:
                self.failure = error
                raise
            finally:
                self.progress = None
                self.unfinished.remove(doing)
                self._hub.publish(Topic.ACTIVITY)

        self.unfinished.append(doing)
        self._hub.publish(Topic.ACTIVITY)
        self._hub.spawn(tracked)

    def _show_progress(self, progress: Progress) -> None:
        self.progress = progress
        self._hub.publish(Topic.ACTIVITY)
