"""What training minimises: the mean loss of a row, plus penalty / 2 x the squared weights."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from genretui.engine.conjugate import LinearMap
from genretui.engine.linear.losses import Loss, SmoothLoss
from genretui.engine.model import Floats, Ints


@dataclass(frozen=True)
class Objective:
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
        return self._back(self.loss.slope(self.inputs @ weights, self.targets), weights)

    def hessian(self, weights: Floats) -> LinearMap:
        """Multiplies a direction by the Hessian, which is never formed."""
        assert isinstance(self.loss, SmoothLoss)
        curvature = self.loss.curvature(self.inputs @ weights)
        return lambda direction: self._back(curvature(self.inputs @ direction), direction)

    def _back(self, by_score: Floats, penalised: Floats) -> Floats:
        by_weight: Floats = self.inputs.T @ (by_score / len(self.targets))
        by_weight += self.penalty * penalised
        return by_weight
