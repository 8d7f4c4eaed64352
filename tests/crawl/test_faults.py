import gzip
import socket
import ssl
import struct
import tracemalloc

import pytest
import trustme

from genretui.actions.crawling import questions
from genretui.core.limits import MAX_PAGE_BYTES
from genretui.crawl.http import client
from genretui.extract.main_text import extract
from tests.crawl.sites import crawl, fetch, in_turn, links, redirect, reply


def raw(data, *, reset=False):
    def answer(handler):
        handler.wfile.write(data)
        if reset:
            handler.connection.setsockopt(
                socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
            )
            handler.connection.close()
        handler.close_connection = True

    return answer


def endless(content_type, piece, pause):
    def answer(handler):
        handler.wfile.write(f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n\r\n".encode())
        while not handler.server.closing.wait(pause):
            handler.wfile.write(piece)

    return answer


HALF = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 99\r\n\r\n<p>half"

FAULTS = {
    "reset in mid-body": (raw(HALF, reset=True), "retry", "broken off"),
    "short body": (raw(HALF), "retry", "broken off"),
    "no answer": (raw(b""), "retry", "broken off"),
    "not HTTP": (raw(b"SSH-2.0\r\n\r\n"), "failed", "malformed"),
    "false gzip": (reply(b"<p>plain</p>" * 9, Content_Encoding="gzip"), "retry", "damaged"),
    "huge header": (reply("text", X_Padding="x" * 200_000), "failed", "headers too large"),
    "redirect loop": (redirect("/bad"), "failed", "loop"),
    "endless redirects": (lambda h: redirect(h.path + "?x")(h), "failed", "too many redirects"),
    "malformed redirect": (redirect("http://[tour"), "failed", "malformed"),
    "redirect to nowhere": (reply(status=302), "failed", "HTTP 302"),
    "endless body": (endless("text/html", b"<p>" * 99_999, 0), "failed", "larger than 16 MiB"),
    "announced giant": (reply("<p>" * 999, Content_Length=10**12), "failed", "larger than"),
    "picture sent as HTML": (reply(b"\x89PNG\r\n\x1a\n\0\0"), "failed", "not text"),
    "gone": (reply(status=410), "failed", "HTTP 410 Gone"),
    "server error": (reply(status=500), "retry", "HTTP 500"),
}


@pytest.mark.parametrize(("answer", "outcome", "reason"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_recorded_and_the_crawl_goes_on(library, site, answer, outcome, reason):
    bad, good = site.add("/bad", answer), site.add("/good", "text")
    library.artists.add("A", urls=[bad, good])
    crawl(library)
    found = links(library, "A")
    assert (found[bad].outcome, found[good].outcome) == (outcome, "kept")
    assert reason in found[bad].reason
    assert library.pages.get(found[bad].page_id).body is None
    assert site.paths.count("/bad") <= 6


def test_a_slow_drip_times_out(library, site, monkeypatch):
    monkeypatch.setattr(client, "SECONDS_A_REQUEST", 1)
    link = fetch(library, site.add("/drip", endless("text/html", b"<p>", 0.02)))
    assert link.outcome == "retry"
    assert "timed out" in link.reason


def test_a_passing_fault_is_retried(library, site):
    url = site.add("/a", in_turn(raw(HALF, reset=True), reply(status=502), reply("text")))
    assert fetch(library, url).outcome == "kept"


def test_a_compression_bomb_is_cut_off(library, site):
    bomb = gzip.compress(b"<p>" + b" " * 8 * MAX_PAGE_BYTES, compresslevel=4)
    url = site.add("/bomb", reply(bomb, Content_Encoding="gzip"))
    tracemalloc.start()
    link = fetch(library, url)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (link.outcome, link.reason) == ("failed", "larger than 16 MiB")
    assert peak < 4 * MAX_PAGE_BYTES


def test_large_but_fair_headers_pass(library, site):
    headers = {f"X_{number}": "x" for number in range(90)}
    url = site.add("/a", reply("text", Content_Security_Policy="x" * 30_000, **headers))
    assert fetch(library, url).outcome == "kept"


def test_stray_bytes_in_headers_can_be_stored(library, site):
    url = site.add("/a", reply("text", content_type="text/html; x=\xff", ETag="\xfe"))
    assert fetch(library, url).doc_type == "text/html"


def test_a_body_that_gives_no_text_is_not_downloaded(library, site):
    link = fetch(library, site.add("/radio", endless("audio/mpeg", b"x", 0.01)))
    assert (link.outcome, link.status, link.doc_type) == ("kept", 200, "audio/mpeg")
    assert library.artists.all()[0].pages == 0


@pytest.mark.parametrize(
    ("body", "doc_type", "pages"),
    [(b"\n<!doctype html><p>text", "text/html", 1), (b"\0\1", None, 0)],
)
def test_with_no_content_type_only_html_is_taken(library, site, body, doc_type, pages):
    assert fetch(library, site.add("/a", reply(body, content_type=None))).doc_type == doc_type
    assert library.artists.all()[0].pages == pages


@pytest.mark.parametrize(
    ("content_type", "body"),
    [
        ("text/html", '<meta charset="windows-1252"><p>Motörhead'.encode("cp1252")),
        ("text/html; charset=no-such", "<p>Motörhead".encode()),
        ("text/html; charset=latin-1", "<p>Motörhead".encode("utf-8-sig")),
        ("text/plain", "Motörhead".encode("utf-16")),
    ],
)
def test_a_wrong_or_missing_charset_loses_nothing(library, site, content_type, body):
    link = fetch(library, site.add("/a", reply(body, content_type=content_type)))
    page = library.pages.get(link.page_id)
    assert page.body == body
    assert extract(page.body, page.content_type, "all").text == "Motörhead"


def test_a_bad_certificate_is_refused(library, new_site):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    site = new_site(tls=tls)
    assert fetch(library, site.add("/a", "text")).reason.startswith("bad certificate")
    assert site.requests == []


@pytest.mark.parametrize("url", ["http://a..test/", f"http://{'a' * 70}.test/", "http://\u200b/"])
def test_an_impossible_host_is_a_failed_page(library, url):
    assert fetch(library, url).outcome in ("failed", "retry")


def test_with_no_network_there_is_one_message_and_nothing_fails_for_good(library):
    for number in range(30):
        library.artists.add(f"Band {number}", urls=[f"http://site{number % 3}.test/{number}"])
    library.artists.add("Nameless")
    reports = []
    end = crawl(library, wiki="https://wiki.test/wiki/", delay=None, on_progress=reports.append)
    assert end.offline
    assert end.outcomes == {"retry": 30}
    [notice] = [notice for report in reports for notice in report.notices]
    assert "check the network" in notice
    assert (questions.not_found(library), len(questions.not_asked(library))) == ([], 31)


def test_a_dead_link_alone_does_not_fail_the_crawl(library):
    library.artists.add("A", urls=["http://lapsed.test/"])
    assert not crawl(library).offline
