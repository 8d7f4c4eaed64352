"""Cross-validation by refitting, for models and protocols that have no shortcut."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256

import numpy as np

from genretui.core.names import artist_key
from genretui.engine.model import Answers, Dataset, Ints, Learner


def split(names: Sequence[str], folds: int, seed: int) -> list[Ints]:
    """The rows of each fold."""
    order = shuffled(names, seed)
    return [np.sort(order[fold::folds]) for fold in range(min(folds, len(names)))]


def shuffled(names: Sequence[str], seed: int) -> Ints:
    """The rows in an order that comes from the seed and the names, never from a label."""
    draws = [sha256(f"{seed}:{artist_key(name)}".encode()).digest() for name in names]
    return np.array(sorted(range(len(names)), key=draws.__getitem__))


def held_out_answers(shared: tuple[Callable[[Dataset], Learner], Dataset], rows: Ints) -> Answers:
    make_learner, data = shared
    return make_learner(data.without(rows)).predict(data.as_queries(rows))


def joined(folds: Sequence[Ints], answers: Iterable[Answers]) -> Answers:
    """Each fold's answers, put back in the order of the rows."""
    return Answers.stacked(answers).rows(np.argsort(np.concatenate(folds)))
