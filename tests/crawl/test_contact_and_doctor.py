"""Wikipedia's names go to a stub resolver here, so no request can leave loopback."""

import pytest
from click.testing import CliRunner

from genretui import api
from genretui.actions.crawling.contact import remembered_contact
from genretui.commands import crawl as crawl_command
from genretui.commands.main import main
from genretui.core.errors import OptionError
from genretui.crawl.http import pacing
from tests.crawl.services import MusicBrainz, Wikidata, as_json
from tests.crawl.sites import band, crawl, fetch, redirect, reply, story
from tests.helpers import add_page, run, run_json


@pytest.fixture
def wikipedia(library, site, dns, monkeypatch):
    """The arguments of a crawl of `site`, under one of Wikipedia's names."""
    dns["test.wikipedia.org"] = "127.0.0.1"
    monkeypatch.setenv("GENRETUI_LIBRARY", str(library.path))
    site.article("Quillfire", band("Quillfire"))
    library.artists.add("Quillfire", urls=[site.add("/given", "text")])
    return "crawl", "--delay", 0, "--wiki", f"http://test.wikipedia.org:{site.port}/wiki/"


def agents(site):
    return {request.headers["User-Agent"].partition(" ")[2] for request in site.requests}


def test_without_a_contact_the_crawl_does_not_start(site, dns, wikipedia):
    assert "--contact" in run(*wikipedia, status=2).stderr
    assert (site.requests, dns.asked) == ([], set())
    run(*wikipedia, "--pages", 0)
    assert site.paths == ["/given"]


@pytest.mark.parametrize("host", ["de.wikipedia.org", "www.wikidata.org", "musicbrainz.org"])
def test_nor_does_a_redirect_reach_those_hosts(library, site, dns, host):
    link = fetch(library, site.add("/hop", redirect(f"http://{host}/a")))
    assert (link.outcome, host in dns.asked) == ("barred", False)
    assert "--contact" in link.reason


def test_a_contact_is_given_once(site, wikipedia, monkeypatch):
    assert "remembered" in run(*wikipedia, "--contact", "me@example.org").stderr
    assert "remembered" not in run(*wikipedia, "--refresh").stderr
    assert agents(site) == {"(me@example.org)"}
    monkeypatch.setenv("GENRETUI_CONTACT", "https://example.org/me")
    run(*wikipedia, "--refresh")
    assert "(https://example.org/me)" in agents(site)
    assert remembered_contact() == "me@example.org"


def test_a_terminal_is_asked_until_the_form_is_right(site, wikipedia, monkeypatch):
    monkeypatch.setattr(crawl_command, "_is_interactive", lambda: True)
    said = CliRunner().invoke(main, list(map(str, wikipedia)), "me\nme@example.org\n").stderr
    assert "“me” is not an e-mail address or a URL" in said
    assert (agents(site), remembered_contact()) == ({"(me@example.org)"}, "me@example.org")


@pytest.mark.parametrize(
    "contact", ["me", "me@", "me@host", "123", "call me.", "x" * 300 + "@a.bc"]
)
def test_what_is_no_contact(contact):
    with pytest.raises(OptionError):
        api.CrawlSettings(contact=contact)


@pytest.mark.parametrize("contact", ["a@b.org", "Ada <a@b.org>", "example.org/me", "http://me/"])
def test_what_is_one(contact):
    assert api.CrawlSettings(contact=contact).contact == contact


def test_classify_sends_the_contact_too(site, monkeypatch, library):
    monkeypatch.setenv("GENRETUI_CONTACT", "me@example.org")
    monkeypatch.setattr("genretui.crawl.http.hosts._POLITE_DELAY", 0)
    for name, genre in (("Lantern", "rock"), ("Moth", "folk")):
        library.artists.add(name, [genre])
        add_page(library, name, f"a concert of {genre}")
    url = site.add("/a", story("Quillfire", 1))
    run("--library", library.path, "classify", "--model", "knn1", "--url", url)
    assert agents(site) == {"(me@example.org)"}


async def test_wikimedias_hosts_share_a_pace_but_not_an_outage():
    """Only turns are taken: nothing is fetched."""
    paces = pacing.Paces(None)
    wikipedia, wikidata = paces.of("http://en.wikipedia.org"), paces.of("http://www.wikidata.org")
    assert wikipedia._limit is wikidata._limit
    wikidata.pause(503, "86400")
    assert wikidata.given_up
    async with wikipedia.turn("a"):
        assert not wikipedia.given_up


@pytest.fixture
def sources(site, new_site):
    brainz, wikidata, searx = MusicBrainz(new_site()), Wikidata(new_site()), new_site()
    site.article("The Beatles", band("The Beatles"))
    brainz.add("The Beatles")
    wikidata.add("Q1299", en=(site.wiki, "The Beatles"))
    searx.add("/search", as_json({"results": [{"url": f"{site.url}/a"}]}))
    options = {"wiki": site.wiki, "musicbrainz": brainz.url, "wikidata": wikidata.url}
    arguments = [f"--{name}={url}" for name, url in {**options, "search": searx.url}.items()]
    return ["doctor", "--delay=0", *arguments], [site, brainz.site, wikidata.site, searx]


def test_doctor_asks_each_source_once(library, sources):
    command, servers = sources
    report = run_json("--library", library.path, *command)
    assert [(check["name"], check["ok"]) for check in report["checks"]] == [
        (name, True) for name in ("Wiki", "MusicBrainz", "Wikidata", "SearXNG", "Library")
    ]
    assert [len(server.paths) for server in servers] == [1, 1, 1, 1]
    assert report["log"] in run(*command).stdout


@pytest.mark.parametrize(
    ("place", "answer", "advice"),
    [
        (0, reply(status=403), "--contact"),
        (0, reply("<p>Welcome to our shop for garden tools."), "not understood"),
        (1, reply(status=503), "503"),
        (1, reply("<p>Hello"), "check its URL"),
        (2, as_json({"entities": {}}), "check its URL"),
        (3, reply(status=403), "search.formats"),
    ],
)
def test_doctor_says_what_is_wrong(sources, place, answer, advice):
    command, servers = sources
    routes = servers[place].routes
    routes.update({path: answer for path in routes if path != "/robots.txt"})
    said = run(*command, status=1).stdout
    assert (said.count("FAIL"), len(servers[place].paths)) == (1, 1)
    assert advice in said.partition("FAIL")[2].splitlines()[1]


def test_doctor_tells_a_small_wiki_from_a_wrong_prefix(site):
    assert "not checked" in run("doctor", "--delay=0", "--wiki", site.wiki).stdout
    assert "/wiki/" in run("doctor", "--delay=0", "--wiki", site.url, status=1).stdout


def test_doctor_wants_a_contact_before_it_asks_wikipedia(site, wikipedia):
    assert "--contact" in run("doctor", *wikipedia[1:], status=1).stdout
    assert site.requests == []


def test_doctor_finds_a_damaged_library_and_makes_none(sources, tmp_path):
    path = tmp_path / "other.db"
    run("--library", path, *sources[0])
    assert not path.exists()
    path.write_bytes(b"SQLite format 3\0" + b"x" * 5000)
    assert "FAIL  Library" in run("--library", path, *sources[0], status=1).stdout


def test_a_password_is_in_no_notice_or_log(library, site):
    site.article("Quillfire", band("Quillfire", site.add("/review", story("Quillfire", 1))))
    site.add("/wiki/Lantern", reply(status=403))
    for name in ("Quillfire", "Lantern"):
        library.artists.add(name)
    wiki, reports = site.wiki.replace("://", "://me:secret@"), []
    assert crawl(library, wiki=wiki, on_progress=reports.append).outcomes["kept"] == 2
    assert "me:***@" in reports[-1].notices[0]
    assert "secret" not in str(reports) + run("doctor", "--wiki", wiki, "--delay=0").output
