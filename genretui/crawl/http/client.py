"""One HTTP request: its limits, its proxy, and its faults in plain words."""

import asyncio
import errno
import os
import re
import time
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from string import punctuation
from urllib.parse import quote
from urllib.request import getproxies, proxy_bypass

import aiohttp
from aiohttp import ClientResponse
from yarl import URL

from genretui import __version__
from genretui.core.limits import MAX_PAGE_BYTES, MIB
from genretui.core.pages import TEXT_TYPES, Outcome, Page, doc_type_of
from genretui.crawl.http.errors import BrokenOffError, FetchError, NoRouteError, UnreachableError
from genretui.crawl.http.guard import Guard, PublicResolver, origin_of
from genretui.crawl.http.hosts import is_loopback

ROBOT_NAME = "genretui"
SECONDS_TO_CONNECT = 10.0
SECONDS_A_REQUEST = 30.0
_ORIGINS_KEPT_ALIVE = 16
"""An idle connection to each of thousands of hosts would use up the process's open files."""
_OFTEN = 4
_NO_ROUTE = (errno.ENETUNREACH, errno.ENETDOWN, errno.EHOSTUNREACH)
_FAULTS = (FetchError, aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError)

Reader = Callable[[aiohttp.ClientResponse], Awaitable[tuple[bytes | None, str]]]
"""Takes as much of a successful response as is wanted. Returns the body and its Content-Type."""
_OPENING = 512
_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*<[!?a-z]", re.IGNORECASE)


@dataclass(frozen=True)
class Reply:
    page: Page
    status: int
    location: str | None
    retry_after: str | None
    language: str | None


class Client:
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


async def read_page(response: ClientResponse) -> tuple[bytes | None, str]:
    """The body if it can give text. With no Content-Type, only HTML does."""
    content_type = response.headers.get("Content-Type", "")
    doc_type = doc_type_of(content_type)
    if doc_type and doc_type not in TEXT_TYPES:
        return None, ""
    opening = await _read_past(response, _OPENING)
    if not _MARKUP.match(opening):
        if not doc_type:
            return None, ""
        if _is_binary(opening) and "utf-16" not in content_type.lower():
            raise FetchError(Outcome.FAILED, f"not text, though sent as {doc_type}")
    return await _read_rest(response, opening), "" if doc_type else "text/html"


async def read_whole(response: ClientResponse) -> tuple[bytes, str]:
    return await _read_rest(response, b""), ""


async def read_robots(response: ClientResponse) -> tuple[bytes, str]:
    """Whole lines, up to a little over the 500 KiB that RFC 9309 asks for."""
    body = await _read_past(response, MIB // 2)
    return body if response.content.at_eof() else body.rpartition(b"\n")[0], ""


def _is_binary(opening: bytes) -> bool:
    if opening.startswith((BOM_UTF16_BE, BOM_UTF16_LE)):
        return False
    return opening.startswith((b"%PDF-", b"\x89PNG")) or b"\0" in opening[:_OPENING]


async def _read_rest(response: ClientResponse, opening: bytes) -> bytes:
    if (response.content_length or 0) <= MAX_PAGE_BYTES:
        body = await _read_past(response, MAX_PAGE_BYTES, opening)
        if len(body) <= MAX_PAGE_BYTES:
            return body
    raise FetchError(Outcome.FAILED, f"larger than {MAX_PAGE_BYTES // MIB} MiB")


async def _read_past(response: ClientResponse, limit: int, opening: bytes = b"") -> bytes:
    """Until the body ends or there are more than `limit` bytes."""
    chunks, size = [opening] if opening else [], len(opening)
    while size <= limit and (chunk := await response.content.readany()):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks)
