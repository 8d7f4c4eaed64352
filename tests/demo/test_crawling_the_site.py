"""The real spider and extractor on the demo site, starting from names alone."""

from urllib.parse import urlsplit

import pytest

from genretui import api
from genretui.analysis.builtin import guess_texts
from genretui.core.pages import Origin, Outcome
from genretui.demo import routes
from genretui.demo.artists import demo_artists, unlabelled_artists
from genretui.demo.site import serve
from genretui.demo.wiki import path_of
from genretui.extract.main_text import extract

CHROME = ("Demo Wiki", "Demo Press", "Demo Fan", "newsletter", "Guestbook", "Back to top")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "library.db"
    with serve() as site, api.Library(path, create=True) as library:
        for artist in demo_artists():
            library.artists.add(artist.name, [artist.genre] if artist.genre else [])
        api.crawl(library, site.crawl_settings(paced=False))
        yield library


def links_of(library, name):
    return library.pages.links(library.artists.id_of(name))


def kept_by(library, name):
    return [link for link in links_of(library, name) if link.outcome is Outcome.KEPT]


def main_text_of(library, name):
    pages = (library.pages.get(link.page_id) for link in kept_by(library, name))
    return "\n".join(extract(page.body, page.content_type).text for page in pages)


def test_every_artist_gets_its_article_its_album_and_two_outside_pages(library):
    for artist in demo_artists():
        kept = kept_by(library, artist.name)
        origins = sorted(link.origin for link in kept)
        assert origins == [Origin.ARTICLE, Origin.LINK, Origin.LINK, Origin.RELEASE], artist.name


def test_the_main_text_has_all_the_prose(library):
    for artist in demo_artists():
        text = main_text_of(library, artist.name)
        for prose in (artist.career, artist.about_album, artist.records, artist.sound):
            for paragraph in prose.split("\n\n"):
                assert " ".join(paragraph.split()) in text


def test_the_main_text_has_no_chrome_and_no_infobox(library):
    for artist in demo_artists():
        text = main_text_of(library, artist.name)
        unwanted = (*CHROME, "no benchmark", "Genre", "Years active")
        assert not [words for words in unwanted if words in text], artist.name


def test_the_built_in_model_knows_the_families_of_the_unlabelled_artists(library):
    guesses = guess_texts(main_text_of(library, name) for name in unlabelled_artists())
    families = [guesses.model.families[best] for best in guesses.families.argmax(axis=1)]
    assert families == ["Jazz", "Reggae", "Electronic", "Metal", "Latin"]


@pytest.mark.parametrize(
    ("name", "path", "outcome"),
    [
        ("Radiohead", routes.BARRED, Outcome.BARRED),
        ("The Beatles", routes.DEAD, Outcome.FAILED),
        ("Shania Twain", routes.NOT_TEXT, Outcome.REJECTED),
        ("Outkast", routes.MOVED_FROM, Outcome.KEPT),
        ("Queen", path_of("Queen"), Outcome.REJECTED),
        ("Eagles", path_of("Eagles"), Outcome.REJECTED),
    ],
)
def test_the_crawl_meets_each_mishap(library, name, path, outcome):
    outcomes = {urlsplit(link.url).path: link.outcome for link in links_of(library, name)}
    assert outcomes[path] is outcome
