"""Progress as data: long work reports it, and a front end decides how to draw it."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int
    total: int
    """0 when it is not known."""
    loss: float | None = None
    """Set while a linear model trains; `done` is then the epoch."""


OnProgress = Callable[[Progress], None]


def ignore(_: object) -> None:
    """The listener for callers that do not care."""
