"""Losses, as functions of the scores z = xW and the targets y. Both are rows x genres."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from genretui.engine.conjugate import LinearMap
from genretui.engine.model import Floats
from genretui.engine.probability import log_softmax, sigmoid, softmax


class Loss(ABC):
    title: str
    steepness: float
    """About the greatest second derivative in z, from which a safe default rate follows."""
    adam_rate = 0.05
    """Adam moves every weight by about its rate, so scores that aim at ±1 need a far lower one."""

    @abstractmethod
    def total(self, z: Floats, y: Floats) -> float:
        """Summed over rows and genres."""

    @abstractmethod
    def slope(self, z: Floats, y: Floats) -> Floats:
        """The derivative of `total` by each score."""


class SmoothLoss(Loss):
    @abstractmethod
    def curvature(self, z: Floats) -> LinearMap:
        """Multiplies by the second derivative, or by its Gauss-Newton part if it is not convex."""


class PerceptronCriterion(Loss):
    """max(0, 1 - sz), where s is +1 or -1. An SGD step on it is Rosenblatt's rule with a margin."""

    title = "perceptron criterion"
    steepness = 2.0
    adam_rate = 0.002

    def total(self, z: Floats, y: Floats) -> float:
        return float(np.maximum(0, 1 - (2 * y - 1) * z).sum())

    def slope(self, z: Floats, y: Floats) -> Floats:
        signs = 2 * y - 1
        return np.where(signs * z < 1, -signs, 0.0)


class SquaredError(SmoothLoss):
    """(z - s)², where s is +1 or -1: the delta rule."""

    title = "mean squared error"
    steepness = 2.0
    adam_rate = 0.002

    def total(self, z: Floats, y: Floats) -> float:
        return float(np.square(z - (2 * y - 1)).sum())

    def slope(self, z: Floats, y: Floats) -> Floats:
        return 2 * (z - (2 * y - 1))

    def curvature(self, z: Floats) -> LinearMap:
        return lambda change: 2 * change


class NegativeLogLikelihood(SmoothLoss):
    """-y ln softmax(z), where each row of y sums to 1."""

    title = "negative log-likelihood"
    steepness = 0.5

    def total(self, z: Floats, y: Floats) -> float:
        return float(-(y * log_softmax(z)).sum())

    def slope(self, z: Floats, y: Floats) -> Floats:
        return softmax(z) - y

    def curvature(self, z: Floats) -> LinearMap:
        return softmax_derivative(softmax(z))


class BinaryCrossEntropy(SmoothLoss):
    """-y ln p - (1 - y) ln(1 - p), where p = sigmoid(z)."""

    title = "binary cross-entropy"
    steepness = 0.25

    def total(self, z: Floats, y: Floats) -> float:
        return float((np.logaddexp(0, z) - y * z).sum())

    def slope(self, z: Floats, y: Floats) -> Floats:
        return sigmoid(z) - y

    def curvature(self, z: Floats) -> LinearMap:
        return sigmoid_derivative(sigmoid(z))


class SquaredProbabilityError(SmoothLoss):
    """(p - y)², where p = output(z)."""

    title = "mean squared error"

    def __init__(
        self, output: LinearMap, derivative: Callable[[Floats], LinearMap], steepness: float
    ) -> None:
        self.output = output
        self.derivative = derivative
        self.steepness = steepness

    def total(self, z: Floats, y: Floats) -> float:
        return float(np.square(self.output(z) - y).sum())

    def slope(self, z: Floats, y: Floats) -> Floats:
        p = self.output(z)
        return self.derivative(p)(2 * (p - y))

    def curvature(self, z: Floats) -> LinearMap:
        derivative = self.derivative(self.output(z))
        return lambda change: 2 * derivative(derivative(change))


def softmax_derivative(p: Floats) -> LinearMap:
    return lambda change: p * (change - (p * change).sum(axis=1, keepdims=True))


def sigmoid_derivative(p: Floats) -> LinearMap:
    spread = p * (1 - p)
    return lambda change: spread * change


# The losses that each model can learn by. The first that suits the optimiser is the default.
LOSSES_BY_MODEL: dict[str, dict[str, Loss]] = {
    "perceptron": {"perceptron": PerceptronCriterion(), "mse": SquaredError()},
    "softmax": {
        "nll": NegativeLogLikelihood(),
        "mse": SquaredProbabilityError(softmax, softmax_derivative, steepness=0.5),
    },
    "sigmoid": {
        "bce": BinaryCrossEntropy(),
        "mse": SquaredProbabilityError(sigmoid, sigmoid_derivative, steepness=0.16),
    },
}
