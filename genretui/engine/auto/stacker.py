"""The second level of stacking: a logistic regression on the first level's out-of-fold scores.

A genre's logit is w·inputs + b. All genres share w, so a small genre borrows from the large ones.
Before any label w has the values in `weights.py`, and labels move it under a Gaussian prior.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genretui.engine.auto.base_models import BaseScores
from genretui.engine.auto.features import Vectors
from genretui.engine.auto.weights import FIRST_GUESS, INPUTS, SOURCES
from genretui.engine.model import Bools, Floats, Ints
from genretui.engine.probability import sigmoid, softmax

Inputs = dict[str, NDArray[Any]]
"""By name. Each array broadcasts to rows x genres."""

TYPICAL_SHARE = 0.1
TYPICAL_BREADTH = 20
BIAS_SD = 0.6
MOST_BIASES = 100
"""Only the largest genres have a bias, which keeps Newton's method quick with thousands."""
CELLS_AT_ONCE = 30_000
"""Rows x genres. Newton's method sums over such blocks, so that its temporary arrays are small."""
MAX_STEPS = 30
SETTLED = 0.02
"""Twice the fall in the summed loss that is no longer worth a step."""
IMPOSSIBLE = -1e4
"""A logit whose probability is exactly 0."""


def rows_of(inputs: Inputs, rows: Ints) -> Inputs:
    return {name: values[rows] if len(values) > 1 else values for name, values in inputs.items()}


def first_logits(inputs: Inputs) -> Floats:
    """The guess with which self-training starts."""
    return np.asarray(sum(weight * inputs[name] for name, weight in FIRST_GUESS.items()))


def label_inputs(scores: BaseScores, vectors: Vectors, shares: Floats) -> Inputs:
    """`shares` holds the share of the labelled artists that each genre has."""
    words = (scores.words - shares) / np.maximum(vectors.shared_length, 0.2)
    topics = scores.topics - shares
    return {
        "words": words,
        "words ratio": np.arcsinh(1 + words / shares),
        "topics": topics,
        "topics ratio": np.arcsinh(1 + topics / shares),
        "centroid": scores.centroid,
        "style centroid": scores.styles,
        "likelihood": scores.likelihood,
        "size": np.log(shares / TYPICAL_SHARE)[None],
    }


def with_products(inputs: Inputs, vectors: Vectors) -> Inputs:
    """Products let a score count for more with a rare genre, or with a long text."""
    length = np.log(vectors.breadth / TYPICAL_BREADTH + 0.1)
    # These two are the same for all of a row's genres, and matter only with several labels.
    inputs = inputs | {"length": length, "constant": np.ones((1, 1))}
    for name in INPUTS:
        first, _, second = name.partition(" x ")
        if first in inputs and second in inputs:
            inputs[name] = inputs[first] * inputs[second]
    return inputs


class Stacker:
    def __init__(
        self, weights: Mapping[str, float], genres: int, multi_label: bool, freedom: float = 1
    ) -> None:
        """`freedom` scales how far labels are expected to move the weights."""
        self._freedom = freedom
        self.weights, self.biases = dict(weights), np.zeros(genres)
        self.thresholds = np.full(genres, 0.4)
        """Under multi-label, the probability above which each genre is chosen."""
        self._multi_label = multi_label

    def fit(self, inputs: Inputs, truth: Bools, possible: Bools) -> None:
        """The inputs must come from models that had not seen these rows' labels."""
        truth = truth & possible
        rows = np.flatnonzero(truth.any(axis=1))
        if not len(rows):
            return
        names = [name for name in self.weights if name in inputs]
        columns = [np.broadcast_to(inputs[name], truth.shape) for name in names]
        biased = np.argsort(-truth.sum(axis=0), kind="stable")[:MOST_BIASES]
        means = np.array([self.weights[name] for name in names] + [0] * len(biased))
        spreads = np.array([INPUTS[name].sd for name in names] + [BIAS_SD] * len(biased))
        problems = []
        for at in np.array_split(rows, -(-len(rows) // max(CELLS_AT_ONCE // truth.shape[1], 1))):
            values = np.stack([column[at] for column in columns], axis=2, dtype=np.float64)
            problems.append(Regression(values, biased, truth[at], possible[at], self._multi_label))
        solution = newton(problems, means, (self._freedom * spreads) ** -2)
        self.weights |= zip(names, solution.tolist(), strict=False)
        self.biases[biased] = solution[len(names) :]
        if self._multi_label:
            scores = np.vstack([problem.probabilities(solution) for problem in problems])
            self.thresholds = _thresholds(scores, truth[rows])

    def logits(self, inputs: Inputs) -> Floats:
        """Sources x rows x genres: each source's part of the logits."""
        shape = np.broadcast_shapes(self.biases.shape, *(each.shape for each in inputs.values()))
        parts = np.zeros((len(SOURCES), *shape))
        parts[SOURCES.index("labels")] = self.biases
        for name, weight in self.weights.items():
            if name in inputs:
                parts[SOURCES.index(INPUTS[name].source)] += weight * inputs[name]
        return parts


def probabilities(logits: Floats, possible: Bools, multi_label: bool) -> Floats:
    """A row with no possible genre is all 0."""
    masked = np.where(possible, logits, IMPOSSIBLE)
    found: Floats = (sigmoid if multi_label else softmax)(masked) * possible
    return found


class Regression:
    """The negative log-likelihood of some rows, as a function of w and then the biases."""

    def __init__(
        self, values: Floats, biased: Ints, truth: Bools, possible: Bools, multi_label: bool
    ) -> None:
        """`values` is rows x genres x inputs."""
        self._values, self._flat = values, values.reshape(-1, values.shape[2])
        self._biased, self._truth, self._possible = biased, truth, possible
        self._multi_label = multi_label

    def probabilities(self, parameters: Floats) -> Floats:
        weights, biases = np.split(parameters, [self._flat.shape[1]])
        logits = (self._flat @ weights).reshape(self._truth.shape)
        logits[:, self._biased] += biases
        return probabilities(logits, self._possible, self._multi_label)

    def loss(self, parameters: Floats) -> float:
        p, truth = self.probabilities(parameters), self._truth
        of_truth = np.where(truth, p, 1 - p) if self._multi_label else p[truth]
        return float(-np.log(of_truth + 1e-300).sum())

    def derivatives(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The gradient and the Hessian."""
        p, flat, biased = self.probabilities(parameters), self._flat, self._biased
        errors = p - self._truth
        spread = p * (1 - p) if self._multi_label else p
        weighted = self._values * spread[:, :, None]
        crossed, own = weighted.sum(axis=0)[biased], np.diag(spread.sum(axis=0)[biased])
        hessian = np.block([[flat.T @ weighted.reshape(flat.shape), crossed.T], [crossed, own]])
        if not self._multi_label:
            expected = np.hstack([weighted.sum(axis=1), p[:, biased]])
            hessian -= expected.T @ expected
        return np.concatenate([errors.ravel() @ flat, errors.sum(axis=0)[biased]]), hessian


def newton(problems: list[Regression], means: Floats, precisions: Floats) -> Floats:
    """The most probable parameters under independent Gaussian priors."""

    def loss_at(point: Floats) -> float:
        penalty = float(precisions @ np.square(point - means)) / 2
        return penalty + sum(problem.loss(point) for problem in problems)

    point, loss = means, loss_at(means)
    for _ in range(MAX_STEPS):
        gradients, hessians = zip(*(each.derivatives(point) for each in problems), strict=True)
        gradient = sum(gradients, precisions * (point - means))
        step = np.linalg.solve(sum(hessians, np.diag(precisions)), gradient)
        if gradient @ step < SETTLED:
            break
        while (tried := loss_at(point - step)) > loss:
            step /= 2
        point, loss = point - step, tried
    return point


def _thresholds(scores: Floats, truth: Bools) -> Floats:
    """Calibrated scores give their best F1 at a threshold of half that F1.

    Each genre takes the mean of its own F1 and the pooled F1, to serve macro and micro alike.
    """
    chosen = scores > 1 / 3
    hits, claims = 2 * (chosen & truth).sum(axis=0), chosen.sum(axis=0) + truth.sum(axis=0)
    # A few pseudo-counts steady a figure that rests on few real ones.
    pooled = (hits.sum() + 8) / (claims.sum() + 10)
    thresholds: Floats = (pooled + (hits + 10 * pooled) / (claims + 10)) / 4
    return thresholds
