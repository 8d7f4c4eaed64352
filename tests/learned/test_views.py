"""Each view's closed form against the slow and obvious way."""

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

from genretui.engine.auto import gram
from genretui.engine.auto.likelihood import WordLikelihood
from genretui.engine.auto.space import Space
from genretui.engine.auto.topic_views import Centroids, TopicRidge
from genretui.engine.auto.word_ridge import CONSTANT, PENALTY, ExactRidge, IterativeRidge
from genretui.engine.threads import own_threads
from genretui.engine.topics import find_topics
from tests.learned.support import dataset

DATA = dataset(second_genres=True)
with own_threads() as pool:
    SPACE = Space(DATA, pool)
TARGETS = DATA.memberships.astype(float)
VECTORS = SPACE.vectors.toarray()
KNOWN = np.arange(45) % 4 != 1
ROWS = np.flatnonzero(KNOWN)


def refit(teachers, rows, kernel=VECTORS @ VECTORS.T + CONSTANT, penalty=PENALTY):
    peer = KernelRidge(alpha=penalty, kernel="precomputed")
    peer.fit(kernel[np.ix_(teachers, teachers)], TARGETS[teachers])
    return peer.predict(kernel[np.ix_(rows, teachers)])


def each_refit(**options):
    return np.vstack([refit(ROWS[row != ROWS], [row], **options) for row in ROWS])


@pytest.mark.parametrize("dense_share", [0, 0.3, 1])
def test_gram_matrix(monkeypatch, dense_share):
    monkeypatch.setattr(gram, "BLOCK", 16)
    monkeypatch.setattr(gram, "DENSE_SHARE", dense_share)
    with own_threads() as pool:
        found = gram.gram_matrix(SPACE.vectors, pool)
    assert found == pytest.approx(VECTORS @ VECTORS.T, abs=1e-6)


def test_topics_are_singular_vectors():
    left, singular, _ = np.linalg.svd(VECTORS)
    topics = find_topics(SPACE.by_term, 3, passes=30)
    assert topics.strengths == pytest.approx(singular[:3] ** 2, rel=1e-4)
    assert np.abs(topics.places) == pytest.approx(np.abs(left[:, :3] * singular[:3]), abs=1e-3)


def test_exact_ridge():
    assert ExactRidge(SPACE, TARGETS).left_out(KNOWN, ROWS) == pytest.approx(each_refit(), abs=1e-4)


def test_iterative_ridge():
    ridge = IterativeRidge(SPACE, TARGETS)
    rows = np.flatnonzero(KNOWN & ridge.testable)
    expected = refit(np.flatnonzero(KNOWN & ~ridge.testable), rows)
    assert ridge.left_out(KNOWN, rows) == pytest.approx(expected, abs=0.02)


def test_topic_ridge_is_kernel_ridge_when_every_row_is_a_landmark():
    places = SPACE.points.topics
    kernel = np.exp(-np.square(places[:, None] - places).sum(axis=2) / 2) + 1
    expected = each_refit(kernel=kernel, penalty=1)
    assert TopicRidge(SPACE, TARGETS, ()).left_out(KNOWN, ROWS) == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize(
    "make",
    [
        lambda targets: Centroids(SPACE, targets),
        lambda targets: WordLikelihood(SPACE, targets, np.ones(45, bool)),
    ],
)
def test_leaving_out_is_the_same_as_erasing_the_label(make):
    expected = [
        make(TARGETS * (KNOWN & (np.arange(45) != row))[:, None]).score(SPACE.points)[row]
        for row in ROWS
    ]
    assert make(TARGETS).left_out(KNOWN, ROWS) == pytest.approx(np.array(expected), abs=1e-10)
