"""Two ways to score a genre from a document's topics. Both can leave a row out by subtraction."""

from functools import cached_property

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from genretui.engine.auto.space import Points, Space
from genretui.engine.model import Bools, Floats, Ints
from genretui.engine.topics import unit_rows

LANDMARKS = 384
NAME_WEIGHT = 0.7
PHANTOM_MEMBERS = 2


class TopicRidge:
    """Ridge regression with a Gaussian kernel on topics and on the words of genres' names.

    The kernel is taken only to some landmark rows (Nyström's method), so time is linear in N.
    """

    def __init__(self, space: Space, targets: Floats, name_columns: tuple[int, ...]) -> None:
        self.targets = targets
        self._name_words = np.searchsorted(space.names.columns, name_columns)
        places = self._places(space.points)
        chosen = np.linspace(0, space.size - 1, min(LANDMARKS, space.size)).astype(int)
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

    def score(self, points: Points) -> Floats:
        return self._kernel(self._places(points)) @ self._weights

    @cached_property
    def _weights(self) -> Floats:
        return np.linalg.solve(self._system, self._inputs.T @ self.targets)

    def _places(self, points: Points) -> Floats:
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

    def __init__(self, space: Space, targets: Floats) -> None:
        self.targets = targets
        self._centre = space.points.topics.mean(axis=0)
        self._places = space.points.topics - self._centre

    def left_out(self, known: Bools, rows: Ints) -> Floats:
        targets = self.targets * known[:, None]
        sums, own, places = targets.T @ self._places, targets[rows], self._places[rows]
        own_square = np.square(places).sum(axis=1, keepdims=True)
        dots = places @ sums.T - own * own_square
        squares = np.square(sums).sum(axis=1) - own * (2 * dots + own_square)
        return _nearness(dots, squares, targets.sum(axis=0) - own)

    def score(self, points: Points) -> Floats:
        sums = self.targets.T @ self._places
        dots = (points.topics - self._centre) @ sums.T
        return _nearness(dots, np.square(sums).sum(axis=1), self.targets.sum(axis=0))


def _nearness(dots: Floats, squares: Floats, sizes: Floats) -> Floats:
    """x·m - |m|² / 2, where m is a genre's mean, drawn to the centre by a few phantom members."""
    sizes = sizes + PHANTOM_MEMBERS
    return dots / sizes - squares / sizes**2 / 2
