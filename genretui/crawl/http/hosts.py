"""Which host and page a URL names, and what that host asks of a crawler."""

import re
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

CONNECTIONS_A_HOST = 16
WIKIPEDIA = "wikipedia.org"
MUSICBRAINZ = "musicbrainz.org"
MUSICBRAINZ_DELAY = 1.1
"""It allows one request a second, and two that leave a second apart may arrive closer."""
_POLITE_DELAY = 1.0
_WIKIMEDIA_DELAY = 1 / 3
_WIKIMEDIA = re.compile(
    r"(.*\.)?(wiki(pedia|data|media|quote|books|news|source|versity|voyage)|wiktionary|mediawiki)"
    r"\.org(:\d+)?"
)
_LOGIN = re.compile(r"^[^/?#]*@")


def host_of(url: str) -> str:
    """What is paced as one: http and https together, and all of Wikipedia's languages."""
    return _host_of_site("/".join(url.split("/", 3)[:3]))


@lru_cache(1024)
def _host_of_site(site: str) -> str:
    parts = urlsplit(site)
    name = (parts.hostname or "").rstrip(".")
    if f".{name}".endswith(f".{WIKIPEDIA}"):
        return WIKIPEDIA
    return name if parts.port in (None, 80, 443) else f"{name}:{parts.port}"


def is_wikipedia(url: str) -> bool:
    return host_of(url) == WIKIPEDIA


def is_wikimedia(host: str) -> bool:
    """Wikipedia, Wikidata and their sisters limit a crawler's pace over all of them together."""
    return bool(_WIKIMEDIA.fullmatch(host))


def requires_contact(host: str) -> bool:
    return is_wikimedia(host) or _is_musicbrainz(host)


def delay_for(host: str, asked: float | None) -> float:
    """Seconds between requests, unless robots.txt asks for more."""
    if _is_musicbrainz(host):
        return max(asked or 0, MUSICBRAINZ_DELAY)
    if asked is not None:
        return asked
    return _WIKIMEDIA_DELAY if is_wikimedia(host) else _POLITE_DELAY


def _is_musicbrainz(host: str) -> bool:
    return f".{host}".endswith(f".{MUSICBRAINZ}")


def without_scheme(url: str) -> str:
    """And without a login."""
    return _LOGIN.sub("", url.partition("://")[2])


def address_of(url: str) -> str:
    """Equal for URLs that differ only in scheme, login, `www.`, escapes or a closing slash."""
    return unquote(without_scheme(url)).removeprefix("www.").rstrip("/")


def is_loopback(hostname: str) -> bool:
    with suppress(ValueError):
        return ip_address(hostname).is_loopback
    return f".{hostname}".rstrip(".").endswith(".localhost")
