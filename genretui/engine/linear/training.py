"""The training loop: epochs, the test of convergence and the test of divergence."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

import numpy as np

from genretui.core.errors import DivergedError
from genretui.core.progress import OnProgress, Progress
from genretui.engine.linear.losses import Objective
from genretui.engine.linear.optimisers import Optimiser
from genretui.engine.linear.plan import Plan
from genretui.engine.model import Floats

TOLERANCE = 1e-3
DIVERGENCE_RATIO = 1000
"""A loss this many times the first will not come back."""


@dataclass(frozen=True)
class Training:
    plan: Plan
    weights: Floats
    """Features x genres, from the epoch with the lowest loss; the plain perceptron's last."""
    losses: tuple[float, ...]
    """Before the first epoch, and after each."""
    held_out_losses: tuple[float, ...]
    """The same for artists that it does not learn from, if any were given."""
    converged: bool

    @property
    def notes(self) -> tuple[str, ...]:
        loss = self.losses[-1] if self.plan.is_mistake_driven else min(self.losses)
        state = f"at epoch {len(self.losses) - 1:,}, with loss {loss:.4g}"
        advice = (
            "The genres may not be linearly separable."
            if self.plan.is_mistake_driven
            else "Allow more epochs, or try another rate."
        )
        outcome = f"Converged {state}." if self.converged else f"Not converged {state}. {advice}"
        return f"Minimised the {self.plan}.", outcome


def minimise(
    objective: Objective,
    plan: Plan,
    seed: int,
    on_progress: OnProgress,
    held_out: Objective | None = None,
) -> Training:
    """`held_out` is only measured: it changes no weight, and does not stop the training."""
    optimiser = plan.optimiser.kind(objective, plan.rate)
    losses: list[float] = []
    held_out_losses: list[float] = []

    def record(loss: float) -> None:
        on_progress(Progress("Training", len(losses), plan.epochs, loss))
        losses.append(loss)
        if held_out:
            held_out_losses.append(held_out.value(optimiser.weights))

    record(objective.value(optimiser.weights))
    if plan.is_mistake_driven:
        # As it is done by hand: the artists in order, until none is misclassified.
        while len(losses) <= plan.epochs and losses[-1]:
            optimiser.run_epoch(np.arange(len(objective.targets))[:, None])
            record(objective.value(optimiser.weights))
        weights, converged = optimiser.weights, not losses[-1]
    else:
        weights = _descend(optimiser, plan, seed, losses, record)
        converged = _has_converged(losses, plan.patience)
    return Training(plan, weights, tuple(losses), tuple(held_out_losses), converged)


def _descend(
    optimiser: Optimiser,
    plan: Plan,
    seed: int,
    losses: list[float],
    record: Callable[[float], None],
) -> Floats:
    """Returns the weights of the lowest loss. `record` adds each epoch's loss to `losses`."""
    objective, random = optimiser.objective, np.random.default_rng(seed)
    best = optimiser.weights.copy()
    while len(losses) <= plan.epochs and not _has_converged(losses, plan.patience):
        order = random.permutation(len(objective.targets))
        # Overflow is how divergence shows, and is reported below.
        with np.errstate(all="ignore"):
            optimiser.run_epoch(np.array_split(order, plan.batches))
            loss = objective.value(optimiser.weights)
        if not loss <= DIVERGENCE_RATIO * losses[0]:
            raise _diverged(plan, [*losses, loss])
        if loss < min(losses):
            best = optimiser.weights.copy()
        record(loss)
        if len(losses) > 4 * plan.patience and min(losses[-4 * plan.patience :]) > losses[0]:
            break
    if losses[-1] > (1 + TOLERANCE) * losses[0]:
        raise _diverged(plan, losses)
    return best


def _has_converged(losses: list[float], patience: int) -> bool:
    """Whether the loss has all but stopped falling, and is staying near its lowest.

    Both are judged against the fall so far, so that a tiny rate does not pass for convergence.
    """
    if len(losses) <= patience:
        return False
    lowest, recent = min(losses), losses[-patience:]
    fall = losses[0] - lowest
    gain = min(losses[:-patience]) - lowest
    stopped = gain <= TOLERANCE * min(fall, lowest + fall / 10)
    return stopped and median(recent) - lowest <= fall / 50


def _diverged(plan: Plan, losses: list[float]) -> DivergedError:
    return DivergedError(
        f"Training diverged: the loss went from {losses[0]:.4g} to {losses[-1]:.4g} "
        f"by epoch {len(losses) - 1:,}. Try a rate below {plan.rate:g}."
    )
