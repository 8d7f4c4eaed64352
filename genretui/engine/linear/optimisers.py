"""The optimisers. The first-order ones take the same steps as those of `torch.optim`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from genretui.engine.linear.losses import LinearMap, Objective
from genretui.engine.model import Floats, Ints

MOMENTUM = 0.9
ADAM_DECAYS = (0.9, 0.999)
ADAM_EPSILON = 1e-8
MOST_CONJUGATE_STEPS = 100


class Optimiser(ABC):
    """Holds the weights, which start at zero."""

    def __init__(self, objective: Objective, rate: float) -> None:
        self.objective = objective
        self.rate = rate
        self.weights: Floats = np.zeros((objective.inputs.shape[1], objective.targets.shape[1]))

    @abstractmethod
    def run_epoch(self, batches: Iterable[Ints]) -> None:
        """Take a step for each batch of rows."""


class Descent(Optimiser):
    """w -= rate x gradient. The size of a batch makes it full, mini-batch or stochastic descent."""

    def run_epoch(self, batches: Iterable[Ints]) -> None:
        for rows in batches:
            self.weights -= self.rate * self.objective.batch(rows).gradient(self.weights)


class StochasticDescent(Optimiser):
    """`Descent` one row at a time, touching only the weights of that row's terms.

    The penalty shrinks every weight at every step, so it is gathered in one factor.
    """

    def run_epoch(self, batches: Iterable[Ints]) -> None:
        inputs, targets, loss = self.objective.inputs, self.objective.targets, self.objective.loss
        factor = 1.0
        for (row,) in batches:
            stored = slice(inputs.indptr[row], inputs.indptr[row + 1])
            terms, values = inputs.indices[stored], inputs.data[None, stored]
            derivative = loss.derivative(
                factor * (values @ self.weights[terms]), targets[None, row]
            )
            factor *= 1 - self.rate * self.objective.penalty
            if abs(factor) < 1e-6:
                self.weights *= factor
                factor = 1.0
            if derivative.any():
                self.weights[terms] -= values.T * (self.rate / factor * derivative)
        self.weights *= factor


class Momentum(Optimiser):
    """v = 0.9 v + gradient; w -= rate x v."""

    def __init__(self, objective: Objective, rate: float) -> None:
        super().__init__(objective, rate)
        self.velocity = np.zeros_like(self.weights)

    def run_epoch(self, batches: Iterable[Ints]) -> None:
        for rows in batches:
            self.velocity *= MOMENTUM
            self.velocity += self.objective.batch(rows).gradient(self.weights)
            self.weights -= self.rate * self.velocity


class Adam(Optimiser):
    """w -= rate x m / (sqrt(v) + epsilon), for running means of the gradient and its square."""

    def __init__(self, objective: Objective, rate: float) -> None:
        super().__init__(objective, rate)
        self.mean = np.zeros_like(self.weights)
        self.mean_square = np.zeros_like(self.weights)
        self.steps = 0

    def run_epoch(self, batches: Iterable[Ints]) -> None:
        first, second = ADAM_DECAYS
        for rows in batches:
            gradient = self.objective.batch(rows).gradient(self.weights)
            self.steps += 1
            self.mean *= first
            self.mean += (1 - first) * gradient
            self.mean_square *= second
            self.mean_square += (1 - second) * np.square(gradient, out=gradient)
            # Both means start at zero, and are scaled up to make good that bias.
            size = np.sqrt(self.mean_square / (1 - second**self.steps), out=gradient)
            size += ADAM_EPSILON
            self.weights -= self.rate / (1 - first**self.steps) * self.mean / size


class Newton(Optimiser):
    """Hessian-free: solves H d = gradient roughly, then halves the step until the loss falls."""

    def run_epoch(self, batches: Iterable[Ints]) -> None:
        objective = self.objective
        gradient = objective.gradient(self.weights)
        step = self.rate * _conjugate_gradients(objective.hessian(self.weights), gradient, 0.2)
        before = objective.value(self.weights)
        for _ in range(60):
            moved = self.weights - step
            if objective.value(moved) <= before - 1e-4 * np.vdot(gradient, step):
                self.weights = moved
                return
            step /= 2


def _conjugate_gradients(times: LinearMap, target: Floats, tolerance: float) -> Floats:
    """An x with |times(x) - target| <= tolerance x |target|, for a positive definite `times`."""
    solution = np.zeros_like(target)
    residual, direction = target.copy(), target.copy()
    error = first_error = np.vdot(residual, residual)
    for _ in range(MOST_CONJUGATE_STEPS):
        if error <= tolerance**2 * first_error:
            break
        product = times(direction)
        curvature = np.vdot(direction, product)
        if curvature <= 0:
            break
        solution += error / curvature * direction
        residual -= error / curvature * product
        error, previous = np.vdot(residual, residual), error
        direction *= error / previous
        direction += residual
    return solution
