"""Scores for a set of answers. `truth` and `chosen` are artists x genres."""

import math
from dataclasses import dataclass

import numpy as np

from genretui.engine.arrays import inverse
from genretui.engine.model import Bools, Floats, Ints

_Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Metrics:
    correct: Bools
    """By artist: whether its whole set of genres is right."""
    support: Ints
    precision: Floats
    recall: Floats
    f1: Floats
    macro_f1: float
    micro_f1: float


def measure(truth: Bools, chosen: Bools) -> Metrics:
    """0/0 is 0, and macro-F1 averages over the true genres."""
    hits, support, claimed = (truth & chosen).sum(axis=0), truth.sum(axis=0), chosen.sum(axis=0)
    f1 = 2 * hits * inverse(support + claimed)
    return Metrics(
        correct=np.asarray((truth == chosen).all(axis=1)),
        support=support,
        precision=hits * inverse(claimed),
        recall=hits * inverse(support),
        f1=f1,
        macro_f1=float(f1[support > 0].mean()),
        micro_f1=float(2 * hits.sum() / (support.sum() + claimed.sum())),
    )


def confusion(labels: Ints, chosen: Bools) -> Ints:
    genres = chosen.shape[1]
    cells = labels * genres + chosen.argmax(axis=1)
    return np.bincount(cells, minlength=genres**2).reshape(genres, genres)


def wilson_interval(correct: int, total: int) -> tuple[float, float]:
    """The 95% score interval for a proportion."""
    centre = correct + _Z_95**2 / 2
    spread = _Z_95 * math.sqrt(correct * (total - correct) / total + _Z_95**2 / 4)
    return (centre - spread) / (total + _Z_95**2), (centre + spread) / (total + _Z_95**2)


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided p-value that two models are right equally often."""
    differing, ways, tail = only_first + only_second, 1, 0
    for wins in range(min(only_first, only_second) + 1):
        tail += ways
        ways = ways * (differing - wins) // (wins + 1)
    return min(1.0, 2 * tail / (1 << differing))
