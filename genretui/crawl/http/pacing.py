"""Turns to send a request. Each host has its own queue, so a slow one holds up no other."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from http import HTTPStatus

from genretui.core.pages import Outcome
from genretui.crawl.http.errors import FetchError
from genretui.crawl.http.hosts import (
    CONNECTIONS_A_HOST,
    WIKIPEDIA,
    delay_for,
    host_of,
    is_wikimedia,
)

LONGEST_WAIT = 120.0
"""Seconds. A host that asks for more is left for the next crawl."""
FIRST_PAUSE = 1.0
"""Seconds, doubled each time, for a host that is busy and does not say for how long."""
LONG_CRAWL_DELAY = 5.0
"""Seconds. The user is told of a host that asks for this much."""
_FAILURES_IN_A_ROW = 6
_CONNECTIONS_IN_ALL = 128
_CONNECTIONS_TO_WIKIMEDIA = 2


@dataclass
class _Limit:
    """What one host allows, or all of Wikimedia's together."""

    delay: float
    connections: asyncio.Semaphore
    last_start: float = -math.inf
    paused_until: float = -math.inf


class Pace:
    """One host's queue: first come, first served."""

    def __init__(self, limit: _Limit, all_connections: asyncio.Semaphore) -> None:
        self.given_up: str | None = None
        """Why the host gets no more requests in this crawl."""
        self.crawl_delay = 0.0
        self.delay_once_busy = 0.0
        """A pace that the host is known to allow, to fall back on when it refuses a faster one."""
        self._limit = limit
        self._all_connections = all_connections
        self._head_of_queue = asyncio.Lock()
        self._paused_until = -math.inf
        self._failures = 0
        self._first_page: str | None = None

    @asynccontextmanager
    async def turn(self, page: str) -> AsyncIterator[None]:
        """`page` is the URL that was asked for, which is the same for each of its redirects."""
        async with AsyncExitStack() as stack:
            async with self._head_of_queue:
                await stack.enter_async_context(self._limit.connections)
                await self._wait(page)
                await stack.enter_async_context(self._all_connections)
                await self._wait(page)  # A pause may have begun meanwhile.
                self._limit.last_start = time.monotonic()
            yield

    def pause(self, status: int, retry_after: str | None) -> float | None:
        """Hold all requests back. Returns the seconds if that starts a new pause."""
        now = time.monotonic()
        self.slow_down()
        seconds = max(_seconds_in(retry_after or ""), FIRST_PAUSE * 2**self._failures)
        is_new = now >= self._paused_until
        if is_new:
            self.note_failure("the host stays busy")
        if seconds > LONGEST_WAIT:
            self.given_up = f"the host asked for a pause of {seconds:,.0f} s"
        if is_new or retry_after:
            self._paused_until = max(self._paused_until, now + seconds)
        if status == HTTPStatus.TOO_MANY_REQUESTS:  # 503 may mean only that this host is down.
            self._limit.paused_until = max(self._limit.paused_until, self._paused_until)
        return seconds if is_new else None

    def slow_down(self) -> None:
        self._limit.delay = max(self._limit.delay, self.delay_once_busy)

    def note_failure(self, reason: str) -> None:
        self._failures += 1
        if self._failures >= _FAILURES_IN_A_ROW:
            self.given_up = reason

    def note_answer(self) -> None:
        self._failures = 0

    async def _wait(self, page: str) -> None:
        while not self.given_up:
            limit = self._limit
            due = limit.last_start + max(limit.delay, self._crawl_delay_before(page))
            seconds = max(due, self._paused_until, limit.paused_until) - time.monotonic()
            if seconds <= 0:
                return
            if seconds > max(LONGEST_WAIT, limit.delay):
                raise FetchError(Outcome.RETRY, self._why_not_to_wait(seconds))
            await asyncio.sleep(min(seconds, 1))
        raise FetchError(Outcome.RETRY, self.given_up)

    def _crawl_delay_before(self, page: str) -> float:
        """A long one does not hold back the first page, so that every crawl gets one."""
        if self.crawl_delay < LONG_CRAWL_DELAY:
            return self.crawl_delay
        self._first_page = self._first_page or page
        if page == self._first_page:
            return 0
        return math.inf if self.crawl_delay > LONGEST_WAIT else self.crawl_delay

    def _why_not_to_wait(self, seconds: float) -> str:
        if self.crawl_delay > LONGEST_WAIT:
            return f"robots.txt asks for {self.crawl_delay:,.0f} s between requests"
        return f"the host asked for a pause of {seconds:,.0f} s"


class Paces:
    def __init__(self, delay: float | None) -> None:
        self._delay = delay
        self._all_connections = asyncio.Semaphore(_CONNECTIONS_IN_ALL)
        self._by_host: dict[str, Pace] = {}
        connections = CONNECTIONS_A_HOST if delay == 0 else _CONNECTIONS_TO_WIKIMEDIA
        self._wikimedia = _Limit(delay_for(WIKIPEDIA, delay), asyncio.Semaphore(connections))

    def of(self, url: str) -> Pace:
        host = host_of(url)
        if host not in self._by_host:
            own = _Limit(delay_for(host, self._delay), asyncio.Semaphore(CONNECTIONS_A_HOST))
            limit = self._wikimedia if is_wikimedia(host) else own
            self._by_host[host] = Pace(limit, self._all_connections)
        return self._by_host[host]

    def expect_limit(self, url: str, seconds: float) -> None:
        """For a service with a known pace. Under `--delay`, it applies once the host is busy."""
        pace = self.of(url)
        pace.delay_once_busy = seconds
        if self._delay is None:
            pace.slow_down()


def _seconds_in(retry_after: str) -> float:
    """The header holds seconds or a date. Anything else is 0."""
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    try:
        when = parsedate_to_datetime(retry_after)
    except (ValueError, OverflowError):
        return 0
    return when.replace(tzinfo=when.tzinfo or UTC).timestamp() - time.time()
