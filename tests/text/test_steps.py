"""`tokens`, the strict word test and the weight of headings."""

import os
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genretui import api
from genretui.analysis.vocabulary import count_texts
from genretui.text.options import Rewriter
from tests.helpers import add_page, make_library, run, run_json

ROWS = [
    ("A", "pop", "Beyoncé sings Beyonce hits"),
    ("B", "pop", "Beyoncé dances and sings"),
    ("C", "rock", "Motörhead plays loud Кино"),
    ("D", "rock", "Motorhead plays loud hits"),
    ("E", "rock", "Кино"),
]
PAGE = "<title>Zeal</title><h2>Reggae</h2><p>" + "They play slow songs by the sea. " * 9


@pytest.fixture
def library():
    with make_library(os.environ["GENRETUI_LIBRARY"], ROWS) as made:
        yield made


def steps(*arguments):
    return [(row["step"], row["tokens"]) for row in run_json("tokens", *arguments)]


def test_each_step_is_shown_with_no_library():
    options = "--stop-words=english", "--numbers=fold", "--stem=porter", "--word-ngrams=2"
    assert steps("The Guitars ringing, 4 May 1999", *options) == [
        ("tokens", ["the", "guitars", "ringing", "4", "may", "1999"]),
        ("stop words", ["guitars", "ringing", "<date>"]),
        ("numbers", ["guitars", "ringing", "<date>"]),
        ("stems", ["guitar", "ring", "<date>"]),
        ("word n-grams", ["guitar", "ring", "<date>", "guitar ring", "ring <date>"]),
    ]
    assert run("tokens", "Beyoncé's U2").stdout == "tokens (3): beyonce s u2\n"
    assert steps("Beyoncé's U2", "--words=ascii")[-1] == ("words", ["s"])


@pytest.mark.parametrize("arguments", [(), ("a", "--file", "b"), ("a", "--stem", "klingon")])
def test_wrong_usage(arguments):
    assert not run("tokens", *arguments, status=2).stdout


def test_the_most_frequent_words_are_the_librarys(library):
    assert steps("Beyoncé sings", "--stop-words=1")[-1] == ("stop words", ["sings"])


@given(
    st.lists(st.sampled_from(["the", "Guitars", "é", "1999", "4 May 1999", "東京都", "u2", "-"])),
    st.builds(
        api.TextOptions,
        numbers=st.sampled_from([None, "drop", "fold"]),
        stem=st.sampled_from([None, "porter"]),
        word_ngrams=st.integers(1, 3),
        char_ngrams=st.sampled_from([0, 3]),
    ),
)
def test_the_last_step_is_what_the_models_count(words, options):
    text, rewriter = " ".join(words), Rewriter(options, frozenset({"the"}))
    counted = rewriter.apply(count_texts([text], options))
    *_, (_, terms) = rewriter.steps(text)
    assert Counter(terms) == dict(zip(counted.terms, counted.counts.toarray()[0], strict=True))


def test_ascii_words_leave_out_accented_and_foreign_tokens(library):
    options = "--model=nb", "--stop-words=none", "--words=ascii"
    arithmetic = run_json("explain", "A", *options)["arithmetic"]
    # and, beyonce, dances, hits, loud, motorhead, plays, sings
    assert (arithmetic["vocabulary_size"], arithmetic["collection_size"]) == (8, 4)
    assert {row["term"]: (row["tf"], row["counts"]["pop"]) for row in arithmetic["terms"]} == {
        "beyonce": (1, 0),
        "sings": (1, 1),
        "hits": (1, 0),
    }
    strict = api.TextOptions(stop_words="none", words="ascii")
    fitted = api.Classifier("nb", strict).fit([row[2] for row in ROWS], [row[1] for row in ROWS])
    assert fitted.predict_proba(["Beyoncé"]).round(9).tolist() == [[0.4, 0.6]]


def test_the_word_test_is_naive_bayess_alone(library):
    plain = api.Analysis(library)
    strict = api.Analysis(library, api.Settings(text=api.TextOptions(words="ascii")))
    assert strict.explain("A", "knn3") == plain.explain("A", "knn3")
    assert strict.evaluate("knn3,nb").evaluated == 5
    assert "is for nb" in run("evaluate", "--model=knn3", "--words=ascii", status=2).stderr


@pytest.mark.parametrize(("weight", "title", "heading"), [(None, 0, 1), (1, 1, 1), (3, 3, 3)])
def test_titles_and_headings_can_weigh_more(library, tmp_path, weight, title, heading):
    add_page(library, "F", PAGE, "text/html")
    (tmp_path / "f.html").write_text(PAGE)
    options = "--method=all", *([f"--heading-weight={weight}"] if weight else [])
    api.Analysis(library, api.Settings(method="all"))  # So that the text comes from the cache.
    for query in (["F"], ["--file", tmp_path / "f.html"]):
        terms = "--term=zeal", "--term=reggae", "--term=sea"
        rows = run_json("explain", *query, "--model=nb", *terms, *options)["arithmetic"]["terms"]
        assert [row["tf"] for row in rows] == [title, heading, 9]
