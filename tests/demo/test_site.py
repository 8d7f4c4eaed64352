import socket
import struct
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import quote, urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup
from protego import Protego

from genretui.demo import NOTICE, routes
from genretui.demo.artists import demo_artists
from genretui.demo.site import serve
from genretui.demo.wiki import path_of


@pytest.fixture(scope="module")
def site():
    with serve() as site:
        yield site


@pytest.fixture
def connection(site):
    with closing(HTTPConnection(urlsplit(site.wiki).netloc)) as connection:
        yield connection


def get(connection, path):
    connection.request("GET", path)
    response = connection.getresponse()
    return response, response.read()


def page_at(connection, path):
    response, body = get(connection, path)
    assert response.status == 200, path
    return BeautifulSoup(body, "html.parser")


def test_an_article_has_the_parts_of_a_mediawiki_page(site, connection):
    page = page_at(connection, "/wiki/Led_Zeppelin")
    assert page.select_one("h1#firstHeading").text == "Led Zeppelin"
    assert page.select_one("link[rel=canonical]")["href"] == site.wiki + "Led_Zeppelin"
    labels = [cell.text for cell in page.select("#mw-content-text .infobox .infobox-label")]
    assert labels == ["Genres", "Years active", "Labels"]
    assert page.select_one("footer").text == NOTICE
    assert page_at(connection, "/wiki/Led_Zeppelin_IV").select(".infobox.vevent")


@pytest.mark.parametrize("title", ["AC/DC", "Björk", "R.E.M.", "The Moon & Antarctica"])
def test_titles_are_found_however_they_are_encoded(connection, title):
    for path in (path_of(title), "/wiki/" + quote(title, safe="")):
        assert page_at(connection, path).h1.text == title


def test_a_redirect_title_gives_the_target_with_a_note(site, connection):
    page = page_at(connection, "/wiki/Smashing_Pumpkins")
    assert page.select_one("link[rel=canonical]")["href"] == site.wiki + "The_Smashing_Pumpkins"
    assert "Smashing Pumpkins" in page.select_one(".mw-redirectedfrom").text


def test_a_disambiguation_page_leads_to_one_musician(connection):
    page = page_at(connection, "/wiki/Queen")
    assert page.select("#disambigbox")
    assert [a["href"] for a in page.select("#mw-content-text a")] == ["/wiki/Queen_(band)"]


def test_a_bare_title_on_something_else_has_a_hatnote(connection):
    page = page_at(connection, "/wiki/Eagles")
    assert page.h1.text == "Eagle"
    assert not page.select(".infobox")
    assert page.select_one(".hatnote a")["href"] == "/wiki/Eagles_(band)"


@pytest.mark.parametrize(
    ("path", "status", "location"),
    [
        ("/", 301, "/wiki/Main_Page"),
        ("/wiki/", 301, "/wiki/Main_Page"),
        ("/wiki/radiohead", 301, "/wiki/Radiohead"),
        ("/wiki/Pink_floyd", 404, None),
        (routes.MOVED_FROM, 301, routes.MOVED_TO),
        (routes.DEAD, 404, None),
    ],
)
def test_statuses(connection, path, status, location):
    response, _ = get(connection, path)
    assert (response.status, response.getheader("Location")) == (status, location)


def test_robots_txt_bars_the_members_page_but_not_its_neighbours(connection):
    rules = Protego.parse(get(connection, "/robots.txt")[1].decode())
    assert not rules.can_fetch(routes.BARRED, "genretui")
    assert rules.can_fetch("/fans/radiohead", "genretui")


def test_no_link_leads_off_the_site_and_each_mishap_is_linked(site, connection):
    waiting = [path_of(title) for a in demo_artists() for title in (a.name, a.title)]
    seen = set(waiting)
    while waiting:
        response, body = get(connection, waiting.pop())
        if response.headers.get_content_type() != "text/html":
            continue
        for element in BeautifulSoup(body, "html.parser").select("[href], [src]"):
            url = urlsplit(urljoin(site.wiki, element.get("href") or element["src"]))
            assert url.netloc == urlsplit(site.wiki).netloc
            if url.path not in seen:
                seen.add(url.path)
                waiting.append(url.path)
    assert {routes.BARRED, routes.DEAD, routes.NOT_TEXT, routes.MOVED_FROM} <= seen


def test_a_connection_is_kept_open(connection):
    get(connection, "/robots.txt")
    first = connection.sock
    get(connection, routes.DEAD)
    assert first is not None
    assert connection.sock is first


def test_the_site_is_silent_even_when_a_client_hangs_up(connection, capfd):
    connection.request("GET", routes.NOT_TEXT)
    connection.getresponse().close()
    reset_on_close = struct.pack("ii", 1, 0)
    connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, reset_on_close)
    connection.close()
    page_at(connection, "/wiki/Nas")
    assert capfd.readouterr() == ("", "")


def test_an_idle_connection_does_not_hold_up_the_end():
    with serve() as site:
        address = urlsplit(site.wiki)
        idle = HTTPConnection(address.netloc)
        get(idle, "/robots.txt")
    with closing(idle), pytest.raises(ConnectionRefusedError):
        socket.create_connection((address.hostname, address.port))


def test_the_crawl_settings_name_the_site_and_keep_the_guard(site):
    paced, quick = site.crawl_settings(paced=True), site.crawl_settings(paced=False)
    assert paced.wiki == quick.wiki == site.wiki
    assert urlsplit(site.wiki).hostname == "127.0.0.1"
    assert not paced.allow_private
    assert quick.delay == 0
    assert paced.delay * paced.pages * len(demo_artists()) == pytest.approx(10)
