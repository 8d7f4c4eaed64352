"""The guard that keeps links found on the web away from loopback and private addresses."""

import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import quote, urlsplit

from aiohttp import ThreadedResolver
from aiohttp.abc import ResolveResult
from yarl import URL

from genretui.core.pages import Outcome
from genretui.crawl.http.errors import FetchError
from genretui.crawl.http.hosts import is_loopback

_ENDS_IN_IPV4 = [ip_network(net) for net in ("::/96", "::ffff:0:0/96", "64:ff9b::/96")]
_STRAY_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_LOCAL_SUFFIXES = (".local", ".internal", ".home.arpa", ".lan")


class PrivateAddressError(FetchError):
    def __init__(self) -> None:
        super().__init__(Outcome.BARRED, "a private address; --allow-private permits it")


def is_private(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if any(ip in network for network in _ENDS_IN_IPV4):
            ip = IPv4Address(ip.packed[-4:])
        elif ip.is_site_local:
            return True
        else:
            ip = ip.sixtofour or ip
    return not ip.is_global or ip.is_multicast


def web_url(url: str) -> URL:
    """Parsed, provided that it is http or https."""
    try:
        parsed = URL(url)
        if parsed.scheme not in ("http", "https"):
            raise FetchError(Outcome.BARRED, "not an http or https URL")
        if parsed.host and parsed.port:
            return _with_own_escapes(parsed, url) if "%" in url else parsed
    except ValueError:
        pass
    raise FetchError(Outcome.FAILED, "not a valid URL")


def _with_own_escapes(parsed: URL, url: str) -> URL:
    """yarl turns `%27` into `'`, so a server that redirects to the first would seem to loop."""
    parts = urlsplit(url)
    path, query = (
        quote(_STRAY_PERCENT.sub("%25", part), safe="%/?:@!$&'()*+,;=")
        for part in (parts.path, parts.query)
    )
    return URL.build(
        scheme=parsed.scheme,
        authority=parsed.raw_authority,
        path=path,
        query_string=query,
        encoded=True,
    )


def origin_of(url: URL) -> str:
    return f"{url.scheme}://{url.host_port_subcomponent}"


class PublicResolver(ThreadedResolver):
    """Checks the very answers that are connected to, so a name cannot change in between."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        answers = await super().resolve(host, port, family)
        if any(is_private(answer["host"]) for answer in answers):
            raise PrivateAddressError
        return answers


class Guard:
    def __init__(self, named: Iterable[str], allow_private: bool) -> None:
        self._allow_private = allow_private
        self._named = set()
        for url in named:
            with suppress(FetchError):
                self._named.add(origin_of(web_url(url)))

    def trusts(self, url: URL) -> bool:
        return self._allow_private or origin_of(url) in self._named

    def check(self, url: URL) -> None:
        """An address written in the URL never reaches the resolver."""
        host = url.raw_host or ""
        with suppress(ValueError):
            if not self.trusts(url) and (is_loopback(host) or is_private(host)):
                raise PrivateAddressError

    async def check_for_proxy(self, url: URL) -> None:
        """The proxy resolves the name, so judge by its form and by what it means here."""
        host = (url.raw_host or "").rstrip(".")
        if self.trusts(url):
            return
        if host.endswith(_LOCAL_SUFFIXES) or not {".", ":"} & set(host):
            raise PrivateAddressError
        with suppress(OSError):  # Many networks with a proxy resolve no outside names.
            await PublicResolver().resolve(host, family=socket.AF_UNSPEC)
