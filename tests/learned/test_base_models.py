"""Each base model's closed form against the slow and obvious way."""

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

from genretui.engine.auto import features
from genretui.engine.auto.base_models import (
    CONSTANT,
    PENALTY,
    Centroids,
    ExactRidge,
    IterativeRidge,
    TopicRidge,
    WordLikelihood,
)
from genretui.engine.auto.features import Features
from genretui.engine.threads import own_threads
from genretui.engine.topics import find_topics
from tests.learned.support import dataset

DATA = dataset(second_genres=True)
with own_threads() as pool:
    FEATURES = Features(DATA, pool)
TARGETS = DATA.memberships.astype(float)
VECTORS = FEATURES.vectors.toarray()
KNOWN = np.arange(45) % 4 != 1
ROWS = np.flatnonzero(KNOWN)


def refit(train_rows, rows, kernel=VECTORS @ VECTORS.T + CONSTANT, penalty=PENALTY):
    peer = KernelRidge(alpha=penalty, kernel="precomputed")
    peer.fit(kernel[np.ix_(train_rows, train_rows)], TARGETS[train_rows])
    return peer.predict(kernel[np.ix_(rows, train_rows)])


def each_refit(**options):
    return np.vstack([refit(ROWS[row != ROWS], [row], **options) for row in ROWS])


@pytest.mark.parametrize("dense_share", [0, 0.3, 1])
def test_gram_matrix(monkeypatch, dense_share):
    monkeypatch.setattr(features, "BLOCK", 16)
    monkeypatch.setattr(features, "DENSE_SHARE", dense_share)
    with own_threads() as pool:
        found = features.gram_matrix(FEATURES.vectors, pool)
    assert found == pytest.approx(VECTORS @ VECTORS.T, abs=1e-6)


def test_topics_are_singular_vectors():
    left, singular, _ = np.linalg.svd(VECTORS)
    topics = find_topics(FEATURES.by_term, 3, passes=30)
    assert topics.strengths == pytest.approx(singular[:3] ** 2, rel=1e-4)
    assert np.abs(topics.places) == pytest.approx(np.abs(left[:, :3] * singular[:3]), abs=1e-3)


def test_exact_ridge():
    assert ExactRidge(FEATURES, TARGETS).left_out(KNOWN, ROWS) == pytest.approx(
        each_refit(), abs=1e-4
    )


def test_iterative_ridge():
    ridge = IterativeRidge(FEATURES, TARGETS)
    rows = np.flatnonzero(KNOWN & ridge.testable)
    expected = refit(np.flatnonzero(KNOWN & ~ridge.testable), rows)
    assert ridge.left_out(KNOWN, rows) == pytest.approx(expected, abs=0.02)


def test_topic_ridge_is_kernel_ridge_when_every_row_is_a_landmark():
    places = FEATURES.points.topics
    kernel = np.exp(-np.square(places[:, None] - places).sum(axis=2) / 2) + 1
    expected = each_refit(kernel=kernel, penalty=1)
    assert TopicRidge(FEATURES, TARGETS, ()).left_out(KNOWN, ROWS) == pytest.approx(
        expected, abs=2e-3
    )


@pytest.mark.parametrize(
    "make",
    [
        lambda targets: Centroids(FEATURES, targets),
        lambda targets: WordLikelihood(FEATURES, targets, np.ones(45, bool)),
    ],
)
def test_leaving_out_is_the_same_as_erasing_the_label(make):
    expected = [
        make(TARGETS * (KNOWN & (np.arange(45) != row))[:, None]).score(FEATURES.points)[row]
        for row in ROWS
    ]
    assert make(TARGETS).left_out(KNOWN, ROWS) == pytest.approx(np.array(expected), abs=1e-10)
