"""What every model is given, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from genretui.core.progress import OnProgress, ignore
from genretui.core.settings import Settings

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


@dataclass(frozen=True)
class Dataset:
    """The N labelled artists that have terms. Artists, terms and genres are in sorted order.

    A term may occur in no row and a genre may have no artist; neither may affect a result.
    """

    counts: csr_array
    """N x terms, int32, with sorted indices."""
    terms: Sequence[str]
    names: Sequence[str]
    genres: Sequence[str]
    labels: Ints
    """N: each artist's first genre."""
    memberships: Bools
    """N x genres: all of each artist's genres."""

    @property
    def one_hot(self) -> Bools:
        """N x genres: each artist's first genre."""
        marks: Bools = self.labels[:, None] == np.arange(len(self.genres))
        return marks

    @property
    def genre_sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.genres))

    @property
    def fold_genre_sizes(self) -> Ints:
        """N x genres: the sizes with each artist held out."""
        sizes: Ints = self.genre_sizes - self.one_hot
        return sizes

    def as_queries(self, rows: Ints) -> "Queries":
        return Queries(self.counts[rows], [self.names[row] for row in rows])

    def without(self, rows: Ints) -> "Dataset":
        return self.subset(np.setdiff1d(np.arange(len(self.names)), rows))

    def subset(self, rows: Ints) -> "Dataset":
        return replace(
            self,
            counts=self.counts[rows],
            names=[self.names[row] for row in rows],
            labels=self.labels[rows],
            memberships=self.memberships[rows],
        )


@dataclass(frozen=True)
class Queries:
    """Documents from outside a dataset, counted in its columns. None affects another."""

    counts: csr_array
    names: Sequence[str]


@dataclass(frozen=True)
class Answers:
    scores: Floats
    """Rows x genres, from 0 to 1: probabilities, or shares of the vote."""
    chosen: Bools
    """Rows x genres: one genre a row, or at least one under `multi_label`."""

    @staticmethod
    def stacked(parts: Iterable["Answers"]) -> "Answers":
        scores, chosen = zip(*((part.scores, part.chosen) for part in parts), strict=True)
        return Answers(np.vstack(scores), np.vstack(chosen))

    def rows(self, wanted: Ints | list[int]) -> "Answers":
        return Answers(self.scores[wanted], self.chosen[wanted])


class Model(ABC):
    """A classifier over one dataset. Making one is cheap: it learns when first asked."""

    def __init__(self, data: Dataset, settings: Settings, on_progress: OnProgress = ignore) -> None:
        self.data = data
        self.settings = settings
        self.on_progress = on_progress

    @property
    def default_folds(self) -> int:
        """How to cross-validate unless told: 0 for leave-one-out, where that is quick."""
        return 0

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of the results should know."""
        return ()

    @abstractmethod
    def predict(self, queries: Queries) -> Answers:
        """Answer for documents that are not in the dataset."""

    @abstractmethod
    def evidence(self, query: Queries, genre: int) -> Floats:
        """For each stored count of a single query, how far that term pushes towards `genre`."""

    def leave_one_out(self) -> Answers | None:
        """All N folds at once, blind to each row's own label; `None` if each needs a refit."""
        return None


def rounded(scores: Floats) -> Floats:
    """Scores as they are compared and printed, so that rounding noise cannot break a tie."""
    return np.round(scores, 9)


def choose_best(scores: Floats) -> Bools:
    """Mark each row's greatest score; a tie goes to the genre that sorts first."""
    chosen: Bools = np.arange(scores.shape[1]) == rounded(scores).argmax(axis=1)[:, None]
    return chosen


def greatest(values: NDArray[Any], how_many: int) -> Ints:
    """Where the greatest values above 0 are, greatest first. A tie goes to the earlier."""
    values = rounded(values)
    best = np.argsort(-values, kind="stable")[:how_many]
    return best[values[best] > 0]
