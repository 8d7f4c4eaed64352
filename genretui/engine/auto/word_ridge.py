"""Ridge regression from tf-idf vectors to genres, solved in its dual form.

With K = XXᵀ + 1 and A = (K + λI)⁻¹, the coefficients are AY, and the score of row i by a
model that never saw it is Yᵢ - (AY)ᵢ / Aᵢᵢ, in which Yᵢ cancels.
"""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from genretui.engine.auto.gram import ridge_inverse
from genretui.engine.auto.space import Points, Space
from genretui.engine.conjugate import conjugate_gradients
from genretui.engine.model import Bools, Floats, Ints

PENALTY = 0.3
CONSTANT = 1.0


class WordRidge(ABC):
    def __init__(self, space: Space, targets: Floats) -> None:
        self.space = space
        self.targets = targets
        self.testable: Bools = np.ones(space.size, dtype=bool)
        """The rows that `left_out` can score."""

    @abstractmethod
    def left_out(self, known: Bools, rows: Ints) -> Floats:
        """Scores for some known and testable rows, each as learned from other known rows."""

    @abstractmethod
    def _coefficients(self) -> Floats: ...

    def score(self, points: Points) -> Floats:
        weights, bias = self._weights
        scores: Floats = points.words @ weights + bias
        return scores

    @cached_property
    def _weights(self) -> tuple[Floats, Floats]:
        coefficients = self._coefficients()
        return self.space.vectors.T @ coefficients, CONSTANT * coefficients.sum(axis=0)


class ExactRidge(WordRidge):
    def __init__(self, space: Space, targets: Floats) -> None:
        super().__init__(space, targets)
        assert space.gram is not None
        inverse = ridge_inverse(space.gram, CONSTANT, PENALTY)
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

    def __init__(self, space: Space, targets: Floats) -> None:
        super().__init__(space, targets)
        self.testable = np.arange(space.size) % 10 == 0
        self._vectors = space.by_term

    def left_out(self, known: Bools, rows: Ints) -> Floats:
        return self._kernel_times(self._solve(known & ~self.testable))[rows]

    def _coefficients(self) -> Floats:
        return self._solve(np.ones(self.space.size, dtype=bool))

    def _solve(self, rows: Bools) -> Floats:
        def times(direction: Floats) -> Floats:
            return self._kernel_times(direction) * rows[:, None] + PENALTY * direction

        return conjugate_gradients(times, self.targets * rows[:, None], tolerance=0.02)

    def _kernel_times(self, coefficients: Floats) -> Floats:
        weights = self._vectors.T @ coefficients.astype(np.float32)
        product: Floats = self._vectors @ weights + CONSTANT * coefficients.sum(axis=0)
        return product


def word_ridge(space: Space, targets: Floats) -> WordRidge:
    return (IterativeRidge if space.gram is None else ExactRidge)(space, targets)
