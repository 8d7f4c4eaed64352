"""One HTTP request: its limits, its proxy, and its faults in plain words."""

import asyncio
import errno
import os
import re
import ssl
import time
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cache
from string import punctuation
from urllib.parse import quote
from urllib.request import getproxies, proxy_bypass

import aiohttp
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
"""Requests to an origin, after which its connections are kept open."""
_NO_ROUTE = (errno.ENETUNREACH, errno.ENETDOWN, errno.EHOSTUNREACH)
_FAULTS = (
    *(FetchError, aiohttp.ClientError, aiohttp.http.HttpProcessingError),
    *(OSError, ValueError, zlib.error),
)

Reader = Callable[[aiohttp.ClientResponse], Awaitable[tuple[bytes | None, str]]]
"""Takes as much of a successful response as is wanted. Returns the body and its Content-Type."""
_OPENING = 512
_ROBOTS_BYTES = MIB // 2
_ANY_HEADER = zlib.MAX_WBITS | 32
_BARE_DEFLATE = -zlib.MAX_WBITS
_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*<[!?a-z]", re.IGNORECASE)


@dataclass(frozen=True)
class Reply:
    page: Page
    status: int
    location: str | None
    retry_after: str | None
    language: str | None
    refresh: str | None
    cookies: Mapping[str, str]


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
                tls = _tls() if url.scheme == "https" else True
                request = session.get(
                    url, headers=headers, proxy=proxy, ssl=tls, allow_redirects=False
                )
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
        auto_decompress=False,
        timeout=aiohttp.ClientTimeout(connect=SECONDS_TO_CONNECT),
        max_line_size=65536,
        max_field_size=65536,
        max_headers=512,
    )


@cache
def _tls() -> ssl.SSLContext:
    """The system's root certificates and certifi's, as python.org's macOS build has none."""
    import certifi

    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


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
        page,
        response.status,
        location=header("Location"),
        retry_after=header("Retry-After"),
        language=header("Content-Language"),
        refresh=header("Refresh"),
        cookies={name: cookie.coded_value for name, cookie in response.cookies.items()},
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


async def read_page(response: aiohttp.ClientResponse) -> tuple[bytes | None, str]:
    """The body if it can give text. With no Content-Type, only HTML does."""
    content_type = response.headers.get("Content-Type", "")
    doc_type = doc_type_of(content_type)
    if doc_type and doc_type not in TEXT_TYPES:
        return None, ""
    download = _Download(response)
    opening = await download.past(_OPENING)
    if not _MARKUP.match(opening):
        if not doc_type:
            return None, ""
        if _is_binary(opening) and "utf-16" not in content_type.lower():
            raise FetchError(Outcome.FAILED, f"not text, though sent as {doc_type}")
    return await download.whole(), "" if doc_type else "text/html"


async def read_whole(response: aiohttp.ClientResponse) -> tuple[bytes, str]:
    return await _Download(response).whole(), ""


async def read_robots(response: aiohttp.ClientResponse) -> tuple[bytes, str]:
    """Whole lines, up to a little over the 500 KiB that RFC 9309 asks for."""
    body = await _Download(response).past(_ROBOTS_BYTES)
    return body if len(body) <= _ROBOTS_BYTES else body.rpartition(b"\n")[0], ""


def _is_binary(opening: bytes) -> bool:
    if opening.startswith((BOM_UTF16_BE, BOM_UTF16_LE)):
        return False
    return opening.startswith((b"%PDF-", b"\x89PNG")) or b"\0" in opening[:_OPENING]


class _Download:
    """A response's body so far. Sizes count after decompression.

    aiohttp's own decompression takes a stream that was cut short for a whole one.
    """

    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response
        self._parts: list[bytes] = []
        self._size = 0
        self._inflater: zlib._Decompress | None = None
        self._encoding = response.headers.get("Content-Encoding", "").strip().lower()
        if self._encoding in ("br", "zstd"):
            raise FetchError(Outcome.FAILED, f"compressed with {self._encoding}, unasked")

    async def whole(self) -> bytes:
        if (self._response.content_length or 0) <= MAX_PAGE_BYTES:
            body = await self.past(MAX_PAGE_BYTES)
            if len(body) <= MAX_PAGE_BYTES:
                return body
        raise FetchError(Outcome.FAILED, f"larger than {MAX_PAGE_BYTES // MIB} MiB")

    async def past(self, size: int) -> bytes:
        """Until the body ends or has more than `size` bytes."""
        while self._size <= size:
            if not (chunk := await self._response.content.readany()):
                if self._inflater and not self._inflater.eof:
                    raise zlib.error
                break
            if self._encoding in ("gzip", "x-gzip", "deflate"):
                self._inflate(chunk)
            else:
                self._add(chunk)
        self._parts = [b"".join(self._parts)]
        return self._parts[0]

    def _inflate(self, chunk: bytes) -> None:
        while chunk and self._size <= MAX_PAGE_BYTES:
            if self._inflater is None:
                # Some servers send `deflate` without the header that it should have.
                is_bare = self._encoding == "deflate" and chunk[0] & 0xF != zlib.DEFLATED
                self._inflater = zlib.decompressobj(_BARE_DEFLATE if is_bare else _ANY_HEADER)
            elif self._inflater.eof:
                if not chunk.startswith(b"\x1f"):  # Another gzip member, or else padding.
                    return
                self._inflater = zlib.decompressobj(_ANY_HEADER)
            self._add(self._inflater.decompress(chunk, MAX_PAGE_BYTES + 1 - self._size))
            chunk = self._inflater.unused_data

    def _add(self, part: bytes) -> None:
        self._parts.append(part)
        self._size += len(part)
