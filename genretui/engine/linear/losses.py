"""Losses of the scores z = xW and the targets y, both rows x genres, and the objective."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from genretui.engine.model import Floats, Ints, rounded
from genretui.engine.probability import log_softmax, sigmoid, softmax

LinearMap = Callable[[Floats], Floats]


class Loss(ABC):
    title: str
    max_curvature: float
    """About the greatest second derivative in z, from which a safe default rate follows."""
    adam_rate = 0.05
    """Adam moves every weight by about its rate, so scores that aim at ±1 need a far lower one."""

    @abstractmethod
    def total(self, z: Floats, y: Floats) -> float:
        """Summed over rows and genres."""

    @abstractmethod
    def derivative(self, z: Floats, y: Floats) -> Floats:
        """The derivative of `total` by each score."""


class SmoothLoss(Loss):
    @abstractmethod
    def curvature(self, z: Floats) -> LinearMap:
        """Multiplies by the second derivative, or by its Gauss-Newton part if it is not convex."""


class PerceptronCriterion(Loss):
    """max(0, 1 - sz), where s is +1 or -1. An SGD step on it is Rosenblatt's rule with a margin."""

    title = "perceptron criterion"
    max_curvature = 2.0
    adam_rate = 0.002

    def total(self, z: Floats, y: Floats) -> float:
        return float(np.maximum(0, 1 - (2 * y - 1) * z).sum())

    def derivative(self, z: Floats, y: Floats) -> Floats:
        signs = 2 * y - 1
        return np.where(signs * z < 1, -signs, 0.0)


class Mistakes(Loss):
    """1 where sz <= 0. It has no gradient; `derivative` is the step of Rosenblatt's rule."""

    title = "number of mistakes"
    max_curvature = 1.0

    def total(self, z: Floats, y: Floats) -> float:
        return float(np.count_nonzero(self.derivative(z, y)))

    def derivative(self, z: Floats, y: Floats) -> Floats:
        signs = 2 * y - 1
        return np.where(signs * rounded(z) <= 0, -signs, 0.0)


class SquaredError(SmoothLoss):
    """(z - s)², where s is +1 or -1: the delta rule."""

    title = "mean squared error"
    max_curvature = 2.0
    adam_rate = 0.002

    def total(self, z: Floats, y: Floats) -> float:
        return float(np.square(z - (2 * y - 1)).sum())

    def derivative(self, z: Floats, y: Floats) -> Floats:
        return 2 * (z - (2 * y - 1))

    def curvature(self, z: Floats) -> LinearMap:
        return lambda change: 2 * change


class NegativeLogLikelihood(SmoothLoss):
    """-y ln softmax(z), where each row of y sums to 1."""

    title = "negative log-likelihood"
    max_curvature = 0.5

    def total(self, z: Floats, y: Floats) -> float:
        return float(-(y * log_softmax(z)).sum())

    def derivative(self, z: Floats, y: Floats) -> Floats:
        return softmax(z) - y

    def curvature(self, z: Floats) -> LinearMap:
        return softmax_derivative(softmax(z))


class BinaryCrossEntropy(SmoothLoss):
    """-y ln p - (1 - y) ln(1 - p), where p = sigmoid(z)."""

    title = "binary cross-entropy"
    max_curvature = 0.25

    def total(self, z: Floats, y: Floats) -> float:
        return float((np.logaddexp(0, z) - y * z).sum())

    def derivative(self, z: Floats, y: Floats) -> Floats:
        return sigmoid(z) - y

    def curvature(self, z: Floats) -> LinearMap:
        return sigmoid_derivative(sigmoid(z))


class SquaredProbabilityError(SmoothLoss):
    """(p - y)², where p = output(z)."""

    title = "mean squared error"

    def __init__(
        self, output: LinearMap, derivative: Callable[[Floats], LinearMap], max_curvature: float
    ) -> None:
        self.output = output
        self.output_derivative = derivative
        self.max_curvature = max_curvature

    def total(self, z: Floats, y: Floats) -> float:
        return float(np.square(self.output(z) - y).sum())

    def derivative(self, z: Floats, y: Floats) -> Floats:
        p = self.output(z)
        return self.output_derivative(p)(2 * (p - y))

    def curvature(self, z: Floats) -> LinearMap:
        derivative = self.output_derivative(self.output(z))
        return lambda change: 2 * derivative(derivative(change))


def softmax_derivative(p: Floats) -> LinearMap:
    return lambda change: p * (change - (p * change).sum(axis=1, keepdims=True))


def sigmoid_derivative(p: Floats) -> LinearMap:
    spread = p * (1 - p)
    return lambda change: spread * change


# The losses that each model can learn by. The first that suits the optimiser is the default.
LOSSES_BY_MODEL: dict[str, dict[str, Loss]] = {
    "perceptron": {
        "perceptron": PerceptronCriterion(),
        "mse": SquaredError(),
        "mistakes": Mistakes(),
    },
    "softmax": {
        "nll": NegativeLogLikelihood(),
        "mse": SquaredProbabilityError(softmax, softmax_derivative, max_curvature=0.5),
    },
    "sigmoid": {
        "bce": BinaryCrossEntropy(),
        "mse": SquaredProbabilityError(sigmoid, sigmoid_derivative, max_curvature=0.16),
    },
}


@dataclass(frozen=True)
class Objective:
    """What training minimises: the mean loss of a row, plus penalty / 2 x the squared weights."""

    inputs: csr_array
    """Rows x features. Weights are features x genres."""
    targets: Floats
    """Rows x genres."""
    loss: Loss
    penalty: float

    def batch(self, rows: Ints) -> "Objective":
        if len(rows) == len(self.targets):
            return self
        return replace(self, inputs=self.inputs[rows], targets=self.targets[rows])

    def value(self, weights: Floats) -> float:
        mean = self.loss.total(self.inputs @ weights, self.targets) / len(self.targets)
        return mean + self.penalty / 2 * float(np.vdot(weights, weights))

    def gradient(self, weights: Floats) -> Floats:
        return self._backpropagate(
            self.loss.derivative(self.inputs @ weights, self.targets), weights
        )

    def hessian(self, weights: Floats) -> LinearMap:
        """Multiplies a direction by the Hessian, which is never formed."""
        assert isinstance(self.loss, SmoothLoss)
        curvature = self.loss.curvature(self.inputs @ weights)
        return lambda direction: self._backpropagate(curvature(self.inputs @ direction), direction)

    def _backpropagate(self, by_score: Floats, penalised: Floats) -> Floats:
        by_weight: Floats = self.inputs.T @ (by_score / len(self.targets))
        by_weight += self.penalty * penalised
        return by_weight
