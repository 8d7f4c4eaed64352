"""Checks the training options, and fills in those that were left open."""

import math
from dataclasses import dataclass

from scipy.sparse import csr_array

from genretui.core.errors import OptionError
from genretui.core.settings import LOSSES, TrainOptions
from genretui.engine.linear.losses import LOSSES_BY_MODEL, Loss, Mistakes, SmoothLoss
from genretui.engine.linear.optimisers import (
    Adam,
    Descent,
    Momentum,
    Newton,
    Optimiser,
    StochasticDescent,
)

DEFAULT_PENALTY = 2e-5


@dataclass(frozen=True)
class OptimiserDefaults:
    title: str
    kind: type[Optimiser]
    epochs: int
    batch_size: int | None
    """`None` is every row."""
    rate: float | None
    """As a multiple of the greatest plain step that cannot overshoot. `None` is a fixed rate."""
    patience: int = 5
    """How many epochs without progress mean that training has converged."""
    recovery_steps: int = 0
    """How many steps it may take to come back after it overshoots."""

    @property
    def takes_batch_size(self) -> bool:
        return self.batch_size not in (None, 1)


OPTIMISER_DEFAULTS = {
    "newton": OptimiserDefaults("Newton's method", Newton, 50, None, None, patience=1),
    "gd": OptimiserDefaults("gradient descent", Descent, 3000, None, 1.5),
    "sgd": OptimiserDefaults("stochastic descent", StochasticDescent, 500, 1, 0.5),
    "minibatch": OptimiserDefaults("mini-batch descent", Descent, 2000, 32, 1),
    "momentum": OptimiserDefaults("momentum", Momentum, 1000, 128, 0.5, recovery_steps=50),
    "adam": OptimiserDefaults("Adam", Adam, 1000, 128, None, recovery_steps=100),
}


@dataclass(frozen=True)
class Plan:
    loss: Loss
    optimiser: OptimiserDefaults
    rate: float
    epochs: int
    batch_size: int
    batches: int
    """In an epoch."""
    penalty: float

    @property
    def is_mistake_driven(self) -> bool:
        return isinstance(self.loss, Mistakes)

    @property
    def patience(self) -> int:
        return max(self.optimiser.patience, self.optimiser.recovery_steps // self.batches)

    def __str__(self) -> str:
        return (
            f"{self.loss.title} by {self.optimiser.title}, rate {self.rate:g}, "
            f"batch size {self.batch_size:,}, penalty {self.penalty:g}"
        )


def choose_optimiser(model: str, options: TrainOptions) -> tuple[Loss, OptimiserDefaults]:
    """Raises `OptionError` unless the options make sense, alone and together."""
    name = options.optimiser or _default_optimiser(model, options)
    optimiser = OPTIMISER_DEFAULTS[name]
    if options.batch_size not in (None, optimiser.batch_size) and not optimiser.takes_batch_size:
        raise OptionError(
            f"The optimiser {name} has no batch size to set; minibatch, momentum and adam do."
        )
    losses = {
        key: loss
        for key, loss in LOSSES_BY_MODEL[model].items()
        if name != "newton" or isinstance(loss, SmoothLoss)
    }
    if options.loss and options.loss not in losses:
        raise OptionError(
            f"The {model} model cannot learn by the loss “{options.loss}” with {name}. "
            f"Use {' or '.join(key for key in losses if key in LOSSES)}, or leave the loss out."
        )
    if options.loss == "mistakes" and (name != "sgd" or options.penalty):
        raise OptionError("The plain perceptron rule takes one artist at a time, and no penalty.")
    return losses[options.loss or next(iter(losses))], optimiser


def make_plan(model: str, options: TrainOptions, inputs: csr_array) -> Plan:
    loss, optimiser = choose_optimiser(model, options)
    rows = inputs.shape[0]
    batch_size = min(options.batch_size or optimiser.batch_size or rows, rows)
    if isinstance(loss, Mistakes):
        return Plan(loss, optimiser, options.rate or 1, options.epochs or 100, 1, rows, penalty=0)
    penalty = DEFAULT_PENALTY if options.penalty is None else options.penalty
    longest = math.sqrt(inputs.power(2).sum(axis=1).max()) if options.inputs == "counts" else 1
    safe = 1 / (loss.max_curvature * _greatest_eigenvalue(inputs, longest, batch_size) + penalty)
    # Adam moves every weight by about its rate, so longer inputs need a lower one.
    fixed = loss.adam_rate / math.sqrt(longest) if optimiser.kind is Adam else 1
    return Plan(
        loss,
        optimiser,
        options.rate or float(f"{optimiser.rate * safe if optimiser.rate else fixed:.2g}"),
        options.epochs or optimiser.epochs,
        batch_size,
        math.ceil(rows / batch_size),
        penalty,
    )


def _default_optimiser(model: str, options: TrainOptions) -> str:
    if options.batch_size is not None:
        return "minibatch"
    return "sgd" if model == "perceptron" else "newton"


def _greatest_eigenvalue(inputs: csr_array, longest: float, batch_size: int) -> float:
    """Roughly, of XᵀX / rows in a batch: the squared length of one row, and less for many."""
    shared = float((inputs @ inputs.mean(axis=0)).max())
    return shared + max(longest**2 - shared, 0) / batch_size
