"""Every server here is started by the test on loopback, and every name goes to a stub resolver."""

import pytest

from genretui.crawl.http.guard import is_private
from tests.crawl.sites import band, crawl, fetch, kept, links, redirect, story


@pytest.fixture
def inner(new_site, dns):
    """A server that the user has not named."""
    server = new_site()
    server.add("/secret", story("Quillfire", 1))
    for name in ("inner.test", "localhost", "0x7f.0.0.1"):
        dns[name] = "127.0.0.1"
    return server


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "localhost", "inner.test", "0x7f.0.0.1", "[::ffff:127.0.0.1]"]
)
def test_neither_link_nor_redirect_reaches_an_unnamed_private_origin(library, site, inner, host):
    target = f"http://{host}:{inner.port}/secret"
    hop = site.add("/hop", redirect(target))
    site.article("Quillfire", band("Quillfire", target, hop))
    library.artists.add("Quillfire")
    crawl(library, wiki=site.wiki)
    found = links(library, "Quillfire")
    assert found[target].outcome == found[hop].outcome == "barred"
    assert inner.requests == []


@pytest.mark.parametrize("host", ["2130706433", "127.1"])
def test_old_forms_of_an_address_are_not_followed(library, site, inner, host):
    hop = site.add("/hop", redirect(f"http://{host}:{inner.port}/secret"))
    assert fetch(library, hop).outcome != "kept"
    assert inner.requests == []


def test_robots_txt_cannot_redirect_there_either(library, site, inner):
    site.add("/robots.txt", redirect(f"{inner.url}/secret"))
    assert fetch(library, site.add("/a", "text")).outcome == "barred"
    assert inner.requests == []


def test_another_name_for_a_named_server_is_another_origin(library, site, dns):
    dns["alias.test"] = "127.0.0.1"
    site.add("/secret", "text")
    hop = site.add("/hop", redirect(f"http://alias.test:{site.port}/secret"))
    assert fetch(library, hop).outcome == "barred"
    assert site.paths == ["/hop"]


def test_an_origin_that_the_user_named_is_open(library, site, inner):
    library.artists.add("Other", urls=[f"{inner.url}/other"])
    assert fetch(library, site.add("/hop", redirect(f"{inner.url}/secret"))).outcome == "kept"


def test_allow_private_opens_what_an_earlier_crawl_barred(library, site, inner):
    target = f"http://inner.test:{inner.port}/secret"
    site.article("Quillfire", band("Quillfire", target))
    library.artists.add("Quillfire")
    crawl(library, wiki=site.wiki)
    crawl(library, wiki=site.wiki, allow_private=True)
    assert target in kept(library, "Quillfire")


@pytest.mark.parametrize("host", ["inner.test", "intranet", "printer.local"])
def test_a_proxy_is_no_way_round(library, site, inner, new_site, monkeypatch, host):
    proxy = new_site()
    monkeypatch.setenv("http_proxy", proxy.url)
    hop = site.add("/hop", redirect(f"http://{host}:{inner.port}/secret"))
    assert fetch(library, hop).outcome == "barred"
    assert proxy.requests == inner.requests == []


def test_only_http_and_https_are_followed(library, site, tmp_path):
    (tmp_path / "page.html").write_text("text")
    link = fetch(library, site.add("/hop", redirect((tmp_path / "page.html").as_uri())))
    assert link.outcome == "barred"
    assert "not an http or https URL" in link.reason


def test_which_addresses_are_private():
    """Only classified: nothing is connected to."""
    private = "10.1.2.3 192.168.0.9 100.64.0.1 169.254.9.9 0.0.0.0 224.0.0.9 ::1 :: fd00::9 fe80::9"
    wrapped = "::ffff:10.0.0.9 64:ff9b::a00:9 2002:a00:9::"
    assert all(map(is_private, f"{private} {wrapped}".split()))
    assert not any(map(is_private, ["93.1.2.3", "2a00:1::9", "64:ff9b::5d01:203"]))
