import math
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.feature_extraction import DictVectorizer
from sklearn.naive_bayes import MultinomialNB

from genretui import api
from genretui.engine import similarity
from genretui.engine.knn import held_out_neighbours
from tests.engine import slow
from tests.helpers import make_library, topical_rows, word

# Two hundred words that every text shares would be the stop words, and weigh nothing in kNN.
FILLER = " ".join(word(number) for number in range(200) for _ in range(5))


def check_against_slow(rows, ks=(1, 2, 7)):
    collection = slow.collection_of(rows)
    with (
        tempfile.TemporaryDirectory() as folder,
        make_library(Path(folder) / "library.db", rows) as library,
    ):
        analysis = api.Analysis(library)
        results = analysis.evaluate([*(f"knn{k}" for k in ks), "nb"]).results
        predicted = [{p.artist: p.predicted[0] for p in result.predictions} for result in results]
        assert set(predicted[0]) == set(collection)
        batch = held_out_neighbours(analysis.dataset, max(ks), analysis.snapshot.runtime)
        for name, _, text in rows:
            others, query = slow.without(collection, name), Counter(slow.tokens(text))
            expected = slow.neighbours(others, query)[: max(ks)]
            found = analysis.neighbours(name, max(ks)).neighbours
            assert [near.artist for near in found] == [other for other, _ in expected]
            cosines = pytest.approx([cosine for _, cosine in expected], abs=1e-9)
            assert [near.similarity for near in found] == cosines
            answers = [slow.vote(others, expected[:k]) for k in ks] + [slow.bayes(others, query)]
            if name in collection:
                assert [by_name[name] for by_name in predicted] == answers
                member = analysis.dataset.names.index(name)
                assert batch.similarities[member][: len(expected)].tolist() == cosines
            for result, answer in zip(results, answers, strict=True):
                [classified] = analysis.classify([name], result.model)
                assert classified.predicted == (answer,) or not (classified.predicted or expected)


@st.composite
def collections(draw):
    """Few words, so that ties, copies and terms in every text are common."""
    words = st.sampled_from(["amp", "beat", "chord", "drum", "écho", "Fret", "7", "音楽"])
    text = st.lists(words, max_size=7).map(" ".join)
    genre = st.sampled_from(["blues", "Jazz", "rock", None])
    filler = draw(st.sampled_from(["", FILLER]))
    drawn = draw(st.lists(st.tuples(genre, text), min_size=2, max_size=22))
    rows = [(f"a{n:02}", genre, f"{text} {filler}") for n, (genre, text) in enumerate(drawn)]
    assume(len({genre for genre, _ in slow.collection_of(rows).values()}) >= 2)
    return draw(st.permutations(rows))


@given(collections())
def test_generated_collections_agree_with_the_slow_version(rows):
    check_against_slow(rows)


def test_blocks_and_the_sparse_screen_agree_with_the_slow_version(monkeypatch):
    monkeypatch.setattr(similarity, "_BLOCK_ROWS", 16)
    monkeypatch.setattr(similarity, "_EXACT_QUERIES", 5)
    rows = topical_rows(70)
    check_against_slow(
        [(name, genre if n % 9 else None, text) for n, (name, genre, text) in enumerate(rows)]
    )


def test_many_unlabelled_artists_get_the_answers_that_each_gets_alone(tmp_path):
    rows = [
        (name, genre if n % 2 else None, text)
        for n, (name, genre, text) in enumerate(topical_rows(60))
    ]
    analysis = api.Analysis(make_library(tmp_path / "l.db", rows))
    for model in ("knn3", "nb", "auto"):
        together = analysis.classify(model=model)
        alone = [analysis.classify([answer.artist], model)[0] for answer in together]
        assert [a.predicted for a in together] == [a.predicted for a in alone]
        assert [a.confidence for a in together] == pytest.approx(
            [a.confidence for a in alone], abs=1e-5
        )


@pytest.mark.parametrize(("horn", "amp"), [("jazz", "rock"), ("rock", "jazz")])
def test_a_tied_vote_goes_to_the_greater_similarity(tmp_path, horn, amp):
    rows = [("A", horn, "horn swing"), ("B", amp, "amp riff"), ("Q", None, "horn riff riff")]
    analysis = api.Analysis(make_library(tmp_path / "l.db", rows))
    found = analysis.neighbours("Q", 2)
    assert [(near.artist, near.terms) for near in found.neighbours] == [
        ("B", ("riff",)),
        ("A", ("horn",)),
    ]
    assert [near.similarity for near in found.neighbours] == pytest.approx(
        [2 / math.sqrt(10), 1 / math.sqrt(10)]
    )
    assert found.votes[0].genre == amp
    assert analysis.classify(model="knn2")[0].predicted == (amp,)


def test_with_no_voters_evaluation_takes_the_commonest_other_genre(tmp_path):
    rows = [("A", "x", "a"), ("B", "x", "b"), ("C", "y", "c"), ("D", "y", "d")]
    analysis = api.Analysis(make_library(tmp_path / "l.db", rows))
    for result in analysis.evaluate(["knn1", "nb"]).results:
        assert result.confusion == ((0, 2), (2, 0))
    assert "the prior decides" in result.notes[0]
    assert analysis.classify(["A"], "knn1")[0].predicted == ()


def test_naive_bayes_agrees_with_scikit_learn(tmp_path):
    rows = topical_rows(30)
    collection = slow.collection_of(rows)
    words = slow.vocabulary(counts for _, counts in collection.values())
    matrix = DictVectorizer(sparse=False).fit_transform(
        [{w: n for w, n in counts.items() if w in words} for _, counts in collection.values()]
    )
    labels = np.array([genre for genre, _ in collection.values()])
    ours = api.Analysis(make_library(tmp_path / "l.db", rows)).classify(collection, "nb")
    for row, answer in enumerate(ours):
        peer = MultinomialNB().fit(np.delete(matrix, row, axis=0), np.delete(labels, row))
        expected = dict(zip(peer.classes_, peer.predict_proba(matrix[[row]])[0], strict=True))
        assert answer.scores == pytest.approx(expected, abs=1e-8)


def test_a_text_from_outside_brings_its_own_words_into_the_vocabulary(tmp_path):
    rows = topical_rows(12)
    text = f"{word(1001)} {word(2003)} unseen novel " + "loud " * 50
    scores = slow.bayes_scores(slow.collection_of(rows), Counter(slow.tokens(text)))
    total = sum(map(math.exp, scores.values()))
    [answer] = api.Analysis(make_library(tmp_path / "l.db", rows)).classify_texts({"q": text}, "nb")
    assert answer.scores == pytest.approx({g: math.exp(s) / total for g, s in scores.items()})
