"""What infoboxes state, however their pages came into the library."""

import pytest

from genretui import api
from genretui.analysis.stated import genres_of_page, stated_genres
from genretui.core.crawling import StatedGenre
from genretui.extract.main_text import extract
from tests.crawl.sites import HTML, band, crawl, in_skin, link, links, prose
from tests.helpers import run

DOOM, FOLK = link("Doom metal"), link("folk")
NOTE = '<sup class="mw-ref reference"><a href="#cite">[1]</a></sup>'
INFOBOXES = {
    "2017": f"""<table class="infobox vcard plainlist"><tr><th scope="row">Genres</th>
        <td>{DOOM},<sup class="reference">[1]</sup> {FOLK} <small>(early)</small></td></table>""",
    "2025": f"""<table class="infobox infobox_v2"><tr><td>{link("Gênero(s)")}
        </td><td>{DOOM}<br>{FOLK}</td></tr></table>""",
    "parsoid": f"""<section><table class="infobox vcard" data-mw='{{"genre": "Polka"}}'><tr>
        <th class="infobox-label">Genres</th><td class="infobox-data"><style>.hlist {{}}</style>
        <div class="hlist"><ul><li>{DOOM}{NOTE}</li><li>{FOLK}</li></ul></div></table></section>""",
    "german": f"""<table id="Vorlage_Infobox_Band"><tr><td>Genre(s)<td>{DOOM} und {FOLK}</table>""",
    "fandom": """<aside class="portable-infobox"><div class="pi-item pi-data">
        <h3 class="pi-data-label">Genre(s)</h3><div>Doom metal • folk</div></div></aside>""",
}


def page(box):
    return in_skin("Quillfire", box + band("Quillfire"), "/wiki/Quillfire").encode()


def box_of(cell, label="Genres"):
    return f'<table class="infobox"><tr><th>{label}</th><td>{cell}</td></tr></table>'


@pytest.mark.parametrize("box", INFOBOXES.values(), ids=INFOBOXES)
def test_every_kind_of_infobox_states_its_genres_and_adds_no_text(box):
    assert genres_of_page(page(box), HTML) == ["Doom metal", "folk"]
    assert "Doom" not in extract(page(box), HTML).text


@pytest.mark.parametrize(
    ("box", "genres"),
    [
        (box_of(link("Rhythm and blues")), ["Rhythm and blues"]),
        (box_of("R&amp;B, drum and bass."), ["R&B", "drum and bass"]),
        (box_of("Early:<br>punk<br>1990–1999"), ["punk"]),
        (box_of("Punk", label="Genres of her novels"), []),
        ("<table><tr><th>Genres<td>Punk</table>", []),
    ],
)
def test_only_genres_are_taken(box, genres):
    assert genres_of_page(page(box), HTML) == genres


def test_crawled_genres_are_shown_dumped_and_dropped_with_their_page(library, site, tmp_path):
    site.article("Quillfire", INFOBOXES["parsoid"] + band("Quillfire"))
    artist = library.artists.add("Quillfire")
    crawl(library, wiki=site.wiki)
    url = f"{site.wiki}Quillfire"
    stated = {"Quillfire": (StatedGenre("Doom metal", url), StatedGenre("folk", url))}
    assert stated_genres(library) == stated
    said = run("--library", library.path, "pages", "Quillfire").stderr
    assert f"Stated by {url}: Doom metal; folk" in said

    api.dump(library, tmp_path / "dump.jsonl")
    with api.library_from([tmp_path / "dump.jsonl"]) as restored:
        assert stated_genres(restored) == stated
    library.pages.drop(artist, links(library, "Quillfire")[url].page_id)
    assert stated_genres(library) == {}


def test_an_imported_page_states_its_genres(tmp_path):
    folder = tmp_path / "pages" / "Metal" / "Quillfire"
    folder.mkdir(parents=True)
    (folder / "article.html").write_bytes(page(INFOBOXES["2017"]))
    with api.library_from([tmp_path / "pages"]) as library:
        doom, folk = stated_genres(library)["Quillfire"]
    assert (doom.genre, folk.genre) == ("Doom metal", "folk")
    assert doom.source.endswith("article.html")


@pytest.mark.parametrize(("own", "genres"), [(box_of("Punk"), ["Punk"]), ("", ["Ska"])])
def test_an_albums_genres_count_only_where_the_artist_has_none(library, site, own, genres):
    site.article("Quillfire", own + band("Quillfire", more=f"<p><i>{link('Ink')}</i></p>"))
    site.article("Ink", f"{box_of('Ska')}<p><b>Ink</b> is an album by Quillfire. {prose(1)}</p>")
    library.artists.add("Quillfire")
    crawl(library, wiki=site.wiki)
    assert [one.genre for one in stated_genres(library)["Quillfire"]] == genres
