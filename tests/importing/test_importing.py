"""What an import changes, and what it says."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genretui import api
from tests.library.support import everything, jsonl, labels, links, pages, write

URL = "https://example.org/a"


def imported(library, *rows, **options):
    return api.import_paths(library, write("rows.jsonl", jsonl(*rows)), **options)


def test_the_summary_and_a_second_import(library):
    library.artists.add("Old", ["pop"])
    library.artists.add("Same", ["pop"])
    rows = [
        {"artist": "old", "genres": ["rock"]},
        {"artist": "Same", "genres": ["POP"]},
        {"artist": "New", "url": URL, "content": "words"},
        {"artist": "New", "content": "more words"},
        {"artist": "New", "url": f"{URL}/later"},
    ]
    before = everything(library), library.revision
    rehearsed = imported(library, *rows, dry_run=True)
    assert (everything(library), library.revision) == before
    assert imported(library, *rows) == rehearsed
    disagreement = (
        " The labels of 1 artist disagree: Old is pop in the library and rock in the import. "
        "The library's label stays first; --relabel replaces it."
    )
    assert str(rehearsed) == (
        "Added 1 artist, 2 pages and 1 URL to crawl; changed 1 artist; "
        f"skipped 1 artist already up to date.{disagreement}"
    )
    after = everything(library), library.revision
    again = imported(library, *rows)
    assert str(again) == (
        f"Added nothing; changed nothing; skipped 3 artists already up to date.{disagreement}"
    )
    assert (everything(library), library.revision) == after


def test_one_bad_row_in_a_later_file_undoes_it_all(library):
    library.artists.add("Old", ["pop"])
    before = everything(library), library.revision
    good = write("a.jsonl", jsonl(*({"artist": n, "content": f"w{n}"} for n in range(1200))))
    with pytest.raises(api.GenretuiError, match=r"b\.csv, line 3"):
        api.import_paths(library, [good, write("b.csv", "artist,genre\nOld,rock\n,pop")])
    assert (everything(library), library.revision) == before


def test_genres_go_after_an_artists_own_unless_relabelled(library):
    library.artists.add("A", ["pop", "soul"])
    library.artists.add("B", ["jazz"])
    rows = [{"artist": "A", "genres": ["rock"]}, {"artist": "B"}, {"artist": "A", "genre": "Pop"}]
    imported(library, *rows)
    assert labels(library) == {"A": ["pop", "soul", "rock"], "B": ["jazz"]}
    imported(library, *rows, relabel=True)
    assert labels(library) == {"A": ["rock", "pop"], "B": ["jazz"]}
    assert [genre.name for genre in library.genres.all()] == ["jazz", "pop", "rock"]
    revision = library.revision
    imported(library, *rows, relabel=True)
    assert library.revision == revision


def test_a_listed_genre_replaces_the_guesses(library):
    library.artists.add("A")
    library.artists.accept("A", ["pop", "soul"])
    imported(library, {"artist": "A", "genres": ["soul"]})
    (artist,) = library.artists.all()
    assert (artist.genres, artist.accepted) == (("soul",), ())


def test_spellings_of_one_genre_are_one_genre(library):
    spellings = ["Trip-Hop", "trip hop", "TRIP_HOP", "R&B", "r&b "]
    imported(library, *({"artist": n, "genres": [genre]} for n, genre in enumerate(spellings)))
    assert [(g.name, g.artists) for g in library.genres.all()] == [("R&B", 2), ("Trip-Hop", 3)]


def test_a_new_text_for_a_url_replaces_the_old(library):
    imported(library, {"artist": "A", "url": URL, "content": "old"})
    summary = imported(library, {"artist": "A", "url": URL, "content": "new"})
    assert [page.body for page in pages(library, "A")] == [b"new"]
    assert (summary.pages_added, summary.pages_changed) == (0, 1)
    library.history.clear()
    assert library.database.value("SELECT count(*) FROM bodies") == 1


def test_two_texts_for_one_url_in_one_import_are_both_kept(library):
    rows = [{"artist": name, "url": URL, "content": name} for name in "AB"]
    imported(library, *rows)
    revision = library.revision
    imported(library, *rows)
    assert [page.body for name in "AB" for page in pages(library, name)] == [b"A", b"B"]
    assert library.revision == revision


def test_a_dropped_page_stays_dropped(library):
    rows = [{"artist": "A", "url": URL, "content": "x"}, {"artist": "A", "content": "y"}]
    imported(library, *rows)
    for link in links(library, "A"):
        library.pages.drop(library.artists.id_of("A"), link.page_id)
    imported(library, *rows, {"artist": "A", "url": URL})
    assert [link.outcome for link in links(library, "A")] == ["dropped", "dropped"]


ROW = st.builds(
    lambda artist, text, has_url, has_text: {
        "artist": artist,
        "genres": [artist * 2, "shared"],
        "url": f"{URL}/{text}" if has_url else None,
        "content": text if has_text else None,
    },
    *(st.sampled_from("ABC"), st.sampled_from("xyz"), st.booleans(), st.booleans()),
)


@given(st.lists(ROW, max_size=8).flatmap(lambda r: st.tuples(st.just(r), st.permutations(r))))
def test_the_order_of_the_rows_does_not_matter(orders):
    results = []
    for rows in orders:
        with api.library_from(write("rows.jsonl", jsonl(*rows))) as library:
            results.append((library.documents(), library.artists.all(), library.genres.all()))
    assert results[0] == results[1]


def test_progress_is_reported(library):
    steps = []
    imported(library, *({"artist": n} for n in range(1200)), on_progress=steps.append)
    assert len(steps) > 2
    assert steps[-1].done == 1200


def test_a_throw_away_library_is_thrown_away():
    with api.library_from(write("a.txt", "Nas")) as library:
        assert labels(library) == {"Nas": []}
    assert not Path(library.path).parent.exists()
