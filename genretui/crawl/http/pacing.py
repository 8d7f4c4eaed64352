"""Turns to send a request. Each host has its own queue, so a slow one holds up no other."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC
from email.utils import parsedate_to_datetime

from genretui.core.pages import Outcome
from genretui.crawl.http.errors import FetchError
from genretui.crawl.http.hosts import CONNECTIONS_A_HOST, WIKIPEDIA, delay_for, host_of

LONGEST_WAIT = 120.0
"""Seconds. A host that asks for more is left for the next crawl."""
FIRST_PAUSE = 1.0
"""Seconds, doubled each time, for a host that is busy and does not say for how long."""
_SETBACKS_IN_A_ROW = 6
_CONNECTIONS_IN_ALL = 128
_CONNECTIONS_TO_WIKIPEDIA = 2


class Pace:
    """One host's queue: first come, first served."""

    def __init__(self, delay: float, connections: int, shared: asyncio.Semaphore) -> None:
        self._delay = delay
        self._connections = asyncio.Semaphore(connections)
        self._shared = shared
        self._head_of_queue = asyncio.Lock()
        self._last_start = -math.inf
        self._paused_until = -math.inf
        self._setbacks = 0
        self.given_up: str | None = None
        """Why the host gets no more requests in this crawl."""

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as held:
            async with self._head_of_queue:
                await held.enter_async_context(self._connections)
                await self._wait()
                await held.enter_async_context(self._shared)
                await self._wait()  # A pause may have begun meanwhile.
                self._last_start = time.monotonic()
            yield

    def obey_crawl_delay(self, seconds: float) -> None:
        if seconds > LONGEST_WAIT:
            self.given_up = f"robots.txt asks for {seconds:,.0f} s between requests"
        self._delay = max(self._delay, seconds)

    def pause(self, retry_after: str | None) -> float | None:
        """Hold all requests back. Returns the seconds if that starts a new pause."""
        now = time.monotonic()
        seconds = max(_seconds_in(retry_after or ""), FIRST_PAUSE * 2**self._setbacks)
        is_new = now >= self._paused_until
        if is_new:
            self.note_setback("the host stays busy")
        if seconds > LONGEST_WAIT:
            self.given_up = f"the host asked for a pause of {seconds:,.0f} s"
        if is_new or retry_after:
            self._paused_until = max(self._paused_until, now + seconds)
        return seconds if is_new else None

    def note_setback(self, reason: str) -> None:
        self._setbacks += 1
        if self._setbacks >= _SETBACKS_IN_A_ROW:
            self.given_up = reason

    def note_answer(self) -> None:
        self._setbacks = 0

    async def _wait(self) -> None:
        while not self.given_up:
            seconds = max(self._last_start + self._delay, self._paused_until) - time.monotonic()
            if seconds <= 0:
                return
            await asyncio.sleep(min(seconds, 1))
        raise FetchError(Outcome.RETRY, self.given_up)


class Paces:
    def __init__(self, delay: float | None) -> None:
        self._delay = delay
        self._shared = asyncio.Semaphore(_CONNECTIONS_IN_ALL)
        self._by_host: dict[str, Pace] = {}

    def of(self, url: str) -> Pace:
        host = host_of(url)
        if host not in self._by_host:
            sparing = host == WIKIPEDIA and self._delay != 0
            connections = _CONNECTIONS_TO_WIKIPEDIA if sparing else CONNECTIONS_A_HOST
            self._by_host[host] = Pace(delay_for(host, self._delay), connections, self._shared)
        return self._by_host[host]


def _seconds_in(retry_after: str) -> float:
    """The header holds seconds or a date. Anything else is 0."""
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    try:
        when = parsedate_to_datetime(retry_after)
    except (ValueError, OverflowError):
        return 0
    return when.replace(tzinfo=when.tzinfo or UTC).timestamp() - time.time()
