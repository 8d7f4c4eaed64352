"""One HTTP request: its limits, its proxy, and its faults in plain words."""

import asyncio
import errno
import os
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from string import punctuation
from urllib.parse import quote
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from genretui import __version__
from genretui.core.pages import Outcome, Page
from genretui.crawl.addresses import Guard, PublicResolver, origin_of
from genretui.crawl.failures import BrokenOffError, FetchError, NoRouteError, UnreachableError
from genretui.crawl.hosts import is_loopback
from genretui.crawl.robots import ROBOT_NAME

SECONDS_TO_CONNECT = 10.0
SECONDS_A_REQUEST = 30.0
_ORIGINS_KEPT_ALIVE = 16
"""An idle connection to each of thousands of hosts would use up the process's open files."""
_OFTEN = 4
_NO_ROUTE = (errno.ENETUNREACH, errno.ENETDOWN, errno.EHOSTUNREACH)
_FAULTS = (FetchError, aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError)

Reader = Callable[[aiohttp.ClientResponse], Awaitable[tuple[bytes | None, str]]]
"""Takes as much of a successful response as is wanted. Returns the body and its Content-Type."""


@dataclass(frozen=True)
class Reply:
    page: Page
    status: int
    location: str | None
    retry_after: str | None
    language: str | None


class Transport:
    def __init__(self, guard: Guard, contact: str | None) -> None:
        self.guard = guard
        self._user_agent = _user_agent(contact)
        self._proxies = getproxies()
        self._sessions: dict[tuple[bool, bool], aiohttp.ClientSession] = {}
        self._requests: Counter[str] = Counter()
        self._kept_alive: set[str] = set()

    async def aclose(self) -> None:
        for session in self._sessions.values():
            await session.close()

    async def get(self, url: URL, read: Reader, headers: Mapping[str, str]) -> Reply:
        """Follows no redirect, since every hop has to be checked and paced."""
        response = None
        try:
            async with asyncio.timeout(SECONDS_A_REQUEST):
                if proxy := self._proxy_for(url):
                    await self.guard.check_for_proxy(url)
                session = self._session_for(url, anywhere=bool(proxy) or self.guard.trusts(url))
                request = session.get(url, headers=headers, proxy=proxy, allow_redirects=False)
                async with request as response:
                    if 200 <= response.status < 300:
                        return _reply(response, *await read(response))
                    return _reply(response)
        except _FAULTS as error:
            failure = _in_plain_words(error)
        if response is not None:
            failure.page = _reply(response).page
        raise failure

    def _session_for(self, url: URL, *, anywhere: bool) -> aiohttp.ClientSession:
        """Pools are apart, so that a connection to a private address serves no other origin."""
        origin = origin_of(url)
        self._requests[origin] += 1
        if self._requests[origin] > _OFTEN and len(self._kept_alive) < _ORIGINS_KEPT_ALIVE:
            self._kept_alive.add(origin)
        kind = anywhere, origin in self._kept_alive
        if kind not in self._sessions:
            self._sessions[kind] = _session(*kind, self._user_agent)
        return self._sessions[kind]

    def _proxy_for(self, url: URL) -> str | None:
        """Read here, as aiohttp's own `trust_env` would also send logins from `.netrc`."""
        proxy = self._proxies.get(url.scheme) or self._proxies.get("all")
        if not proxy or is_loopback(url.raw_host or ""):
            return None
        if proxy_bypass(url.host_port_subcomponent or ""):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"


def _session(anywhere: bool, keep_alive: bool, user_agent: str) -> aiohttp.ClientSession:
    resolver = aiohttp.ThreadedResolver() if anywhere else PublicResolver()
    return aiohttp.ClientSession(
        # Connections are counted in pacing.py: waiting for one here would use up the time-out.
        connector=aiohttp.TCPConnector(limit=0, resolver=resolver, force_close=not keep_alive),
        headers={
            "User-Agent": user_agent,
            "Accept": "text/html, application/xhtml+xml, text/plain;q=0.9, */*;q=0.1",
            "Accept-Encoding": "gzip, deflate",
        },
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(connect=SECONDS_TO_CONNECT),
        max_line_size=65536,
        max_field_size=65536,
        max_headers=512,
    )


def _user_agent(contact: str | None) -> str:
    about = " ".join((contact or "").split()) or "a crawler for music research"
    return f"{ROBOT_NAME}/{__version__} ({quote(about, safe=f'{punctuation} ', errors='replace')})"


def _reply(
    response: aiohttp.ClientResponse, body: bytes | None = None, content_type: str = ""
) -> Reply:
    def header(name: str) -> str | None:
        # Stray bytes arrive as surrogates, which SQLite cannot store.
        value = response.headers.get(name)
        return value and quote(value, safe=f"{punctuation} ", errors="surrogateescape")

    page = Page(
        body=body,
        content_type=content_type or header("Content-Type") or "",
        final_url=str(response.url),
        status=response.status,
        fetched_at=time.time(),
        etag=header("ETag"),
        last_modified=header("Last-Modified"),
    )
    return Reply(
        page, response.status, header("Location"), header("Retry-After"), header("Content-Language")
    )


def _in_plain_words(error: Exception) -> FetchError:
    """Whatever may be the fault of our own network is left for the next crawl."""
    match error:
        case FetchError():
            return error
        case aiohttp.ConnectionTimeoutError():
            return UnreachableError(Outcome.RETRY, "timed out while connecting")
        case TimeoutError():
            return FetchError(Outcome.RETRY, f"timed out after {SECONDS_A_REQUEST:g} s")
        case aiohttp.ClientConnectorCertificateError():
            detail = getattr(error.certificate_error, "verify_message", "not trusted")
            return UnreachableError(Outcome.RETRY, f"bad certificate: {detail}")
        case aiohttp.ClientSSLError():
            return UnreachableError(Outcome.RETRY, "no secure connection could be made")
        case aiohttp.ClientHttpProxyError():
            return UnreachableError(Outcome.RETRY, f"the proxy answered {error.status}")
        case aiohttp.ClientProxyConnectionError():
            return NoRouteError(Outcome.RETRY, "cannot connect to the proxy")
        case aiohttp.ClientConnectorDNSError():
            return NoRouteError(Outcome.RETRY, f"the name {error.host} did not resolve")
        case aiohttp.ClientConnectorError():
            kind = NoRouteError if error.errno in _NO_ROUTE else UnreachableError
            detail = os.strerror(error.errno).lower() if error.errno else "no address answered"
            return kind(Outcome.RETRY, f"cannot connect: {detail}")
        case aiohttp.ClientResponseError() | aiohttp.http.HttpProcessingError():
            return FetchError(Outcome.FAILED, "the response is malformed, or its headers too large")
        case ValueError():
            return FetchError(Outcome.FAILED, "not a valid URL")
    return BrokenOffError(Outcome.RETRY, "the response was broken off or damaged")
