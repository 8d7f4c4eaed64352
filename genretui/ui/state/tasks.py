"""Running work in the event loop: once, or again and again with a rest between."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic
from typing import Any

from textual.dom import DOMNode
from textual.worker import Worker

from genretui.core.errors import GenretuiError


def spawn(
    owner: DOMNode, work: Callable[[], Awaitable[object]], *, replacing: str = ""
) -> Worker[Any]:
    """The task ends with its owner, or when another is `replacing` it under the same name.

    An expected error becomes a notice.
    """

    async def guarded() -> None:
        try:
            await work()
        except GenretuiError as error:
            owner.app.notify(str(error), severity="error")

    return owner.run_worker(guarded, group=replacing or "tasks", exclusive=bool(replacing))


class Throttle:
    """Runs a job on request. It then rests `ratio` times as long, and `least` seconds at least."""

    def __init__(
        self,
        owner: DOMNode,
        job: Callable[[], Awaitable[None]],
        *,
        least: float = 1,
        ratio: float = 1,
    ) -> None:
        self.seconds = 0.0
        """How long the last whole run took."""
        self._owner, self._job, self._least, self._ratio = owner, job, least, ratio
        self._due = False
        self._hurry = asyncio.Event()
        self._task: Worker[Any] | None = None

    def request(self, *, at_once: bool = False, delay: float = 0) -> None:
        """A run in progress goes on; `at_once` only cuts the rest short."""
        self._due = True
        if at_once:
            self._hurry.set()
        if self._task is None or self._task.is_finished:
            self._task = spawn(self._owner, lambda: self._repeat(delay))

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self._task, self._due = None, False

    async def _repeat(self, delay: float) -> None:
        await asyncio.sleep(delay)
        while self._due:
            self._due = False
            self._hurry.clear()
            started = monotonic()
            await self._job()
            self.seconds = monotonic() - started
            with suppress(TimeoutError):
                async with asyncio.timeout(max(self._least, self._ratio * self.seconds)):
                    await self._hurry.wait()
        self._task = None
