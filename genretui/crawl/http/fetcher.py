"""Fetching a URL with good manners: address, robots.txt and pace are checked at every hop."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from html import unescape
from http import HTTPStatus
from http.client import responses
from urllib.parse import urljoin

from protego import Protego
from yarl import URL

from genretui.core.pages import HTML_TYPES, Outcome, Page
from genretui.core.settings import CrawlSettings
from genretui.crawl.http import pacing, portals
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
from genretui.crawl.http.guard import Guard, origin_of, web_url
from genretui.crawl.http.hosts import host_of, requires_contact
from genretui.crawl.jobs import Notice

ATTEMPTS = 3
_REDIRECTS = 10
_MOVED = (301, 302, 303, 307, 308)
_BUSY = (429, 503)
_TRANSIENT = (408, 500, 502, 504)
_ROBOTS_LIFETIME = 24 * 3600
_AGENT = re.compile(r"^( *user-agent[ \t]*:[ \t]*)([a-z_-]+)[^\r\n]*", re.IGNORECASE | re.MULTILINE)
_LOGIN_PAGE = "the network sent a login page; log in with a browser, then crawl again"
_HEAD_BYTES = 4096
_INERT = re.compile(r"<!--.*?(-->|\Z)|<(noscript|script)\b.*?(</\2|\Z)", re.IGNORECASE | re.DOTALL)
_META_REFRESH = re.compile(
    r"""<meta\b(?=[^<>]*http-equiv=["']?refresh)[^<>]*?content=(?:"([^"]*)|'([^']*)|([^\s>]+))""",
    re.IGNORECASE,
)
# A page that waits ten seconds or more before it moves on is meant to be read.
_REFRESH = re.compile(r"""\s*\d(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)


class Rules:
    """A robots.txt file, as RFC 9309 reads it."""

    def __init__(self, body: bytes = b"") -> None:
        # A byte-order mark that stayed in would hide the first line.
        text = "\n".join(body.decode("utf-8-sig", "replace").splitlines())
        self._parsed = Protego.parse(_AGENT.sub(_ours_or_another, text))
        self.html = body if portals.is_html(body) else None
        """The page that came instead, from a server that answers every address with one."""

    def allow(self, url: str) -> bool:
        return self._parsed.can_fetch(url, ROBOT_NAME)

    @property
    def crawl_delay(self) -> float:
        return self._parsed.crawl_delay(ROBOT_NAME) or 0


def _ours_or_another(line: re.Match[str]) -> str:
    """Left alone, Protego takes a group for `gen` as ours, and one for `genretui/1.0` as not."""
    return line[1] + (ROBOT_NAME if line[2].lower() == ROBOT_NAME else "another")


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
    rules: Rules | FetchError | None = None
    expires: float = 0


class _DeadEndError(FetchError):
    """Redirects that lead nowhere."""


class Fetcher:
    def __init__(
        self,
        settings: CrawlSettings,
        trusted: Iterable[str],
        tell: Callable[[Notice], Awaitable[None]],
        attempts: int = ATTEMPTS,
    ) -> None:
        """The origins of the `trusted` URLs may be private."""
        self.paces = pacing.Paces(settings.delay)
        self._client = Client(Guard(trusted, settings.allow_private), settings.contact)
        self._has_contact = bool(settings.contact)
        self._tell = tell
        self._attempts = attempts
        self._robots: dict[str, _Robots] = {}
        self._met_no_route = False
        self._got_an_answer = False

    async def aclose(self) -> None:
        await self._client.aclose()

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
        if stored and reply.status == HTTPStatus.NOT_MODIFIED:
            return Fetched(replace(stored, fetched_at=page.fetched_at))
        if 200 <= reply.status < 300 and reply.status != HTTPStatus.PARTIAL_CONTENT:
            return Fetched(page, language=reply.language)
        refusal = _refusal(reply)
        return Fetched(replace(page, body=None), refusal.outcome, refusal.reason, reply.language)

    async def answer(self, url: str, *, obey_robots: bool = False) -> bytes:
        """From a service that is meant for programs, whose robots.txt is for other crawlers."""
        # SearXNG's limiter takes a request with no language for an attack.
        headers = {"Accept": "application/json, */*;q=0.1", "Accept-Language": "en"}
        reply = await self._follow(url, read_whole, obey_robots=obey_robots, headers=headers)
        if reply.page.body is None:
            raise _refusal(reply)
        return reply.page.body

    async def rules_for(self, url: URL) -> Rules:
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

    async def _read_robots(self, origin: str) -> Rules | FetchError:
        try:
            reply = await self._follow(f"{origin}/robots.txt", read_robots)
            if reply.status >= 500 or reply.status in _BUSY:
                raise _refusal(reply)
        except _DeadEndError:
            return Rules()
        except FetchError as error:
            is_plain = isinstance(error, UnreachableError) or error.reason == _LOGIN_PAGE
            if is_plain or error.outcome is Outcome.BARRED:
                return FetchError(error.outcome, error.reason)
            return FetchError(Outcome.RETRY, f"robots.txt cannot be read: {error.reason}")
        rules = await asyncio.to_thread(Rules, reply.page.body or b"")
        pace = self.paces.of(origin)
        if rules.crawl_delay > pace.crawl_delay:
            pace.crawl_delay = rules.crawl_delay
            await self._tell(_crawl_delay_notice(host_of(origin), rules.crawl_delay))
        return rules

    async def _follow(
        self,
        start: str,
        read: Reader,
        *,
        stored: Page | None = None,
        obey_robots: bool = False,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        url = web_url(start)
        # Some sites set a cookie and redirect until it comes back. It is kept for this URL alone.
        cookies: dict[str | None, dict[str, str]] = {}
        hops: list[tuple[str, str]] = []
        while len(hops) <= _REDIRECTS:
            cookie = "; ".join(map("=".join, cookies.get(url.host, {}).items()))
            if (str(url), cookie) in hops:
                break
            hops.append((str(url), cookie))
            rules = await self._permission(url, obey_robots=obey_robots)
            sent = {**(headers or {}), **_conditions(url, stored)}
            if cookie and cookie.isascii():
                sent["Cookie"] = cookie
            reply = await self._with_retries(url, start, read, sent)
            target = _target(url, reply, follow_refresh=read is read_page)
            if target is None:
                _check_for_login_page(reply, rules)
                return reply
            cookies.setdefault(url.host, {}).update(reply.cookies)
            url = target
        reason = "too many redirects" if len(hops) > _REDIRECTS else "redirects in a loop"
        raise _DeadEndError(Outcome.FAILED, reason, replace(reply.page, body=None))

    async def _permission(self, url: URL, *, obey_robots: bool) -> Rules | None:
        """Raises unless the URL may be asked for."""
        self._client.guard.check(url)
        if not self._has_contact and requires_contact(host := host_of(origin_of(url))):
            raise FetchError(Outcome.BARRED, f"{host} requires a contact; give --contact")
        if not obey_robots:
            return None
        rules = await self.rules_for(url)
        if not rules.allow(str(url)):
            raise FetchError(Outcome.BARRED, "closed by robots.txt")
        return rules

    async def _with_retries(
        self, url: URL, start: str, read: Reader, headers: Mapping[str, str]
    ) -> Reply:
        pace = self.paces.of(origin_of(url))
        for attempt in range(1, self._attempts):
            with suppress(BrokenOffError):
                async with pace.turn(start):
                    reply = await self._request(url, pace, read, headers)
                if reply.status not in (*_BUSY, *_TRANSIENT) or pace.given_up:
                    return reply
            await asyncio.sleep(attempt * pacing.FIRST_PAUSE / 2)
        async with pace.turn(start):
            return await self._request(url, pace, read, headers)

    async def _request(
        self, url: URL, pace: pacing.Pace, read: Reader, headers: Mapping[str, str]
    ) -> Reply:
        try:
            reply = await self._client.get(url, read, headers)
        except UnreachableError as error:
            pace.note_failure(error.reason)
            self._met_no_route |= isinstance(error, NoRouteError)
            raise
        self._got_an_answer = True
        if reply.status not in _BUSY:
            pace.note_answer()
        elif seconds := pace.pause(reply.status, reply.retry_after):
            then = "left for the next crawl" if pace.given_up else f"paused for {seconds:.0f} s"
            await self._tell(Notice(f"{host_of(origin_of(url))} is busy, and is {then}."))
        return reply


def _target(url: URL, reply: Reply, *, follow_refresh: bool) -> URL | None:
    """Where a redirect leads, if the reply is one. A login goes along only within its origin."""
    location = reply.location if reply.status in _MOVED else None
    refresh = _refresh_in(reply) if follow_refresh and reply.status == HTTPStatus.OK else None
    if not (link := location or refresh):
        return None
    try:
        target = web_url(urljoin(str(url), link.strip()).partition("#")[0])
    except (ValueError, FetchError) as error:
        if refresh:  # Such as one that opens an app. The page itself has arrived.
            return None
        if isinstance(error, FetchError) and error.outcome is Outcome.BARRED:
            reason = f"redirects to what is {error.reason}"
            raise _DeadEndError(error.outcome, reason, reply.page) from error
        raise _DeadEndError(Outcome.FAILED, "redirects to a malformed URL", reply.page) from error
    if refresh and target == url:
        return None
    return target if origin_of(target) == origin_of(url) else target.with_user(None)


def _refresh_in(reply: Reply) -> str | None:
    """The URL in a `Refresh` header, or in its `<meta>` tag."""
    refresh, head = reply.refresh, (reply.page.body or b"")[:_HEAD_BYTES]
    if not refresh and b"refresh" in head.lower() and reply.page.doc_type in HTML_TYPES:
        tag = _META_REFRESH.search(_INERT.sub("", head.decode(errors="replace")))
        refresh = unescape(tag[1] or tag[2] or tag[3] or "") if tag else None
    found = _REFRESH.match(refresh or "")
    return found[1] if found else None


def _check_for_login_page(reply: Reply, rules: Rules | None) -> None:
    page = reply.page
    is_html = page.body and page.doc_type in HTML_TYPES
    if reply.status == HTTPStatus.NETWORK_AUTHENTICATION_REQUIRED or (
        is_html and portals.is_login_page(page.body or b"", rules.html if rules else None)
    ):
        raise FetchError(Outcome.RETRY, _LOGIN_PAGE, replace(page, body=None))


def _crawl_delay_notice(host: str, seconds: float) -> Notice:
    """A short delay is not worth a line, but the estimate of the time left needs it."""
    text = f"{host} asks for {seconds:,g} s between requests (Crawl-delay in its robots.txt)"
    if seconds > pacing.LONGEST_WAIT:
        return Notice(f"{text}, so each crawl fetches one page from it.", crawl_delay=(host, 0))
    is_long = seconds >= pacing.LONG_CRAWL_DELAY
    return Notice(f"{text}." if is_long else "", crawl_delay=(host, seconds))


def _conditions(url: URL, stored: Page | None) -> dict[str, str]:
    """Validators mean something only at the URL that gave them."""
    if stored is None or str(url) not in (stored.final_url, str(web_url(stored.url or ""))):
        return {}
    headers = {"If-None-Match": stored.etag, "If-Modified-Since": stored.last_modified}
    return {name: value for name, value in headers.items() if value and value.isprintable()}


def _refusal(reply: Reply) -> FetchError:
    passing = reply.status >= 500 or reply.status in (*_BUSY, *_TRANSIENT, 206, 407)
    reason = f"HTTP {reply.status} {responses.get(reply.status, '')}".strip()
    return FetchError(Outcome.RETRY if passing else Outcome.FAILED, reason, reply.page)
