"""From an article, or a search, to the other pages."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

from genretui.demo.artists import demo_artists
from genretui.demo.site import serve
from tests.crawl.sites import band, crawl, in_turn, kept, link, links, prose, redirect, reply, story
from tests.helpers import add_page


def crawl_from(library, site, *urls, more="", **settings):
    site.article("Quillfire", band("Quillfire", *urls, more=more))
    library.artists.add("Quillfire")
    crawl(library, wiki=site.wiki, **settings)
    return links(library, "Quillfire")


def stories(site, count):
    return [site.add(f"/{n}", story("Quillfire", f"{site.port} {n}")) for n in range(count)]


def test_the_demo_site_is_crawled_from_names_alone(library):
    for artist in demo_artists():
        library.artists.add(artist.name)
    with serve() as demo:
        crawl(library, wiki=demo.wiki, pages=4)
    assert [artist.pages for artist in library.artists.all()] == [4] * len(demo_artists())


def test_no_more_is_fetched_than_is_wanted_and_a_later_crawl_goes_on(library, site):
    urls = [f"{site.url}/gone", *stories(site, 8)]
    found = crawl_from(library, site, *urls, pages=3)
    assert sorted(site.paths) == ["/0", "/1", "/gone", "/wiki/Quillfire"]
    assert (found[urls[1]].origin, found[urls[1]].source) == ("link", f"{site.wiki}Quillfire")
    site.requests.clear()
    crawl(library, wiki=site.wiki, pages=5)
    assert sorted(site.paths) == ["/2", "/3"]


def test_pages_are_spread_over_hosts(library, site, new_site):
    hosts = [new_site() for _ in range(3)]
    urls = [url for host in hosts for url in stories(host, 4)]
    crawl_from(library, site, *urls, pages=4, allow_private=True)
    assert [host.paths for host in hosts] == [["/0"]] * 3


def test_the_best_link_comes_first(library, site):
    best = site.add("/quillfire-biography", story("Quillfire", "best"))
    crawl_from(library, site, *stories(site, 3), best, pages=2)
    assert best in kept(library, "Quillfire")


def test_only_the_artists_own_releases_count(library, site):
    leads = {
        "Ink": "is the first album by Quillfire",
        "Ash (song)": "is a song by the rock band Quillfire",
        "Ember": "is the second album. It was the last that Quillfire made",
        "Smoke": "is an album by Lantern. They toured it with Quillfire",
        "Riff Weekly": "is a magazine that praised Quillfire",
    }
    for title, lead in leads.items():
        site.article(title, f"<p><b>{title}</b> {lead}. {prose(title)}</p>")
    more = "<p>" + ", ".join(f"<i>{link(title)}</i>" for title in leads) + f", {link('Leeds')}</p>"
    found = crawl_from(library, site, more=more)
    assert {url.removeprefix(site.wiki): page.reason for url, page in found.items()} == {
        "Quillfire": "",
        "Ink": "",
        "Ash_(song)": "",
        "Ember": "",
        "Smoke": "by another artist",
        "Riff_Weekly": "not about an album or a song",
    }


def test_copies_do_not_count(library, site):
    first = site.add("/first", story("Quillfire", 1))
    mirror = site.add("/mirror", story("Quillfire", 1).replace("</p>", " Shared by a fan.</p>"))
    theirs, alias = (
        site.add("/theirs", story("Quillfire", 2)),
        site.add("/alias", redirect("/first")),
    )
    add_page(library, "Lantern", f"Quillfire played a concert. {prose(2)}")
    found = crawl_from(library, site, first, mirror, theirs, alias)
    assert found[first].outcome == "kept"
    assert found[mirror].reason == found[alias].reason == f"a copy of {first}"
    assert found[theirs].reason == "a copy of an imported page, which “Lantern” holds"


def test_a_page_given_in_the_same_crawl_is_an_original_too(library, site):
    library.artists.add("Quillfire", urls=[site.add("/given", story("Quillfire", 1))])
    mirror = site.add("/mirror", story("Quillfire", 1))
    assert crawl_from(library, site, mirror)[mirror].outcome == "rejected"


def test_a_page_that_two_articles_cite_is_fetched_once_and_goes_to_one(library, site):
    url = site.add("/tour", story("Quillfire and Lantern", 1))
    site.article("Lantern", band("Lantern", url))
    library.artists.add("Lantern")
    crawl_from(library, site, url)
    assert sorted(artist.pages for artist in library.artists.all()) == [1, 2]
    assert site.paths.count("/tour") == 1


def test_stubs_from_one_template_are_not_copies(library, site):
    for name in ("Quillfire", "Lantern"):
        site.article(name, f"<p>{name} is a band. {prose('template')}</p>")
        library.artists.add(name)
    assert crawl(library, wiki=site.wiki, pages=1).outcomes == {"kept": 2}


def test_a_dropped_page_never_comes_back(library, site):
    wrong, mirror = (site.add(path, story("Quillfire", "wrong")) for path in ("/wrong", "/mirror"))
    [other] = stories(site, 1)
    found = crawl_from(library, site, wrong, mirror, other, pages=2)
    library.pages.drop(library.artists.id_of("Quillfire"), found[wrong].page_id)
    crawl(library, wiki=site.wiki, pages=2, retry=True, refresh=True)
    assert kept(library, "Quillfire") == {f"{site.wiki}Quillfire", other}
    assert site.paths.count("/wrong") == 1


def test_a_dropped_article_leads_nowhere(library, site):
    found = crawl_from(library, site, *stories(site, 2), pages=1)
    library.pages.drop(library.artists.id_of("Quillfire"), found[f"{site.wiki}Quillfire"].page_id)
    for retry in (False, True):
        crawl(library, wiki=site.wiki, retry=retry)
        assert kept(library, "Quillfire") == set()


def test_a_refresh_does_not_swap_a_found_page_for_a_parked_domain(library, site):
    parked = "<title>Welcome</title><p>This domain is for sale. Ask us for a price today.</p>"
    url = site.add("/a", in_turn(reply(story("Quillfire", 1)), reply(parked)))
    page_id = crawl_from(library, site, url)[url].page_id
    assert crawl(library, wiki=site.wiki, refresh=True).outcomes == {"kept": 1, "rejected": 1}
    assert library.pages.get(page_id).body == story("Quillfire", 1).encode()


@pytest.fixture
def searx(new_site):
    engine = new_site()
    engine.add("/robots.txt", "User-agent: *\nDisallow: /*?*q=*")
    return engine


def results(*urls):
    body = json.dumps({"results": [{"url": url, "title": "", "content": ""} for url in urls]})
    return reply(body, content_type="application/json")


def test_a_search_serves_artists_whom_the_wiki_lacks(library, site, searx, new_site):
    private = new_site().add("/a", story("Quillfire", 1))
    [good] = stories(site, 1)
    novel = site.add("/novel", f"<title>Quillfire</title><p>Quillfire is a novel. {prose(1)}</p>")
    searx.add("/search", results(None, "javascript:x", private, novel, good))
    site.article("Lantern", band("Lantern"))
    library.artists.add("Quillfire", ["thrash metal"])
    library.artists.add("Lantern")
    for _ in range(2):
        crawl(library, wiki=site.wiki, search=searx.url)
    found = links(library, "Quillfire")
    assert [found[url].outcome for url in (private, novel, good)] == ["barred", "rejected", "kept"]
    assert found[good].origin == "search"
    queries = [parse_qs(urlsplit(path).query) for path in searx.paths]
    assert [(query["q"], query["pageno"]) for query in queries] == [
        (['"Quillfire" music'], ["1"]),
        (['"Quillfire" music'], ["2"]),
    ]


@pytest.mark.parametrize(
    ("answer", "advice"),
    [(reply(status=403), "search.formats"), (reply("<p>"), "JSON"), (reply("[1]"), "JSON")],
)
def test_a_search_that_fails_says_why_once(library, site, searx, answer, advice):
    searx.add("/search", answer)
    for name in "ABC":
        library.artists.add(name)
    [notice] = crawl(library, wiki=site.wiki, search=f"{searx.url}/search").notices
    assert advice in notice
