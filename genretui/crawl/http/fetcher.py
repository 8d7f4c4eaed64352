"""Fetching a URL with good manners: address, robots.txt and pace are checked at every hop."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.client import responses

from protego import Protego
from yarl import URL

from genretui.core.pages import Outcome, Page
from genretui.crawl.http import pacing
from genretui.crawl.http.client import (
    ROBOT_NAME,
    Client,
    Reader,
    Reply,
    read_page,
    read_robots,
    read_whole,
)
from genretui.crawl.http.errors import BrokenOffError, FetchError, NoRouteError, UnreachableError
from genretui.crawl.http.guard import origin_of, web_url
from genretui.crawl.http.hosts import host_of
from genretui.crawl.jobs import Notice

_ATTEMPTS = 3
_REDIRECTS = 10
_MOVED = (301, 302, 303, 307, 308)
_BUSY = (429, 503)
_HICCUPS = (408, 500, 502, 504)
_ROBOTS_LIFETIME = 24 * 3600
_AGENT = re.compile(r"^( *user-agent[ \t]*:[ \t]*)([a-z_-]+)[^\r\n]*", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Fetched:
    page: Page
    outcome: Outcome = Outcome.KEPT
    """`KEPT` says only that the page arrived."""
    reason: str = ""
    language: str | None = None


@dataclass
class _Robots:
    """One origin's rules, or the failure that closes it."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    rules: "Rules | FetchError | None" = None
    expires: float = 0


class _LostError(FetchError):
    """Redirects that lead nowhere."""


class Fetcher:
    def __init__(
        self, transport: Client, delay: float | None, tell: Callable[[Notice], Awaitable[None]]
    ) -> None:
        self._client = transport
        self._paces = pacing.Paces(delay)
        self._tell = tell
        self._robots: dict[str, _Robots] = {}
        self._met_no_route = False
        self._got_an_answer = False

    @property
    def offline(self) -> bool:
        return self._met_no_route and not self._got_an_answer

    async def page(self, url: str, stored: Page | None = None) -> Fetched:
        """With `stored`, ask for the page only if it has changed."""
        try:
            reply = await self._follow(url, read_page, stored=stored, obey_robots=True)
        except FetchError as error:
            return Fetched(replace(error.page or Page(), url=url), error.outcome, error.reason)
        page = replace(reply.page, url=url)
        if stored and reply.status == 304:
            return Fetched(replace(stored, fetched_at=page.fetched_at))
        if 200 <= reply.status < 300:
            return Fetched(page, language=reply.language)
        refusal = _refusal(reply)
        return Fetched(page, refusal.outcome, refusal.reason, reply.language)

    async def answer(self, url: str) -> bytes:
        """From a service that the user named, whose robots.txt is meant for others."""
        reply = await self._follow(url, read_whole)
        if reply.page.body is None:
            raise _refusal(reply)
        return reply.page.body

    async def rules_for(self, url: URL) -> "Rules":
        """Raises if the whole origin is closed."""
        origin = origin_of(url)
        robots = self._robots.get(origin) or self._robots.setdefault(origin, _Robots())
        async with robots.lock:
            if robots.rules is None or time.time() > robots.expires:
                robots.rules = await self._read_robots(origin)
                robots.expires = time.time() + _ROBOTS_LIFETIME
        if isinstance(robots.rules, FetchError):
            raise FetchError(robots.rules.outcome, robots.rules.reason)
        return robots.rules

    async def _read_robots(self, origin: str) -> "Rules | FetchError":
        try:
            reply = await self._follow(f"{origin}/robots.txt", read_robots)
            if reply.status >= 500 or reply.status in _BUSY:
                raise _refusal(reply)
        except _LostError:
            return Rules()
        except FetchError as error:
            if isinstance(error, UnreachableError) or error.outcome is Outcome.BARRED:
                return FetchError(error.outcome, error.reason)
            return FetchError(Outcome.RETRY, f"robots.txt cannot be read: {error.reason}")
        rules = await asyncio.to_thread(Rules, reply.page.body or b"")
        self._paces.of(origin).obey_crawl_delay(rules.crawl_delay)
        return rules

    async def _follow(
        self, start: str, read: Reader, *, stored: Page | None = None, obey_robots: bool = False
    ) -> Reply:
        url = web_url(start)
        hops: list[URL] = []
        while url not in hops and len(hops) <= _REDIRECTS:
            hops.append(url)
            self._client.guard.check(url)
            if obey_robots and not (await self.rules_for(url)).allow(str(url)):
                raise FetchError(Outcome.BARRED, "closed by robots.txt")
            reply = await self._insist(url, read, _conditions(url, stored))
            if reply.status not in _MOVED or not reply.location:
                return reply
            url = _target(url, reply)
        reason = "redirects in a loop" if url in hops else "too many redirects"
        raise _LostError(Outcome.FAILED, reason, reply.page)

    async def _insist(self, url: URL, read: Reader, headers: Mapping[str, str]) -> Reply:
        pace = self._paces.of(origin_of(url))
        for attempt in range(1, _ATTEMPTS):
            with suppress(BrokenOffError):
                reply = await self._request(url, pace, read, headers)
                if reply.status not in (*_BUSY, *_HICCUPS) or pace.given_up:
                    return reply
            await asyncio.sleep(attempt * pacing.FIRST_PAUSE / 2)
        return await self._request(url, pace, read, headers)

    async def _request(
        self, url: URL, pace: pacing.Pace, read: Reader, headers: Mapping[str, str]
    ) -> Reply:
        async with pace.turn():
            try:
                reply = await self._client.get(url, read, headers)
            except UnreachableError as error:
                pace.note_setback(error.reason)
                self._met_no_route |= isinstance(error, NoRouteError)
                raise
        self._got_an_answer = True
        if reply.status not in _BUSY:
            pace.note_answer()
        elif seconds := pace.pause(reply.retry_after):
            then = "left for the next crawl" if pace.given_up else f"paused for {seconds:.0f} s"
            await self._tell(Notice(f"{host_of(origin_of(url))} is busy, and is {then}."))
        return reply


def _target(url: URL, redirect: Reply) -> URL:
    """Where a redirect leads. A login goes along only within its origin."""
    try:
        target = web_url(str(url.join(URL(redirect.location or "")).with_fragment(None)))
    except ValueError as error:
        raise _LostError(Outcome.FAILED, "redirects to a malformed URL", redirect.page) from error
    except FetchError as error:
        reason = f"redirects to what is {error.reason}"
        raise _LostError(error.outcome, reason, redirect.page) from error
    return target if origin_of(target) == origin_of(url) else target.with_user(None)


def _conditions(url: URL, stored: Page | None) -> dict[str, str]:
    """Validators mean something only at the URL that gave them."""
    if stored is None or str(url) not in (stored.final_url, str(web_url(stored.url or ""))):
        return {}
    headers = {"If-None-Match": stored.etag, "If-Modified-Since": stored.last_modified}
    return {name: value for name, value in headers.items() if value and value.isprintable()}


def _refusal(reply: Reply) -> FetchError:
    passing = reply.status >= 500 or reply.status in (*_BUSY, *_HICCUPS, 407)
    reason = f"HTTP {reply.status} {responses.get(reply.status, '')}".strip()
    return FetchError(Outcome.RETRY if passing else Outcome.FAILED, reason, reply.page)


class Rules:
    def __init__(self, body: bytes = b"") -> None:
        # A byte-order mark that stayed in would hide the first line.
        text = "\n".join(body.decode("utf-8-sig", "replace").splitlines())
        self._parsed = Protego.parse(_AGENT.sub(_ours_or_another, text))

    def allow(self, url: str) -> bool:
        return self._parsed.can_fetch(url, ROBOT_NAME)

    @property
    def crawl_delay(self) -> float:
        return self._parsed.crawl_delay(ROBOT_NAME) or 0


def _ours_or_another(line: re.Match[str]) -> str:
    """Left alone, Protego takes a group for `gen` as ours, and one for `genretui/1.0` as not."""
    return line[1] + (ROBOT_NAME if line[2].lower() == ROBOT_NAME else "another")
