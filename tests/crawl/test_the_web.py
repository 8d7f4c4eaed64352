"""What real sites and networks do, and what a crawl must not be fooled by."""

import gzip
import random
import re
import ssl
import zlib
from pathlib import Path

import pytest

from genretui import api
from genretui.actions.crawling import questions
from genretui.analysis.stated import genres_of_page
from genretui.analysis.texts import PageTexts
from genretui.core.errors import LibraryError
from genretui.core.limits import MAX_PAGE_TAGS
from genretui.core.pages import Origin, Outcome, Page
from genretui.crawl.http import client
from genretui.crawl.names import Names
from genretui.crawl.sources.candidates import Candidate, spread
from genretui.crawl.sources.wiki.article import read_article
from genretui.crawl.sources.wiki.links import candidates_in
from genretui.crawl.sources.wiki.subjects import Subject
from tests.crawl.services import as_json
from tests.crawl.sites import (
    HTML,
    band,
    crawl,
    fetch,
    in_skin,
    in_turn,
    kept,
    link,
    links,
    prose,
    redirect,
    reply,
    story,
)
from tests.crawl.test_stated_genres import INFOBOXES
from tests.crawl.test_wiki_pages import GENERATIONS, WIKI, read
from tests.helpers import add_page, run

TEXT = story("Quillfire", 1).encode()


def body_of(library, url):
    return library.pages.get(library.pages.find(url)).body


def deflated(data):
    return zlib.compress(data, wbits=-15)


@pytest.mark.parametrize(
    ("encoding", "compress"),
    [
        ("gzip", gzip.compress),
        ("gzip", lambda data: gzip.compress(data[:99]) + gzip.compress(data[99:])),
        ("deflate", zlib.compress),
        ("deflate", deflated),
    ],
)
def test_a_compressed_body_is_kept_only_when_whole(library, site, encoding, compress):
    whole = compress(TEXT)
    url = site.add("/a", reply(whole[: len(whole) * 3 // 4], Content_Encoding=encoding))
    assert fetch(library, url).outcome == "retry"
    site.add("/a", reply(whole, Content_Encoding=encoding))
    crawl(library)
    assert body_of(library, url) == TEXT


def test_part_of_a_page_is_not_kept(library, site):
    assert fetch(library, site.add("/a", reply(TEXT[:99], status=206))).outcome == "retry"


def to_escaped(handler):
    answer = reply(TEXT) if "%27" in handler.path else redirect("/Guns_N%27_Roses?a=%26")
    answer(handler)


def until_cookie(handler):
    is_back = handler.headers["Cookie"] == "seen=1"
    (reply(TEXT) if is_back else reply(status=302, Location=handler.path, Set_Cookie="seen=1"))(
        handler
    )


REDIRECTS = {
    "to the escaped form": to_escaped,
    "until a cookie comes back": until_cookie,
    "by a meta tag": reply("""<meta content="0; URL='/n%C3%A9w'" http-equiv=Refresh><p>Moved"""),
    "by a Refresh header": reply("Moved", Refresh="1;url=/n%C3%A9w"),
    "to raw UTF-8": redirect("/néw".encode().decode("latin-1")),
    "through dots": redirect("/a/../n%C3%A9w"),
    **{str(s): reply(status=s, Location="n%C3%A9w") for s in (301, 303, 307, 308)},
}


@pytest.mark.parametrize("answer", REDIRECTS.values(), ids=REDIRECTS)
@pytest.mark.parametrize("path", ["/Guns_N'_Roses", "/Guns_N%27_Roses"])
def test_every_redirect_that_a_browser_follows(library, site, answer, path):
    site.add("/Guns_N'_Roses", answer)
    site.add("/néw", reply(TEXT))
    assert fetch(library, site.url + path).outcome == "kept"
    assert body_of(library, site.url + path) == TEXT


@pytest.mark.parametrize(
    "head",
    [
        '<meta http-equiv="refresh" content="300; url=/other">',
        '<meta http-equiv="refresh" content="5">',
        '<meta http-equiv="refresh" content="0; url=music://open">',
        '<noscript><meta http-equiv="refresh" content="0; url=/other"></noscript>',
    ],
)
def test_a_refresh_that_is_no_redirect(library, site, head):
    assert fetch(library, site.add("/a", f"{head}<p>text")).outcome == "kept"
    assert site.paths == ["/a"]


def test_a_cookie_goes_to_no_other_page(library, site):
    urls = [site.add("/a", until_cookie), site.add("/b", "text")]
    library.artists.add("A", urls=urls)
    crawl(library, delay=0.05)
    assert [r.headers["Cookie"] for r in site.requests if r.path == "/b"] == [None]


def test_root_certificates_come_with_the_program(monkeypatch):
    monkeypatch.setattr(ssl.SSLContext, "load_default_certs", lambda *_: None)
    assert client._tls.__wrapped__().cert_store_stats()["x509_ca"] > 50


PORTALS = {
    "form": reply('<title>Guests</title><form><input type="password"><button>Log in</button>'),
    "terms": reply("<h1>Welcome to Station Wi-Fi</h1><p>Please accept the terms to go on."),
    "511": reply(status=511),
    "redirect": lambda handler: (
        reply("<title>Hotspot</title><form>Sign in<input></form>")
        if handler.path == "/portal"
        else redirect("/portal")
    )(handler),
}


@pytest.mark.parametrize("portal", PORTALS.values(), ids=PORTALS)
def test_a_wifi_login_page_settles_nothing(library, site, portal):
    given = site.add("/given", story("Lantern", 1))
    site.article("Quillfire", band("Quillfire"))
    library.artists.add("Quillfire")
    library.artists.add("Lantern", urls=[given])
    site.everything = portal
    end = crawl(library, wiki=site.wiki)
    assert "login page" in end.problem
    assert (kept(library, "Lantern"), questions.not_found(library)) == (set(), [])
    site.everything = None
    crawl(library, wiki=site.wiki)
    assert (kept(library, "Lantern"), len(kept(library, "Quillfire"))) == ({given}, 1)


def test_a_site_of_one_page_is_no_login_page(library, site):
    site.everything = reply(story("Quillfire", 1) + "<form><button>Join our list</button></form>")
    assert fetch(library, f"{site.url}/").outcome == "kept"


WORSE_VERSIONS = {
    "parked": "<title>Welcome</title><p>This domain is for sale. Ask us for a price today.</p>",
    "shell": '<title>Quillfire</title><div id="root"></div><script src="/app.js"></script>',
    "wall": "<noscript>Sorry.</noscript><p>Please enable JavaScript in your browser to continue.",
    "taken over": f"<title>Casino</title><p>The best bonuses. {prose(9)}</p>",
}


@pytest.mark.parametrize("worse", WORSE_VERSIONS.values(), ids=WORSE_VERSIONS)
def test_a_refresh_keeps_a_users_page_and_counts_what_changed(library, site, worse):
    given = site.add("/given", in_turn(reply(TEXT), reply(worse)))
    newer = site.add("/newer", in_turn(*(reply(story("Quillfire", n)) for n in (2, 3))))
    imported = site.add("/imported", worse)
    library.artists.add("Quillfire", urls=[given, newer, site.add("/same", "text")])
    page_id = library.pages.store(Page(imported, TEXT, HTML))
    library.pages.link(library.artists.id_of("Quillfire"), page_id, Origin.IMPORTED, Outcome.KEPT)
    crawl(library)
    said = run("--library", library.path, "crawl", "--refresh", "--pages=0", "--delay=0").stderr
    assert "1 updated, 1 unchanged, 2 left as they were" in said
    assert body_of(library, given) == body_of(library, imported) == TEXT


def test_one_crawl_at_a_time(library, site):
    library.artists.add("A", urls=[site.add("/a", "text")])

    def crawl_again(_):
        with api.Library(library.path) as other, pytest.raises(LibraryError, match="Another crawl"):
            crawl(other)

    assert crawl(library, on_progress=crawl_again).outcomes == {"kept": 1}
    assert crawl(library).outcomes == {}
    assert not list(library.path.parent.glob("*-crawl*"))


@pytest.mark.parametrize(("is_open", "cure"), [(True, "--contact"), (False, "check its URL")])
def test_a_crawl_whose_every_look_up_is_refused_fails(library, new_site, is_open, cure):
    wiki = new_site()
    wiki.everything = reply(status=403)
    if not is_open:
        wiki.__exit__()
    library.artists.add("Quillfire")
    said = run(
        "--library", library.path, "crawl", "--wiki", wiki.wiki, "--delay=0", status=1
    ).stderr
    assert cure in said
    assert "spelling" not in said


def test_a_wiki_named_without_its_prefix_gets_the_cure(library, site):
    site.article("Quillfire", band("Quillfire"))
    library.artists.add("Quillfire")
    for _ in range(2):
        assert crawl(library, wiki=site.url).problem.endswith(f"give --wiki {site.wiki}.")
    assert questions.not_found(library) == []


def test_a_page_that_cannot_be_read_is_named_and_the_crawl_goes_on(library, site):
    giant = "a<br>" * (MAX_PAGE_TAGS + 1)
    marks = site.add("/marks", story("Quillfire", 2).replace("</p>", "\u0301\u0316" * 50_000))
    huge, good = site.add("/huge", giant), site.add("/good", story("Quillfire", 1))
    site.article("Quillfire", band("Quillfire", huge, marks, good))
    site.article("Lantern", giant)
    library.artists.add("Quillfire")
    library.artists.add("Lantern")
    crawl(library, wiki=site.wiki)
    assert good in kept(library, "Quillfire")
    assert links(library, "Quillfire")[huge].reason.startswith("cannot be read: it has more")
    assert "too large" in links(library, "Lantern")[f"{site.wiki}Lantern"].reason


def test_a_found_page_is_extracted_once(library, site, monkeypatch):
    site.article("Quillfire", band("Quillfire", site.add("/review", story("Quillfire", 1))))
    add_page(library, "Lantern", "plain text")
    library.artists.add("Quillfire")
    crawl(library, wiki=site.wiki)
    monkeypatch.delattr("genretui.extract.main_text.extract_many")
    texts = PageTexts(library, "auto").get(library.documents()[1].page_keys)
    assert [text.text.count("Quillfire") > 0 for text in texts] == [True, True]


COPY = "https://web.archive.org/web/20120101000000/http://press.test/a"


@pytest.mark.parametrize(
    ("citation", "tried"),
    [
        (
            f'<a href="{COPY}">Review</a>. Archived from <a href="//press.test/a">the original</a>',
            COPY,
        ),
        (
            f'<a href="//press.test/a">Review</a>. <a href="{COPY}">Archived</a>',
            "https://press.test/a",
        ),
    ],
)
def test_of_a_page_and_its_archived_copy_only_the_live_one_is_tried(citation, tried):
    article = read(f'{band("Quillfire")}<ol><li><cite class="citation">{citation}</cite></li></ol>')
    assert [one.url for one in spread(candidates_in(article, Names(["Quillfire"])))] == [tried]


def test_sites_that_refuse_robots_or_have_no_prose_are_skipped():
    """Only ranked: nothing is fetched."""
    hosts = "www.discogs.com www.last.fm q.bandcamp.com open.spotify.com m.facebook.com youtu.be"
    urls = [f"https://{host}/q" for host in hosts.split()]
    urls += [COPY.replace("press.test", "www.last.fm"), "https://atlast.fm/q"]
    ranked = spread(Candidate(url, Origin.SEARCH, "") for url in urls)
    assert [one.url for one in ranked] == ["https://atlast.fm/q"]


def test_a_host_that_keeps_refusing_is_left_alone(library, site, new_site):
    closed = new_site()
    closed.everything = reply(status=403)
    good = site.add("/good", story("Quillfire", 1))
    site.article("Quillfire", band("Quillfire", *(f"{closed.url}/{n}" for n in range(30)), good))
    library.artists.add("Quillfire")
    crawl(library, wiki=site.wiki, allow_private=True)
    assert (good in kept(library, "Quillfire"), len(closed.paths)) == (True, 5)


def test_a_suspended_search_engine_turns_no_search_off(library, site, new_site):
    searx, found = new_site(), site.add("/z", story("Zed", 1))

    def search(handler):
        results = [{"url": found}] if "Zed" in handler.path else []
        status = 200 if handler.headers["Accept-Language"] else 429
        as_json({"results": results, "unresponsive_engines": [["a", "Suspended"]]}, status)(handler)

    searx.add("/search", search)
    for name in (*(f"Act {number}" for number in range(30)), "Zed"):
        library.artists.add(name)
    crawl(library, wiki=site.wiki, search=searx.url)
    assert kept(library, "Zed") == {found}
    assert (questions.not_found(library), len(questions.not_asked(library))) == ([], 30)


@pytest.mark.parametrize("box", ["Vorlage_Begriffsklärungshinweis", "Vorlage_Dieser_Artikel"])
def test_german_hatnotes_are_read(library, site, box):
    note = f'<div id="{box}"><table><tr><td>Zur Band siehe {link("Echo (Kölner Gruppe)")}.</table>'
    site.article("Echo", f"{note}</div><p>Ein <b>Echo</b> ist ein Widerhall.</p>", language="de")
    site.article("Echo (Kölner Gruppe)", band("Echo", kind="eine Rockband"), language="de")
    library.artists.add("Echo")
    crawl(library, wiki=site.wiki)
    assert kept(library, "Echo") == {f"{site.wiki}Echo_(Kölner_Gruppe)"}


def test_few_other_subjects_pass_for_musicians():
    lines = Path(__file__).with_name("other_topics.txt").read_text(encoding="utf-8").splitlines()
    taken = set()
    for title, opening in (line.split(" | ") for line in lines if not line.startswith("#")):
        name = title.lower() if re.match("An? @", opening) else title
        if read(f"<p>{opening.replace('@', f'<b>{name}</b>')}", title).subject is Subject.MUSICIAN:
            taken.add(title)
    assert taken == set()


@pytest.mark.parametrize("seed", range(4))
def test_no_damaged_wiki_page_breaks_the_reader(seed):
    draw = random.Random(seed)
    pages = [
        in_skin("Quillfire", box + content, "/wiki/Quillfire")
        for box in INFOBOXES.values()
        for content in GENERATIONS.values()
    ]
    junk = [
        *(
            "<table>",
            "</table>",
            "<b></b>",
            "<p>",
            "<![",
            "<!--",
            "<frameset>",
            "<svg>",
            "<h1></h1>",
        ),
        *('<a href="//[">', '<a href="/wiki/%">', '<a href="/wiki/(">', '<a href="http://a:b/">'),
        *(
            '<link rel="canonical" href="/wiki/">',
            '<a href="http://web.archive.org/web/1/http://[">',
        ),
        *("\0", "\u0301" * 99, "&#xD800;", "(", ")", "（", "İ", "<li>" * 99, "<i>" * 99, "\\"),
    ]
    for _ in range(60):
        pieces = re.split("(?=<)", draw.choice(pages))
        for _ in range(draw.randint(1, 12)):
            at = draw.randrange(len(pieces) + 1)
            pieces[at : at + draw.choice([0, 0, 1, 9])] = [draw.choice(junk + pieces)]
        body = "".join(pieces).encode()[: draw.choice([None, None, draw.randrange(2000)])]
        article = read_article(Page(WIKI.url_of("Quillfire"), body, HTML), WIKI)
        assert article.gives_name("Quillfire") or article.is_redirect
        ranked = spread(candidates_in(article, Names(["Quillfire", article.structure.title])))
        assert all(one.url.startswith("http") for one in ranked)
        assert all(genre.strip() for genre in genres_of_page(body, HTML))
