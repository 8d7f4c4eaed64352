"""Repeats a job on request, one run at a time, with a rest between runs."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic


class Pacer:
    """The rest lasts `ratio` times the last run, and `least` seconds at least."""

    def __init__(
        self, job: Callable[[], Awaitable[None]], *, least: float = 1, ratio: float = 1
    ) -> None:
        self._job = job
        self._least = least
        self._ratio = ratio
        self._due = asyncio.Event()
        self._urgent = asyncio.Event()
        self._running = False

    @property
    def due(self) -> bool:
        return self._due.is_set()

    @property
    def busy(self) -> bool:
        return self._running or self.due

    def request(self, *, at_once: bool = False) -> None:
        """A run in progress is never cancelled; `at_once` only cuts the rest short."""
        self._due.set()
        if at_once:
            self._urgent.set()

    async def run(self) -> None:
        while True:
            await self._due.wait()
            self._due.clear()
            self._urgent.clear()
            started = monotonic()
            self._running = True
            try:
                await self._job()
            finally:
                self._running = False
            with suppress(TimeoutError):
                async with asyncio.timeout(max(self._least, self._ratio * (monotonic() - started))):
                    await self._urgent.wait()
