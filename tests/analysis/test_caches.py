import pytest

from genretui import api
from genretui.analysis import corpus
from tests.helpers import add_page, make_library, topical_rows

HTML = "<html><body><article><p>{}</p></article></body></html>"


@pytest.fixture
def library(tmp_path):
    with make_library(tmp_path / "library.db", topical_rows(12)) as library:
        for name, _, text in topical_rows(12, seed=1):
            add_page(library, name, HTML.format(text), "text/html")
        yield library


@pytest.fixture
def pages_read(monkeypatch):
    """Every page that goes to be counted."""
    read, count_batch = [], corpus.count_batch

    def watch(documents, **options):
        read.extend(page for document in documents for page in document)
        return count_batch(documents, **options)

    monkeypatch.setattr(corpus, "count_batch", watch)
    return read


def results(library, **text):
    settings = api.Settings(text=api.TextOptions(**text))
    analysis = api.Analysis(library, settings)
    return analysis.evaluate().results, analysis.neighbours("Artist 001")


def without_cache(library):
    library.database.rows("DELETE FROM cache")
    return results(library)


def test_only_what_is_new_is_read_again(library, pages_read):
    results(library)
    assert len(pages_read) == 24
    pages_read.clear()
    library.artists.relabel("Artist 001", ["punk"])
    library.artists.rename("Artist 002", "Zed")
    results(library, stem="porter")
    assert pages_read == []
    add_page(library, "Artist 001", HTML.format("A new page of words."), "text/html")
    after = results(library)
    assert len(pages_read) == 1
    assert after == without_cache(library)


def test_another_way_of_counting_extracts_nothing_again(library, pages_read):
    results(library)
    pages_read.clear()
    results(library, word_ngrams=2)
    assert len(pages_read) == 24
    assert not any(page.needs_extracting for page in pages_read)


def test_no_edit_leaves_a_result_stale(library):
    page = add_page(library, "Artist 001", topical_rows(3, seed=7)[2][2])
    edits = [
        lambda: library.pages.drop(library.artists.id_of("Artist 001"), page),
        lambda: library.artists.relabel("Artist 003", ["jazz"]),
        lambda: library.artists.merge("Artist 004", "Artist 001"),
        lambda: library.genres.merge(["jazz"], "bebop"),
        lambda: library.artists.remove("Artist 005"),
    ]
    before = results(library)
    for edit in edits:
        edit()
        after = results(library)
        assert before != after == without_cache(library)
        before = after


def test_a_damaged_cache_is_rebuilt(library):
    before = results(library)
    library.database.rows("UPDATE cache SET value = substr(value, 9) WHERE length(value)")
    assert results(library) == before


def test_a_report_without_knn_finds_the_same_neighbours(library):
    library.artists.relabel("Artist 001", ["punk"])
    analysis = api.Analysis(library)
    nearest = api.build_report(analysis, ["nb"]).nearest
    assert "Artist 001" in nearest
    assert nearest == {name: analysis.neighbours(name, k=3).neighbours for name in nearest}
