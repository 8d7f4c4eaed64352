"""The first level of stacking: five classifiers that can each leave a row out in closed form.

Each is fitted to some `known` rows of the library. It scores documents that it has not seen, and
`left_out` scores some of the known rows, each as learned from the other known rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack, solve_triangular
from scipy.sparse import csc_array, csr_array

from genretui.engine.auto.features import IDF_POWER, Features, Vectors, gram_matrix
from genretui.engine.features import (
    inverse_frequencies,
    single_precision,
    unit_vectors,
    with_values,
)
from genretui.engine.model import Bools, Floats, Ints, Singles

PENALTY = 0.6
CONSTANT = 1.0
STEPS = 16
SHRINKAGE = 2
GENRE_SHARE = 0.3
MOST_EXPLAINED = 1000
GENRES_AT_ONCE = 64
"""Bounds the dense terms x genres tables."""


@dataclass(frozen=True)
class BaseScores:
    """What each base model makes of some documents, as rows x genres."""

    words: Floats
    topics: Floats
    centroid: Floats
    styles: Floats
    likelihood: Floats


class KernelInverse:
    """A = (XXᵀ + 1 + λI)⁻¹ over the labelled rows, which every fold's word ridge shares."""

    def __init__(self, features: Features, labelled: Ints) -> None:
        self.rows = labelled
        if features.gram is None:
            kernel = gram_matrix(features.library.words[labelled])
        else:
            kernel = features.gram.take(labelled, axis=0).take(labelled, axis=1)
        kernel += np.float32(CONSTANT)
        kernel[np.diag_indices_from(kernel)] += PENALTY
        # LAPACK works in place on the transpose, and fills one triangle.
        factor, _ = lapack.spotrf(kernel.T, lower=True, overwrite_a=True)
        triangle, _ = lapack.spotri(factor, lower=True, overwrite_c=True)
        # With the diagonal apart, Yᵢ never enters row i's score, not even as rounding noise.
        self.diagonal: Singles = triangle.diagonal().copy()
        self.off_diagonal: Singles = np.add(triangle, triangle.T, order="C")
        np.fill_diagonal(self.off_diagonal, 0)


class WordRidge:
    """Ridge regression from tf-idf vectors to genres, solved in its dual form.

    The coefficients are AY, and the score of row i by a model that never saw it is
    Yᵢ - (AY)ᵢ / Aᵢᵢ, in which Yᵢ cancels. With no inverse, for a library too large to have one,
    they come from conjugate gradients, and no row can be left out.
    """

    def __init__(
        self, features: Features, targets: Singles, known: Bools, kernel: KernelInverse | None
    ) -> None:
        self._by_term = features.by_term
        if kernel is None:
            parts = [
                ridge_coefficients(self._by_term, targets[:, at], known) for at in _spans(targets)
            ]
            self._coefficients = np.hstack(parts)
            return
        rows, hidden, own = kernel.rows, ~known[kernel.rows], targets[kernel.rows]
        # Without the rows h, the inverse is A - A[:, h] A[h, h]⁻¹ A[h, :], or A - RᵀR.
        r = kernel.off_diagonal[hidden]
        if hidden.any():
            factor = cholesky(r[:, hidden] + np.diag(kernel.diagonal[hidden]), lower=True)
            r = solve_triangular(factor, r, lower=True, check_finite=False)
        r_diagonal = np.einsum("hi,hi->i", r, r)[:, None]
        pull = kernel.off_diagonal @ own - r.T @ (r @ own) + r_diagonal * own
        diagonal = kernel.diagonal[:, None] - r_diagonal
        self._coefficients, self._left_out = np.zeros_like(targets), np.zeros_like(targets)
        self._coefficients[known] = (pull + diagonal * own)[~hidden]
        self._left_out[rows[~hidden]] = -pull[~hidden] / diagonal[~hidden]

    def left_out(self, rows: Ints) -> Floats:
        return self._left_out[rows].astype(np.float64)

    def score(self, words: csr_array) -> Floats:
        used = np.flatnonzero(np.bincount(words.indices))
        by_term, words = self._by_term[:, used].T, words[:, used]
        parts = [words @ (by_term @ self._coefficients[:, at]) for at in _spans(self._coefficients)]
        scores: Floats = np.hstack(parts, dtype=np.float64)
        scores += CONSTANT * self._coefficients.sum(axis=0)
        return scores


def ridge_coefficients(words: csr_array | csc_array, targets: Singles, known: Bools) -> Singles:
    """Conjugate gradients on the primal problem, written in terms of the dual coefficients.

    The scores settle in a few steps this way, where the dual problem itself takes about 90.
    """

    def kernel_times(columns: Singles) -> Singles:
        product = words @ (words.T @ columns) + CONSTANT * columns.sum(axis=0)
        return np.asarray(product * known[:, None], dtype=np.float32)

    def dots(left: Singles, right: Singles) -> Singles:
        return np.asarray(np.einsum("rg,rg->g", left, right), dtype=np.float32)

    def ratio(above: Singles, below: Singles) -> Singles:
        return np.asarray(above / np.maximum(below, 1e-12), dtype=np.float32)

    solution, residual = np.zeros_like(targets), targets.copy()
    direction, image = np.zeros_like(targets), np.zeros_like(targets)
    error = dots(targets, targets)
    for _ in range(STEPS):
        gradient = kernel_times(residual)
        error, previous = dots(residual, gradient), error
        carried = ratio(error, previous)
        direction *= carried
        direction += residual
        image *= carried
        image += gradient
        curved = image + np.float32(PENALTY) * direction
        length = error / np.maximum(dots(image, curved), 1e-12)
        solution += length * direction
        residual -= length * curved
    return solution


class TopicRidge:
    """Ridge regression with a Gaussian kernel on topics and on the built-in model's vectors."""

    def __init__(
        self, features: Features, targets: Singles, known: Bools, penalty: float = 1
    ) -> None:
        self._kernel, self._targets = features.library.kernel, targets
        between = self._kernel[features.landmarks].astype(np.float64)
        # The small diagonal keeps the system solvable when two landmarks coincide.
        system = penalty * (between + 1e-3 * np.eye(len(between)))
        moments = np.zeros((len(between), targets.shape[1]))
        for rows in _batches(np.flatnonzero(known)):
            inputs = self._kernel[rows].astype(np.float64)
            system += inputs.T @ inputs
            moments += inputs.T @ targets[rows]
        self._factor = cholesky(system, lower=True)
        self._weights = cho_solve((self._factor, True), moments)

    def left_out(self, rows: Ints) -> Floats:
        inputs = self._kernel[rows].astype(np.float64)
        whitened = solve_triangular(self._factor, inputs.T, lower=True, check_finite=False)
        leverage = np.einsum("ji,ji->i", whitened, whitened)[:, None]
        scores: Floats = (self.score(inputs) - leverage * self._targets[rows]) / (1 - leverage)
        return scores

    def score(self, kernel: Singles | Floats) -> Floats:
        scores: Floats = kernel @ self._weights
        return scores


class Centroids:
    """Rocchio's method, which treats a small genre as it does a large one."""

    def __init__(self, topics: Floats, targets: Singles) -> None:
        self._sums, self._sizes = targets.T @ topics, targets.sum(axis=0)

    def score(self, topics: Floats, own: Singles | int = 0) -> Floats:
        """x·m - |m|² / 2, where m is a genre's mean without `own`, shrunk towards the centre."""
        own_square = np.square(topics).sum(axis=1, keepdims=True)
        dots = topics @ self._sums.T - own * own_square
        squares = np.square(self._sums).sum(axis=1) - own * (2 * dots + own_square)
        sizes = self._sizes - own + SHRINKAGE
        scores: Floats = dots / sizes - squares / sizes**2 / 2
        return scores


class WordLikelihood:
    """Naive Bayes on tf-idf weights x: Σ x ln(0.7 + 0.3 P(term | genre) / P(term))."""

    def __init__(self, features: Features, targets: Singles) -> None:
        words = features.library.words
        self._rarity = features.rarity.astype(np.float64)
        self._sums = csr_array(targets.T, dtype=np.float64) @ words
        self._sums.data *= self._rarity[self._sums.indices]
        lengths = words.sum(axis=1, dtype=np.float64)
        # Each genre gets one more, average document, so that an empty genre scores 0.
        self._smoothing = lengths.mean()
        self._totals = lengths @ targets + self._smoothing
        # A score is split into what a genre gives any term, and the gain on the terms that it has.
        totals = np.repeat(self._totals, np.diff(self._sums.indptr))
        self._gains = with_values(self._sums, self._gain(self._sums.data, totals)).T.tocsr()

    def score(self, vectors: Vectors, own: Singles | None = None) -> Floats:
        """`own` holds the genres to which the rows themselves contributed."""
        words = vectors.words
        scores = (words @ self._gains).toarray()
        totals = np.broadcast_to(self._totals, scores.shape)
        if own is not None:
            totals = totals - own * words.sum(axis=1, dtype=np.float64)[:, None]
            for genre in np.flatnonzero(own.any(axis=0)).tolist():
                rows = np.flatnonzero(own[:, genre])
                scores[rows, genre] = self._without(words[rows], genre, totals[rows, genre])
        floor = np.log(1 - GENRE_SHARE + GENRE_SHARE * self._smoothing / totals)
        likelihoods: Floats = scores / np.maximum(vectors.shared_length, 0.2)
        likelihoods += vectors.breadth * floor
        return likelihoods

    def _without(self, words: csr_array, genre: int, totals: Floats) -> Floats:
        others = self._sums[[genre]].toarray()[0, words.indices]
        others -= words.data * self._rarity[words.indices]
        gains = self._gain(np.maximum(others, 0), np.repeat(totals, np.diff(words.indptr)))
        sums: Floats = np.add.reduceat(gains * words.data, words.indptr[:-1])
        return sums

    def _gain(self, sums: Floats, totals: Floats) -> Floats:
        odds = (1 - GENRE_SHARE) / GENRE_SHARE
        gains: Floats = np.log1p(sums / (self._smoothing + odds * totals))
        return gains


class BaseModels:
    def __init__(
        self, features: Features, memberships: Bools, known: Bools, kernel: KernelInverse | None
    ) -> None:
        self._library = features.library
        self._targets = targets = (memberships & known[:, None]).astype(np.float32)
        self.sizes = targets.sum(axis=0)
        self._words = WordRidge(features, targets, known, kernel)
        self._topics = TopicRidge(features, targets, known)
        self._centroids = Centroids(self._library.topics, targets)
        self._styles = Centroids(self._library.styles, targets)
        self._likelihood = WordLikelihood(features, targets)

    def left_out(self, rows: Ints) -> BaseScores:
        vectors, own = self._library.rows(rows), self._targets[rows]
        return BaseScores(
            self._words.left_out(rows),
            self._topics.left_out(rows),
            self._centroids.score(vectors.topics, own),
            self._styles.score(vectors.styles, own),
            self._likelihood.score(vectors, own),
        )

    def score(self, vectors: Vectors) -> BaseScores:
        return BaseScores(
            self._words.score(vectors.words),
            self._topics.score(vectors.kernel),
            self._centroids.score(vectors.topics),
            self._styles.score(vectors.styles),
            self._likelihood.score(vectors),
        )


def term_pushes(counts: csr_array, is_member: Bools, query: csr_array) -> Floats:
    """Each term's part in a text's score for one genre, by ridge regression on words.

    It is fitted for that genre alone, to a sample of a large library, so an explanation is quick.
    """
    sides = np.flatnonzero(is_member), np.flatnonzero(~is_member)
    rows = np.concatenate([side[:: 1 + len(side) // MOST_EXPLAINED] for side in sides])
    counts, targets = counts[rows], is_member[rows, None].astype(np.float32)
    # Words that every text has would otherwise lead the list, as a proxy for its length.
    idf = np.maximum(inverse_frequencies(counts) - 0.5, 0) ** IDF_POWER
    words = single_precision(unit_vectors(counts, idf))
    weights = words.T @ ridge_coefficients(words, targets, np.ones(len(rows), dtype=bool))[:, 0]
    pushes: Floats = unit_vectors(query, idf).data * weights[query.indices]
    return pushes


def _spans(by_genre: Singles) -> Iterator[slice]:
    for start in range(0, by_genre.shape[-1], GENRES_AT_ONCE):
        yield slice(start, start + GENRES_AT_ONCE)


def _batches(rows: Ints) -> list[Ints]:
    return np.array_split(rows, 1 + len(rows) // 10_000)
