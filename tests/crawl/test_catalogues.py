"""MusicBrainz and Wikidata, against stand-ins on loopback."""

import pytest

from genretui import api
from genretui.actions import edits
from genretui.actions.crawling import questions
from genretui.analysis.stated import stated_genres
from genretui.crawl.settings import checked_settings
from genretui.crawl.sources import musicbrainz
from tests.crawl.services import MusicBrainz, Wikidata, add_with_files, as_json
from tests.crawl.sites import band, crawl, hatnote, in_turn, kept, links, meanings, reply, story
from tests.helpers import run


@pytest.fixture
def brainz(new_site):
    return MusicBrainz(new_site())


@pytest.fixture
def wikidata(new_site):
    return Wikidata(new_site())


@pytest.fixture
def go(library, site, brainz, wikidata):
    sources = {"wiki": site.wiki, "musicbrainz": brainz.url, "wikidata": wikidata.url}
    return lambda **settings: crawl(library, **{**sources, **settings})


def stated(library, name):
    return [one.genre for one in stated_genres(library).get(name, ())]


def discography(*albums):
    return f"<h2>Discography</h2><ul>{''.join(f'<li>{album}' for album in albums)}</ul>"


@pytest.fixture
def two_lows(site, brainz, wikidata):
    """The famous one has the plain title. Returns the other's id."""
    note = hatnote("For the rapper, see", "Low (rapper)")
    site.article("Low", note + band("Low", more=discography("Long Division")))
    site.article("Low (rapper)", band("Low", kind="a rapper", more=discography("Street Maths")))
    brainz.add("Low", "slowcore", item=wikidata.add(en=(site.wiki, "Low")))
    return brainz.add("Low", "hip hop", item=wikidata.add(en=(site.wiki, "Low (rapper)")))


@pytest.mark.parametrize("is_merged", [False, True])
def test_an_id_settles_who_the_artist_is(library, site, brainz, go, two_lows, is_merged):
    add_with_files(library, "Low", brainz.merge_into(two_lows) if is_merged else two_lows)
    go()
    assert kept(library, "Low") == {f"{site.wiki}Low_(rapper)"}
    assert stated_genres(library)["Low"][0].source == brainz.page(two_lows)
    assert (questions.ambiguities(library), questions.read_as(library)) == ([], [])
    assert not any("query" in path for path in brainz.site.paths)
    for server in (site, brainz.site):
        server.requests.clear()
    go()
    assert site.paths == brainz.site.paths == []


def test_mending_a_names_capitals_keeps_its_genres_and_tries_the_wiki_again(
    library, site, brainz, go
):
    brainz.add("McQuill", "doom metal")
    site.article("McQuill", band("McQuill"))
    library.artists.add("mcquill")
    go()
    assert not kept(library, "mcquill")
    edits.rename(library, "mcquill", "McQuill")
    assert stated(library, "McQuill") == ["doom metal"]
    go()
    assert f"{site.wiki}McQuill" in kept(library, "McQuill")


def test_an_id_that_comes_later_overrules_the_name(library, site, go, two_lows):
    library.artists.add("Low")
    go(pages=1)
    assert kept(library, "Low") == {f"{site.wiki}Low"}
    add_with_files(library, "Low", two_lows)
    go(pages=1)
    assert kept(library, "Low") == {f"{site.wiki}Low_(rapper)"}


def test_an_article_that_gives_the_id_costs_one_request(library, site, brainz, go):
    mbid = brainz.add("Quillfire")
    box = f'<div class="navbox authority-control"><a href="//musicbrainz.org/artist/{mbid}">M</a>'
    site.article("Quillfire", f"{band('Quillfire')}{box}</div>")
    add_with_files(library, "Quillfire", mbid)
    go(pages=1)
    assert (site.paths, brainz.site.paths) == (["/wiki/Quillfire"], [])


def test_an_article_that_gives_the_item_needs_no_wikidata(library, site, brainz, wikidata, go):
    site.article("Quillfire", band("Quillfire") + '<script>{"wgWikibaseItemId":"Q7"}</script>')
    add_with_files(library, "Quillfire", brainz.add("Quillfire", item="Q7"))
    go(pages=1)
    assert (kept(library, "Quillfire"), wikidata.site.paths) == ({f"{site.wiki}Quillfire"}, [])


def test_an_id_with_no_article_never_takes_a_namesakes(library, site, brainz, go, two_lows):
    home = site.add("/home", story("Low", 1))
    add_with_files(library, "Low", brainz.add("Low", "polka", links=[("official homepage", home)]))
    go(search=site.url)
    assert (kept(library, "Low"), stated(library, "Low")) == ({home}, ["polka"])
    assert not any(path.startswith("/search") for path in site.paths)


def test_an_article_in_another_language_serves(library, site, brainz, wikidata, go):
    url = site.add("/de/wiki/Zunder", band("Zunder", kind="eine Rockband"))
    item = wikidata.add(merged_into="Q99", de=(f"{site.url}/de/wiki/", "Zunder"))
    add_with_files(library, "Zunder", brainz.add("Zunder", item=item))
    go()
    assert kept(library, "Zunder") == {url}


def test_an_unknown_id_falls_back_on_the_name(library, site, go):
    site.article("Quillfire", band("Quillfire"))
    add_with_files(library, "Quillfire", "00000000-0000-0000-0000-000000000000")
    go()
    assert kept(library, "Quillfire") == {f"{site.wiki}Quillfire"}


@pytest.mark.parametrize("name", ["Moth Hour", 'The "Moth" \\ Hour', "夜の蛾"])
def test_a_name_that_the_wiki_lacks_is_searched_before_titles_are_guessed(
    library, site, brainz, go, name
):
    home, review = (site.add(f"/{n}", story(name, n)) for n in range(2))
    shop = ("bandcamp", site.add("/shop", story(name, 3)))
    brainz.add("Moth Hour Tribute", "polka")
    brainz.add(name, "zouk", "dub", links=[("review", review), shop, ("official homepage", home)])
    library.artists.add(name)
    go()
    assert (kept(library, name), stated(library, name)) == ({home, review}, ["zouk", "dub"])
    assert not any("(band)" in path for path in site.paths)
    assert questions.not_found(library) == []


def test_stated_genres_alone_are_a_find_and_can_be_dropped(library, brainz, go, tmp_path):
    record = brainz.page(brainz.add("Mara Voss", "fado", aliases=["La Voss"]))
    library.artists.add("La Voss")
    assert go().stated == 1
    assert (stated(library, "La Voss"), questions.not_found(library)) == (["fado"], [])
    api.dump(library, tmp_path / "dump.jsonl")
    with api.library_from([tmp_path / "dump.jsonl"]) as restored:
        assert stated(restored, "La Voss") == ["fado"]
    run("--library", library.path, "pages", "La Voss", "--drop", record)
    go(retry=True)
    assert stated(library, "La Voss") == []
    edits.undo(library)
    assert record not in links(library, "La Voss")


def test_the_best_hit_is_no_match_unless_it_has_the_name(library, site, brainz, go):
    brainz.add("Moth Hour Tribute", "polka")
    site.article("Nobody (band)", band("Nobody"))
    for name in ("Moth Hour", "Nobody"):
        library.artists.add(name)
    go()
    assert (stated_genres(library), questions.not_found(library)) == ({}, ["Moth Hour"])
    assert kept(library, "Nobody") == {f"{site.wiki}Nobody_(band)"}


@pytest.mark.parametrize("plain_title", [None, meanings("Low", "Low (band)", "Low (rapper)")])
@pytest.mark.parametrize(
    "files", [{"albums": ["Street Maths (Deluxe)"]}, {"title": "street maths"}]
)
def test_the_users_titles_settle_namesakes_on_the_wiki(library, site, plain_title, files):
    site.article("Low (band)", band("Low", more=discography("Low", "Greatest Hits")))
    site.article("Low (rapper)", band("Low", kind="a rapper", more=discography("Street Maths")))
    if plain_title:
        site.article("Low", plain_title)
    add_with_files(library, "Low", albums=["Low", "Greatest Hits"])
    crawl(library, wiki=site.wiki)
    assert len(questions.ambiguities(library)) == 1
    add_with_files(library, "Low", **files)
    crawl(library, wiki=site.wiki)
    assert (kept(library, "Low"), questions.ambiguities(library)) == (
        {f"{site.wiki}Low_(rapper)"},
        [],
    )


@pytest.mark.parametrize(
    ("album", "title"),
    [("Street Maths", "Low_(rapper)"), ("Long Division", "Low"), ("Bootleg Nights", "Low")],
)
def test_titles_overrule_the_primary_topic(library, site, go, two_lows, album, title):
    add_with_files(library, "Low", albums=[album])
    go()
    assert kept(library, "Low") == {site.wiki + title}


def test_titles_find_an_obscure_namesake_of_a_famous_act(library, brainz, go, two_lows):
    brainz.add("Low", "polka", albums=["Accordion Nights"])
    add_with_files(library, "Low", albums=["accordion nights"])
    go()
    assert (kept(library, "Low"), stated(library, "Low")) == (set(), ["polka"])


def test_namesakes_that_nothing_settles_are_a_question_with_enough_to_choose(library, brainz, go):
    brainz.add("Moth", "polka", comment="from Leeds")
    meant = brainz.page(brainz.add("Moth", "fado", comment="from Lisbon"))
    library.artists.add("Moth", ["fado"])
    go()
    [question] = questions.ambiguities(library)
    assert (question.choices[1].url, stated(library, "Moth")) == (meant, [])
    assert question.choices[1].description == "from Lisbon, Group, GB"
    edits.give_url(library, "Moth", meant)
    go()
    assert (stated(library, "Moth"), questions.ambiguities(library)) == (["fado"], [])
    assert all(path.startswith("/ws/2/") for path in brainz.site.paths)


@pytest.mark.parametrize("delay", [None, 0])
def test_its_pace_is_kept_or_else_learnt_from_a_503(library, site, brainz, monkeypatch, delay):
    monkeypatch.setattr(musicbrainz, "MUSICBRAINZ_DELAY", 0.11)
    monkeypatch.setattr("genretui.crawl.http.hosts._POLITE_DELAY", 0)
    brainz.interval = 0.02
    for number in range(5):
        brainz.add(f"Act{number}", "dub")
        library.artists.add(f"Act{number}")
    crawl(library, wiki=site.wiki, musicbrainz=brainz.url, delay=delay)
    assert len(stated_genres(library)) == 5
    times = [request.time for request in brainz.site.requests]
    assert times[-1] - times[0] > (0.8 if delay is None else 0.02)


@pytest.mark.parametrize(
    "fault",
    [
        reply(status=503),
        reply(status=403),
        reply("<p>Log in"),
        as_json([]),
        as_json({"artists": [{"id": None, "name": 7}]}),
    ],
)
def test_a_fault_there_is_not_asked_and_holds_up_no_other_source(library, site, brainz, go, fault):
    brainz.add("Moth Hour", "dub")
    search = brainz.site.routes["/ws/2/artist"]
    brainz.site.add("/ws/2/artist", fault)
    site.article("Lantern (band)", band("Lantern"))
    for name in ("Moth Hour", "Lantern"):
        library.artists.add(name)
    end = go()
    assert kept(library, "Lantern") == {f"{site.wiki}Lantern_(band)"}
    assert (questions.not_found(library), list(questions.not_asked(library))) == ([], ["Moth Hour"])
    assert end.problem is None
    assert brainz.url in end.notices[-1]
    brainz.site.add("/ws/2/artist", search)
    go()
    assert (stated(library, "Moth Hour"), questions.not_asked(library)) == (["dub"], {})


def test_with_the_wiki_down_musicbrainz_still_answers(library, site, brainz, go):
    site.add("/robots.txt", reply(status=500))
    brainz.add("Moth Hour", "dub")
    library.artists.add("Moth Hour")
    assert go().problem is None
    assert stated(library, "Moth Hour") == ["dub"]


def test_with_wikidata_down_an_id_waits_rather_than_take_a_namesake(
    library, site, wikidata, go, two_lows
):
    path = "/wiki/Special:EntityData/Q2.json"
    wikidata.site.add(path, in_turn(*[reply(status=500)] * 3, wikidata.site.routes[path]))
    add_with_files(library, "Low", two_lows)
    go()
    assert (kept(library, "Low"), stated(library, "Low")) == (set(), ["hip hop"])
    go()
    assert kept(library, "Low") == {f"{site.wiki}Low_(rapper)"}


def test_with_musicbrainz_down_an_id_does_not_hold_up_a_plain_name(library, site, brainz, go):
    site.article("Quillfire", band("Quillfire"))
    mbid = brainz.add("Quillfire")
    brainz.site.add(f"/ws/2/artist/{mbid}", reply(status=500))
    add_with_files(library, "Quillfire", mbid)
    go()
    assert kept(library, "Quillfire") == {f"{site.wiki}Quillfire"}


def test_a_custom_wiki_contacts_neither_service(library, site, dns, monkeypatch):
    for name in ("GENRETUI_MUSICBRAINZ", "GENRETUI_WIKIDATA"):
        monkeypatch.delenv(name)
    add_with_files(library, "Private Act", "00000000-0000-0000-0000-000000000000")
    end = crawl(library, wiki=site.wiki, contact="me@example.org")
    assert (dns.asked - {"127.0.0.1"}, end.notices) == (set(), ())
    assert questions.not_found(library) == ["Private Act"]


@pytest.mark.parametrize(
    ("typed", "musicbrainz", "wikidata"),
    [
        ({"wiki": "de"}, "https://musicbrainz.org/ws/2/", "https://www.wikidata.org/wiki/"),
        ({"wiki": "de", "musicbrainz": "OFF", "wikidata": "off"}, "off", "off"),
        ({"wiki": "http://w.test/wiki/"}, "off", "off"),
        ({"wiki": "w.test", "musicbrainz": "http://m.test"}, "http://m.test/ws/2/", "off"),
        ({"wiki": "w.test", "wikidata": "http://d.test/wiki"}, "off", "http://d.test/wiki/"),
    ],
)
def test_which_services_are_asked(typed, musicbrainz, wikidata):
    """Only the settings are worked out: nothing is fetched."""
    settings = checked_settings(
        api.CrawlSettings(**{"musicbrainz": None, "wikidata": None, **typed})
    )
    assert (settings.musicbrainz, settings.wikidata) == (musicbrainz, wikidata)
    assert checked_settings(settings) == settings
