import re
import sys
from dataclasses import replace
from urllib.parse import urljoin

import pytest

from genretui import api
from genretui.actions.crawling.contact import remembered_contact
from genretui.demo.site import serve
from genretui.ui.state.preferences import Preferences
from tests.crawl.sites import Site
from tests.crawl.sites import band as article_on
from tests.helpers import make_library
from tests.ui.user import NARROW, using


@pytest.fixture(scope="module")
def site():
    with serve() as served:
        yield served


def names_only(path, *names):
    make_library(path, [(name, None, None) for name in names]).close()
    return path


async def test_from_an_empty_library_to_a_report(site, tmp_path):
    crawl = replace(site.crawl_settings(paced=False), pages=1, delay=0.2)
    async with using(tmp_path / "new.db", crawl=crawl) as user:
        await user.sees("Watch the demo", "80 starter artists", "Import a file", "Add an artist")
        user.press("j", "j", "enter")
        await user.sees("80 artists, 4 genres", "Crawl: running", "pages/s", "left", "✓ 200")
        user.press("c")
        await user.sees("Crawl: stopped", "c resumes")
        user.press("O", "down", "0", "enter", "c")
        await user.sees("Crawl: done", "80 pages", "80 of 80 artists")
        user.press("3", "v", "v")
        await user.sees_match(r"AC/DC +━{10} +1/1")
        user.press("e", "enter")
        await user.reads("Wrote")
    assert "80 of 80 artists" in (tmp_path / "genretui-report.md").read_text()


async def test_undoing_an_import_keeps_what_was_crawled_since(site, tmp_path):
    library = names_only(tmp_path / "one.db", "Beck")
    (tmp_path / "names.csv").write_text("artist,genre\nBeck,Rock\nBlur,Pop\n")
    async with using(library, crawl=site.crawl_settings(paced=False)) as user:
        user.press("i", *"names.csv", "enter")
        await user.reads("Added 1 artist")
        user.press("c")
        await user.sees("Crawl: done", "2 artists, 2 genres, 8 pages")
        user.press("u")
        await user.sees("2 artists, 0 genres, 8 pages")
        user.press("U")
        await user.sees("2 artists, 2 genres, 8 pages")


async def test_an_artists_pages(site, tmp_path, monkeypatch):
    opened = tmp_path / "opened"
    stub = f"import sys; open(r'{opened}', 'w').write(sys.argv[1])"
    monkeypatch.setenv("BROWSER", f'"{sys.executable}" -c "{stub}" %s')
    library = names_only(tmp_path / "two.db", "Beck", "Blur")
    async with using(library, crawl=site.crawl_settings(paced=False)) as user:
        user.press("5")
        await user.sees("C crawls for this artist")
        user.press("C")
        await user.sees("Crawl: done", "2 artists, 0 genres, 4 pages")
        await user.sees_match(r"kept +200 +\S+/wiki/Beck +text/html +article")

        user.press("enter")
        await user.sees("┃ Beck is an American", "× Main Page", "auto keeps")
        user.press("w")
        await user.sees("Kept  Dropped", "Text density")
        await user.sees_match(r"┃ +\d+ +[\d.]+ +0\.\d\d  Beck is an American")
        user.press("w", "v")
        await user.sees_no("Main Page")
        user.press("m")
        await user.sees("all keeps", "┃ Main Page")
        user.press("escape", "b")
        await user.reads("Opened")
        assert opened.read_text() == f"{site.wiki}Beck"

        user.press("d")
        await user.sees("3 pages", "× dropped")
        user.press("a", *"ftp://x", "enter")
        await user.sees("is not an http or https URL")
        user.press("ctrl+u", *urljoin(site.wiki, "/nowhere"), "enter")
        await user.sees_match(r"✗ failed +404 .*given")
        user.press("3", "v")
        await user.sees("failures", "✗ 404 Beck", "/nowhere")
        user.press("R")
        await user.sees("Crawl: running")
        await user.sees("Crawl: done", "✗ 404 Beck")
    with api.Library(library) as stored:
        assert [artist.pages for artist in stored.artists.all()] == [3, 4]


async def test_the_contact_is_asked_once_checked_and_shared(site, tmp_path, monkeypatch):
    # The host is never looked up or reached: the demo site, as a proxy, takes every request.
    monkeypatch.setenv("http_proxy", re.match(r"http://[^/]+", site.wiki)[0])
    library, preferences = names_only(tmp_path / "one.db", "Beck"), tmp_path / "app.json"
    crawl = replace(site.crawl_settings(paced=False), pages=0)
    async with using(library, NARROW, crawl=crawl, preferences=preferences) as user:
        user.press("c")
        await user.sees("crawl done")
        user.press("5", "a", *"http://test.wikipedia.org/a", "enter")
        await user.sees("Before crawling")
        user.press("escape")
        await user.sees("crawl failed")
        user.press("c")
        await user.sees("Before crawling")
        user.press(*"me", "enter")
        await user.sees("is not an e-mail address")
        user.press(*"@example.org", "enter")
        await user.sees("crawl done", "404")
        user.press("a", *"http://test.wikipedia.org/b", "enter")
        await user.sees_match(r"(?s)404.*404")
    assert remembered_contact() == "me@example.org"
    assert Preferences.load(preferences).options == {"contact": "me@example.org"}


async def test_a_failed_crawl_is_a_message(site, band):
    async with using(band, crawl=replace(site.crawl_settings(paced=False), wiki="ftp://x")) as user:
        user.press("c")
        await user.reads("is not an http or https URL")
        user.press("j")
        await user.sees("Crawl: failed", "Neighbours of Björk Bros")


async def test_a_name_read_as_another_and_a_slow_host_are_shown(tmp_path):
    with Site() as wiki:
        wiki.add("/robots.txt", "User-agent: *\nCrawl-delay: 100")
        wiki.article("Bo Reed", article_on("Quillfire"), canonical="Quillfire")
        library = names_only(tmp_path / "two.db", "Bo Reed")
        async with using(library, crawl=api.CrawlSettings(1, 0, wiki.wiki)) as user:
            user.press("5", "c")
            await user.sees("Crawl: done", "Read as Quillfire")
            with api.Library(library) as other:
                other.artists.add("Bo Reed", urls=[f"{wiki.url}/{n}" for n in range(3)])
            user.press("c")
            await user.sees("asks for 100 s")


async def test_answers_arrive_with_the_pages_of_unlabelled_artists(site, tmp_path):
    names = ["Eminem", "Nas", "Nirvana", "Pixies", "Shania Twain", "The Beatles", "Weezer"]
    crawl = replace(site.crawl_settings(paced=False), pages=1, delay=30)
    async with using(names_only(tmp_path / "new.db", *names), crawl=crawl) as user:
        user.press("c")
        await user.sees_match(r"Eminem +\? Hip Hop +\d+%")
        assert "Crawl: running" in user.text


async def test_settling_an_ambiguous_name_and_two_names_for_one_artist(tmp_path):
    with Site() as wiki:
        wiki.article("Low (band)", article_on("Low"))
        wiki.article("Low (rapper)", article_on("Low", kind="a rapper"))
        wiki.article("Quillfire", article_on("Quillfire"))
        wiki.article("The Quillfire", article_on("Quillfire"), canonical="Quillfire")
        library = names_only(tmp_path / "names.db", "Low", "Quillfire", "The Quillfire")
        async with using(library, crawl=api.CrawlSettings(1, 0, wiki.wiki)) as user:
            user.press("!")
            await user.reads("No name is waiting")
            user.press("c")
            await user.sees("Crawl: done", "! 2 to settle", "a question about this name")
            user.press("!")
            await user.sees("Which Low?", "Low (band)", "Low is a rapper")
            user.press("j", "enter")
            await user.sees("Quillfire and The Quillfire lead to")
            user.press("enter")
            await user.sees("2 artists, 0 genres, 2 pages")
            await user.sees_no("to settle")
            user.press("g", "5")
            await user.sees_match(r"✓ kept +200 +\S+Low_\(rapper\)")
