"""The training loop: epochs, the test of convergence and the test of divergence."""

from dataclasses import dataclass
from statistics import median

import numpy as np

from genretui.core.errors import DivergedError
from genretui.core.progress import OnProgress, Progress
from genretui.engine.linear.losses import Objective
from genretui.engine.linear.plan import Plan
from genretui.engine.model import Floats

TOLERANCE = 1e-3
DIVERGENCE_RATIO = 1000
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
        state = f"at epoch {len(self.losses) - 1:,}, with loss {min(self.losses):.4g}"
        outcome = (
            f"Converged {state}."
            if self.converged
            else f"Not converged {state}. Allow more epochs, or try another rate."
        )
        return f"Minimised the {self.plan}.", outcome


def minimise(objective: Objective, plan: Plan, seed: int, on_progress: OnProgress) -> Training:
    optimiser = plan.optimiser.kind(objective, plan.rate)
    random = np.random.default_rng(seed)
    best = optimiser.weights.copy()
    losses = [objective.value(best)]
    on_progress(Progress("Training", 0, plan.epochs, losses[0]))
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
        on_progress(Progress("Training", len(losses), plan.epochs, loss))
        losses.append(loss)
        if len(losses) > 4 * plan.patience and min(losses[-4 * plan.patience :]) > losses[0]:
            break
    if losses[-1] > (1 + TOLERANCE) * losses[0]:
        raise _diverged(plan, losses)
    return Training(plan, best, tuple(losses), _has_converged(losses, plan.patience))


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
