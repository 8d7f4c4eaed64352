"""Derivatives against finite differences, and the optimisers' steps against PyTorch."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from genretui.engine.linear.losses import LOSSES_BY_MODEL, Objective
from genretui.engine.linear.plan import OPTIMISER_DEFAULTS

PAIRS = [(model, loss) for model, losses in LOSSES_BY_MODEL.items() for loss in losses]
PAIRS.remove(("perceptron", "mistakes"))  # A count has no gradient.
ROWS, FEATURES, GENRES = 12, 7, 3
PENALTY, RATE, NUDGE = 0.05, 0.3, 1e-6


def problem(model, loss):
    random = np.random.default_rng(0)
    inputs = random.random((ROWS, FEATURES)) * (random.random((ROWS, FEATURES)) < 0.6)
    targets = np.eye(GENRES)[random.integers(GENRES, size=ROWS)]
    targets[0] = [0.5, 0.5, 0] if model == "softmax" else [1, 1, 0]
    objective = Objective(csr_array(inputs), targets, LOSSES_BY_MODEL[model][loss], PENALTY)
    return objective, *random.normal(size=(2, FEATURES, GENRES))


def difference(function, at, along):
    return (function(at + NUDGE * along) - function(at - NUDGE * along)) / (2 * NUDGE)


@pytest.mark.parametrize(("model", "loss"), PAIRS)
def test_gradient(model, loss):
    objective, weights, _ = problem(model, loss)
    axes = np.eye(weights.size).reshape(-1, *weights.shape)
    numeric = [difference(objective.value, weights, axis) for axis in axes]
    assert objective.gradient(weights).ravel() == pytest.approx(numeric, abs=1e-7)


@pytest.mark.parametrize(
    ("model", "loss"), [("perceptron", "mse"), ("softmax", "nll"), ("sigmoid", "bce")]
)
def test_hessian_of_the_convex_losses(model, loss):
    objective, weights, direction = problem(model, loss)
    numeric = difference(objective.gradient, weights, direction)
    assert objective.hessian(weights)(direction) == pytest.approx(numeric, abs=1e-7)


@pytest.mark.parametrize("model", ["softmax", "sigmoid"])
def test_gauss_newton_is_the_hessian_where_the_fit_is_perfect(model):
    objective, weights, direction = problem(model, "mse")
    objective.targets[:] = objective.loss.output(objective.inputs @ weights)
    numeric = difference(objective.gradient, weights, direction)
    assert objective.hessian(weights)(direction) == pytest.approx(numeric, abs=1e-7)


def torch_loss(model, loss, z, y):
    from torch.nn import functional

    if loss == "perceptron":
        return functional.relu(1 - (2 * y - 1) * z).sum()
    if loss == "mse":
        output = {"perceptron": z, "softmax": z.softmax(dim=1), "sigmoid": z.sigmoid()}[model]
        return functional.mse_loss(output, 2 * y - 1 if output is z else y, reduction="sum")
    if loss == "nll":
        return functional.cross_entropy(z, y, reduction="sum")
    return functional.binary_cross_entropy_with_logits(z, y, reduction="sum")


@pytest.mark.torch
@pytest.mark.parametrize(("model", "loss"), PAIRS)
@pytest.mark.parametrize(
    ("name", "batches"), [("gd", 1), ("sgd", ROWS), ("minibatch", 3), ("momentum", 3), ("adam", 3)]
)
def test_steps_are_those_of_pytorch(name, batches, model, loss):
    import torch

    objective, _, _ = problem(model, loss)
    ours = OPTIMISER_DEFAULTS[name].kind(objective, RATE)
    x, y = torch.tensor(objective.inputs.toarray()), torch.tensor(objective.targets)
    weights = torch.zeros(FEATURES, GENRES, dtype=torch.float64, requires_grad=True)
    kind = torch.optim.Adam if name == "adam" else torch.optim.SGD
    extra = {"momentum": 0.9} if name == "momentum" else {}
    theirs = kind([weights], lr=RATE, weight_decay=PENALTY, **extra)
    for epoch in range(4):
        order = np.array_split(np.random.default_rng(epoch).permutation(ROWS), batches)
        ours.run_epoch(order)
        for rows in order:
            theirs.zero_grad()
            (torch_loss(model, loss, x[rows] @ weights, y[rows]) / len(rows)).backward()
            theirs.step()
        assert ours.weights == pytest.approx(weights.detach().numpy(), abs=1e-8)
