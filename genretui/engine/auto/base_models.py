"""The first level of stacking: four classifiers that can each leave a row out in closed form."""

from abc import ABC, abstractmethod
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.sparse import csr_array

from genretui.engine.arrays import inverse
from genretui.engine.auto.features import Features, Vectors, ridge_inverse
from genretui.engine.auto.stacker import BaseScores
from genretui.engine.conjugate import conjugate_gradients
from genretui.engine.model import Bools, Dataset, Floats, Ints, Queries
from genretui.engine.topics import unit_rows

PENALTY = 0.3
CONSTANT = 1.0


class WordRidge(ABC):
    def __init__(self, features: Features, targets: Floats) -> None:
        self.features = features
        self.targets = targets
        self.testable: Bools = np.ones(features.size, dtype=bool)
        """The rows that `left_out` can score."""

    @abstractmethod
    def left_out(self, known: Bools, rows: Ints) -> Floats:
        """Scores for some known and testable rows, each as learned from other known rows."""

    @abstractmethod
    def _coefficients(self) -> Floats: ...

    def score(self, points: Vectors) -> Floats:
        weights, bias = self._weights
        scores: Floats = points.words @ weights + bias
        return scores

    @cached_property
    def _weights(self) -> tuple[Floats, Floats]:
        coefficients = self._coefficients()
        return self.features.vectors.T @ coefficients, CONSTANT * coefficients.sum(axis=0)


class ExactRidge(WordRidge):
    def __init__(self, features: Features, targets: Floats) -> None:
        super().__init__(features, targets)
        assert features.gram is not None
        inverse = ridge_inverse(features.gram, CONSTANT, PENALTY)
        # With the diagonal apart, Yᵢ never enters row i's score, not even as rounding noise.
        self._diagonal = inverse.diagonal().copy()
        np.fill_diagonal(inverse, 0)
        self._off_diagonal = inverse

    def left_out(self, known: Bools, rows: Ints) -> Floats:
        # Without the rows h, the inverse is A - A[:, h] A[h, h]⁻¹ A[h, :], or A - RᵀR.
        hidden = self._off_diagonal[~known]
        factor = cholesky(hidden[:, ~known] + np.diag(self._diagonal[~known]), lower=True)
        r = solve_triangular(factor, hidden, lower=True, check_finite=False)
        r_diagonal = np.einsum("hi,hi->i", r, r)[:, None]
        targets = (self.targets * known[:, None]).astype(np.float32)
        pull = self._off_diagonal @ targets - r.T @ (r @ targets) + r_diagonal * targets
        scores: Floats = -pull[rows] / (self._diagonal[:, None] - r_diagonal)[rows]
        return scores.astype(np.float64)

    def _coefficients(self) -> Floats:
        spread = self._off_diagonal @ self.targets.astype(np.float32)
        return spread + self._diagonal[:, None] * self.targets


class IterativeRidge(WordRidge):
    """For collections too large to invert: conjugate gradients, and a tenth of the rows to test."""

    def __init__(self, features: Features, targets: Floats) -> None:
        super().__init__(features, targets)
        self.testable = np.arange(features.size) % 10 == 0
        self._vectors = features.by_term

    def left_out(self, known: Bools, rows: Ints) -> Floats:
        return self._kernel_times(self._solve(known & ~self.testable))[rows]

    def _coefficients(self) -> Floats:
        return self._solve(np.ones(self.features.size, dtype=bool))

    def _solve(self, rows: Bools) -> Floats:
        def times(direction: Floats) -> Floats:
            return self._kernel_times(direction) * rows[:, None] + PENALTY * direction

        return conjugate_gradients(times, self.targets * rows[:, None], tolerance=0.02)

    def _kernel_times(self, coefficients: Floats) -> Floats:
        weights = self._vectors.T @ coefficients.astype(np.float32)
        product: Floats = self._vectors @ weights + CONSTANT * coefficients.sum(axis=0)
        return product


def word_ridge(features: Features, targets: Floats) -> WordRidge:
    return (IterativeRidge if features.gram is None else ExactRidge)(features, targets)


LANDMARKS = 384
NAME_WEIGHT = 0.7
SHRINKAGE = 2


class TopicRidge:
    """Ridge regression with a Gaussian kernel on topics and on the words of genres' names.

    The kernel is taken only to some landmark rows (Nyström's method), so time is linear in N.
    """

    def __init__(self, features: Features, targets: Floats, name_columns: tuple[int, ...]) -> None:
        self.targets = targets
        self._name_words = np.searchsorted(features.names.columns, name_columns)
        places = self._places(features.points)
        chosen = np.linspace(0, features.size - 1, min(LANDMARKS, features.size)).astype(int)
        self._landmarks = places[chosen]
        self._inputs = self._kernel(places)
        # The small diagonal keeps the system solvable when two landmarks coincide.
        penalty = self._inputs[chosen] + 1e-4 * np.eye(len(chosen))
        self._system = self._inputs.T @ self._inputs + penalty

    def left_out(self, known: Bools, rows: Ints) -> Floats:
        hidden, inputs = self._inputs[~known], self._inputs[rows]
        factor = cholesky(self._system - hidden.T @ hidden, lower=True)
        whitened = solve_triangular(factor, inputs.T, lower=True, check_finite=False)
        leverage = np.einsum("ji,ji->i", whitened, whitened)[:, None]
        moments = self._inputs.T @ (self.targets * known[:, None])
        fitted = whitened.T @ solve_triangular(factor, moments, lower=True)
        scores: Floats = (fitted - leverage * self.targets[rows]) / (1 - leverage)
        return scores

    def score(self, points: Vectors) -> Floats:
        return self._kernel(self._places(points)) @ self._weights

    @cached_property
    def _weights(self) -> Floats:
        return np.linalg.solve(self._system, self._inputs.T @ self.targets)

    def _places(self, points: Vectors) -> Floats:
        names = unit_rows(points.name_words[:, self._name_words])
        return np.hstack([points.topics, NAME_WEIGHT * names])

    def _kernel(self, places: Floats) -> Floats:
        """exp(-|a - b|² / 2) + 1. The constant gives the model a bias."""
        exponent = places @ self._landmarks.T
        exponent -= np.square(places).sum(axis=1)[:, None] / 2
        exponent -= np.square(self._landmarks).sum(axis=1) / 2
        kernel: Floats = np.exp(exponent) + 1
        return kernel


class Centroids:
    """Rocchio's method, which treats a small genre as it does a large one."""

    def __init__(self, features: Features, targets: Floats) -> None:
        self.targets = targets
        self._centre = features.points.topics.mean(axis=0)
        self._places = features.points.topics - self._centre

    def left_out(self, known: Bools, rows: Ints) -> Floats:
        targets = self.targets * known[:, None]
        sums, own, places = targets.T @ self._places, targets[rows], self._places[rows]
        own_square = np.square(places).sum(axis=1, keepdims=True)
        dots = places @ sums.T - own * own_square
        squares = np.square(sums).sum(axis=1) - own * (2 * dots + own_square)
        return _nearness(dots, squares, targets.sum(axis=0) - own)

    def score(self, points: Vectors) -> Floats:
        sums = self.targets.T @ self._places
        dots = (points.topics - self._centre) @ sums.T
        return _nearness(dots, np.square(sums).sum(axis=1), self.targets.sum(axis=0))


def _nearness(dots: Floats, squares: Floats, sizes: Floats) -> Floats:
    """x·m - |m|² / 2, where m is a genre's mean, shrunk towards the centre."""
    sizes = sizes + SHRINKAGE
    return dots / sizes - squares / sizes**2 / 2


GENRE_SHARE = 0.3
RESCORED_ROWS = 64
"""How many rows are scored again at a time: few enough to stay in the processor's cache."""


@dataclass(frozen=True)
class _Members:
    """Some testable rows of one genre."""

    genre: int
    rows: Ints
    words: csr_array
    contribution: Floats
    """For each stored entry of `words`, what it added to the genre's sums."""


class WordLikelihood:
    def __init__(self, features: Features, targets: Floats, testable: Bools) -> None:
        self.features = features
        self.targets = targets
        mass = features.vectors.sum(axis=0)
        self._rarity = mass.sum() * inverse(mass)
        self._lengths = features.vectors.sum(axis=1)
        # Each genre gets one more, average document, so that an empty genre scores 0.
        self._smoothing = self._lengths.mean()
        self._members = [
            self._gather(genre, rows[start : start + RESCORED_ROWS])
            for genre, rows in enumerate(map(np.flatnonzero, targets.T * testable))
            for start in range(0, len(rows), RESCORED_ROWS)
        ]

    def left_out(self, known: Bools, rows: Ints) -> Floats:
        sums, totals = self._sum_up(known)
        scores: Floats = self.features.points.words @ self._log_ratios(sums, totals[:, None]).T
        # Only a row's own genres have seen it, so only those scores need working out again.
        for members in self._members:
            genre, words = members.genre, members.words
            others = np.maximum(sums[genre].take(words.indices) - members.contribution, 0)
            remaining = np.maximum(totals[genre] - self._lengths[members.rows], 0)
            logs = self._log_ratios(others, np.repeat(remaining, np.diff(words.indptr)))
            scores[members.rows, genre] = np.add.reduceat(logs * words.data, words.indptr[:-1])
        return scores[rows]

    def score(self, points: Vectors) -> Floats:
        scores: Floats = points.words @ self._table
        return scores

    @cached_property
    def _table(self) -> Floats:
        sums, totals = self._sum_up(np.ones(self.features.size, dtype=bool))
        return self._log_ratios(sums, totals[:, None]).T

    def _gather(self, genre: int, rows: Ints) -> _Members:
        own = self.features.vectors[rows]
        contribution = own.data * self._rarity[own.indices]
        return _Members(genre, rows, self.features.points.words[rows], contribution)

    def _sum_up(self, known: Bools) -> tuple[Floats, Floats]:
        """Genres x terms: the weight of a term over P(term). And each genre's whole weight."""
        targets = self.targets * known[:, None]
        sums = np.multiply(targets.T @ self.features.vectors, self._rarity, order="C")
        return sums, self._lengths @ targets

    def _log_ratios(self, sums: Floats, totals: Floats) -> Floats:
        ratios = (sums + self._smoothing) * (GENRE_SHARE / (totals + self._smoothing))
        logs: Floats = np.log(ratios + (1 - GENRE_SHARE))
        return logs


NameColumns = tuple[int, ...]


class BaseModels:
    def __init__(self, data: Dataset, pool: Executor) -> None:
        self._targets = data.memberships.astype(np.float64)
        self._features = Features(data, pool)
        self._words = word_ridge(self._features, self._targets)
        self.testable = self._words.testable
        self._centroids = Centroids(self._features, self._targets)
        self._likelihood = WordLikelihood(self._features, self._targets, self.testable)
        self._topic_ridges: dict[NameColumns, TopicRidge] = {}

    def name_columns(self, known: Bools) -> NameColumns:
        """The words that name the known rows' genres. Even the list of genres comes from labels."""
        genres = np.flatnonzero(self._targets[known].any(axis=0))
        return tuple(self._features.names.columns_of(genres))

    def left_out(self, known: Bools, rows: Ints, names: NameColumns) -> BaseScores:
        """Scores of some known rows, each as learned from the other known rows."""
        points = self._features.points
        return BaseScores(
            self._words.left_out(known, rows),
            self._topic_ridge(names).left_out(known, rows),
            self._centroids.left_out(known, rows),
            self._likelihood.left_out(known, rows),
            points.name_rate[rows],
            points.name_parts[rows],
            points.breadth[rows],
            self._features.shared_length[rows, None],
        )

    def view(self, queries: Queries) -> BaseScores:
        """Scores of outside documents, as learned from every row."""
        points = self._features.locate(queries.counts)
        names = self.name_columns(np.ones(self._features.size, dtype=bool))
        return BaseScores(
            self._words.score(points),
            self._topic_ridge(names).score(points),
            self._centroids.score(points),
            self._likelihood.score(points),
            points.name_rate,
            points.name_parts,
            points.breadth,
            np.ones_like(points.breadth),
        )

    def _topic_ridge(self, names: NameColumns) -> TopicRidge:
        if names not in self._topic_ridges:
            self._topic_ridges[names] = TopicRidge(self._features, self._targets, names)
        return self._topic_ridges[names]
