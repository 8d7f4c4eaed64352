"""From a name to its article."""

import shlex
from types import SimpleNamespace

import pytest

from genretui import api
from genretui.actions import edits
from genretui.actions.crawling import questions
from genretui.core.crawling import Choice, LookupResult, ReadAs
from genretui.library.crawl_state import CrawlState
from tests.crawl.sites import band, crawl, hatnote, kept, link, links, meanings, reply, story
from tests.helpers import run

LAMP = "<p>A <b>lantern</b> is a portable source of light, with a handle.</p>"


def article_of(library, site, name):
    """The title of the one page that a crawl keeps, if any."""
    library.artists.add(name)
    crawl(library, wiki=site.wiki, pages=1)
    assert [artist.name for artist in library.artists.all()] == [name]
    [url] = kept(library, name) or [None]
    return url and url.removeprefix(site.wiki).replace("_", " ")


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("Quillfire", "Quillfire"),
        ("queens of the north", "Queens of the North"),
        ("SALT AND SMOKE", "Salt and Smoke"),
        ("men at sea", "Men At Sea"),
        ("on/off trio", "On/Off Trio"),
        ("abba", "ABBA"),
        ("Moths", "The Moths"),
        ("The Moths", "Moths"),
        ("AC/DC", "AC/DC"),
        ("Why? & Co", "Why? & Co"),
        ("[Alexandros]", "Alexandros"),
        ("Moths N’ Lamps", "Moths N' Lamps"),
        ("Salt and Smoke", "Salt & Smoke"),
        ("Salt & Smoke", "Salt and Smoke"),
        ("Lantern", "Lantern (duo)"),
        ("311", "311 (band)"),
        ("low tide", "Low Tide (rapper)"),
        ("夜明けの電車", "夜明けの電車"),
    ],
)
def test_titles_are_guessed(library, site, name, title):
    site.article(title, band(title.partition(" (")[0]))
    assert article_of(library, site, name) == title


@pytest.mark.parametrize(
    "bare_page",
    [
        meanings("Lantern", "Lantern (lamp)", "Lantern (Welsh band)", "Lantern (album)"),
        f"<ul><li>{link('Lantern (lamp)')}<li>{link('Lantern (Welsh band)')}</ul>",
        f"<p>A lamp or a band:</p>{link('Lantern (lamp)')}{link('Lantern (Welsh band)')}",
        hatnote("For the band, see", "Lantern (Welsh band)") + LAMP,
        f"<p><i>For the band, see {link('Lantern (Welsh band)')}.</i></p>{LAMP}",
        f"{LAMP}<h2>See also</h2><p>{link('Lantern (Welsh band)')}</p>",
        hatnote("For other uses, see", "Lantern (disambiguation)") + LAMP,
        f"<p><b>Lantern</b> is the first album by {link('Lantern (Welsh band)')}.</p>",
    ],
)
def test_an_ordinary_word_leads_on_to_the_musician(library, site, bare_page):
    site.article("Lantern", bare_page)
    site.article("Lantern (disambiguation)", meanings("Lantern", "Lantern", "Lantern (Welsh band)"))
    site.article("Lantern (lamp)", LAMP)
    site.article("Lantern (Welsh band)", band("Lantern"))
    assert article_of(library, site, "Lantern") == "Lantern (Welsh band)"
    assert "/wiki/Lantern_(album)" not in site.paths


def test_a_plain_site_with_no_wiki_markup(library, site):
    site.add("/Lantern", '<a href="/Lantern_(lamp)">Lamp</a> <a href="/Lantern_(band)">Band</a>')
    site.add("/Lantern_(lamp)", LAMP)
    hrefs = "".join(f'<a href="{url}">more</a>' for url in ("/bio", "http://[tour", "/albums"))
    site.add("/Lantern_(band)", f"<p>Lantern is a folk band from Wales.</p>{hrefs}")
    for seed, path in enumerate(("/bio", "/albums")):
        site.add(path, story("Lantern", seed))
    library.artists.add("Lantern")
    crawl(library, wiki=f"{site.url}/")
    assert kept(library, "Lantern") == {
        site.url + p for p in ("/Lantern_(band)", "/bio", "/albums")
    }


def test_another_language_has_its_own_qualifiers(library, site):
    site.article("Lanterna", "<p>Uma <b>lanterna</b> é uma fonte de luz.</p>", language="pt")
    site.article("Lanterna (banda)", band("Lanterna", kind="uma banda brasileira"), language="pt")
    assert article_of(library, site, "Lanterna") == "Lanterna (banda)"


def test_a_stage_name_leads_to_an_article_under_another_title(library, site):
    site.article("Lantern", hatnote("For the singer, see", "Ada Quill") + LAMP)
    site.article("Ada Quill", "<p><b>Ada Quill</b>, known as <b>Lantern</b>, is a singer.</p>")
    assert article_of(library, site, "Lantern") == "Ada Quill"


def test_a_stage_name_is_a_namesake_too(library, site):
    items = f"<li>{link('Lantern (band)')}<li>{link('Ada Quill')}, a singer known as Lantern"
    site.article("Lantern", f"<p><b>Lantern</b> may refer to:</p><ul>{items}</ul>")
    site.article("Lantern (band)", band("Lantern"))
    site.article("Ada Quill", "<p><b>Ada Quill</b>, known as <b>Lantern</b>, is a singer.</p>")
    assert article_of(library, site, "Lantern") is None
    [ambiguity] = questions.ambiguities(library)
    assert [choice.title for choice in ambiguity.choices] == ["Lantern (band)", "Ada Quill"]


def test_a_name_with_no_musician_gets_nothing_and_is_not_asked_for_again(library, site):
    site.article("Lantern", hatnote("For the singer, see", "Ada Lantern") + LAMP)
    site.article("Ada Lantern", band("Ada Lantern", kind="a singer"))
    assert article_of(library, site, "Lantern") is None
    assert "not about a musician" in links(library, "Lantern")[f"{site.wiki}Lantern"].reason
    assert questions.not_found(library) == ["Lantern"]
    site.requests.clear()
    site.article("Lantern (band)", band("Lantern"))
    crawl(library, wiki=site.wiki)
    assert site.paths == []
    crawl(library, wiki=site.wiki, retry=True)
    assert kept(library, "Lantern") == {f"{site.wiki}Lantern_(band)"}


@pytest.mark.parametrize("status", [403, 429, 500])
def test_a_refusal_never_means_that_there_is_no_such_article(library, site, status):
    site.article("Lantern (band)", band("Lantern"))
    site.add("/wiki/Lantern_(rapper)", reply(status=status))
    assert article_of(library, site, "Lantern") is None
    assert questions.not_found(library) == []
    del site.routes["/wiki/Lantern_(rapper)"]
    assert article_of(library, site, "Lantern") == "Lantern (band)"


def test_a_wiki_that_refuses_everything_is_left_alone(library, site):
    for number in range(60):
        site.add(f"/wiki/Band_{number}", reply(status=403))
        library.artists.add(f"Band {number}")
    crawl(library, wiki=site.wiki)
    assert len(site.paths) < 30


@pytest.fixture
def namesakes(library, site):
    site.article("Low (band)", band("Low", site.add("/band", story("Low", 1))))
    site.article("Low (rapper)", band("Low", site.add("/rap", story("Low", 2)), kind="a rapper"))
    library.artists.add("Low", ["rock"])


@pytest.mark.usefixtures("namesakes")
@pytest.mark.parametrize("bare_page", [None, meanings("Low", "Low (band)", "Low (rapper)")])
def test_namesakes_wait_for_the_user(library, site, bare_page):
    if bare_page:
        site.article("Low", bare_page)
    crawl(library, wiki=site.wiki, search=site.url)
    assert kept(library, "Low") == set()
    [ambiguity] = questions.ambiguities(library)
    assert [choice.title for choice in ambiguity.choices] == ["Low (band)", "Low (rapper)"]
    assert ambiguity.choices[1].description.startswith("Low is a rapper.")

    site.requests.clear()
    edits.give_url(library, "Low", ambiguity.choices[1].url)
    assert questions.ambiguities(library) == []
    crawl(library, wiki=site.wiki)
    assert kept(library, "Low") == {f"{site.wiki}Low_(rapper)", f"{site.url}/rap"}
    assert site.paths == ["/rap"]


@pytest.mark.usefixtures("namesakes")
def test_the_musician_at_the_plain_title_is_taken_and_the_others_noted(library, site):
    site.article("Low", hatnote("For the rapper, see", "Low (rapper)") + band("Low", kind="a DJ"))
    crawl(library, wiki=site.wiki)
    assert (kept(library, "Low"), site.paths) == ({f"{site.wiki}Low"}, ["/wiki/Low"])
    assert questions.ambiguities(library) == []
    assert questions.namesakes(library)[0].others == (f"{site.wiki}Low_(rapper)",)


@pytest.mark.usefixtures("namesakes")
def test_choosing_a_namesake_later_turns_down_what_was_found(library, site):
    site.article("Low", band("Low", site.add("/dj", story("Low", 3)), kind="a DJ"))
    crawl(library, wiki=site.wiki, pages=2)
    edits.give_url(library, "Low", f"{site.wiki}Low_(rapper)")
    crawl(library, wiki=site.wiki, pages=2)
    assert kept(library, "Low") == {f"{site.wiki}Low_(rapper)", f"{site.url}/rap"}
    assert links(library, "Low")[f"{site.url}/dj"].reason == "about a namesake"


@pytest.mark.usefixtures("namesakes")
def test_any_url_settles_a_name(library, site):
    crawl(library, wiki=site.wiki)
    library.artists.add("Low", urls=[site.add("/third", "text")])
    assert questions.ambiguities(library) == []
    crawl(library, wiki=site.wiki, retry=True)
    assert (kept(library, "Low"), questions.ambiguities(library)) == ({f"{site.url}/third"}, [])


@pytest.mark.usefixtures("namesakes")
def test_a_given_article_needs_no_lookup(library, site):
    library.artists.add("Low", urls=[f"{site.wiki}Low_%28band%29"])
    crawl(library, wiki=site.wiki)
    assert site.paths == ["/wiki/Low_(band)", "/band"]


def test_a_name_typed_with_its_qualifier_is_not_ambiguous(library, site):
    site.article("Low (band)", hatnote("For the rapper, see", "Low (rapper)") + band("Low"))
    site.article("Low (rapper)", band("Low", kind="a rapper"))
    assert article_of(library, site, "Low (band)") == "Low (band)"


def test_two_titles_for_one_musician_are_not_ambiguous(library, site):
    site.article("Low (band)", band("Low"))
    site.article("Low (group)", band("Low"), canonical="Low (band)")
    assert article_of(library, site, "Low") == "Low (band)"


def test_two_names_for_one_article_are_offered_for_merging(library, site):
    content = band("Quillfire", site.add("/review", story("Quillfire", 1)))
    site.article("Quillfire", content)
    site.article("QF", content, canonical="Quillfire")
    for name in ("Quillfire", "QF"):
        library.artists.add(name)
    crawl(library, wiki=site.wiki)
    [twins] = questions.duplicate_artists(library)
    assert (twins.artists, twins.url) == (("Quillfire", "QF"), f"{site.wiki}Quillfire")
    second, first = sorted(twins.artists, key=lambda name: len(kept(library, name)))
    assert (len(kept(library, first)), len(kept(library, second))) == (2, 0)

    assert crawl(library, wiki=site.wiki).outcomes == {}

    library.artists.remove(first)
    assert questions.duplicate_artists(library) == []
    crawl(library, wiki=site.wiki)
    assert len(kept(library, second)) == 2


def test_what_was_found_under_an_old_name_is_thrown_away(library, site):
    def after_a_rename(handler):
        with api.Library(library.path) as other:
            other.artists.rename("Quilfire", "Quillfire")
        reply(band("Quilfire"))(handler)

    site.add("/wiki/Quilfire", after_a_rename)
    library.artists.add("Quilfire")
    crawl(library, wiki=site.wiki)
    assert links(library, "Quillfire") == {}
    assert library.database.rows("SELECT * FROM lookups") == []


def test_a_name_that_redirects_to_another_act_is_said_to_be_read_as_it(library, site):
    site.article("Bo Reed", band("Quillfire", more="<p>Bo Reed plays bass."), canonical="Quillfire")
    assert article_of(library, site, "Bo Reed") == "Bo Reed"
    assert questions.read_as(library) == [ReadAs("Bo Reed", "Quillfire", f"{site.wiki}Bo_Reed")]
    sure = SimpleNamespace(artist="Bo Reed", predicted=("Rock",), confidence=1.0)
    assert edits.accept(library, [sure], 0.8) == []
    said = run("--library", library.path, "pages", "Bo Reed").stderr
    assert "“Bo Reed” was read as “Quillfire”" in said
    run(*shlex.split(said.splitlines()[-1])[1:])
    assert questions.read_as(library) == []


def test_mending_a_names_capitals_does_not_clear_the_doubt(library, site):
    site.article("Bo Reed", band("Quillfire", more="<p>Bo Reed plays bass."), canonical="Quillfire")
    article_of(library, site, "bo reed")
    edits.rename(library, "bo reed", "Bo Reed")
    assert [other.artist for other in questions.read_as(library)] == ["Bo Reed"]
    edits.rename(library, "Bo Reed", "Quillfire")
    assert questions.read_as(library) == []


def test_a_hatnote_there_leads_to_the_musician_who_has_the_name(library, site):
    note = hatnote("For the singer, see", "Bo Reed (singer)")
    site.article("Bo Reed", note + band("Quillfire"), canonical="Quillfire")
    site.article("Bo Reed (singer)", band("Bo Reed", kind="a singer"))
    assert article_of(library, site, "Bo Reed") == "Bo Reed (singer)"
    assert questions.read_as(library) == []


@pytest.mark.parametrize(
    ("name", "lead"),
    [
        ("Ada Quill", "<b>Ada Mary Quill</b>, or <b>Lantern</b>, is a singer."),
        ("LNTRN", "<b>Lantern</b> (stylized as LNTRN) is a band."),
        ("The Lantern", "<b>Lantern</b> is a band."),
    ],
)
def test_a_redirect_from_one_of_the_acts_own_names_is_plain(library, site, name, lead):
    site.article(name, f"<p>{lead}</p>", canonical="Lantern")
    assert article_of(library, site, name) == name
    assert questions.read_as(library) == []


@pytest.mark.parametrize(
    ("credit", "title", "requests"),
    [
        ("Ada Quill & Mara Voss", "Ada Quill and Mara Voss", 2),
        ("Ada Quill & Bo Reed", "Ada Quill", 3),
        ("Ada Quill x Bo Reed", "Ada Quill", 3),
        ("Voss, Mara", "Mara Voss", 2),
    ],
)
def test_a_credit_is_an_act_or_else_its_lead(library, site, credit, title, requests):
    for act in ("Ada Quill", "Mara Voss", "Ada Quill and Mara Voss", "Voss"):
        site.article(act, band(act))
    assert article_of(library, site, credit) == title
    assert (len(site.paths), questions.read_as(library)) == (requests, [])


def test_a_credit_and_its_lead_both_get_the_article(library, site):
    site.article("Ada Quill", band("Ada Quill", site.add("/bio", story("Ada Quill", 1))))
    for name in ("Ada Quill", "Ada Quill & Bo Reed"):
        library.artists.add(name)
    crawl(library, wiki=site.wiki)
    assert [artist.pages for artist in library.artists.all()] == [2, 1]
    assert questions.duplicate_artists(library) == []


@pytest.mark.parametrize(("more", "is_doubtful"), [("", True), ("<p>They met Smoke.", False)])
def test_two_plain_words_may_be_one_unknown_act(library, site, more, is_doubtful):
    site.article("Salt", band("Salt", more=more))
    assert article_of(library, site, "Salt & Smoke") == "Salt"
    assert bool(questions.read_as(library)) is is_doubtful


def test_what_format_1_left_is_looked_at_again(library, site):
    site.article("Bo Reed", band("Quillfire"), canonical="Quillfire")
    site.article("Low", band("Low"))
    library.artists.add("Bo Reed")
    crawl(library, wiki=site.wiki, pages=1)
    old = {
        "Bo Reed": LookupResult(f"{site.wiki}Bo_Reed", f"{site.wiki}Quillfire"),
        "Low": LookupResult(choices=(Choice("a", "Low", ""), Choice("b", "Low (rapper)", ""))),
    }
    for name, result in old.items():
        CrawlState(library.database).put_lookup(library.artists.add(name), site.wiki, result)
    crawl(library, wiki=site.wiki, pages=1)
    assert [other.title for other in questions.read_as(library)] == ["Quillfire"]
    assert (kept(library, "Low"), questions.ambiguities(library)) == ({f"{site.wiki}Low"}, [])
