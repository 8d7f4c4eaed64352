import threading
import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from genretui import __version__
from genretui.crawl.http.fetcher import Rules
from genretui.crawl.http.hosts import delay_for, host_of
from tests.crawl.sites import band, crawl, fetch, in_turn, kept, links, redirect, reply, story


def robots(text):
    return reply(text, content_type="text/plain")


@pytest.mark.parametrize(
    ("text", "path", "allowed"),
    [
        ("User-agent: *\nDisallow: /a", "/a/b", False),
        ("\ufeffUser-agent: *\nDisallow: /", "/a", False),
        ("User-agent: *\rDisallow: /", "/a", False),
        ("User-agent: *\nDisallow: /a\nAllow: /a/b", "/a/b", True),
        ("User-agent: *\nDisallow: /a\nAllow: /a", "/a", True),
        ("User-agent: *\nDisallow: /*.php$", "/x/y.php", False),
        ("User-agent: *\nDisallow: /*.php$", "/x/y.php5", True),
        ("User-agent: *\nDisallow: /A", "/a", True),
        ("User-agent: *\nDisallow: /\nUser-agent: GenreTUI\nDisallow: /b", "/a", True),
        ("User-agent: genretui\nDisallow: /b\nUser-agent: genretui\nDisallow: /a", "/a", False),
        ("User-agent: genretui/0.1\nDisallow: /", "/a", False),
        ("User-agent: gen\nAllow: /\nUser-agent: *\nDisallow: /", "/a", False),
    ],
)
def test_robots_rules(text, path, allowed):
    assert Rules(text.encode()).allow(f"http://site.test{path}") is allowed


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (robots("User-agent: *\nDisallow: /a"), "barred"),
        (robots("#\n" * 250_000 + "User-agent: *\nDisallow: /a\n" + "#\n" * 250_000), "barred"),
        (reply("User-agent: *\nDisallow: /", content_type="application/octet-stream"), "barred"),
        (reply(status=403), "kept"),
        (redirect("/robots.txt"), "kept"),
        (reply(status=429), "retry"),
        (reply(status=500), "retry"),
    ],
)
def test_the_answer_for_robots_txt_decides(library, site, answer, outcome):
    site.add("/robots.txt", answer)
    assert fetch(library, site.add("/a", "text")).outcome == outcome
    assert site.paths == (["/a"] if outcome == "kept" else [])


def test_robots_txt_is_read_once_and_obeyed_on_every_hop(library, site, new_site):
    other = new_site()
    other.add("/robots.txt", redirect(site.add("/rules", robots("User-agent: *\nDisallow: /no"))))
    hop = site.add("/hop", redirect(other.add("/no", "text")))
    library.artists.add("A", urls=[hop, other.add("/yes", "text")])
    crawl(library)
    assert links(library, "A")[hop].reason == "closed by robots.txt"
    assert [request.path for request in other.requests] == ["/robots.txt", "/yes"]


def test_the_user_agent_is_honest_and_does_not_trip_robots_rules(library, site):
    site.add("/robots.txt", robots("User-agent: DOC\nDisallow: /"))
    assert fetch(library, site.add("/a", "text"), contact="doc@é.test\r\n X: y").outcome == "kept"
    agents = {request.headers["User-Agent"] for request in site.requests}
    assert agents == {f"genretui/{__version__} (doc@%C3%A9.test X: y)"}


def test_default_paces():
    wikipedia = {host_of("https://en.wikipedia.org/wiki/A"), host_of("http://pt.m.wikipedia.org")}
    assert [delay_for(host, None) for host in wikipedia] == [1 / 3]
    assert delay_for(host_of("https://notwikipedia.org/"), None) == 1
    assert host_of("http://site.test/") == host_of("https://SITE.test:443/a")


@pytest.mark.parametrize(("delay", "rules"), [(0.1, ""), (0, "User-agent: *\nCrawl-delay: 0.1")])
def test_requests_to_a_host_are_spaced(library, site, delay, rules):
    site.add("/robots.txt", robots(rules))
    library.artists.add("A", urls=[site.add(f"/{number}", "text") for number in range(5)])
    start = time.monotonic()
    crawl(library, delay=delay)
    assert len(site.requests) == 6
    assert all(request.time - start >= 0.1 * place for place, request in enumerate(site.requests))


def test_no_delay_leaves_sixteen_connections(library, site):
    sixteen, counts, waiting = threading.Barrier(16, timeout=20), [], set()

    def together(handler):
        waiting.add(handler.path)
        counts.append(len(waiting))
        sixteen.wait()
        waiting.remove(handler.path)
        reply("text")(handler)

    library.artists.add("A", urls=[site.add(f"/{number}", together) for number in range(48)])
    assert crawl(library).outcomes == {"kept": 48}
    assert max(counts) == 16


def test_only_a_host_that_is_asked_often_keeps_a_connection_open(library, site):
    library.artists.add("A", urls=[site.add(f"/{number}", "text") for number in range(9)])
    crawl(library)
    assert sum(request.headers["Connection"] == "close" for request in site.requests) == 4


def test_a_stuck_host_holds_up_no_other(library, site, new_site):
    stuck = new_site()
    for number in range(20):
        waits = stuck.add(f"/{number}", lambda handler: handler.server.closing.wait())
        library.artists.add(f"Band {number}", urls=[waits, site.add(f"/{number}", "text")])
    end = crawl(library, should_stop=lambda: all(a.pages for a in library.artists.all()))
    assert end.outcomes == {"kept": 20}


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_pauses_the_host(library, site, status, as_date):
    def busy(handler):
        after = formatdate(time.time() + 1.5, usegmt=True) if as_date else "1"
        reply(status=status, Retry_After=after)(handler)

    library.artists.add("A", urls=[site.add("/a", in_turn(busy, reply("text")))])
    assert crawl(library).outcomes == {"kept": 1}
    assert site.requests[2].time - site.requests[1].time >= 0.45


def test_a_pause_holds_back_the_hosts_other_pages(library, site):
    site.add("/0", in_turn(reply(status=429, Retry_After=1), reply("text")))
    library.artists.add("A", urls=[f"{site.url}/0", site.add("/1", "text")])
    crawl(library, delay=0.3)
    assert max(b.time - a.time for a, b in pairwise(site.requests[1:])) >= 1


@pytest.mark.parametrize("retry_after", [None, "soon", "86400", "9" * 400])
def test_a_host_that_stays_busy_is_left_for_the_next_crawl(library, site, retry_after):
    busy = reply(status=429, Retry_After=retry_after)
    library.artists.add("A", urls=[site.add(f"/{number}", busy) for number in range(200)])
    assert crawl(library, delay=0.02).outcomes == {"retry": 200}
    assert len(site.paths) < 100


@pytest.mark.parametrize("seconds", [121, 86400])
def test_an_endless_crawl_delay_still_gives_a_page_a_crawl(library, site, seconds):
    site.add("/robots.txt", robots(f"User-agent: *\nCrawl-delay: {seconds}"))
    urls = [site.add(f"/{n}", redirect(site.add(f"/new/{n}", "text"))) for n in range(3)]
    library.artists.add("A", urls=urls)
    assert crawl(library).outcomes == {"kept": 1, "retry": 2}
    assert f"{seconds:,} s" in links(library, "A")[urls[2]].reason
    assert crawl(library).outcomes == {"kept": 1, "retry": 1}


def test_a_long_crawl_delay_gives_a_true_estimate_and_its_cause(library, site):
    site.add("/robots.txt", robots("User-agent: *\nCrawl-delay: 120"))
    library.artists.add("A", urls=[site.add(f"/{number}", "text") for number in range(30)])
    reports = []
    crawl(library, delay=None, on_progress=reports.append, should_stop=lambda: reports[-1].done)
    assert reports[-2].seconds_left == 29 * 120
    assert reports[-2].slowest == f"127.0.0.1:{site.port} asks for 120 s between requests"
    assert any("Crawl-delay" in notice for report in reports for notice in report.notices)


def test_given_urls_go_breadth_first(library, site):
    for name in "ABC":
        library.artists.add(name, urls=[site.add(f"/{name}{n}", "text") for n in range(2)])
    crawl(library, delay=0.1)
    assert site.paths == ["/A0", "/B0", "/C0", "/A1", "/B1", "/C1"]


def test_every_artist_has_a_page_before_any_has_two(library, site):
    names = [f"Band {number}" for number in range(20)]
    for number, name in enumerate(names):
        title = f"{name} (group)" if number % 2 else name
        site.article(title, band(name, site.add(f"/press/{number}", story(name, number))))
        library.artists.add(name)
    visits = []
    crawl(library, wiki=site.wiki, on_progress=lambda report: visits.extend(report.visits))
    assert sorted([v.artist for v in visits if v.outcome == "kept"][:20]) == sorted(names)
    assert all(len(kept(library, name)) == 2 for name in names)


def test_proxy_variables_work(library, site, new_site, dns, monkeypatch):
    proxy = new_site()
    proxy.routes["http://far.test/a"] = "by proxy"
    dns["near.test"] = "127.0.0.1"
    monkeypatch.setenv("http_proxy", f"http://user:secret@127.0.0.1:{proxy.port}")
    monkeypatch.setenv("no_proxy", "near.test")
    urls = ["http://far.test/a", f"http://near.test:{site.port}/b", site.add("/b", "direct")]
    library.artists.add("A", urls=urls)
    assert crawl(library).outcomes == {"kept": 3}
    assert proxy.paths == ["http://far.test/robots.txt", "http://far.test/a"]
    assert proxy.requests[0].headers["Proxy-Authorization"] == "Basic dXNlcjpzZWNyZXQ="


def test_netrc_logins_are_never_sent(library, site, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    fetch(library, site.add("/a", "text"))
    assert [request.headers["Authorization"] for request in site.requests] == [None, None]
