"""The training loop: epochs, the test of convergence and the test of divergence."""

from dataclasses import dataclass

import numpy as np

from genretui.core.errors import DivergedError
from genretui.core.progress import OnProgress, Progress
from genretui.engine.linear.objective import Objective
from genretui.engine.linear.plan import Plan
from genretui.engine.model import Floats

TOLERANCE = 1e-3
RUNAWAY = 1000
"""A loss this many times the first will not come back."""


@dataclass(frozen=True)
class Training:
    plan: Plan
    weights: Floats
    """Features x genres, from the epoch with the lowest loss."""
    losses: tuple[float, ...]
    """Before the first epoch, and after each."""
    converged: bool

    @property
    def notes(self) -> tuple[str, ...]:
        epochs = len(self.losses) - 1
        outcome = (
            f"Converged at epoch {epochs:,}, with loss {min(self.losses):.4g}."
            if self.converged
            else f"Not converged: the loss was still moving at epoch {epochs:,}. Allow more epochs."
        )
        return f"Minimised the {self.plan}.", outcome


def minimise(objective: Objective, plan: Plan, seed: int, on_progress: OnProgress) -> Training:
    optimiser = plan.method.optimiser(objective, plan.rate)
    random = np.random.default_rng(seed)
    rows = len(objective.targets)
    best = optimiser.weights.copy()
    losses = [objective.value(best)]
    on_progress(Progress("Training", 0, plan.epochs, losses[0]))
    while len(losses) <= plan.epochs and not _has_settled(losses, plan):
        order = random.permutation(rows)
        # Overflow is how divergence shows, and is reported below.
        with np.errstate(all="ignore"):
            optimiser.run_epoch(np.array_split(order, -(-rows // plan.batch_size)))
            loss = objective.value(optimiser.weights)
        if not loss <= RUNAWAY * losses[0]:
            raise _diverged(plan, [*losses, loss])
        if loss < min(losses):
            best = optimiser.weights.copy()
        on_progress(Progress("Training", len(losses), plan.epochs, loss))
        losses.append(loss)
    if losses[-1] > (1 + TOLERANCE) * losses[0]:
        raise _diverged(plan, losses)
    return Training(plan, best, tuple(losses), _has_settled(losses, plan))


def _has_settled(losses: list[float], plan: Plan) -> bool:
    """Whether the last few epochs took less than a thousandth of the first loss off the lowest."""
    patience = plan.method.patience
    if len(losses) <= patience:
        return False
    return (
        min(losses[:-patience]) - min(losses[-patience:])
        <= TOLERANCE * min(losses) + 1e-5 * losses[0]
    )


def _diverged(plan: Plan, losses: list[float]) -> DivergedError:
    return DivergedError(
        f"Training diverged: the loss went from {losses[0]:.4g} to {losses[-1]:.4g} "
        f"by epoch {len(losses) - 1:,}. Try a rate below {plan.rate:g}."
    )
