"""Each base model's closed form against the slow and obvious way."""

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

from genretui.engine.auto import features
from genretui.engine.auto.base_models import (
    CONSTANT,
    PENALTY,
    BaseModels,
    KernelInverse,
    WordLikelihood,
    WordRidge,
)
from genretui.engine.auto.features import Features
from genretui.engine.topics import find_topics
from tests.learned.support import dataset

DATA = dataset(second_genres=True)
FEATURES = Features(DATA.counts, DATA.terms, np.zeros((45, 0), np.float32))
TARGETS = DATA.memberships.astype(float)
VECTORS = FEATURES.library.words.toarray().astype(float)
LABELLED = np.flatnonzero(np.arange(45) % 9 != 1)
KNOWN = np.isin(np.arange(45), LABELLED) & (np.arange(45) % 4 != 1)
ROWS, OTHERS = np.flatnonzero(KNOWN), np.flatnonzero(~KNOWN)
INVERSE = KernelInverse(FEATURES, LABELLED)
MODELS = BaseModels(FEATURES, DATA.memberships, KNOWN, INVERSE)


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
    found = features.gram_matrix(FEATURES.library.words)
    assert found == pytest.approx(VECTORS @ VECTORS.T, abs=1e-6)


def test_topics_are_singular_vectors():
    left, singular, _ = np.linalg.svd(VECTORS)
    topics = find_topics(FEATURES.by_term, 3, passes=30)
    assert topics.strengths == pytest.approx(singular[:3] ** 2, rel=1e-4)
    assert np.abs(topics.places) == pytest.approx(np.abs(left[:, :3] * singular[:3]), abs=1e-3)


def test_word_ridge_leaves_each_row_out():
    assert MODELS.left_out(ROWS).words == pytest.approx(each_refit(), abs=1e-4)


@pytest.mark.parametrize(("inverse", "error"), [(INVERSE, 1e-4), (None, 0.02)])
def test_word_ridge_with_and_without_an_inverse(inverse, error):
    ridge = WordRidge(FEATURES, np.float32(TARGETS * KNOWN[:, None]), KNOWN, inverse)
    scores = ridge.score(FEATURES.library.words[OTHERS])
    assert scores == pytest.approx(refit(ROWS, OTHERS), abs=error)


def test_topic_ridge_is_kernel_ridge_when_every_row_is_a_landmark():
    places = FEATURES.library.topics
    kernel = np.exp(-np.square(places[:, None] - places).sum(axis=2) / 2) + 1
    expected = each_refit(kernel=kernel, penalty=1)
    assert MODELS.left_out(ROWS).topics == pytest.approx(expected, abs=2e-3)


def test_likelihood_is_the_formula():
    sums, smoothing = TARGETS.T @ VECTORS, VECTORS.sum(axis=1).mean()
    shared = (VECTORS > 0).sum(axis=0) > 1
    chances = VECTORS.sum(axis=0)[shared] / VECTORS.sum()
    ratios = (sums[:, shared] / chances + smoothing) / (sums.sum(axis=1)[:, None] + smoothing)
    words = VECTORS[:, shared] / np.linalg.norm(VECTORS[:, shared], axis=1, keepdims=True)
    scores = WordLikelihood(FEATURES, np.float32(TARGETS)).score(
        FEATURES.library, np.float32(0 * TARGETS)
    )
    whole = ~VECTORS[:, ~shared].any(axis=1)
    assert whole.sum() > 10
    assert scores[whole] == pytest.approx((words @ np.log(0.7 + 0.3 * ratios).T)[whole], abs=1e-4)


def test_leaving_out_is_the_same_as_erasing_the_label():
    left_out = vars(MODELS.left_out(ROWS))
    for place, row in enumerate(ROWS):
        others = BaseModels(FEATURES, DATA.memberships, KNOWN & (np.arange(45) != row), INVERSE)
        for name, scores in vars(others.score(FEATURES.library.rows([row]))).items():
            assert left_out[name][place] == pytest.approx(scores[0], abs=1e-4), name
