"""Which host a URL is on, and how fast that host may be asked."""

from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

CONNECTIONS_A_HOST = 16
WIKIPEDIA = "wikipedia.org"
_POLITE_DELAY = 1.0
_WIKIPEDIA_DELAY = 1 / 3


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


def delay_for(host: str, asked: float | None) -> float:
    """Seconds between requests, unless robots.txt asks for more."""
    if asked is not None:
        return asked
    return _WIKIPEDIA_DELAY if host == WIKIPEDIA else _POLITE_DELAY


def is_loopback(hostname: str) -> bool:
    with suppress(ValueError):
        return ip_address(hostname).is_loopback
    return f".{hostname}".rstrip(".").endswith(".localhost")
