"""Weighs the clues into probabilities, by logistic regression on rows that were left out.

A genre's logit is w·clues + b. All genres share w, so a small genre borrows from the large ones.
"""

from dataclasses import dataclass

import numpy as np

from genretui.engine.auto.clues import Clues
from genretui.engine.model import Bools, Floats
from genretui.engine.probability import sigmoid, softmax

BIAS_LEEWAY = 0.6
MAX_STEPS = 30
SETTLED = 0.02
"""Twice the fall in the summed loss that is no longer worth a step."""
IMPOSSIBLE = -1e4
"""A logit whose probability is exactly 0."""


@dataclass(frozen=True)
class Blend:
    weights: Floats
    biases: Floats

    def logits(self, clues: Clues) -> Floats:
        rows, genres, count = clues.values.shape
        return (clues.values.reshape(-1, count) @ self.weights).reshape(rows, genres) + self.biases


def probabilities(logits: Floats, possible: Bools, multi_label: bool) -> Floats:
    return (sigmoid if multi_label else softmax)(np.where(possible, logits, IMPOSSIBLE))


def fit_blend(clues: Clues, possible: Bools, truth: Bools, multi_label: bool) -> Blend:
    """The most probable w and b under Gaussian priors, by Newton's method."""
    _, genres, count = clues.values.shape
    usual = np.concatenate([clues.usual, np.zeros(genres)])
    stiffness = np.concatenate([clues.leeway, np.full(genres, BIAS_LEEWAY)]) ** -2

    def attempt(values: Floats) -> tuple[Blend, Floats, float]:
        blend = Blend(values[:count], values[count:])
        p = probabilities(blend.logits(clues), possible, multi_label)
        of_truth = np.where(truth, p, 1 - p) if multi_label else p[truth]
        loss = -np.log(of_truth + 1e-300).sum() + stiffness @ np.square(values - usual) / 2
        return blend, p, loss

    values = usual
    blend, p, loss = attempt(values)
    for _ in range(MAX_STEPS):
        gradient, hessian = _derivatives(clues.values, p, truth, multi_label)
        gradient += stiffness * (values - usual)
        step = np.linalg.solve(hessian + np.diag(stiffness), gradient)
        if gradient @ step < SETTLED:
            break
        while (tried := attempt(values - step))[2] > loss:
            step /= 2
        values = values - step
        blend, p, loss = tried
    return blend


def _derivatives(
    clues: Floats, p: Floats, truth: Bools, multi_label: bool
) -> tuple[Floats, Floats]:
    """The gradient and Hessian of the negative log-likelihood, by w and then b."""
    flat = clues.reshape(-1, clues.shape[2])
    errors = p - truth
    spread = p * (1 - p) if multi_label else p
    weighted = clues * spread[:, :, None]
    crossed = weighted.sum(axis=0)
    hessian = np.block(
        [[flat.T @ weighted.reshape(flat.shape), crossed.T], [crossed, np.diag(spread.sum(axis=0))]]
    )
    if not multi_label:
        expected = np.hstack([weighted.sum(axis=1), p])
        hessian -= expected.T @ expected
    return np.concatenate([errors.ravel() @ flat, errors.sum(axis=0)]), hessian
