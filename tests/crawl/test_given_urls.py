import os
import signal
import subprocess
import sys
import threading
import time

import pytest

from genretui import api
from genretui.core.errors import NotFoundError, OptionError
from tests.crawl.sites import crawl, fetch, in_turn, kept, links, redirect, reply, story


def body_of(library, url):
    return library.pages.get(library.pages.find(url)).body


def test_a_given_page_is_stored_as_received_and_not_judged(library, site):
    url = site.add("/a", reply(b"Page not found", content_type="Text/HTML; charset=latin-1"))
    link = fetch(library, url)
    assert (link.outcome, link.status, link.doc_type) == ("kept", 200, "text/html")
    assert body_of(library, url) == b"Page not found"


def test_a_second_crawl_fetches_only_what_is_missing(library, site):
    site.add("/later", in_turn(*[reply(status=500)] * 3, reply("here")))
    library.artists.add(
        "A", urls=[site.add("/good", "good"), f"{site.url}/gone", f"{site.url}/later"]
    )
    assert crawl(library).outcomes == {"kept": 1, "failed": 1, "retry": 1}
    site.requests.clear()
    assert crawl(library).outcomes == {"kept": 1}
    assert site.paths == ["/later"]
    site.add("/gone", "back")
    assert crawl(library).outcomes == {}
    assert crawl(library, retry=True).outcomes == {"kept": 1}


def test_a_url_that_two_artists_share_is_fetched_once(library, site):
    url = site.add("/both", "text")
    library.artists.add("A", urls=[url])
    library.artists.add("B", urls=[url])
    crawl(library)
    assert site.paths == ["/both"]
    assert kept(library, "A") == kept(library, "B") == {url}


def test_a_redirect_keeps_both_urls(library, site):
    target = site.add("/new", "text")
    assert fetch(library, site.add("/old", redirect("new#top"))).final_url == target


def test_only_the_named_artists_are_crawled(library, site):
    for name in "AB":
        library.artists.add(name, urls=[site.add(f"/{name}", "text")])
    api.crawl(library, api.CrawlSettings(pages=0, delay=0), ["b"])
    assert site.paths == ["/B"]
    with pytest.raises(NotFoundError):
        api.crawl(library, artists=["C"])


@pytest.mark.parametrize(
    "wrong", [{"delay": -1}, {"delay": float("nan")}, {"wiki": "ftp://x/"}, {"search": "what"}]
)
def test_unusable_settings_are_refused(library, wrong):
    with pytest.raises(OptionError):
        crawl(library, **wrong)


def test_given_urls_that_suffice_need_no_wiki_and_no_parser(library, site):
    library.artists.add("A", urls=[site.add("/a", "text")])
    script = f"""import sys
from genretui.core.settings import CrawlSettings
from genretui.library.store import Library
from genretui.actions.crawling import crawler, questions
library = Library({str(library.path)!r})
settings = CrawlSettings(pages=1, delay=0, wiki={site.wiki!r})
questions.ambiguities(library), questions.duplicate_artists(library)
crawler.needs_contact(library, settings)
assert "aiohttp" not in sys.modules
crawler.crawl(library, settings)
assert not {{"bs4", "numpy", "turbohtml", "genretui.extract"}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert site.paths == ["/a"]


def test_an_unreachable_wiki_is_one_notice_and_stops_no_given_url(library, site, new_site):
    dead = new_site()
    dead.__exit__()
    for name in "ABC":
        library.artists.add(name, urls=[site.add(f"/{name}", "text")])
    reports = []
    end = crawl(library, wiki=dead.wiki, on_progress=reports.append)
    assert end.outcomes == {"kept": 3}
    assert not end.offline
    [notice] = [notice for report in reports for notice in report.notices]
    assert dead.wiki in notice


def test_progress_adds_up(library, site):
    library.artists.add("A", urls=[site.add(f"/{n}", "text") for n in range(3)] + [f"{site.url}/x"])
    reports = []
    end = crawl(library, delay=0.1, on_progress=reports.append)
    assert (reports[0].done, reports[0].total) == (0, 4)
    assert reports[0].seconds_left == pytest.approx(0.4)
    assert (end.done, end.total, end.seconds_left) == (4, 4, 0)
    assert sum(len(report.visits) for report in reports) == 4
    assert [report.pages["A"] for report in reports if report.pages][-1] == 3


def hang(handler):
    handler.server.closing.wait()


def test_a_stop_keeps_what_came_and_leaves_the_rest_pending(library, site):
    quick, stuck = site.add("/quick", "text"), site.add("/stuck", hang)
    library.artists.add("A", urls=[quick, stuck])
    assert crawl(library, should_stop=lambda: bool(kept(library, "A"))).stopped
    assert {url: link.outcome for url, link in links(library, "A").items()} == {
        quick: "kept",
        stuck: "pending",
    }


def test_a_listener_that_fails_ends_the_spider_too(library, site):
    library.artists.add("A", urls=[site.add("/stuck", hang)])
    with pytest.raises(ZeroDivisionError):
        crawl(library, should_stop=lambda: 1 / 0)
    assert "spider" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_an_interrupted_crawl_resumes(library, site, ending):
    library.artists.add("A", urls=[site.add("/quick", "text"), site.add("/stuck", hang)])
    command = ["--library", library.path, "crawl", "--pages", "0", "--delay", "0"]
    with subprocess.Popen(
        [sys.executable, "-m", "genretui", *command], stderr=subprocess.PIPE
    ) as run:
        while not kept(library, "A") and run.poll() is None:
            time.sleep(0.02)
        run.send_signal(getattr(signal, ending))
        assert b"Traceback" not in run.stderr.read()
    site.add("/stuck", "text")
    crawl(library)
    assert len(kept(library, "A")) == 2
    assert site.paths.count("/quick") == 1


def test_the_user_may_edit_the_library_in_mid_crawl(library, site):
    edited = threading.Event()

    def after_the_edits(handler):
        edited.wait()
        reply("text")(handler)

    urls = {name: site.add(f"/{name}", after_the_edits) for name in ("Old", "Gone", "Picky")}
    for name, url in urls.items():
        library.artists.add(name, urls=[url])

    def edit(_):
        if len(site.paths) == 3 and not edited.is_set():
            with api.Library(library.path) as other:
                other.artists.rename("Old", "New")
                other.artists.remove("Gone")
                other.pages.drop(other.artists.id_of("Picky"), other.pages.find(urls["Picky"]))
            edited.set()

    crawl(library, on_progress=edit)
    assert [(a.name, a.pages) for a in library.artists.all()] == [("New", 1), ("Picky", 0)]
    assert library.pages.find(urls["Gone"]) is None


def test_a_refresh_is_conditional(library, site):
    date = "Mon, 01 Jan 2024 00:00:00 GMT"
    answers = reply("old", ETag='"1"', Last_Modified=date), reply(status=304), reply("new")
    url = site.add("/a", in_turn(*answers))
    fetch(library, url)
    assert crawl(library, refresh=True).outcomes == {"kept": 1}
    headers = site.requests[-1].headers
    assert (headers["If-None-Match"], headers["If-Modified-Since"]) == ('"1"', date)
    assert body_of(library, url) == b"old"
    crawl(library, refresh=True)
    assert body_of(library, url) == b"new"


@pytest.mark.parametrize(
    "answer",
    [reply(status=404), reply(status=500), reply(), reply(b"%PDF", content_type="application/pdf")],
)
def test_a_failed_refresh_keeps_the_old_page(library, site, answer):
    url = site.add("/a", in_turn(reply(story("Quillfire", 1)), answer))
    before = fetch(library, url)
    assert "kept" not in crawl(library, refresh=True).outcomes
    assert links(library, "Quillfire")[url] == before
    assert body_of(library, url) == story("Quillfire", 1).encode()
