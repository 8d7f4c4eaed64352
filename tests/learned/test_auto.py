from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, hstack

from genretui.core.settings import Settings
from genretui.engine.auto import features
from genretui.engine.auto.features import count_names
from genretui.engine.auto.model import Auto
from genretui.engine.model import Dataset, Queries
from tests.learned.support import accuracy, dataset, everyone, relabelled

SINGLE, MULTI = Settings(), Settings(multi_label=True)
HARD = dataset((300, 150, 100, 50), signal=0.05)


@pytest.mark.parametrize("settings", [SINGLE, MULTI])
@pytest.mark.parametrize("row", [0, 13, 37])
def test_an_artists_own_label_never_changes_its_answer(settings, row):
    # "punk" has no artist, so moving there also brings a new genre's name into play.
    data = dataset((20, 15, 3, 0), signal=0.08)
    answers = []
    for genre in range(4):
        labels = data.labels.copy()
        labels[row] = genre
        answers.append(Auto(relabelled(data, labels), settings).leave_one_out())
    for other in answers[1:]:
        assert (other.chosen[row] == answers[0].chosen[row]).all()
        assert other.scores[row] == pytest.approx(answers[0].scores[row], abs=1e-11)


def test_shuffled_labels_score_as_chance_and_say_so():
    data = dataset((100, 100, 100, 100))
    data = relabelled(data, np.random.default_rng(0).permutation(data.labels))
    answers = Auto(data, SINGLE).leave_one_out()
    assert accuracy(answers, data) == pytest.approx(0.25, abs=0.06)
    assert answers.scores.max(axis=1).mean() < 0.35


def test_leave_one_out_is_very_nearly_a_refit():
    rows = np.arange(0, 600, 50)
    together = Auto(HARD, SINGLE).leave_one_out().scores[rows]
    refits = [
        Auto(HARD.without(row), SINGLE).predict(HARD.as_queries(row)).scores[0]
        for row in rows[:, None]
    ]
    assert np.abs(together - refits).mean() < 0.04


def test_probabilities_are_calibrated():
    unseen = dataset((1500, 750, 500, 250), signal=0.05, seed=1)
    model = Auto(HARD, SINGLE)
    for data, answers in (HARD, model.leave_one_out()), (unseen, model.predict(everyone(unseen))):
        confidence, right = answers.scores[answers.chosen], data.memberships[answers.chosen]
        assert answers.scores.sum(axis=1) == pytest.approx(1)
        assert (confidence == answers.scores.max(axis=1)).all()
        assert 0.55 < right.mean() < 0.9
        for third in np.array_split(np.argsort(confidence), 3):
            assert confidence[third].mean() == pytest.approx(right[third].mean(), abs=0.08)


def test_a_few_words_do_not_make_it_sure():
    short = dataset((150, 75, 50, 25), signal=0.15, length=4, seed=1)
    answers = Auto(dataset((60, 30, 20, 10), signal=0.15, length=300), SINGLE).predict(
        everyone(short)
    )
    assert answers.scores.max(axis=1).mean() < accuracy(answers, short) + 0.1


def test_several_genres_at_once():
    data = dataset((60, 50, 40, 30), signal=0.4, second_genres=True)
    assert (Auto(data, MULTI).leave_one_out().chosen == data.memberships).mean() > 0.93


@pytest.mark.parametrize("sizes", [(1, 1), (2, 1), (2, 2), (1, 1, 1), (6, 1, 3)])
def test_a_tiny_library_classifies(sizes):
    unseen = dataset((20,) * len(sizes), signal=0.5, length=200, seed=1)
    model = Auto(dataset(sizes, signal=0.5, length=200), SINGLE)
    assert accuracy(model.predict(everyone(unseen)), unseen) > 0.9


@st.composite
def odd_datasets(draw):
    row = st.lists(st.sampled_from([0, 0, 1, 2, 10**6]), min_size=4, max_size=4).filter(any)
    counts = draw(st.lists(row, min_size=1, max_size=8))
    labels = draw(st.lists(st.integers(0, 2), min_size=len(counts), max_size=len(counts)))
    names = list(map(str, range(len(counts))))
    data = Dataset(csr_array(np.int32(counts)), "abcd", names, ["a", "b c", "&"], None, None)
    return relabelled(data, labels)


@pytest.mark.filterwarnings("error")
@given(odd_datasets(), st.sampled_from([SINGLE, MULTI]))
def test_any_dataset_gets_sound_answers(data, settings):
    model = Auto(data, settings)
    queries = Queries(csr_array(np.int32([[0, 0, 0, 0], [1, 0, 0, 0], [9, 9, 9, 9]])), "xyz")
    checks = [(model.predict(queries), data.genre_sizes > 0)]
    if len(data.names) > 1:
        checks.append((model.leave_one_out(), data.fold_genre_sizes > 0))
    for answers, possible in checks:
        assert ((answers.scores >= 0) & (answers.scores <= 1 + 1e-12)).all()
        assert answers.chosen.any(axis=1).all()
        assert not (answers.chosen & ~possible).any()


def test_unused_terms_unused_genres_and_other_queries_change_nothing():
    data, queries = dataset(signal=0.08), everyone(dataset(signal=0.08, seed=1))
    expected = Auto(data, SINGLE).predict(queries).scores[:1]
    wider = replace(
        data,
        counts=hstack([data.counts, csr_array((45, 1), dtype=np.int32)], format="csr"),
        terms=[*data.terms, "zz"],
        genres=[*data.genres, "soul"],
    )
    alone = Queries(hstack([queries.counts[:1], csr_array([[50]])], format="csr"), ["alone"])
    scores = Auto(relabelled(wider, data.labels), SINGLE).predict(alone).scores
    assert scores[:, :3] == pytest.approx(expected, abs=1e-5)
    assert scores[0, 3] == 0


def test_a_large_collection_takes_five_folds_and_gives_much_the_same(monkeypatch):
    unseen = dataset((150, 75, 50, 25), signal=0.05, seed=1)
    exact = Auto(HARD, SINGLE).predict(everyone(unseen))
    monkeypatch.setattr(features, "EXACT_LIMIT", 100)
    model = Auto(HARD, SINGLE)
    assert (model.default_folds, model.leave_one_out()) == (5, None)
    assert accuracy(model.predict(everyone(unseen)), unseen) > accuracy(exact, unseen) - 0.05


def test_evidence_points_at_the_genres_own_terms():
    unseen = dataset(seed=1)
    query, genre = unseen.as_queries(np.array([0])), unseen.labels[0]
    pushes = Auto(dataset(), SINGLE).evidence(query, genre)
    assert (query.counts.indices[np.argsort(-pushes)[:3]] % 10 == genre).all()


def test_a_genres_name_is_counted_by_its_rarest_word():
    terms = ["country", "folk", "hip", "hop", "musica"]
    genres = ["Hip-Hop", "Folk/Country", "Música", "Polka"]
    whole, _ = count_names(genres, terms, np.ones(5, int), csr_array([[1, 2, 7, 4, 5]]))
    assert whole.tolist() == [[4, 3, 5, 0]]
