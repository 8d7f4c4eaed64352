from dataclasses import replace
from pathlib import Path

import pytest

from genretui import api
from genretui.analysis import caching, corpus
from tests.helpers import add_page, make_library, topical_rows, word

ROWS = topical_rows(60)


@pytest.fixture
def library(tmp_path):
    with make_library(tmp_path / "library.db", ROWS) as library:
        yield library


def test_one_name_stands_for_a_list_of_one(library):
    analysis = api.Analysis(library)
    assert analysis.evaluate("nb") == analysis.evaluate(["nb"])
    assert analysis.classify("Artist 001", "nb") == analysis.classify(["Artist 001"], "nb")


def test_stop_words_can_be_a_list(library):
    text = api.TextOptions(stop_words=[word(1).upper(), word(2)])
    every, fewer = api.Analysis(library), api.Analysis(library, api.Settings(text=text))
    assert set(every.dataset.terms) - set(fewer.dataset.terms) == {word(1), word(2)}


def test_results_are_short_in_a_notebook_and_turn_into_records(library):
    analysis = api.Analysis(library)
    evaluation, near = analysis.evaluate(), analysis.neighbours("Artist 001", 30)
    explained, [answer] = analysis.explain("Artist 001", "nb"), analysis.classify("Artist 001")
    result, others = evaluation.results[0], (api.build_report(analysis), api.train(analysis))
    for shown in (analysis, evaluation, result, near, explained, answer, *others):
        assert len(repr(shown)) < 600, type(shown)
    assert [row["model"] for row in evaluation.records()] == ["knn1", "knn7", "nb", "auto"]
    assert sum(row["correct"] for row in result.records()) == result.correct
    assert [row["artist"] for row in near.records()] == [n.artist for n in near.neighbours]
    assert explained.records()[0]["term"] == explained.terms[0].name


def test_a_refresh_and_a_variant_read_no_page_again(library, monkeypatch):
    add_page(library, "Artist 002", ROWS[0][2] * 3)
    analysis = api.Analysis(library)
    assert analysis.refreshed() is analysis
    library.artists.relabel("Artist 001", ["punk"])
    stemmed = api.Settings(text=api.TextOptions(stem="porter"))
    expected = [api.Analysis(library, s).evaluate("knn1") for s in (None, stemmed)]
    library.database.rows("DELETE FROM cache")
    monkeypatch.setattr(corpus, "count_batch", None)
    newer = analysis.refreshed()
    assert [newer.evaluate("knn1"), newer.variant(stemmed).evaluate("knn1")] == expected
    assert analysis.dataset.genres[analysis.dataset.labels[1]] == "jazz"


def test_a_variant_with_fewer_pages_leaves_the_library_as_it_was(library):
    add_page(library, "Artist 002", "one more page")
    analysis = api.Analysis(library)
    fewer = [replace(d, page_keys=d.page_keys[:1]) for d in analysis.snapshot.documents]
    lengths = [
        each.dataset.counts[[2]].sum()
        for each in (analysis.variant(documents=fewer), api.Analysis(library))
    ]
    assert lengths[0] in (3, 120)
    assert lengths[1] == 123


@pytest.mark.parametrize(
    ("package", "renewed"),
    [("turbohtml", (True, True)), ("PyStemmer", (False, True)), ("simplemma", (False, False))],
)
def test_a_cache_key_holds_the_packages_that_made_it_and_no_others(
    library, monkeypatch, package, renewed
):
    def keys():
        caching.code_key.cache_clear()
        analysis = api.Analysis(library, api.Settings(text=api.TextOptions(stem="porter")))
        return caching.extraction_key(), analysis.runner("nb").results_key

    before, version = keys(), caching.version
    monkeypatch.setattr(caching, "version", lambda name: "99" if name == package else version(name))
    after = keys()
    caching.code_key.cache_clear()
    assert tuple(old != new for old, new in zip(before, after, strict=True)) == renewed


def test_a_model_file_of_format_1_opens():
    """Saved by version 0.1.0, whose answer this is."""
    saved = api.load_model(Path(__file__).parent / "files" / "format-1.npz")
    [answer] = saved.classify({"q": "The horn swings, with one riff from 1960"})
    assert (answer.predicted, answer.confidence) == (
        ("jazz",),
        pytest.approx(0.945556873, abs=1e-9),
    )
    assert (saved.settings.text.stem, "the" in saved.unwanted) == ("porter", True)
