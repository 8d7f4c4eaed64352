import socket
from contextlib import ExitStack

import pytest

from genretui import api
from genretui.crawl.http import pacing
from tests.crawl.sites import Site


@pytest.fixture
def library(tmp_path):
    with api.Library(tmp_path / "library.db", create=True) as opened:
        yield opened


@pytest.fixture
def new_site():
    """Each has a port of its own, and so counts as another host."""
    with ExitStack() as sites:
        yield lambda **options: sites.enter_context(Site(**options))


@pytest.fixture
def site(new_site):
    return new_site()


class _Names(dict):
    asked: set[str]


@pytest.fixture(autouse=True)
def dns(monkeypatch):
    """A stub resolver that knows only the names put in it, so no test can leave loopback."""
    known = _Names({"127.0.0.1": "127.0.0.1"})
    known.asked = set()

    def resolve(host, port, *_, **__):
        known.asked.add(host)
        if host not in known:
            raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (known[host], port))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return known


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(pacing, "FIRST_PAUSE", 0.01)
